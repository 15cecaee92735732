/** Wording shared by the views. */

import type { Cell } from "./protocol";

export const CORE_MARK = "◆";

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
  return error instanceof Error ? error.message : String(error);
}

export function cellLabel({ index, position }: Cell): string {
  return `cell ${index + 1}, line ${position.line + 1}`;
}
