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
    { term: "is:core", icon: "debug-breakpoint-log-unverified", title: "Only core modules" },
    { term: "kind:function", icon: "symbol-function", title: "Only functions" },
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
    const term = /\s/.test(folder) ? `path:"${folder}/"` : `path:${folder}/`;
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
