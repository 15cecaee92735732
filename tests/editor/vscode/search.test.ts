import { expect } from "vitest";

import { test } from "../harness/shared";

test("a query that shares no word with a function lands on it", async ({ code, session }) => {
  const query = "make photos smaller";
  for (const word of query.split(" ")) {
    expect(session.scratch.read("shop/thumbnails.py")).not.toContain(word);
  }
  await code.openSearch();
  // Enter comes before the results do, and must wait for them.
  await code.type(query);
  await code.press("Enter");
  await expect.poll(() => code.cursor()).toBe("thumbnails.py:4:5");
});

test("a row shows the kind, name, path, dependents, core mark and purpose", async ({ code }) => {
  await code.search("divide money into equal parts");
  const row = code.pickerRow("shop/money.py:39 · 1 dependent · ★ core");
  await row.locator(".codicon-symbol-function").waitFor();
  expect(await row.innerText()).toMatch(/allocate.*Divide an amount/s);
  await code.line("def allocate(").waitFor();
  await code.screenshots("search");
});

test("rows keep the server's order when a lower one is named like the query", async ({
  code,
  session,
}) => {
  const expected = session.scratch.searchPaths("total").slice(0, 6);
  await code.search("total");
  const rows = async () => (await code.pickerRows()).slice(0, 6);
  await expect
    .poll(async () => (await rows()).map((row) => row.split(/ \| | · |:/)[1]))
    .toEqual(expected);
  // Left to itself, VS Code would move every name with the query in it to the top.
  const named = (await code.pickerRows()).map((row) => /^[^|]*total/i.test(row));
  expect(named.lastIndexOf(true)).toBeGreaterThan(named.indexOf(false));
});

test("the search starts from the selection, and opens to the side", async ({ code }) => {
  await code.open("shop/checkout.py", 23, 14);
  await code.press("Control+D");
  await code.page.getByText("12 selected").waitFor();
  await code.openSearch();
  expect(await code.input.inputValue()).toBe("apply_coupon");
  await code.pickerRow("shop/discounts.py").first().waitFor();
  await code.press("Control+Backslash");
  await expect.poll(() => code.tabs()).toEqual([["checkout.py"], ["discounts.py"]]);
});

test("a query that was used is offered again", async ({ code }) => {
  await code.search("verify_password");
  await code.press("Enter");
  await expect.poll(() => code.cursor()).toBe("passwords.py:12:5");
  await code.openSearch();
  await expect.poll(async () => (await code.pickerRows())[0]).toBe("verify_password");
  await code.press("Enter");
  await code.pickerRow("shop/accounts/passwords.py:12").waitFor();
});

test("a filter button narrows the results, and can be taken back", async ({ code }) => {
  await code.search("format price");
  await code.pickerRow("web/src/price.ts").first().waitFor();
  await code.picker.getByLabel("Only core modules").click();
  await expect.poll(() => code.input.inputValue()).toBe("is:core format price");
  await code.pickerRow("web/src/price.ts").first().waitFor({ state: "detached" });
  const rows = await code.pickerRows();
  expect(rows).not.toEqual([]);
  expect(rows.filter((row) => !row.includes("shop/money.py"))).toEqual([]);
  await code.picker.getByLabel("Remove is:core").click();
  await code.pickerRow("web/src/price.ts").first().waitFor();
});

test("the buttons filter by the very folder, keep methods, and keep their icons", async ({
  code,
  session,
}) => {
  session.scratch.write("api/till.py", "class Till:\n    def ring_up(self): ...\n");
  session.scratch.write("legacy_api/till.py", "def ring_up(): ...\n");
  await code.open("api/till.py");
  await code.search("ring_up");
  const legacy = code.pickerRow("legacy_api/").first();
  await legacy.waitFor();
  await code.picker.getByLabel("Only in api").click();
  await code.picker.getByLabel("Only functions").click();
  await expect.poll(() => code.pickerRows()).toEqual([expect.stringMatching(/^Till\.ring_up/)]);
  const icons = await code.picker
    .getByLabel(/^Remove /)
    .evaluateAll((buttons) => buttons.map((each) => /codicon-[\w-]+/.exec(each.outerHTML)?.[0]));
  expect(icons).toEqual(["codicon-symbol-function", "codicon-folder"]);
  await code.screenshots("search-filters");
});

test("a half-typed filter is explained above the results", async ({ code }) => {
  await code.search("format price kind:fun");
  await code.pickerRow("kind:fun is not a filter").locator(".codicon-warning").waitFor();
  await code.pickerRow("web/src/price.ts").first().waitFor();
  await code.screenshots("search-error");
  await code.input.fill("");
  await code.picker.getByLabel("Leave out tests").click();
  await code.pickerRow("Now type what to look for").waitFor();
  expect(await code.toasts.count()).toBe(0);
});

test("an untitled editor is searched", async ({ code }) => {
  await code.run("File: New Untitled Text File");
  await code.editor.waitFor();
  await code.type("okapi grazing rota");
  await code.search("okapi");
  await code.pickerRow("Untitled-1").first().click();
  await expect.poll(() => code.cursor()).toMatch(/^Untitled-1/);
});

test("unsaved text is searched", async ({ code }) => {
  await code.open("shop/tax.py", 4);
  await code.type("def exempt_charities(): pass\n");
  await code.search("exempt_charities");
  await expect
    .poll(async () => (await code.pickerRows())[0])
    .toMatch(/^exempt_charities \| shop\/tax/);
});

test("results can be kept in a list, and walked by keyboard", async ({ code }) => {
  await code.search("refund");
  await code.pickerRow("shop/payments/refunds.py").first().waitFor();
  await code.press("Control+L");
  await expect
    .poll(async () => (await code.treeRows("Results"))[0])
    .toMatch(/^refund \| refunds\.py:9/);
  await code.sideBar.locator(".monaco-list:focus .monaco-list-row.focused").waitFor();
  await code.press("Enter");
  await expect.poll(() => code.cursor()).toBe("refunds.py:9:5");
  await code.screenshots("results");

  await code.open("shop/payments/refunds.py", 2);
  await code.type("\n\n\n");
  await code.treeRow("refunds.py:12").click();
  await expect.poll(() => code.cursor()).toBe("refunds.py:12:5");
  await code.open("shop/reports.py", 2);
  await code.type("\n\ndef refund_fee(): pass\n");
  await code.run("Cardinal: Refresh Results");
  await code.treeRow("refund_fee").waitFor();
  await code.run("Cardinal: Clear Results");
  await expect.poll(() => code.treeRows("Results")).toEqual([]);
});

test("Find Similar Code lists a function's kin", async ({ code }) => {
  await code.open("shop/accounts/passwords.py", 9, 5);
  await code.run("Cardinal: Find Similar Code");
  await expect.poll(async () => (await code.treeRows("Results"))[0]).toMatch(/^verify_password/);
  await code.sideBar.getByText("Similar to hash_password in shop/accounts/passwords.py").waitFor();
  await code.run("Cardinal: Clear Results");
});

test("Copy Context for a Task fills the clipboard", async ({ code }) => {
  await code.run("Cardinal: Copy Context for a Task");
  await code.picker.getByPlaceholder("Describe the task").fill("allow refunds for sixty days");
  await code.press("Enter");
  await code.toasts.filter({ hasText: /Copied about [\d,]+ tokens/ }).waitFor();
  const copied = await code.clipboard();
  expect(copied).toContain("if days_since_delivery > RETURN_DAYS:");

  await code.run("Cardinal: Copy Context for a Task");
  await code.picker.getByPlaceholder("Describe the task").fill("+zxqvy");
  await code.press("Enter");
  await code.toasts.filter({ hasText: "nothing was copied" }).waitFor();
  expect(await code.clipboard()).toBe(copied);
});
