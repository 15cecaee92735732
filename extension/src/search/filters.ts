/** The picker's filter buttons. Each adds a term to the query, which also teaches the syntax. */

import { posix } from "node:path";

export interface Filter {
  term: string;
  icon: string;
  title: string;
}

/** VS Code's language IDs, where Cardinal names the language otherwise. */
const LANGUAGE_NAMES: Record<string, string> = {
  typescriptreact: "typescript",
  javascriptreact: "javascript",
  shellscript: "shell",
  restructuredtext: "rst",
};
const SAME_NAMES = new Set(
  "python typescript javascript go rust java c cpp csharp ruby php kotlin swift dart scala elixir lua sql vue svelte astro markdown".split(
    " ",
  ),
);

/** The filters on offer, given the file that the search started from. */
export function filtersFor(file?: { path: string; languageId: string }): Filter[] {
  const filters = [
    { term: "-is:test", icon: "beaker", title: "Leave out tests" },
    { term: "is:core", icon: "star-full", title: "Only core modules" },
    { term: "kind:function,method", icon: "symbol-function", title: "Only functions and methods" },
  ];
  if (!file) {
    return filters;
  }
  const { languageId } = file;
  const language = SAME_NAMES.has(languageId) ? languageId : LANGUAGE_NAMES[languageId];
  if (language) {
    filters.push({ term: `lang:${language}`, icon: "code", title: `Only ${language} files` });
  }
  const folder = posix.dirname(file.path);
  if (folder !== ".") {
    // Without its first slash, `api/` would also match `legacy_api/`.
    const term = /\s/.test(folder) ? `path:"/${folder}/"` : `path:/${folder}/`;
    filters.push({ term, icon: "folder", title: `Only in ${folder}` });
  }
  return filters;
}

export function hasTerm(query: string, term: string): boolean {
  return ` ${query} `.includes(` ${term} `);
}

/** Add or remove a term. It goes in front, so that typing continues the last word. */
export function toggleTerm(query: string, term: string): string {
  return hasTerm(query, term)
    ? ` ${query} `.replace(` ${term} `, " ").slice(1, -1)
    : `${term} ${query}`;
}

/** Whether a query only rules things out, and so has nothing to look for yet. */
export function onlyExcludes(query: string): boolean {
  return /^(?:-(?:path|lang|kind|is):(?:"[^"]*"|[^\s"]*)(?:\s+|$))*$/.test(query);
}

/** The query without the filters that have no value yet, which would be searched for as words. */
export function withoutEmptyFilters(query: string): string {
  return query.replaceAll(/(?<!\S)-?(?:path|lang|kind|is):(?!\S)/g, "").trim();
}

/** The query without the filter that the server's refusal names, or undefined if it names none. */
export function withoutRefused(query: string, refusal: string): string | undefined {
  const isRefused = (term: string) => {
    const [, name, values = ""] = /^-?(lang|kind|is):(.+)$/.exec(term.toLowerCase()) ?? [];
    return !!name && values.split(",").some((value) => refusal.startsWith(`${name}:${value} `));
  };
  const terms = query.split(" ");
  return terms.some(isRefused)
    ? terms
        .filter((term) => !isRefused(term))
        .join(" ")
        .trim()
    : undefined;
}
