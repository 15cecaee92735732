/**
 * Enter inside a card, and `llmnav` in a comment.
 *
 * This follows an edit and does not intercept it. A key binding would take Enter from other
 * extensions, and a language's `onEnterRules` can only be replaced, not added to.
 */

import * as vscode from "vscode";

import { fileEditor } from "../editor";
import { setting } from "../settings";
import { beginsCard, cardAbove, type OpenCard } from "./lines";

const ENTER = /^\r?\n[ \t]*$/;
/** An edit is refused if the user has typed on since it was worked out. */
const ATTEMPTS = 5;

export function registerTyping(): vscode.Disposable {
  return vscode.workspace.onDidChangeTextDocument(({ document, contentChanges, reason }) => {
    const editor = fileEditor();
    const isTyped = editor?.document === document && editor.selections.length === 1 && !reason;
    const change = contentChanges.find(({ text }) => text);
    if (!isTyped || !change || !setting("cards.enabled")) {
      return;
    }
    const { line, character } = change.range.start;
    if (ENTER.test(change.text)) {
      void continueCard(editor, line);
    } else if (
      change.text === "v" &&
      beginsCard(document.lineAt(line).text.slice(0, character + 1))
    ) {
      // Suggestions do not open by themselves in a comment.
      void suggest();
    }
  });
}

/** `line` has just been broken in two. */
async function continueCard(editor: vscode.TextEditor, line: number): Promise<void> {
  const lineAt = (at: number) => editor.document.lineAt(at).text;
  // Enter at the start of a line leaves the new one above.
  const fresh = lineAt(line).trim() ? line + 1 : line;
  const card = cardAbove(lineAt, fresh - 1);
  if (!card) {
    return;
  }
  for (let left = ATTEMPTS; left > 0 && !lineAt(fresh).trim().startsWith(card.prefix); left--) {
    await addPrefix(editor, fresh, card);
  }
  if (fresh > line && lineAt(fresh).trim() === card.prefix) {
    await suggest();
  }
}

async function addPrefix(editor: vscode.TextEditor, line: number, card: OpenCard): Promise<void> {
  const end = editor.document.lineAt(line).firstNonWhitespaceCharacterIndex;
  const margin = new vscode.Range(line, 0, line, end);
  await editor.edit(
    (builder) => {
      // Text that replaced the margin would be selected.
      builder.delete(margin);
      builder.insert(margin.end, `${card.indent}${card.prefix} `);
    },
    { undoStopBefore: false, undoStopAfter: false },
  );
}

async function suggest(): Promise<void> {
  await vscode.commands.executeCommand("editor.action.triggerSuggest");
}
