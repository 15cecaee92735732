/** Text of several lines, which the picker's one-line input cannot hold. */

import * as vscode from "vscode";

/** Typing and completion add fewer characters at once. */
const PASTE_CHARS = 30;

export function isLong(text: string): boolean {
  return text.trim().includes("\n");
}

/** If the input has just grown by a paste, the clipboard's text with its line breaks. */
export async function pastedInto(before: string, after: string): Promise<string | undefined> {
  if (after.length - before.length < PASTE_CHARS) {
    return undefined;
  }
  // A browser may refuse, and the text is then searched as one line.
  const text = await vscode.env.clipboard.readText().then(undefined, () => "");
  const bare = (each: string) => each.replaceAll(/\s/g, "");
  return isLong(text) && bare(after) === bare(before + text) ? text : undefined;
}

/** Extensions can read a terminal's selection only by copying it, so the clipboard is put back. */
export async function terminalSelection(): Promise<string> {
  const { clipboard } = vscode.env;
  const kept = await clipboard.readText();
  try {
    // Without a selection nothing is copied, and what the clipboard held would pass for one.
    if (kept) {
      await clipboard.writeText("");
    }
    await vscode.commands.executeCommand("workbench.action.terminal.copySelection");
    return await clipboard.readText();
  } finally {
    if (kept) {
      await clipboard.writeText(kept);
    }
  }
}
