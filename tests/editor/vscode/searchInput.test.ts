import { expect } from "vitest";

import { test } from "../harness/shared";

const TRACE = [
  "Traceback (most recent call last):",
  '  File "/srv/app/shop/checkout.py", line 400, in order_total',
  '  File "/srv/app/shop/tax.py", line 90, in sales_tax',
  "KeyError: 'XX'",
].join("\n");

test("a pasted stack trace keeps its lines, and leads to its innermost frame", async ({ code }) => {
  // Only a page that has the focus may write to the clipboard.
  await code.openSearch();
  await code.page.evaluate((text) => navigator.clipboard.writeText(text), TRACE);
  await code.press("Control+V");
  await code.picker.getByText("4 pasted lines").waitFor();
  await expect.poll(async () => (await code.pickerRows())[0]).toMatch(/^sales_tax.*stack trace/);
  expect(await code.input.inputValue()).toBe("");
});

test("the search starts from a selection of several lines", async ({ code }) => {
  await code.open("shop/tax.py", 8);
  await code.press("Shift+ArrowDown", "Shift+ArrowDown", "Control+Alt+F");
  await code.picker.getByText("2 pasted lines").waitFor();
  await expect.poll(async () => (await code.pickerRows())[0]).toMatch(/^sales_tax/);
});

test("the terminal's selection is searched, and the clipboard is left as it was", async ({
  code,
}) => {
  await code.page.evaluate(() => navigator.clipboard.writeText("mine"));
  await code.run("Terminal: Create New Terminal");
  const terminal = code.page.locator(".terminal-wrapper.active");
  await terminal.getByText(/[$#]/).first().waitFor();
  await code.type("printf '/srv/shop/tax.%s:9: in sales_tax\\n' py\n");
  await terminal.getByText("tax.py:9").waitFor();
  await code.run("Cardinal: Find the Code for This Output");
  await code.toasts.filter({ hasText: "Select some text in the terminal first" }).waitFor();
  await code.run("Terminal: Select All");
  await code.run("Cardinal: Find the Code for This Output");
  await expect.poll(async () => (await code.pickerRows())[0]).toMatch(/^sales_tax/);
  expect(await code.page.evaluate(() => navigator.clipboard.readText())).toBe("mine");
});

test("an exact search lists each line with its definition", async ({ code }) => {
  await code.search("RATES.get(");
  await code.picker.getByRole("button", { name: "Search Exact Text" }).click();
  await code.picker.getByText("Search Exact Text · 1 line").waitFor();
  await code.picker.getByRole("button", { name: "Search by Regular Expression" }).click();
  await code.pickerRow("not valid").waitFor();
  await code.input.fill("lang:py RATES\\.\\w+");
  await code.pickerRow("in sales_tax").waitFor();
  await code.press("Enter");
  await expect.poll(() => code.cursor()).toBe("tax.py:10:25");
});

test("rows that are unrelated to an exact name are set apart", async ({ code }) => {
  await code.search("thumbnail_size");
  // The list reuses its rows, and hides the separators that they once had.
  await code.picker.getByText("other names").filter({ visible: true }).first().waitFor();
});
