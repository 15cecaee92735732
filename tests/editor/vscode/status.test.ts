import { readFileSync } from "node:fs";
import path from "node:path";

import { expect } from "vitest";

import { CHECKOUT } from "../harness/scratch";
import { test } from "../harness/shared";

test("a pause shows in the search, and holds back a rebuild", async ({ code, session }) => {
  await code.status.click();
  await code.pickerRow(/Ready: \d+ files/).waitFor();
  await code.screenshots("menu");
  await code.choose("Pause Indexing");
  await code.statusSays(/paused/);
  await code.run("Cardinal: Rebuild Index");
  await code.toasts.filter({ hasText: "rebuilt when you resume" }).waitFor();
  session.scratch.write("shop/late.py", "def arrives_late(): ...\n");
  await code.search("arrives_late");
  const notice = code.pickerRow("Indexing is paused");
  await notice.waitFor();
  await code.screenshots("search-paused");
  await notice.click();
  await code.pickerRow("shop/late.py").first().waitFor();
  await code.statusSays(/Ready/);
});

test("the menu gives a fault in full, and opens the settings file", async ({ code, session }) => {
  session.scratch.write("cardinal.toml", "[files]\nexclud = []\n");
  await code.statusSays(/is not a setting/);
  await code.status.click();
  await code.pickerRow("Open the Settings File").waitFor();
  expect((await code.pickerRows()).join(" ")).toMatch(/files\.exclud is not.*mean exclude under/);
  await code.screenshots("menu-with-fault");
  await code.choose("Open the Settings File");
  await expect.poll(() => code.cursor()).toMatch(/^cardinal\.toml/);
});

test("a rebuild replaces the index, and search still answers", async ({ code, session }) => {
  const before = session.scratch.databases();
  await code.run("Cardinal: Rebuild Index");
  await expect
    .poll(() => session.scratch.databases().some((file) => !before.includes(file)))
    .toBe(true);
  await code.statusSays(/Ready/);
  await code.search("purge_expired");
  await code.pickerRow("shop/accounts/sessions.py").first().waitFor();
  expect(await code.toasts.count()).toBe(0);
});

test("a file that is not indexed is explained", async ({ code, session }) => {
  session.scratch.writeIgnored("local.py", "DEBUG = True\n");
  await code.open("local.py");
  await code.run("Cardinal: Why Is This File Not Indexed?");
  await code.toasts.filter({ hasText: /local\.py is not indexed: .*ignore/ }).waitFor();
});

test("so is an image", async ({ code, session }) => {
  session.scratch.write("logo.png", readFileSync(path.join(CHECKOUT, "extension/media/icon.png")));
  await code.run("Collapse Folders in Explorer");
  await code.treeRow("logo.png").click();
  await expect.poll(() => code.tabs()).toEqual([["logo.png"]]);
  await code.run("Cardinal: Why Is This File Not Indexed?");
  await code.toasts.filter({ hasText: "logo.png is not indexed: " }).waitFor();
});

test("the doctor's report opens as a document", async ({ code }) => {
  await code.run("Cardinal: Run Doctor");
  await code.line("All checks passed.").waitFor();
  await code.screenshots("doctor");
});

test("the status item can be switched off", async ({ code, session }) => {
  session.editor.configure({ "cardinal.statusBar.enabled": false });
  await code.status.waitFor({ state: "detached" });
});

test("the walkthrough shows its pages", async ({ code }) => {
  // Beside the side bar, the window is too narrow for the pages.
  await code.press("Control+B");
  // In a new profile VS Code shows its own tour, if it has not yet read the extensions' tours.
  await expect
    .poll(async () => {
      await code.run("Cardinal: Get Started");
      await code.page.getByText("Get Started with Cardinal").first().waitFor({ timeout: 3_000 });
      return true;
    })
    .toBe(true);
  await code.webview.getByText("retry_with_backoff").waitFor();
  await code.screenshots("walkthrough");
  await code.search("retry_with_backoff");
  await code.line("def retry_with_backoff(").waitFor();
  await code.press("Escape");
  await code.page.getByText("Get Started with Cardinal").first().waitFor();
});

test("the MCP server is offered to the editor, and starts", async ({ code, session }) => {
  session.editor.configure({ "chat.disableAIFeatures": false });
  await code.run("MCP: List Servers");
  await code.choose("Cardinal");
  await code.choose("Start Server");
  await code.outputLine(/Discovered\s[1-9]\d*\stools/).waitFor();
});
