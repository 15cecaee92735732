/** The Impact view, which follows the cursor or shows the uncommitted change. */

import * as vscode from "vscode";

import { command, cursorOf, fileEditor, setContext } from "../editor";
import { LatestJob, throttled } from "../latest";
import type { TreeNode } from "../node";
import { type AtPosition, type Impact, requests, type TestCommand } from "../protocol";
import type { Server } from "../server/server";
import { setting } from "../settings";
import { summarize } from "../status/summary";
import { messageOf, plain } from "../text";
import { Tree } from "../tree";
import { CommitWatcher } from "./commits";
import { impactRows } from "./rows";
import { copyCommands, runTests } from "./tests";

const CURSOR_PAUSE_MS = 250;
const REFRESH_MS = 1_500;
const TYPING_PAUSE_MS = 500;
/** An answer that takes longer than this is shown to be on its way. */
const PATIENCE_MS = 500;
const LOADING = "Finding dependents…";

export class ImpactView implements vscode.Disposable {
  private readonly tree = new Tree("cardinal.impact");
  private readonly job = new LatestJob();
  private readonly commits: CommitWatcher;
  private readonly subscriptions: vscode.Disposable;
  private showsChange = false;
  private cursor: AtPosition | undefined;
  /**
   * Whether the user is walking the view's rows. Each opens a file, and following the cursor
   * there would replace the list under their hands. It ends when they act in an editor.
   */
  private browsing = false;

  constructor(private readonly server: Server) {
    const { view } = this.tree;
    const refreshSoon = throttled(REFRESH_MS, () => this.refresh(0));
    this.commits = new CommitWatcher(refreshSoon);
    this.subscriptions = vscode.Disposable.from(
      this.tree,
      this.job,
      // A hover's link names a place. A menu passes a file or a row instead.
      command("showImpact", (place?: AtPosition) =>
        this.reveal(false, place?.textDocument && place),
      ),
      command("showChangeImpact", () => this.reveal(true)),
      command("runTests", async (row?: TreeNode) => runTests(await this.testCommands(row))),
      command("copyTestCommand", async (row?: TreeNode) =>
        copyCommands(await this.testCommands(row)),
      ),
      view.onDidChangeVisibility(({ visible }) => {
        this.follow(!visible);
        this.refresh(0);
      }),
      view.onDidChangeSelection(({ selection }) => (this.browsing ||= !!selection[0]?.place)),
      vscode.window.onDidChangeActiveTextEditor(() => this.follow(!this.showsSelectedRow())),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
        if (textEditor === fileEditor()) {
          const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
          this.follow(kind === Keyboard || kind === Mouse);
        }
      }),
      // Unsaved text counts in every answer, but changes nothing that the server reports on.
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.edited(document)),
      vscode.workspace.onDidCloseTextDocument((document) => this.edited(document)),
      server.onDidChangeFiles(refreshSoon),
      this.commits,
    );
    this.setMode(false);
    this.follow(true);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async reveal(showsChange: boolean, place?: AtPosition): Promise<void> {
    if (!setting("impactView.enabled")) {
      throw new Error(
        "The Impact view is switched off by the setting cardinal.impactView.enabled.",
      );
    }
    // The last rows, and the tests that their buttons run, are about something else.
    this.tree.show([], LOADING);
    this.setMode(showsChange);
    this.follow(true);
    if (place) {
      [this.cursor, this.browsing] = [place, true];
    }
    this.refresh(0);
    await vscode.commands.executeCommand("cardinal.impact.focus");
  }

  private setMode(showsChange: boolean): void {
    this.showsChange = showsChange;
    this.tree.view.title = showsChange ? "Impact of Changes" : "Impact at Cursor";
    void setContext("showsChange", showsChange);
  }

  private edited({ uri }: vscode.TextDocument): void {
    if (uri.scheme === "file" && this.showsChange) {
      this.refresh(TYPING_PAUSE_MS);
    } else if (uri.scheme === "file") {
      this.follow(false);
    }
  }

  /** A row's commands, or else those for everything that the view is about. */
  private async testCommands(row?: TreeNode): Promise<TestCommand[]> {
    if (row?.commands) {
      return row.commands;
    }
    const answer = await this.ask();
    if (typeof answer === "string") {
      throw new Error(answer);
    }
    if (answer.commands.length === 0) {
      const causes = [answer.reason, ...answer.commandNotes].filter(Boolean);
      throw new Error(["Cardinal found no affected test that it can run.", ...causes].join(" "));
    }
    return answer.commands;
  }

  private follow(endsBrowsing: boolean): void {
    this.browsing &&= !endsBrowsing;
    if (this.browsing) {
      return;
    }
    const editor = fileEditor();
    // The last file stays the subject while the focus is on the map or the log.
    this.cursor = editor ? cursorOf(editor) : this.cursor;
    if (!this.showsChange) {
      this.refresh(CURSOR_PAUSE_MS);
    }
  }

  private showsSelectedRow(): boolean {
    const uri = this.tree.view.selection[0]?.place?.uri;
    const shown = fileEditor()?.document.uri.toString();
    // Between two editors there is briefly none.
    return !shown || (uri !== undefined && vscode.Uri.parse(uri).toString() === shown);
  }

  private refresh(delayMs: number): void {
    if (!this.tree.view.visible) {
      return;
    }
    this.job.schedule(delayMs, async (token) => {
      const asked = this.ask(token).catch(messageOf);
      const slow = setTimeout(
        () => token.isCancellationRequested || this.showWaiting(asked),
        PATIENCE_MS,
      );
      const answer = await asked;
      clearTimeout(slow);
      if (token.isCancellationRequested) {
        return;
      }
      if (typeof answer === "string") {
        this.tree.show([], answer);
      } else if (answer.known && answer.changed?.length === 0) {
        this.tree.show([], "There are no uncommitted changes.");
      } else {
        this.tree.show(impactRows(answer), plain(answer.reason ?? ""));
      }
    });
  }

  /** Rows may stay, under a progress bar. A bare "no changes" would pass for the answer. */
  private showWaiting(answer: Promise<unknown>): void {
    void vscode.window.withProgress({ location: { viewId: "cardinal.impact" } }, () => answer);
    if (this.tree.getChildren().length === 0) {
      this.tree.show([], LOADING);
    }
  }

  /** The impact to show, or the reason why there is none. */
  private async ask(token?: vscode.CancellationToken): Promise<Impact | string> {
    const { server, cursor } = this;
    if (server.state.phase !== "running") {
      return summarize(server.state).detail;
    }
    if (this.showsChange) {
      const impact = await server.request(requests.diffImpact, {}, token);
      this.commits.watch(impact.gitFolders ?? []);
      return impact;
    }
    return cursor
      ? server.request(requests.impact, cursor, token)
      : "Open a file to see what depends on it.";
  }
}
