import { expect, test } from "vitest";

import { caveats, listRow, pickerRow } from "../../src/search/rows";
import { hit, status } from "../samples";

test("a row has the kind, name, place, dependents, core mark and purpose", () => {
  expect(pickerRow(hit({ ownDependentsCount: 12, isCoreModule: true }), false)).toEqual({
    label: "$(symbol-method) Cart.total",
    description: "src/cart.py:10 · 12 dependents · ★ core",
    detail: "Add up the lines.",
  });
});

test("an unknown number of dependents is not shown as zero", () => {
  expect(pickerRow(hit(), false).description).toBe("src/cart.py:10");
});

test("with several folders, a row names its own", () => {
  expect(pickerRow(hit(), true).description).toBe("shop/src/cart.py:10");
});

test("a kept row starts with its file's name, and opens nothing once its code has gone", () => {
  expect(listRow(hit(), false).description).toBe("cart.py:10 · src");
  expect(listRow(hit(), false, true).place).toBeUndefined();
});

test("a nameless passage goes by its file's name", () => {
  expect(pickerRow(hit({ kind: "window", qualifiedName: "" }), false).label).toBe(
    "$(file) cart.py",
  );
});

test("shell substitutions in the code are not drawn as icons", () => {
  expect(pickerRow(hit({ purpose: "cd $(pwd)" }), false).detail).toBe("cd \\$(pwd)");
});

test.each([
  [{}, ""],
  [{ status: status({ paused: true }) }, "indexing is paused"],
  [{ gaps: [{ kind: "stalled", message: "" }] }, "the index is not being updated"],
  [{ weak: true }, "weak matches"],
  [{ weak: true, results: [] }, ""],
  [{ semantic: false }, ""],
  [{ semantic: false, status: status({ state: "degraded" }) }, "text matches only"],
  [{ status: status({ state: "scanning" }) }, "partial results, still reading files"],
  [{ status: status({ state: "scanning", pendingFiles: 1 }) }, "partial results, 1 file to go"],
  [
    { status: status({ state: "embedding", vectors: 999, pendingVectors: 1 }) },
    "partial results, search by meaning is 99% ready",
  ],
])("caveats %#", (changes, expected) => {
  const reply = {
    results: [hit()],
    semantic: true,
    weak: false,
    status: status(),
    gaps: [],
    ...changes,
  };
  expect(caveats(reply)).toBe(expected);
});

test("a kept row drops a long name's owner, to leave room for its file's", () => {
  const row = listRow(
    hit({ name: "authorize_login", qualifiedName: "TokenBucket.authorize_login" }),
    false,
  );
  expect(row.label).toBe("authorize_login");
  expect(row.tooltip).toContain("TokenBucket.authorize_login");
});
