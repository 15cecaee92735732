/** Wording shared by the views. */

import type { Cell } from "./protocol";

/** Nothing round or square, which on a tab would pass for the dot of an unsaved file. */
export const CORE_MARK = "★";

/** The server also speaks to terminals, whose commands an extension's user does not have. */
const IN_THE_EDITOR: [RegExp, string][] = [
  [/`cardinal (?:doctor|status)`/g, '"Cardinal: Run Doctor"'],
  [/`cardinal (?:index|clean)[^`]*`/g, '"Cardinal: Rebuild Index"'],
  [/`cardinal files[^`]*`/g, '"Cardinal: Why Is This File Not Indexed?"'],
  [/`cardinal (?:query|search)`/g, '"Cardinal: Search Code"'],
  [/`cardinal impact --diff`/g, '"Cardinal: Show Impact of Uncommitted Changes"'],
  [/Run `cardinal format`/g, "Use the quick fix"],
  [/`([^`]*)`/g, "$1"],
];

/** The server's words, for a place in the editor that does not render Markdown. */
export function plain(text: string): string {
  return IN_THE_EDITOR.reduce((words, [from, to]) => words.replaceAll(from, to), text);
}

/** "1 file", "1,200 files". */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Join the parts that are present with a dot. */
export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

/** Keep `$(name)` in a user's text from being drawn as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll(/\$\([\w~-]+\)/g, "\\$&");
}

/** Keep `[text](command:…)` in a notification from becoming a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

export function messageOf(error: unknown): string {
  return plain(error instanceof Error ? error.message : String(error));
}

export function cellLabel({ index, position }: Cell): string {
  return `cell ${index + 1}, line ${position.line + 1}`;
}

/** Break text into lines of at most `width` characters, at spaces where there are any. */
export function wrapped(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?!\\S)|\\S{${width}}`, "g")) ?? [];
}
