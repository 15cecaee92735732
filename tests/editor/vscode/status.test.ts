import { expect } from "vitest";

import { test } from "../harness/shared";

test("the menu pauses and resumes indexing", async ({ code }) => {
  await code.status.click();
  await code.pickerRow("Rebuild Index").waitFor();
  await code.screenshots("menu");
  await code.choose("Pause Indexing");
  await code.statusSays(/paused/);
  await code.status.click();
  await code.choose("Resume Indexing");
  await code.statusSays(/Ready/);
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
});

test("the MCP server is offered to the editor, and starts", async ({ code, session }) => {
  session.editor.configure({ "chat.disableAIFeatures": false });
  await code.run("MCP: List Servers");
  await code.choose("Cardinal");
  await code.choose("Start Server");
  await code.outputLine(/Discovered\s[1-9]\d*\stools/).waitFor();
});
