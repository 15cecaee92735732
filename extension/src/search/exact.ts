/** Exact search, in the shape of an ordinary one, so that the picker and the list can show it. */

import type { GrepParams, GrepReply, Hit, LineMatch, SearchReply } from "../protocol";
import { count } from "../text";

export const MODES = {
  ranked: {
    title: "Search Code",
    placeholder: 'Describe the code or name it. Also: "a phrase" +must -not path: lang: kind:',
    icon: "search",
  },
  literal: {
    title: "Search Exact Text",
    placeholder: "The text, in its exact case. Filters such as path: go in front",
    icon: "quote",
  },
  regex: {
    title: "Search by Regular Expression",
    placeholder: "A pattern; (?i) ignores case. Filters such as path: go in front",
    icon: "regex",
  },
};
export type Mode = keyof typeof MODES;

const LIMIT = 2_000;
const SHOWN_CHARS = 200;
const LEADING_FILTERS = /^(?:-?(?:path|lang|kind|is):(?:"[^"]+"|[^\s"]+) +)*/;

/** Filters stand in front, and all that follows them is the pattern. */
export function grepParams(input: string, mode: Mode): GrepParams {
  const filters = LEADING_FILTERS.exec(input)?.[0] ?? "";
  return { pattern: input.slice(filters.length), filters, regex: mode === "regex", limit: LIMIT };
}

export function asSearchReply({ matches, total, gaps, status }: GrepReply): SearchReply {
  const shown =
    matches.length < total ? `the first ${matches.length.toLocaleString("en")} of ` : "";
  // These two are told for every search.
  const lasting = gaps
    .filter(({ kind }) => kind !== "indexing" && kind !== "stalled")
    .map((gap) => gap.message);
  const remarks = [shown + count(total, "line"), ...lasting];
  return { results: matches.map(asHit), semantic: true, weak: false, remarks, status, gaps };
}

function asHit({ location, path, folder, text, kind, definition }: LineMatch): Hit {
  const from = Math.max(0, location.range.start.character - SHOWN_CHARS / 2);
  const line = (from ? "…" : "") + text.slice(from, from + SHOWN_CHARS).trim();
  return {
    location,
    selectionRange: location.range,
    path,
    folder,
    name: line,
    qualifiedName: line,
    kind: kind ?? "window",
    purpose: definition === null ? "outside any definition" : `in ${definition}`,
    ownDependentsCount: null,
    isCoreModule: false,
    isStale: false,
  };
}
