import { expect, test } from "vitest";

import {
  filtersFor,
  hasTerm,
  onlyExcludes,
  toggleTerm,
  withoutEmptyFilters,
  withoutRefused,
} from "../../src/search/filters";

const fileTerms = (path: string, languageId: string) =>
  filtersFor({ path, languageId })
    .slice(filtersFor().length)
    .map(({ term }) => term);

test("the active file's language and folder are offered", () => {
  expect(fileTerms("web/App.tsx", "typescriptreact")).toEqual(["lang:typescript", "path:/web/"]);
  expect(fileTerms("my shop/a.py", "python")).toEqual(["lang:python", 'path:"/my shop/"']);
  expect(fileTerms("notes.org", "org")).toEqual([]);
});

test.each(["", "retry", "retry "])("toggling twice gives %j back", (query) => {
  const filtered = toggleTerm(query, "is:core");
  expect(hasTerm(filtered, "is:core")).toBe(true);
  expect(toggleTerm(filtered, "is:core")).toBe(query);
});

test("a term is removed from anywhere, and is not confused with its negation", () => {
  expect(toggleTerm("a is:core b", "is:core")).toBe("a b");
  expect(hasTerm("-is:core", "is:core")).toBe(false);
});

test("exclusions alone are not yet a search", () => {
  expect(["", "-is:test", '-is:test -path:"a b"'].filter(onlyExcludes)).toHaveLength(3);
  expect(["is:test", "-is:test retry", "-v"].filter(onlyExcludes)).toEqual([]);
});

test("a half-typed filter is left out, and the others stay", () => {
  expect(withoutEmptyFilters("price kind:")).toBe("price");
  expect(withoutEmptyFilters("this: kind:class")).toBe("this: kind:class");
  const refusal = "kind:me is not a filter.";
  expect(withoutRefused("lang:go kind:class,Me price", refusal)).toBe("lang:go price");
  expect(withoutRefused("kind:method price", refusal)).toBeUndefined();
});
