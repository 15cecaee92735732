/** What a card's lines look like, as far as typing needs to know at once. */

const HEADER = /^([ \t]*)(\/\/|#|--|\/\*|<!--)[ \t]*llmnav\/1[ \t]+(?:file|module|symbol)[ \t]*$/i;
const FIELD = /^[ \t]*[a-z][\w-]*=/;
const LINE_OPENERS = ["//", "#", "--"];
/** No valid card is longer. */
const MAX_LINES = 40;

export interface OpenCard {
  indent: string;
  /** The prefix of each line, or "" in a block comment. */
  prefix: string;
}

/** The card that goes on below `line`, if that is its header or one of its fields. */
export function cardAbove(lineAt: (line: number) => string, line: number): OpenCard | undefined {
  const body: string[] = [];
  for (let at = line; at >= 0 && at > line - MAX_LINES; at--) {
    const [, indent = "", opener] = HEADER.exec(lineAt(at)) ?? [];
    if (opener) {
      const prefix = LINE_OPENERS.includes(opener) ? opener : "";
      return body.every((text) => isInside(text, prefix)) ? { indent, prefix } : undefined;
    }
    body.push(lineAt(at).trim());
  }
  return undefined;
}

function isInside(text: string, prefix: string): boolean {
  return prefix
    ? text.startsWith(prefix) && text.slice(prefix.length).trim().toLowerCase() !== "/llmnav"
    : FIELD.test(text) && !/(?:\*\/|-->)$/.test(text);
}

/** Whether a comment holds nothing before the cursor but `llmnav`. */
export function beginsCard(before: string): boolean {
  return /^[ \t]*(?:\/\/|#|--|\/\*|<!--)[*/]?[ \t]*llmnav$/.test(before);
}
