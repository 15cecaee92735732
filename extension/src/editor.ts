/** Small bridges to the editor that several features need. */

import * as vscode from "vscode";
import type { Position, Range } from "vscode-languageserver-protocol";

import type { Place } from "./protocol";
import { messageOf, withoutLinks } from "./text";

/** Register `cardinal.<name>`. What it throws is shown as a plain message. */
export function command(name: string, run: (...args: never[]) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`cardinal.${name}`, async (...args: never[]) => {
    try {
      await run(...args);
    } catch (error) {
      showError(error);
    }
  });
}

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
}

/** Set a key that the `when` clauses in package.json test. */
export async function setContext(key: string, value: boolean): Promise<void> {
  await vscode.commands.executeCommand("setContext", `cardinal.${key}`, value);
}

/** The active editor, if it shows a file on disk. */
export function fileEditor(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.uri.scheme === "file" ? editor : undefined;
}

/** The file in the active tab, be it text, an image, a notebook or the new side of a diff. */
export function activeFile(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input as
    { uri?: vscode.Uri; modified?: vscode.Uri } | undefined;
  const uri = input?.uri ?? input?.modified;
  return uri?.scheme === "file" ? uri : undefined;
}

export function requireActiveFile(): vscode.Uri {
  return activeFile() ?? requireFileEditor().document.uri;
}

export function requireFileEditor(): vscode.TextEditor {
  const editor = fileEditor();
  if (!editor) {
    throw new Error("This command works on the file in the active editor. Open a file first.");
  }
  return editor;
}

/** The editor's document and cursor, as request parameters. */
export function cursorOf(editor: vscode.TextEditor) {
  const { line, character } = editor.selection.active;
  return { textDocument: { uri: editor.document.uri.toString() }, position: { line, character } };
}

/** The text that is selected in the active editor. */
export function selectedText(): string {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.getText(editor.selection).trim() ?? "";
}

export function toPosition({ line, character }: Position): vscode.Position {
  return new vscode.Position(line, character);
}

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(toPosition(start), toPosition(end));
}

/** The options that put the cursor at the start of a place. */
export function cursorAt({ range }: Place): vscode.TextDocumentShowOptions {
  return range ? { selection: toRange({ start: range.start, end: range.start }) } : {};
}

export async function openPlace(
  place: Place,
  options: vscode.TextDocumentShowOptions = {},
): Promise<void> {
  if (isNotebook(place)) {
    await openNotebook(place, options);
  } else {
    const uri = vscode.Uri.parse(place.uri);
    await vscode.window.showTextDocument(uri, { ...cursorAt(place), ...options });
  }
}

export function isNotebook({ uri }: Place): boolean {
  return /\.ipynb$/i.test(uri);
}

/** Open the notebook editor at a place's cell, and put the cursor there unless it is a preview. */
async function openNotebook({ uri, cell }: Place, options: vscode.TextDocumentShowOptions) {
  const notebook = await vscode.workspace.openNotebookDocument(vscode.Uri.parse(uri));
  const { viewColumn, preview, preserveFocus } = options;
  const shown = { viewColumn, preview, preserveFocus };
  // The editor may have unsaved changes, and so fewer cells than the file.
  if (!cell || cell.index >= notebook.cellCount) {
    await vscode.window.showNotebookDocument(notebook, shown);
    return;
  }
  const cells = new vscode.NotebookRange(cell.index, cell.index + 1);
  const editor = await vscode.window.showNotebookDocument(notebook, {
    ...shown,
    selections: [cells],
  });
  editor.revealRange(cells, vscode.NotebookEditorRevealType.InCenter);
  const { document, kind } = notebook.cellAt(cell.index);
  // Putting the cursor in a Markdown cell would turn it back into its source.
  if (!preserveFocus && kind === vscode.NotebookCellKind.Code) {
    const selection = toRange({ start: cell.position, end: cell.position });
    await vscode.window.showTextDocument(document, {
      viewColumn: editor.viewColumn,
      preview,
      selection,
    });
  }
}

/** The command behind a tree's rows in notebooks, since `vscode.open` cannot name a cell. */
export function registerOpenCell(): vscode.Disposable {
  return command("openCell", (place: Place) => openPlace(place, { preview: true }));
}
