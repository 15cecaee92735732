import { expect, test } from "vitest";

import { beginsCard, cardAbove } from "../../src/cards/lines";

const below = (...lines: string[]) => cardAbove((line) => lines[line] ?? "", lines.length - 1);

test("a card goes on below its header and its fields", () => {
  expect(below("  # llmnav/1 symbol")).toEqual({ indent: "  ", prefix: "#" });
  expect(below("x", "// llmnav/1 file", "// id=a.b")).toEqual({ indent: "", prefix: "//" });
  expect(below("/* llmnav/1 file", "id=a.b")).toEqual({ indent: "", prefix: "" });
});

test.for([
  ["# llmnav/1 file", "# id=a.b", "# /llmnav"],
  ["# llmnav/1 file", "# /llmnav", "# A note."],
  ["# llmnav/1 file", "x = 1", "# A note."],
  ["/* llmnav/1 file", "id=a.b */"],
  ["/* llmnav/1 file", "*/", "x=1"],
  ["# A note."],
])("no card goes on below %s %s %s", (lines) => {
  expect(below(...lines)).toBeUndefined();
});

test("only a comment of its own begins a card", () => {
  expect(["  # llmnav", "/** llmnav", "<!-- llmnav"].every(beginsCard)).toBe(true);
  expect(["llmnav", "# see llmnav", "# /llmnav", "x # llmnav"].some(beginsCard)).toBe(false);
});
