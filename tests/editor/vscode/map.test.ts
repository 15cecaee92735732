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
  await webview.getByText("Used by 1 file · uses 6 files").waitFor();
  await webview.locator('#map[aria-busy="false"]:focus').waitFor();
  await code.screenshots("file-map");

  await code.press("ArrowLeft");
  await expect.poll(caption).toBe("shop/invoices.py · 0 dependents");
  await code.press("Shift+Enter");
  await webview.getByText("Used by 0 files · uses 4 files").waitFor();
  await webview.locator('#map[aria-busy="false"]').waitFor();
  await code.press("ArrowLeft", "Enter");
  await expect.poll(async () => (await code.tabs())[0]).toContain("invoices.py");
  expect(violations).toEqual([]);
});

test("the project's map keeps its keys after a drag and a click, and can be fitted", async ({
  code,
}) => {
  await code.open("shop/retry.py");
  await code.run("Cardinal: Show Map of the Project");
  const { webview, page } = code;
  await webview.locator('#map[aria-busy="false"]').waitFor();
  await code.screenshots("project-map");
  const box = webview.locator(".box", { hasText: "thumbnails.py" });
  const fitted = await box.boundingBox();
  // It is not drawn much smaller than the text around it.
  expect(fitted?.height).toBeGreaterThan(18);

  await box.hover();
  await page.mouse.down();
  await page.mouse.move(700, 400, { steps: 4 });
  await page.mouse.up();
  await expect.poll(() => box.boundingBox()).not.toEqual(fitted);
  await webview.getByRole("button", { name: "Fit" }).click();
  await expect.poll(() => box.boundingBox()).toEqual(fitted);

  await box.click();
  await expect.poll(async () => (await code.tabs())[1]).toEqual(["thumbnails.py"]);
  await code.parkMouse();
  await webview.locator(".box.current").waitFor({ state: "detached" });
  await code.press("ArrowDown");
  await webview.locator(".box.current").waitFor();
});

test("the source gets the map's room, and a folder can be entered", async ({ code, session }) => {
  for (let number = 0; number < 30; number++) {
    session.scratch.write(`examples/demo${number}/app.py`, "from shop.money import Money\n");
  }
  await code.run("Cardinal: Show Map of the Project");
  const boxes = code.webview.locator(".box");
  await boxes.getByText("examples/ (30)").waitFor();
  await boxes.getByText("checkout.py").waitFor();
  await boxes.getByText("examples/ (30)").click();
  await expect.poll(async () => (await code.tabs())[0]).toEqual(["Map: examples"]);
});

test("a template has a dashed line from the view that renders it", async ({ code, session }) => {
  const view =
    'from flask import render_template\n\n\ndef home():\n    render_template("home.html")\n';
  session.scratch.write("site/templates/home.html", "{{ user }}\n");
  session.scratch.write("site/views.py", view);
  await code.open("site/templates/home.html");
  await code.run("Cardinal: Show Map of This File");
  await code.webview.getByText("Used by 1 file").waitFor();
  const line = code.webview.locator("polyline");
  expect(await line.evaluate((each) => getComputedStyle(each).strokeDasharray)).not.toBe("none");
});
