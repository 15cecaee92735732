/**
 * Finds a position again after its file has changed. Following the edits themselves would miss
 * those that are made outside the editor, as by git or a formatter.
 */

import type { Position } from "vscode-languageserver-protocol";

const CONTEXT_LINES = 4;

export interface Anchor {
  position: Position;
  /** The position's line, with its neighbours on both sides. */
  lines: string[];
}

export function anchorAt(lines: string[], position: Position): Anchor {
  return { position, lines: around(lines, position.line) };
}

/** Where the anchor is in `lines`, or undefined if its line has gone. */
export function locate({ position, lines: old }: Anchor, lines: string[]): Position | undefined {
  const own = old[CONTEXT_LINES] ?? "";
  const word = /^[\p{L}\p{N}_$]+/u.exec(own.slice(position.character))?.[0];
  const lead = own.slice(0, position.character).trim();
  let best: { line: number; score: number } | undefined;
  for (const [line, text] of lines.entries()) {
    const isSame = text.trim() === own.trim();
    // An edited line still counts if it begins alike, as when a parameter is added.
    const isKept = isSame || (!!word && startsWithWord(text.trim(), lead, word));
    // A renamed definition is known only by what surrounds it.
    const mayBeRenamed = !!lead && text.trim().startsWith(lead);
    if (isKept || mayBeRenamed) {
      const shared = around(lines, line).filter((each, at) => isAlike(each, old[at])).length;
      const nearness = 1 / (2 + Math.abs(line - position.line));
      const score = shared + (isKept ? CONTEXT_LINES : 0) + nearness;
      const keepsItsBody = isAlike(lines[line + 1] ?? "", old[CONTEXT_LINES + 1]);
      if ((isKept || keepsItsBody) && score > (best?.score ?? 0)) {
        best = { line, score };
      }
    }
  }
  const shift = indentOf(lines[best?.line ?? 0] ?? "") - indentOf(own);
  return best && { line: best.line, character: Math.max(0, position.character + shift) };
}

function startsWithWord(text: string, lead: string, word: string): boolean {
  const rest = text.slice(lead.length).trimStart();
  return text.startsWith(lead) && /^[\p{L}\p{N}_$]+/u.exec(rest)?.[0] === word;
}

function isAlike(line: string, other: string | undefined): boolean {
  return line.trim() !== "" && line.trim() === other?.trim();
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

function around(lines: string[], line: number): string[] {
  const length = 2 * CONTEXT_LINES + 1;
  return Array.from({ length }, (_, at) => lines[line + at - CONTEXT_LINES] ?? "");
}
