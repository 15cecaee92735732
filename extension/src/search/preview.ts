import * as vscode from "vscode";

import { isNotebook, openPlace, toRange } from "../editor";
import type { Hit } from "../protocol";
import { placeOf } from "./rows";

/** Shows hits in the editor behind the picker, and can put everything back as it was. */
export class Preview {
  private readonly column = vscode.window.tabGroups.activeTabGroup.viewColumn;
  private readonly wasOpen = new Set(this.group.tabs.map((tab) => uriOf(tab)?.toString()));
  /** Previewing takes over the group's one preview tab. */
  private readonly displaced = uriOf(this.group.tabs.find((tab) => tab.isPreview));
  private readonly origin = uriOf(this.group.activeTab);
  private readonly originTop = vscode.window.activeTextEditor?.visibleRanges[0];
  private readonly notebooks = new Set(
    this.group.tabs
      .filter((tab) => tab.input instanceof vscode.TabInputNotebook)
      .map((tab) => uriOf(tab)?.toString()),
  );
  /** Taking the focus would close the picker, or the next one if it is reopened quickly. */
  private readonly options = { viewColumn: this.column, preview: true, preserveFocus: true };
  private readonly shown = new Set<string>();
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
    isWholeLine: true,
  });
  private wanted: Hit | undefined;
  /** Editors open one after another, so that a slow preview cannot land after the last word. */
  private queue = Promise.resolve();

  /** Looked up each time: VS Code replaces its group objects as editors come and go. */
  private get group(): vscode.TabGroup {
    const { all, activeTabGroup } = vscode.window.tabGroups;
    return all.find(({ viewColumn }) => viewColumn === this.column) ?? activeTabGroup;
  }

  show(hit: Hit): void {
    this.wanted = hit;
    this.queue = this.queue
      .then(() => (this.wanted === hit ? this.reveal(hit) : undefined))
      // A file that cannot be opened is reported when the user accepts it.
      .catch(() => undefined);
  }

  /** Stop previewing and restore the editors. The tab of `keep` stays, as it is about to open. */
  async close(keep?: Hit): Promise<void> {
    this.wanted = undefined;
    await this.queue;
    this.highlight.dispose();
    if (this.shown.size === 0) {
      return;
    }
    const kept = keep && vscode.Uri.parse(keep.location.uri).toString();
    const strays = this.group.tabs.filter((tab) => {
      const uri = uriOf(tab)?.toString() ?? "";
      return this.shown.has(uri) && !this.wasOpen.has(uri) && uri !== kept && !tab.isDirty;
    });
    // The picker also closes when the user clicks on another file, which must then stay in front.
    const movedOn = !this.shown.has(uriOf(this.group.activeTab)?.toString() ?? "");
    await vscode.window.tabGroups.close(strays, true);
    if (!keep && !movedOn) {
      await this.restore();
    }
  }

  private async reveal(hit: Hit): Promise<void> {
    const uri = vscode.Uri.parse(hit.location.uri);
    this.shown.add(uri.toString());
    if (isNotebook(hit.location)) {
      await openPlace(placeOf(hit), this.options);
      return;
    }
    const editor = await vscode.window.showTextDocument(uri, this.options);
    const range = toRange(hit.location.range);
    editor.setDecorations(this.highlight, hit.kind === "file" ? [] : [range]);
    // The picker covers the top of the editor, so the hit is shown from the middle down.
    editor.revealRange(toRange(hit.selectionRange), vscode.TextEditorRevealType.InCenter);
  }

  private async restore(): Promise<void> {
    if (this.displaced) {
      await this.open(this.displaced);
    }
    if (this.origin) {
      const editor = await this.open(this.origin);
      if (editor && this.originTop && !editor.visibleRanges[0]?.isEqual(this.originTop)) {
        editor.revealRange(this.originTop, vscode.TextEditorRevealType.InCenter);
      }
    }
  }

  private async open(uri: vscode.Uri): Promise<vscode.TextEditor | undefined> {
    if (!this.notebooks.has(uri.toString())) {
      return vscode.window.showTextDocument(uri, this.options);
    }
    const notebook = await vscode.workspace.openNotebookDocument(uri);
    await vscode.window.showNotebookDocument(notebook, this.options);
    return undefined;
  }
}

function uriOf(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  const input = tab?.input;
  const hasUri = input instanceof vscode.TabInputText || input instanceof vscode.TabInputNotebook;
  return hasUri ? input.uri : undefined;
}
