/** Keeps package.json, the code and the manual in step. */

import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

import { expect, test } from "vitest";

import { contributes } from "../package.json";

const read = (file: string) => readFileSync(path.join(import.meta.dirname, "..", file), "utf8");

/** The cells of the table under a heading of the manual. */
function documented(heading: string): string[][] {
  const section = read("../docs/editor.md").split(`\n## ${heading}\n`)[1]?.split("\n## ")[0] ?? "";
  const rows = section.split("\n").filter((line) => line.startsWith("| "));
  return rows.slice(1).map((row) => row.slice(2).split(" | "));
}

test("the manual lists every setting with its default", () => {
  const declared = contributes.configuration
    .flatMap(({ properties }) => Object.entries<{ default: unknown } | undefined>(properties))
    .map(([name, setting]) => [`\`${name}\``, `\`${JSON.stringify(setting?.default)}\``]);
  expect(documented("Settings").map((cells) => cells.slice(0, 2))).toEqual(declared);
});

test("the manual lists every command in the palette", () => {
  const hidden = contributes.menus.commandPalette.filter(({ when }) => when === "false");
  const titles = contributes.commands
    .filter(({ command }) => !hidden.some((entry) => entry.command === command))
    .map(({ title }) => title);
  expect(documented("Commands").map(([title]) => title)).toEqual(titles);
});

test("every declared command is registered", () => {
  const source = readdirSync(path.join(import.meta.dirname, "../src"), { recursive: true })
    .map(String)
    .filter((file) => file.endsWith(".ts"))
    .map((file) => read(`src/${file}`))
    .join("\n");
  const registered = [...source.matchAll(/\bcommand\("([\w.]+)"/g)].map(([, name]) => name);
  const declared = contributes.commands.map(({ command }) => command.replace("cardinal.", ""));
  expect(registered).toEqual(expect.arrayContaining(declared));
});
