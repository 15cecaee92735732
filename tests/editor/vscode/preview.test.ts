/** A search's previews leave no trace. */

import { expect } from "vitest";

import { test } from "../harness/shared";
import type { Workbench } from "../harness/workbench";

async function previewAndEscape(code: Workbench, ...names: string[]): Promise<void> {
  const before = await code.tabs();
  await code.openSearch();
  for (const name of names) {
    await code.input.fill(name);
    await code.line(`def ${name}(`).waitFor();
  }
  await code.press("Escape");
  await expect.poll(() => code.tabs()).toEqual(before);
}

test("a git diff is back after Escape", async ({ code, session }) => {
  session.editor.configure({ "git.enabled": true });
  session.scratch.write("shop/tax.py", `${session.scratch.read("shop/tax.py")}# More.\n`);
  await code.press("Control+Shift+G");
  await code.treeRow("tax.py").first().click();
  const diff = code.page.locator(".editor-instance .monaco-diff-editor");
  await diff.waitFor();
  await previewAndEscape(code, "retry_with_backoff");
  await diff.waitFor();
});

test("other tabs, Go Back and the Explorer stay as they were", async ({ code }) => {
  await code.run("Collapse Folders in Explorer");
  await code.open("shop/money.py", 2, 3);
  await code.run("View: Keep Editor");
  await code.open("shop/tax.py", 8, 5);
  await previewAndEscape(code, "format_money", "verify_password");
  await expect.poll(() => code.cursor()).toBe("tax.py:8:5");
  expect(await code.treeRow("passwords.py").count()).toBe(0);
  await code.run("Go Back");
  await expect.poll(() => code.cursor()).toBe("money.py:2:3");
  await code.line("# llmnav/1 module").waitFor();
});

test("without preview tabs, only the chosen result stays open", async ({ code, session }) => {
  session.editor.configure({
    "workbench.editor.enablePreview": false,
    "workbench.editor.focusRecentEditorAfterClose": false,
    "workbench.editor.openPositioning": "first",
  });
  await code.open("shop/tax.py", 8, 5);
  await code.page.locator(".tab .italic").waitFor({ state: "detached" });
  await previewAndEscape(code, "format_money", "verify_password");
  await code.search("retry_with_backoff");
  await code.line("def retry_with_backoff(").waitFor();
  await code.press("Enter");
  await expect.poll(() => code.cursor()).toBe("retry.py:7:5");
  await expect.poll(() => code.tabs()).toEqual([["retry.py", "tax.py"]]);
  await code.search("format_money");
  await code.line("def format_money(").waitFor();
  await code.press("Escape");
  await expect.poll(() => code.cursor()).toMatch(/^retry\.py/);
});

test("a limit on tabs costs the user none of theirs", async ({ code, session }) => {
  session.editor.configure({
    "workbench.editor.enablePreview": false,
    "workbench.editor.limit.enabled": true,
    "workbench.editor.limit.value": 2,
  });
  await code.open("shop/money.py");
  await code.page.locator(".tab .italic").waitFor({ state: "detached" });
  await code.open("shop/tax.py");
  await code.search("sales_tax");
  await code.pickerRow("shop/tax.py:8").waitFor();
  // A row that the user moves to is previewed at once.
  await code.press("ArrowDown");
  await code.picker.locator('.monaco-list-row.focused:not([data-index="0"])').waitFor();
  await code.pickerRow("shop/tax.py:8").click();
  await expect.poll(() => code.cursor()).toBe("tax.py:8:5");
  expect(await code.tabs()).toEqual([["money.py", "tax.py"]]);
});
