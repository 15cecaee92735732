/**
 * Finds a position again after its file has changed. Following the edits themselves would miss
 * those that are made outside the editor, as by git or a formatter.
 */

import type { Position } from "vscode-languageserver-protocol";

const CONTEXT_LINES = 4;

export interface Anchor {
  position: Position;
  /** The file's lines at the time. */
  lines: string[];
}

/** Where the anchor is in `lines`, or undefined if its line has gone. */
export function locate(anchor: Anchor, lines: string[]): Position | undefined {
  const { position, lines: old } = anchor;
  const likeness = (line: number, oldLine: number) => sharedLines(lines, line, old, oldLine);
  // A file often has the same line twice, and one that outlives the anchor's must not pass for it.
  const twins = candidates(anchor, old);
  const line = candidates(anchor, lines).find((each) =>
    twins.every((twin) => likeness(each, twin) <= likeness(each, position.line)),
  );
  if (line === undefined) {
    return undefined;
  }
  const shift = indentOf(lines[line] ?? "") - indentOf(old[position.line] ?? "");
  return { line, character: Math.max(0, position.character + shift) };
}

/** The lines that may be the anchor's, likeliest first. */
function candidates({ position, lines: old }: Anchor, lines: string[]): number[] {
  const own = old[position.line] ?? "";
  const word = /^[\p{L}\p{N}_$]+/u.exec(own.slice(position.character))?.[0];
  const lead = own.slice(0, position.character).trim();
  const found: { line: number; score: number }[] = [];
  for (const [line, untrimmed] of lines.entries()) {
    const text = untrimmed.trim();
    // An edited line still counts if it begins alike, as when a parameter is added.
    const isKept = text === own.trim() || (!!word && startsWithWord(text, lead, word));
    // A renamed definition is known only by its body.
    const isRenamed =
      !!lead && text.startsWith(lead) && isAlike(lines[line + 1], old[position.line + 1]);
    if (isKept || isRenamed) {
      const shared = sharedLines(lines, line, old, position.line);
      const nearness = 1 / (2 + Math.abs(line - position.line));
      found.push({ line, score: shared + (isKept ? CONTEXT_LINES : 0) + nearness });
    }
  }
  return found.sort((a, b) => b.score - a.score).map(({ line }) => line);
}

/** How many of the lines around two places are alike. */
function sharedLines(lines: string[], line: number, others: string[], other: number): number {
  let shared = 0;
  for (let step = -CONTEXT_LINES; step <= CONTEXT_LINES; step++) {
    shared += Number(isAlike(lines[line + step], others[other + step]));
  }
  return shared;
}

function startsWithWord(text: string, lead: string, word: string): boolean {
  const rest = text.slice(lead.length).trimStart();
  return text.startsWith(lead) && /^[\p{L}\p{N}_$]+/u.exec(rest)?.[0] === word;
}

function isAlike(line: string | undefined, other: string | undefined): boolean {
  return !!line?.trim() && line.trim() === other?.trim();
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
