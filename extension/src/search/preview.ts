/**
 * Shows hits behind the picker, in read-only copies. Opening the files themselves would scroll
 * their tabs, unfold the Explorer, and enter them in Go Back and in the recent files.
 */

import * as vscode from "vscode";

import { toPosition, toRange } from "../editor";
import type { Hit } from "../protocol";
import { sourceOf } from "./source";

const SCHEME = "cardinal-preview";
/** The text of each copy that is open, by its URI's query. */
const copies = new Map<string, string>();
let copiesMade = 0;

export function registerPreviews(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => copies.get(query),
  });
}

interface Copy {
  /** The file, or the notebook's cell, that it is of. */
  origin: string;
  uri: vscode.Uri;
}

export class Preview {
  private readonly column = vscode.window.tabGroups.activeTabGroup.viewColumn;
  private readonly activeIndex = this.group.tabs.findIndex((tab) => tab.isActive);
  /** Closing a group's only tab closes the group, and so would undo the user's split. */
  private readonly hasRoom =
    (this.activeIndex >= 0 || vscode.window.tabGroups.all.length === 1) &&
    !isNearTabLimit(this.group);
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
    isWholeLine: true,
  });
  private shown: Copy | undefined;
  private wanted: Hit | undefined;
  /** Editors open one after another, so that a slow preview cannot land after the last word. */
  private queue = Promise.resolve();

  /** Looked up each time: VS Code replaces its group objects as editors come and go. */
  private get group(): vscode.TabGroup {
    const { all, activeTabGroup } = vscode.window.tabGroups;
    return all.find(({ viewColumn }) => viewColumn === this.column) ?? activeTabGroup;
  }

  show(hit: Hit): void {
    this.wanted = this.hasRoom ? hit : undefined;
    this.queue = this.queue
      .then(() => (this.wanted === hit ? this.reveal(hit) : undefined))
      // A file that cannot be read is reported when the user accepts it.
      .catch(() => undefined);
  }

  /** Stop previewing. `open` runs while the copy is still in front, so that nothing flashes. */
  async close(open?: () => Promise<void>): Promise<void> {
    this.wanted = undefined;
    await this.queue;
    try {
      await open?.();
    } finally {
      this.highlight.dispose();
      // The picker also closes when the user clicks on another tab, which must then stay in front.
      const isInFront = tabOf(this.shown)?.isActive;
      await discard(this.shown);
      // With `focusRecentEditorAfterClose` off, VS Code goes to a neighbour.
      if (isInFront && this.group.tabs[this.activeIndex]?.isActive === false) {
        const { executeCommand } = vscode.commands;
        await executeCommand("workbench.action.openEditorAtIndex", this.activeIndex);
      }
    }
  }

  private async reveal(hit: Hit): Promise<void> {
    const last = this.shown;
    const origin = `${hit.location.uri} ${hit.cell?.index ?? ""}`;
    if (last?.origin !== origin) {
      this.shown = { origin, uri: await this.openCopy(hit) };
      await discard(last);
    }
    const editor = editorOf(this.shown?.uri);
    const cursor = toPosition(hit.cell?.position ?? hit.selectionRange.start);
    const name = new vscode.Range(cursor, cursor);
    // A window is only a stretch of the file, of which one line may be what matched.
    const whole =
      hit.cell || (hit.kind === "window" && hit.reason) ? name : toRange(hit.location.range);
    editor?.setDecorations(this.highlight, hit.kind === "file" ? [] : [whole]);
    // The picker covers the top of the editor, so the hit is shown from the middle down.
    editor?.revealRange(name, vscode.TextEditorRevealType.InCenter);
  }

  private async openCopy(hit: Hit): Promise<vscode.Uri> {
    const { text, languageId } = await sourceOf({ uri: hit.location.uri, cell: hit.cell });
    const uri = vscode.Uri.from({ scheme: SCHEME, path: hit.path, query: String(++copiesMade) });
    copies.set(uri.query, text);
    // A preview tab would take the place of the user's own. Taking the focus would close the picker.
    const options = { viewColumn: this.column, preview: false, preserveFocus: true };
    // `showTextDocument` would keep the copy alive for minutes, with any problems found in it.
    await vscode.commands.executeCommand("vscode.openWith", uri, "default", options);
    const document = editorOf(uri)?.document;
    if (document && languageId && languageId !== document.languageId) {
      await vscode.languages.setTextDocumentLanguage(document, languageId).then(undefined, String);
    }
    return uri;
  }
}

/** At the user's limit, VS Code would close a tab of theirs for good. Two copies overlap briefly. */
function isNearTabLimit(group: vscode.TabGroup): boolean {
  const limit = vscode.workspace.getConfiguration("workbench.editor.limit");
  const groups = limit.get("perEditorGroup") ? [group] : vscode.window.tabGroups.all;
  return (
    limit.get("enabled") === true &&
    groups.flatMap(({ tabs }) => tabs).length + 2 > limit.get("value", Infinity)
  );
}

function isSame(one: vscode.Uri, other: vscode.Uri | undefined): boolean {
  return one.scheme === other?.scheme && one.query === other.query;
}

function editorOf(uri: vscode.Uri | undefined): vscode.TextEditor | undefined {
  return vscode.window.visibleTextEditors.find(({ document }) => isSame(document.uri, uri));
}

function tabOf(copy: Copy | undefined): vscode.Tab | undefined {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .find(({ input }) => input instanceof vscode.TabInputText && isSame(input.uri, copy?.uri));
}

async function discard(copy: Copy | undefined): Promise<void> {
  const tab = tabOf(copy);
  if (tab) {
    await vscode.window.tabGroups.close(tab, true);
  }
  copies.delete(copy?.uri.query ?? "");
}
