/** A stranger's first day, in order: a clean profile, and no `cardinal` or uv on the PATH. */

import { once } from "node:events";
import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";

import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";

import { startHub } from "../harness/hub";
import { provided } from "../harness/scratch";
import { Session } from "../harness/session";
import type { Workbench } from "../harness/workbench";

let session: Session;
let code: Workbench;
let hub: Awaited<ReturnType<typeof startHub>>;

const storage = () => session.scratch.path("data", "User", "globalStorage", "cardinal.cardinal");

/** A local package index that is down: it drops every request, or never answers. */
async function brokenIndex(fault: "drops" | "hangs"): Promise<Record<string, unknown>> {
  const server = createServer((request) => fault === "drops" && request.socket.destroy());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { "cardinal.server.environment": { UV_DEFAULT_INDEX: url, UV_HTTP_RETRIES: "0" } };
}

beforeAll(async () => {
  session = new Session({});
  const PATH = (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => !["cardinal", "uv"].some((name) => existsSync(path.join(folder, name))))
    .join(path.delimiter);
  hub = await startHub(session.scratch);
  await session.editor.start([], { PATH, ...hub.env });
});
afterEach(async ({ task }) => {
  if (task.result?.state === "fail") {
    await session.keepEvidence(task.name);
  }
});
afterAll(async () => {
  hub.close();
  await session.close();
});

test("installing the extension opens its walkthrough", async () => {
  // Both are VS Code's defaults. It looks for new walkthroughs only once it has shown one.
  session.editor.configure({
    "workbench.startupEditor": "welcomePage",
    "workbench.welcomePage.walkthroughs.openOnInstall": true,
  });
  code = await session.openWindow({ ew: "true" });
  await code.page.locator(".gettingStartedContainer").waitFor();
  // Its own tour would stay in front.
  await code.run("View: Close All Editor Groups");
  await code.run("Extensions: Install from VSIX...");
  await code.picker.getByText("Install from VSIX").first().waitFor();
  await code.picker.locator(".monaco-list-row").first().waitFor();
  await code.input.fill(provided("VSIX"));
  await code.pickerRow(path.basename(provided("VSIX"))).waitFor();
  await code.press("Enter");
  await code.page.getByText("Search by meaning").first().waitFor();
  await code.screenshots("first-run");
  session.editor.configure({});
  await code.reset();
});

test("a window without a folder stays quiet, and says what it needs", async () => {
  await expect.poll(() => session.editor.log()).toContain("Open a folder");
  await code.search("anything");
  await code.pickerRow("Open a folder to use Cardinal.").waitFor();
  expect(existsSync(storage())).toBe(false);
  await code.page.close();
});

test("nothing runs in a folder that is not trusted", async () => {
  code = await session.openWindow({ folder: session.scratch.workspace });
  await code.page.getByRole("button", { name: /No, I don't trust/ }).click();
  await code.statusSays(/once you trust/);
  expect(existsSync(storage())).toBe(false);
});

test("trust starts the installation, which can be cancelled", async () => {
  session.editor.configure(await brokenIndex("hangs"));
  await code.status.click();
  await code.choose("Manage Trust");
  await code.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  const progress = code.toasts.filter({ hasText: "Installing Cardinal: Downloading packages" });
  await progress.waitFor();
  await code.run("View: Close All Editor Groups");
  await code.screenshots("installing");
  await progress.getByRole("button", { name: "Cancel" }).click();
  await code.statusSays(/cancelled/);
  expect(readdirSync(path.join(storage(), "envs"))).toEqual([]);
  await code.reset();
});

test("without a network there is one clear message, with Retry and Show Log", async () => {
  session.editor.configure(await brokenIndex("drops"));
  const failure = code.toasts.filter({ hasText: "could not be downloaded" });
  await failure.waitFor();
  await expect.poll(() => code.toasts.count()).toBe(1);
  await code.screenshots("install-failed");
  const attempts = () => session.editor.log().match(/could not be installed/g)?.length;
  await failure.getByRole("button", { name: "Retry" }).click();
  await expect.poll(attempts).toBe(2);
  await failure.getByRole("button", { name: "Show Log" }).click();
  await code.outputLine("could not be installed").waitFor();
  await code.reset();
});

test("while the model is first downloaded, the status says so and text search works", async () => {
  session.editor.configure({});
  await code.statusSays(/Text search is ready.*Downloading/);
  await code.search("sales_tax");
  await code.pickerRow("shop/tax.py:8").waitFor();
  await code.picker.getByText("text matches only").waitFor();
  await code.screenshots("downloading");
  await code.reset();
});

test("the .vsix alone leads to a search result", async () => {
  hub.open();
  await code.statusSays(/Ready/);
  await code.search("make photos smaller");
  await expect.poll(async () => (await code.pickerRows())[0]).toMatch(/^thumbnail_size/);
  await code.press("Escape");
  expect(session.editor.log()).toMatch(/bundled\/uv pip install/);
  expect(await code.toasts.count()).toBe(0);
});

test("a crashed server comes back without a pop-up", async () => {
  const servers = session.editor.languageServers();
  expect(servers).toHaveLength(1);
  servers.forEach((pid) => process.kill(pid, "SIGKILL"));
  await expect.poll(() => session.editor.log()).toContain("stopped unexpectedly");
  await code.statusSays(/Ready/);
  await code.search("sales_tax");
  await code.pickerRow("shop/tax.py").first().waitFor();
  await code.press("Escape");
  expect(await code.toasts.count()).toBe(0);
});

test("a server that never answers does not block the next start", async () => {
  const mute = session.scratch.path("mute");
  writeFileSync(mute, "#!/bin/sh\necho not a language server >&2\nexec sleep 600\n", {
    mode: 0o755,
  });
  session.editor.configure({ "cardinal.server.path": mute });
  await expect.poll(() => session.editor.log()).toContain("not a language server");
  session.editor.configure({});
  await code.statusSays(/Ready/);
  expect(await code.toasts.count()).toBe(0);
});

test("a wrong server path is reported once, and names its setting", async () => {
  session.editor.configure({ "cardinal.server.path": session.scratch.path("no-such-cardinal") });
  await code.toasts.filter({ hasText: /no-such-cardinal.*cardinal\.server\.path/ }).waitFor();
  expect(await code.toasts.count()).toBe(1);
  await expect.poll(() => session.editor.languageServers()).toEqual([]);
  await code.page.close();
});

test("a window with two folders searches both, and reuses the installation", async () => {
  session.editor.configure({ "cardinal.model": "none", "security.workspace.trust.enabled": false });
  const { scratch } = session;
  cpSync(path.join(scratch.workspace, "shop"), scratch.path("outlet", "shop"), { recursive: true });
  const workspace = scratch.path("two.code-workspace");
  writeFileSync(
    workspace,
    JSON.stringify({ folders: [{ path: "corner-shop" }, { path: "outlet" }] }),
  );
  code = await session.openWindow({ workspace });
  await code.statusSays(/Ready/);
  await code.search("sales_tax");
  await code.pickerRow("corner-shop/shop/tax.py:8").waitFor();
  await code.pickerRow("outlet/shop/tax.py:8").waitFor();
  expect(readdirSync(path.join(storage(), "envs"))).toHaveLength(1);
});

test("with two folders, a result and its dependents stay in their own", async () => {
  await code.pickerRow("outlet/shop/tax.py:8").click();
  await expect.poll(() => code.cursor()).toBe("tax.py:8:5");
  await code.run("Cardinal: Show Impact");
  await code.treeRow("checkout.py").first().click();
  await expect.poll(() => code.cursor()).toMatch(/^checkout\.py/);
  await code.page.locator(".monaco-breadcrumbs", { hasText: "outlet" }).waitFor();
  await code.run("Cardinal: Show Map of the Project");
  await code.webview.getByRole("button", { name: "outlet" }).waitFor();
});

test("a pause outlasts a reload", async () => {
  await code.run("Cardinal: Pause Indexing");
  await code.statusSays(/paused/);
  const before = session.editor.languageServers();
  await code.run("Developer: Reload Window");
  await expect
    .poll(() => session.editor.languageServers().some((pid) => !before.includes(pid)))
    .toBe(true);
  await code.statusSays(/paused/);
});
