/** The Impact view, which follows the cursor or shows the uncommitted change. */

import * as vscode from "vscode";

import { command, cursorOf, fileEditor, setContext } from "../editor";
import { LatestJob, throttled } from "../latest";
import { type Impact, requests } from "../protocol";
import type { Server } from "../server/server";
import { summarize } from "../status/summary";
import { messageOf } from "../text";
import { Tree } from "../tree";
import { impactRows } from "./rows";

const CURSOR_PAUSE_MS = 250;
const REFRESH_MS = 1_500;

export class ImpactView implements vscode.Disposable {
  private readonly tree = new Tree("cardinal.impact");
  private readonly job = new LatestJob();
  private readonly subscriptions: vscode.Disposable;
  private showsChange = false;
  private cursor: ReturnType<typeof cursorOf> | undefined;
  /**
   * Whether the user is walking the view's rows. Each opens a file, and following the cursor
   * there would replace the list under their hands. It ends when they act in an editor.
   */
  private browsing = false;

  constructor(private readonly server: Server) {
    const { view } = this.tree;
    const refreshSoon = throttled(REFRESH_MS, () => this.refresh(0));
    // A commit changes no indexed file, so the server has nothing to report.
    const commits = vscode.workspace.createFileSystemWatcher("**/.git/logs/HEAD");
    this.subscriptions = vscode.Disposable.from(
      this.tree,
      this.job,
      command("showImpact", () => this.reveal(false)),
      command("showChangeImpact", () => this.reveal(true)),
      view.onDidChangeVisibility(() => {
        this.follow(true);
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
      server.onDidChangeFiles(refreshSoon),
      commits,
      commits.onDidChange(refreshSoon),
    );
    this.follow(true);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async reveal(showsChange: boolean): Promise<void> {
    this.showsChange = showsChange;
    this.tree.view.description = showsChange ? "uncommitted changes" : "";
    this.follow(true);
    this.refresh(0);
    await setContext("showsChange", showsChange);
    await vscode.commands.executeCommand("cardinal.impact.focus");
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
      const answer = await this.ask(token).catch(messageOf);
      if (token.isCancellationRequested) {
        return;
      }
      if (typeof answer === "string") {
        this.tree.show([], answer);
      } else if (answer.known && answer.changed?.length === 0) {
        this.tree.show([], "There are no uncommitted changes.");
      } else {
        this.tree.show(impactRows(answer), answer.reason ?? "");
      }
    });
  }

  /** The impact to show, or the reason why there is none. */
  private async ask(token: vscode.CancellationToken): Promise<Impact | string> {
    const { server, cursor } = this;
    if (server.state.phase !== "running") {
      return summarize(server.state).detail;
    }
    if (this.showsChange) {
      return server.request(requests.diffImpact, {}, token);
    }
    return cursor
      ? server.request(requests.impact, { ...cursor, enclosing: true }, token)
      : "Open a file to see what depends on it.";
  }
}
