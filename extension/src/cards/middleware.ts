/** What is added to the server's answers about cards on their way to the editor. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

import { blankLineOf } from "./add";
import { publishOnce } from "./configProblems";
import { linkToRenderedRule } from "./rules";

export const cardsMiddleware: Middleware = {
  handleDiagnostics: (uri, diagnostics, next) => {
    diagnostics.forEach(linkToRenderedRule);
    publishOnce(uri, diagnostics, next);
  },
  provideCompletionItem: async (document, position, context, token, next) => {
    const found = await next(document, position, context, token);
    for (const item of (Array.isArray(found) ? found : found?.items) ?? []) {
      outrankSnippets(item, document);
    }
    return found;
  },
  provideCodeActions: async (document, range, context, token, next) => {
    const actions = await next(document, range, context, token);
    for (const action of actions ?? []) {
      const line = blankLineOf(action);
      if (line !== undefined) {
        action.command = {
          title: "Fill In",
          command: "cardinal.cards.fillBlank",
          arguments: [document.uri.toString(), line],
        };
      }
    }
    return actions;
  },
};

/**
 * VS Code ranks by how much of the typed text an item matches, and a snippet such as `foreach =>`
 * matches the `=` or `>` before a value. So a value's item takes in its whole field.
 */
function outrankSnippets(item: vscode.CompletionItem, document: vscode.TextDocument): void {
  const { range, insertText, label } = item;
  if (!(range instanceof vscode.Range) || insertText === undefined) {
    return;
  }
  const before = document.lineAt(range.start.line).text.slice(0, range.start.character);
  const field = /^\W*([a-z]+=.*)$/.exec(before)?.[1];
  if (field) {
    item.range = range.with(range.start.translate(0, -field.length));
    item.filterText = field + (typeof label === "string" ? label : label.label);
    item.insertText =
      typeof insertText === "string"
        ? field + insertText
        : new vscode.SnippetString(
            new vscode.SnippetString().appendText(field).value + insertText.value,
          );
  }
}
