/** The Add a Card command, and the cursor's way to the value that an edit leaves blank. */

import * as vscode from "vscode";
import { type CodeAction, CodeActionRequest } from "vscode-languageserver-protocol";

import { cursorOf, fileEditor, requireFileEditor, toRange } from "../editor";
import type { Server } from "../server/server";
import { setting } from "../settings";
import { withoutIcons } from "../text";

const ADD_CARD = "refactor.addCard";

export async function addCard(server: Server): Promise<void> {
  if (!setting("cards.enabled")) {
    throw new Error("Cards are switched off by the setting cardinal.cards.enabled.");
  }
  // The walkthrough's button is clicked with no editor active.
  const beside = vscode.window.visibleTextEditors.find(
    (each) => each.document.uri.scheme === "file",
  );
  const editor = fileEditor() ?? beside ?? requireFileEditor();
  const { version } = editor.document;
  const { textDocument, position } = cursorOf(editor);
  const range = { start: position, end: position };
  const context = { diagnostics: [], only: [ADD_CARD] };
  const drafts = await server.request(CodeActionRequest.type, { textDocument, range, context });
  if (!drafts?.length) {
    throw new Error("There is nothing here to add a card to. Open source code in this workspace.");
  }
  const rows = (drafts as CodeAction[]).map((draft) => ({
    label: withoutIcons(draft.title),
    draft,
  }));
  const chosen = await vscode.window.showQuickPick(rows, {
    placeHolder: "What should the card describe?",
  });
  if (!chosen) {
    return;
  }
  if (editor.document.version !== version) {
    throw new Error("The file changed meanwhile. Run Add a Card again.");
  }
  await editor.edit((builder) => {
    for (const edit of Object.values(chosen.draft.edit?.changes ?? {}).flat()) {
      builder.replace(toRange(edit.range), edit.newText);
    }
  });
  await fillBlank(textDocument.uri, blankLineOf(chosen.draft));
}

/** The line that ends in the value to fill in, if the server has named one. */
export function blankLineOf(action: object): number | undefined {
  return (action as { data?: { blankLine?: number } }).data?.blankLine;
}

export async function fillBlank(uri: string, line: number | undefined): Promise<void> {
  const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri);
  if (!document || line === undefined) {
    return;
  }
  const { text, range } = document.lineAt(line);
  // A fix may have been chosen in the Problems view, which then has the focus.
  await vscode.window.showTextDocument(document, {
    selection: new vscode.Range(range.end, range.end),
  });
  if (/\b(?:effect|risk|rel)=(?:[a-z-]+>)?$/.test(text)) {
    await vscode.commands.executeCommand("editor.action.triggerSuggest");
  }
}
