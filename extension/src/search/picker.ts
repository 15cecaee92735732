/** The quick-pick that searches as the user types. An instance serves one opening. */

import * as vscode from "vscode";

import { fileEditor, openPlace, setContext, showError } from "../editor";
import { LatestJob, throttled } from "../latest";
import { type Hit, type SearchReply } from "../protocol";
import { localFolders, type Server } from "../server/server";
import { setting } from "../settings";
import { summarize } from "../status/summary";
import { count, dotted, messageOf, withoutIcons } from "../text";
import { grepParams, type Mode, MODES } from "./exact";
import { type Filter, filtersFor, hasTerm, onlyExcludes, toggleTerm } from "./filters";
import type { History } from "./history";
import { isLong, pastedInto } from "./pasted";
import { Preview } from "./preview";
import { searchAsTyped, searchQuestion } from "./questions";
import type { ResultsView } from "./results";
import { APART, caveats, pickerRow, placeOf } from "./rows";

/** A hit, a recent query, or a notice, which may have a command as its remedy. */
type Row = vscode.QuickPickItem & { hit?: Hit; query?: string; command?: string };
type Button = vscode.QuickInputButton & {
  term?: string;
  mode?: Mode;
  toggle?: { checked: boolean };
};
type Action = "open" | "openToSide" | "keep";

const TYPING_PAUSE_MS = 60;
/** The editor would flicker if the hits of half a word were previewed. */
const PREVIEW_PAUSE_MS = 300;
const REFRESH_MS = 2_000;

const button = (icon: string, tooltip: string): Button => ({
  iconPath: new vscode.ThemeIcon(icon),
  tooltip,
});
const OPEN_TO_SIDE = button("split-horizontal", "Open to the Side (Ctrl/Cmd+\\)");
const FORGET = button("close", "Remove from Recent Queries");
const DROP_PASTED: Button = { ...button("discard", "Drop the Pasted Text"), mode: "ranked" };
const KEEP = button("list-flat", "Keep Results in a List (Ctrl/Cmd+L)");
const PAUSED: Row = {
  label: "$(debug-pause) Indexing is paused, so recent changes are missing",
  description: "Resume",
  alwaysShow: true,
  command: "cardinal.resume",
};
/** Earlier versions refuse a button that shows whether it is pressed. */
const HAS_TOGGLES = vscode.version.localeCompare("1.109", "en", { numeric: true }) >= 0;

export class Picker {
  private readonly pick = vscode.window.createQuickPick<Row>();
  private readonly preview = new Preview();
  private readonly filters = filtersFor(startingFile());
  private readonly job = new LatestJob();
  private readonly previewing = new LatestJob();
  private readonly subscriptions: vscode.Disposable;
  private mode: Mode = "ranked";
  /** Text of several lines, which is searched together with the input. */
  private pasted = "";
  private typed = "";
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
    keepOrder(pick);
    this.subscriptions = vscode.Disposable.from(
      pick,
      this.job,
      this.previewing,
      pick.onDidChangeValue(() => this.valueChanged()),
      pick.onDidChangeActive(([row]) => this.activated(row)),
      pick.onDidAccept(() => this.perform("open")),
      pick.onDidTriggerButton((pressed) => this.press(pressed)),
      pick.onDidTriggerItemButton(({ item }) => this.pressOnRow(item)),
      pick.onDidHide(() => this.close(() => this.preview.close())),
      server.onDidChange(throttled(REFRESH_MS, () => this.indexChanged())),
    );
  }

  show(text: string, mode: Mode): void {
    const isPasted = isLong(text) && mode === "ranked";
    this.reset(isPasted ? "" : (text.trim().split(/\r?\n/)[0] ?? ""), mode, isPasted ? text : "");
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
    } else if (action === "open" && row?.command) {
      void vscode.commands.executeCommand(row.command);
    } else if (action === "keep" && reply) {
      this.remember();
      this.close(async () => {
        await this.preview.close();
        await this.results.show(searchQuestion(this.server, answered, this.mode), reply);
      });
    } else if (row?.hit) {
      this.open(row.hit, action === "openToSide");
    }
  }

  private get query(): string {
    const { value } = this.pick;
    return this.mode === "ranked" ? `${value}\n${this.pasted}`.trim() : value;
  }

  private get isBlank(): boolean {
    const { query, mode } = this;
    return mode === "ranked" ? onlyExcludes(query) : !grepParams(query, mode).pattern;
  }

  private get title(): string {
    const lines = this.pasted.trim().split("\n").length;
    return dotted(MODES[this.mode].title, this.pasted && count(lines, "pasted line"));
  }

  private reset(value: string, mode: Mode, pasted: string): void {
    this.mode = mode;
    this.pasted = pasted;
    this.asked = this.answered = undefined;
    this.pick.title = this.title;
    this.pick.placeholder = pasted ? "Add words or filters" : MODES[mode].placeholder;
    this.setQuery(value);
  }

  /** The input drops the line breaks of a paste, so the clipboard is asked for them. */
  private valueChanged(): void {
    const [before, after] = [this.typed, this.pick.value];
    this.queryChanged();
    if (this.mode === "ranked") {
      void pastedInto(before, after).then((text) => {
        if (text && !this.closed && this.pick.value === after) {
          this.reset(before, "ranked", text);
        }
      });
    }
  }

  private remember(): void {
    if (this.mode === "ranked" && !this.pasted) {
      this.history.remember(this.query);
    }
  }

  private setQuery(query: string): void {
    this.pick.value = query;
    this.queryChanged();
  }

  private queryChanged(): void {
    const { pick, query } = this;
    this.typed = pick.value;
    // A query that we set comes back as an event, perhaps after the user has pressed Enter.
    if (query === this.asked) {
      return;
    }
    this.asked = query;
    this.previewing.cancel();
    this.updateButtons();
    this.deferred = undefined;
    this.userMoved = false;
    if (this.isBlank) {
      this.job.cancel();
      this.display(
        query,
        query || this.mode !== "ranked"
          ? [notice("info", "Now type what to look for")]
          : this.recentRows(),
      );
    } else {
      pick.busy = true;
      this.search(TYPING_PAUSE_MS);
    }
  }

  /** Bring partial results up to date, unless the user is already choosing among them. */
  private indexChanged(): void {
    const settled = this.reply && !caveats({ ...this.reply, weak: false, remarks: [] });
    const isIdle = !this.closed && !this.pick.busy && !this.userMoved;
    if (isIdle && !settled && !this.isBlank) {
      this.search(0);
    }
  }

  private search(delayMs: number): void {
    const { query, server, mode } = this;
    if (server.state.phase !== "running") {
      this.pick.items = [notice("info", summarize(server.state).detail)];
    }
    this.job.schedule(delayMs, async (token) => {
      try {
        const { reply, refusal } = await searchAsTyped(server, query, mode, token);
        if (!token.isCancellationRequested) {
          const notices = refusal ? [notice("warning", refusal)] : [];
          this.display(query, [...notices, ...hitRows(reply)], reply);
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
    pick.title = dotted(this.title, reply && caveats(reply));
    pick.items = rows;
    const first = rows.find((row) => row.hit) ?? rows.find((row) => row.kind === undefined);
    pick.activeItems = first ? [first] : [];
    // An early Enter was meant for a result, and not for whatever notice came instead.
    if (deferred && !first?.command) {
      this.perform(deferred);
    }
  }

  private activated(row: Row | undefined): void {
    const hit = row?.hit;
    if (hit) {
      this.userMoved ||= row !== this.pick.items.find((each) => each.hit);
      if (setting("search.preview")) {
        this.previewing.schedule(this.userMoved ? 0 : PREVIEW_PAUSE_MS, () =>
          this.preview.show(hit),
        );
      }
    }
  }

  private updateButtons(): void {
    const filters = this.filters.map((each) =>
      filterButton(each, hasTerm(this.pick.value, each.term)),
    );
    const modes = (Object.keys(MODES) as Mode[])
      .filter((mode) => mode !== this.mode)
      .map((mode) => ({ ...button(MODES[mode].icon, MODES[mode].title), mode }));
    const buttons = [...(this.pasted ? [DROP_PASTED] : modes), ...filters, KEEP];
    if (JSON.stringify(buttons) !== JSON.stringify(this.pick.buttons)) {
      this.pick.buttons = buttons;
    }
  }

  private press({ term, mode }: Button): void {
    if (mode) {
      this.reset(this.pick.value, mode, "");
    } else if (term === undefined) {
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
    this.remember();
    const viewColumn = toSide ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    const open = () => openPlace(placeOf(hit), { viewColumn, preview: false });
    this.close(() => (toSide ? this.preview.close().then(open) : this.preview.close(open)));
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

/** A button keeps its own icon while it is pressed, so that it can be told from the others. */
function filterButton({ term, icon, title }: Filter, isOn: boolean): Button {
  const toggle = HAS_TOGGLES ? { toggle: { checked: isOn } } : {};
  return { ...button(icon, isOn ? `Remove ${term}` : `${title} (${term})`), ...toggle, term };
}

function hitRows({ results, status }: SearchReply): Row[] {
  const withFolder = localFolders().length > 1;
  const rows: Row[] = results.map((hit) => ({
    ...pickerRow(hit, withFolder),
    alwaysShow: true,
    buttons: [OPEN_TO_SIDE],
    hit,
  }));
  const apart = results.findIndex((hit) => hit.isApart);
  if (apart >= 0) {
    rows.splice(apart, 0, { label: APART, kind: vscode.QuickPickItemKind.Separator });
  }
  if (status.paused) {
    return [PAUSED, ...rows];
  }
  const absence = status.state === "scanning" ? "No matches yet" : "No matches";
  return rows.length > 0 ? rows : [notice("info", absence)];
}

function notice(icon: string, message: string): Row {
  // A row is one line, so the remedy goes on a second.
  const [, cause = message, remedy] = /^(.+?\.) (.+)$/s.exec(message) ?? [];
  const detail = remedy && withoutIcons(remedy);
  return { label: `$(${icon}) ${withoutIcons(cause)}`, detail, alwaysShow: true };
}

function startingFile() {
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
