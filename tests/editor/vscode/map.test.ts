import { expect } from "vitest";

import { test } from "../harness/shared";

test("a file's map is walked by keyboard, within its content security policy", async ({ code }) => {
  const violations: string[] = [];
  code.page.on("console", (message) => {
    if (/Content Security Policy.*(script|style)-src/.test(message.text())) {
      violations.push(message.text());
    }
  });
  await code.open("shop/checkout.py");
  await code.run("Cardinal: Show Map of This File");
  const { webview } = code;
  const caption = () => webview.locator("#caption").innerText();
  await webview.getByText("Imported by 1 file · imports 6 files").waitFor();
  await webview.locator("#map:focus").waitFor();
  await code.screenshots("file-map");

  await code.press("ArrowLeft", "ArrowLeft");
  await expect.poll(caption).toBe("shop/invoices.py · 0 dependents");
  await code.press("Shift+Enter");
  await webview.getByText("Imported by 0 files · imports 3 files").waitFor();
  await code.press("ArrowLeft", "Enter");
  await expect.poll(() => code.cursor()).toMatch(/^invoices\.py/);
  expect(violations).toEqual([]);
});

test("the project's map leads to a folder, and a click opens a file", async ({ code }) => {
  await code.open("shop/retry.py");
  await code.run("Cardinal: Show Map of the Project");
  const { webview } = code;
  await webview.getByText("test files not shown").waitFor();
  const zoom = await webview.locator("#map").getAttribute("data-zoom");
  expect(Number(zoom)).toBeGreaterThan(0.9);
  await code.screenshots("project-map");

  await code.open("shop/thumbnails.py");
  await code.run("Cardinal: Show Map of This File");
  await webview.getByText("Imported by 0 files · imports 0 files").waitFor();
  // The one box is in the middle.
  await webview.locator("#map").click();
  await expect.poll(async () => (await code.tabs())[1]).toEqual(["thumbnails.py"]);
  await webview.getByRole("button", { name: "shop", exact: true }).click();
  await expect.poll(async () => (await code.tabs())[0]).toContain("Map: shop");
});
