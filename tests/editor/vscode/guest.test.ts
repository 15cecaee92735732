/** Cardinal takes nothing away from the editor's own languages, nor from another extension's. */

import { expect } from "vitest";

import { test } from "../harness/shared";

const CARD = "llmnav/1 file\nid=web.page\nrole=Show the page.\nstability=contract\n/llmnav";
const RUBY = "def greet\n  1\nend\n";

test("TypeScript keeps its call hierarchy, and its hover comes first", async ({ code }) => {
  await code.open("web/src/price.ts", 2, 20);
  const hover = await code.hover(/locale\?: string.*basket\.ts/s);
  await code.screenshots("hover-beside-typescript");
  expect(await hover.innerText()).toMatch(/function formatPrice.*formatPrice · 2 dependents/s);
  await code.press("Escape");
  await code.run("Calls: Show Call Hierarchy");
  await code.treeRow("label").waitFor();
});

test.for([
  ["page.html", "<section>\n</section>\n", 1, 3, "</aside>"],
  ["page.css", "a {\n  --ink: red;\n  color: var(--ink);\n}\n", 2, 6, "var(aside)"],
  ["card.css", `a {\n  --ink: red;\n  color: var(--ink);\n}\n/* ${CARD} */\n`, 2, 6, "var(aside)"],
  ["greet.rb", RUBY, 1, 6, "def aside"],
] as const)(
  "rename still works in %s",
  async ([file, text, line, column, after], { code, session }) => {
    session.scratch.write(file, text);
    await code.open(file, line, column);
    await expect.poll(() => code.commandsLike("Rename Symbol")).not.toEqual([]);
    await code.rename("aside");
    await code.line(after).waitFor();
  },
);

test("another extension comes first, even with every feature on", async ({ code, session }) => {
  session.editor.configure({ "cardinal.callHierarchy.enabled": true });
  session.scratch.write("greet.rb", RUBY);
  await code.open("shop/tax.py", 8, 6);
  await expect.poll(() => code.commandsLike("Peek Call Hierarchy")).not.toEqual([]);
  await code.run("Calls: Show Call Hierarchy");
  await code.treeRow("order_total").waitFor();
  await code.open("greet.rb", 1, 6);
  await code.hover(/neighbour's signature.*greet/s);
  await code.press("Escape");
  await code.run("Calls: Show Call Hierarchy");
  await code.treeRow("neighbourly").waitFor();
});

test("a file without cards gets no commands that would do nothing", async ({ code }) => {
  await code.open("shop/checkout.py", 2, 8);
  await expect.poll(() => code.commandsLike("Rename Symbol")).not.toEqual([]);
  await code.open("shop/tax.py", 8, 6);
  for (const title of ["Rename Symbol", "Go to Definition", "Go to References", "Peek Call"]) {
    await expect.poll(() => code.commandsLike(title)).toEqual([]);
  }
});

test("in a list and the Debug Console, Ctrl+Alt+F is still their Find", async ({ code }) => {
  await code.run("File: Focus on Files Explorer");
  await code.sideBar.locator(".monaco-list:focus").waitFor();
  await code.press("Control+Alt+F");
  await code.sideBar.locator(".monaco-tree-type-filter input").waitFor();
  await code.press("Escape");
  await code.run("Debug Console: Focus on Debug Console View");
  await code.page.locator(".repl .monaco-editor.focused").waitFor();
  await code.press("Control+Alt+F");
  await code.page.locator(".repl .monaco-tree-type-filter input").waitFor();
  expect(await code.picker.isVisible()).toBe(false);
});
