/** The quick-pick that searches as the user types. An instance serves one opening. */

import * as vscode from "vscode";

import { fileEditor, openPlace, selectedText, setContext, showError } from "../editor";
import { LatestJob, throttled } from "../latest";
import { type Hit, requests, type SearchReply } from "../protocol";
import { localFolders, type Server } from "../server/server";
import { setting } from "../settings";
import { summarize } from "../status/summary";
import { dotted, messageOf, withoutIcons } from "../text";
import { filtersFor, hasTerm, toggleTerm } from "./filters";
import type { History } from "./history";
import { Preview } from "./preview";
import type { ResultsView } from "./results";
import { caveats, pickerRow, placeOf } from "./rows";

/** A hit, a recent query, or (with neither) a notice. */
type Row = vscode.QuickPickItem & { hit?: Hit; query?: string };
type Button = vscode.QuickInputButton & { term?: string };
type Action = "open" | "openToSide" | "keep";

const TITLE = "Search Code";
const TYPING_PAUSE_MS = 60;
/** Each preview opens a file and unfolds the Explorer, so the hits of half a word get none. */
const PREVIEW_PAUSE_MS = 300;
const REFRESH_MS = 2_000;

const button = (icon: string, tooltip: string): Button => ({
  iconPath: new vscode.ThemeIcon(icon),
  tooltip,
});
const OPEN_TO_SIDE = button("split-horizontal", "Open to the Side (Ctrl/Cmd+\\)");
const FORGET = button("close", "Remove from Recent Queries");
const KEEP = button("list-flat", "Keep Results in a List (Ctrl/Cmd+L)");

export class Picker {
  private readonly pick = vscode.window.createQuickPick<Row>();
  private readonly preview = new Preview();
  private readonly filters = filtersFor(activeFile());
  private readonly job = new LatestJob();
  private readonly previewing = new LatestJob();
  private readonly subscriptions: vscode.Disposable;
  private asked: string | undefined;
  /** The query that the rows answer. It lags behind the input while a search is under way. */
  private answered: string | undefined;
  private reply: SearchReply | undefined;
  /** What the user asked for before the results came. */
  private deferred: Action | undefined;
  private userMoved = false;
  private closed = false;

  constructor(
    private readonly server: Server,
    private readonly history: History,
    private readonly results: ResultsView,
    private readonly onClose: () => void,
  ) {
    const { pick } = this;
    pick.placeholder =
      'Describe the code or name it. Also: "a phrase" +must -not path: lang: kind:';
    pick.title = TITLE;
    keepOrder(pick);
    this.subscriptions = vscode.Disposable.from(
      pick,
      this.job,
      this.previewing,
      pick.onDidChangeValue(() => this.queryChanged()),
      pick.onDidChangeActive(([row]) => this.activated(row)),
      pick.onDidAccept(() => this.perform("open")),
      pick.onDidTriggerButton((pressed) => this.press(pressed)),
      pick.onDidTriggerItemButton(({ item }) => this.pressOnRow(item)),
      pick.onDidHide(() => this.close(() => this.preview.close())),
      server.onDidChange(throttled(REFRESH_MS, () => this.indexChanged())),
    );
  }

  show(): void {
    this.setQuery(selectedText());
    this.pick.show();
    void setContext("searching", true);
  }

  perform(action: Action): void {
    const { answered, reply } = this;
    const [row] = this.pick.activeItems;
    if (answered !== this.query) {
      this.deferred = action;
    } else if (row?.query !== undefined) {
      this.setQuery(row.query);
    } else if (action === "keep" && reply) {
      this.history.remember(answered);
      this.close(async () => {
        await this.preview.close();
        await this.results.show(`“${answered}”`, reply);
      });
    } else if (row?.hit) {
      this.open(row.hit, action === "openToSide");
    }
  }

  private get query(): string {
    return this.pick.value.trim();
  }

  private setQuery(query: string): void {
    this.pick.value = query;
    this.queryChanged();
  }

  private queryChanged(): void {
    const { pick, query } = this;
    // A query that we set comes back as an event, perhaps after the user has pressed Enter.
    if (query === this.asked) {
      return;
    }
    this.asked = query;
    this.previewing.cancel();
    this.updateButtons();
    this.deferred = undefined;
    this.userMoved = false;
    if (query) {
      pick.busy = true;
      this.search(TYPING_PAUSE_MS);
    } else {
      this.job.cancel();
      this.display("", this.recentRows());
    }
  }

  /** Bring partial results up to date, unless the user is already choosing among them. */
  private indexChanged(): void {
    const settled = this.reply && !caveats({ ...this.reply, weak: false });
    if (!this.closed && this.query && !this.pick.busy && !settled && !this.userMoved) {
      this.search(0);
    }
  }

  private search(delayMs: number): void {
    const { query, server } = this;
    if (server.state.phase !== "running") {
      this.pick.items = [notice("info", summarize(server.state).detail)];
    }
    this.job.schedule(delayMs, async (token) => {
      const threshold = setting("search.threshold") || undefined;
      const params = { query, limit: setting("search.limit"), threshold };
      try {
        const reply = await server.request(requests.search, params, token);
        if (!token.isCancellationRequested) {
          this.display(query, hitRows(reply), reply);
        }
      } catch (error) {
        if (!token.isCancellationRequested) {
          this.display(query, [notice("warning", messageOf(error))]);
        }
      }
    });
  }

  private display(query: string, rows: Row[], reply?: SearchReply): void {
    const { pick, deferred } = this;
    this.answered = query;
    this.reply = reply;
    this.deferred = undefined;
    pick.busy = false;
    pick.title = dotted(TITLE, reply && caveats(reply));
    pick.items = rows;
    pick.activeItems = rows.filter((row) => row.kind === undefined).slice(0, 1);
    if (deferred) {
      this.perform(deferred);
    }
  }

  private activated(row: Row | undefined): void {
    const hit = row?.hit;
    if (hit) {
      this.userMoved ||= row !== this.pick.items[0];
      if (setting("search.preview")) {
        this.previewing.schedule(this.userMoved ? 0 : PREVIEW_PAUSE_MS, () =>
          this.preview.show(hit),
        );
      }
    }
  }

  private updateButtons(): void {
    const filters = this.filters.map(({ term, icon, title }) => ({
      ...(hasTerm(this.query, term)
        ? button("filter-filled", `Remove ${term}`)
        : button(icon, `${title} (${term})`)),
      term,
    }));
    const buttons = [...filters, KEEP];
    if (JSON.stringify(buttons) !== JSON.stringify(this.pick.buttons)) {
      this.pick.buttons = buttons;
    }
  }

  private press({ term }: Button): void {
    if (term === undefined) {
      this.perform("keep");
    } else {
      this.setQuery(toggleTerm(this.pick.value, term));
    }
  }

  private pressOnRow({ hit, query }: Row): void {
    if (hit) {
      this.open(hit, true);
    } else if (query !== undefined) {
      this.history.forget(query);
      this.display("", this.recentRows());
    }
  }

  private recentRows(): Row[] {
    const rows = this.history.queries.map((query) => ({
      label: `$(history) ${withoutIcons(query)}`,
      buttons: [FORGET],
      query,
    }));
    return rows.length > 0
      ? [{ label: "recent", kind: vscode.QuickPickItemKind.Separator }, ...rows]
      : [];
  }

  private open(hit: Hit, toSide: boolean): void {
    this.history.remember(this.query);
    this.close(async () => {
      await this.preview.close(toSide ? undefined : hit);
      const viewColumn = toSide ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
      await openPlace(placeOf(hit), { viewColumn, preview: false });
    });
  }

  private close(then: () => Promise<void>): void {
    if (!this.closed) {
      this.closed = true;
      this.subscriptions.dispose();
      this.onClose();
      void setContext("searching", false);
      then().catch(showError);
    }
  }
}

function hitRows({ results, status }: SearchReply): Row[] {
  if (results.length === 0) {
    return [notice("info", status.state === "scanning" ? "No matches yet" : "No matches")];
  }
  const withFolder = localFolders().length > 1;
  return results.map((hit) => ({
    ...pickerRow(hit, withFolder),
    alwaysShow: true,
    buttons: [OPEN_TO_SIDE],
    hit,
  }));
}

function notice(icon: string, message: string): Row {
  // A row is one line, so the remedy goes on a second.
  const [, cause = message, remedy] = /^(.+?\.) (.+)$/s.exec(message) ?? [];
  const detail = remedy && withoutIcons(remedy);
  return { label: `$(${icon}) ${withoutIcons(cause)}`, detail, alwaysShow: true };
}

function activeFile() {
  const document = fileEditor()?.document;
  if (!document || !vscode.workspace.getWorkspaceFolder(document.uri)) {
    return undefined;
  }
  const path = vscode.workspace.asRelativePath(document.uri, false);
  return { path, languageId: document.languageId };
}

/** Stop VS Code from moving rows whose label resembles the query to the top. */
function keepOrder(pick: vscode.QuickPick<Row>): void {
  try {
    (pick as { sortByLabel?: boolean }).sortByLabel = false;
  } catch {
    // The property is not stable API (vscode#73904). An editor that refuses it sorts as it likes.
  }
}
