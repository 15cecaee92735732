/** A rule's explanation, as a rendered page. The server links to the page's Markdown. */

import * as vscode from "vscode";

export function linkToRenderedRule(diagnostic: vscode.Diagnostic): void {
  const { code } = diagnostic;
  if (typeof code === "object" && code.target.scheme === "file") {
    const query = JSON.stringify([code.target.with({ fragment: "" }).toString(), code.value]);
    const target = vscode.Uri.from({
      scheme: "command",
      path: "cardinal.cards.showRule",
      query: encodeURIComponent(query),
    });
    diagnostic.code = { value: code.value, target };
  }
}

export async function showRule(page: string, code: string): Promise<void> {
  const section = vscode.Uri.parse(page).with({ fragment: code.toLowerCase() });
  await vscode.commands.executeCommand("markdown.showPreviewToSide", section);
}
