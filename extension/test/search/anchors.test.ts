import { expect, test } from "vitest";

import { locate } from "../../src/search/anchors";

const CART = ["class Cart:", "    def total(self):", "        return sum(self.lines)", ""];
const ORDER = ["class Order:", "    def total(self):", "        return self.paid", ""];
const anchor = { lines: [...CART, ...ORDER], position: { line: 5, character: 8 } };
const edited = (from: string, to: string) => ORDER.map((line) => line.replace(from, to));

test.each([
  ["lines are added above it", ["", "", "", "", ...CART, ...ORDER], 9, 8],
  ["it changes places with its twin", [...ORDER, ...CART], 1, 8],
  ["it is indented", [...CART, ...ORDER.map((line) => `  ${line}`)], 5, 10],
  ["it gains a parameter", ["", ...edited("self)", "self, tax)")], 2, 8],
  ["it is renamed", ["", ...edited("total", "amount")], 2, 8],
])("a definition is found when %s", (_, lines, line, character) => {
  expect(locate(anchor, lines)).toEqual({ line, character });
});

test("the next definition does not pass for one that was deleted", () => {
  expect(locate(anchor, ["class Order:", "    def totals(self):", "        pass"])).toBeUndefined();
});

test("nor does its twin", () => {
  expect(locate(anchor, CART)).toBeUndefined();
});
