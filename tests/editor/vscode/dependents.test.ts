import { expect } from "vitest";

import { test } from "../harness/shared";

test("the hover warns of a core module, and its links open the dependents", async ({ code }) => {
  await code.open("shop/money.py", 14, 8);
  const hover = await code.hover(/core module/i);
  const lines = (await hover.innerText()).trim().split("\n");
  expect(lines[0]).toMatch(/^Money · ⚠ in a core module · 1\d dependents: .* and \d+ more$/);
  expect(lines[1]).toMatch(/test/);
  await code.screenshots("hover");
  await hover.getByRole("link", { name: /\.py$/ }).first().click();
  await expect.poll(() => code.cursor()).not.toMatch(/^money\.py:/);

  await code.open("shop/money.py", 14, 8);
  await (await code.hover(/core module/i)).getByRole("link", { name: /and \d+ more/ }).click();
  await expect.poll(async () => (await code.treeRows("Impact"))[0]).toBe("Money | ★ core");
});

test("the hover says when nothing uses a function, and names a file as its subject", async ({
  code,
  session,
}) => {
  session.scratch.write("shop/spare.py", "import decimal\n\n\ndef left_over(): ...\n");
  await code.open("shop/spare.py", 4, 6);
  await code.hover("left_over · no uses found");
  await code.open("shop/spare.py", 1, 2);
  await code.hover("spare.py · no uses found");
});

test("the hover follows a TypeScript path alias", async ({ code }) => {
  await code.open("web/src/price.ts", 2, 20);
  const hover = await code.hover("searchBox.ts");
  expect(await hover.innerText()).toContain("basket.ts");
});

test("a code lens opens the list of dependents, and can be switched off", async ({
  code,
  session,
}) => {
  await code.open("shop/money.py");
  const lens = code.editor.locator(".codelens-decoration a").first();
  await lens.click();
  await code.page
    .locator(".peekview-widget .monaco-list-row", { hasText: "checkout.py" })
    .waitFor();
  await code.screenshots("lens");
  await code.press("Escape");
  session.editor.configure({ "cardinal.codeLens.enabled": false });
  await lens.waitFor({ state: "detached" });
});

test("renaming a used function warns, with its uses, until it is undone", async ({ code }) => {
  await code.run("Problems: Focus on Problems View");
  await code.open("shop/tax.py", 8, 14);
  await code.type("es");
  const warning = code.problems.filter({ hasText: "sales_tax" }).first();
  await warning.locator(".codicon-warning").waitFor();
  await code.problems.filter({ hasText: /checkout\.py.*Ln 24/ }).waitFor();
  await code.screenshots("removal-warning");
  await code.press("Backspace", "Backspace");
  await warning.waitFor({ state: "detached" });
});

test("a warning lasts through a save, a closed tab and a half-mended user", async ({ code }) => {
  await code.run("Problems: Focus on Problems View");
  await code.open("shop/tax.py", 8, 14);
  await code.type("es");
  await code.press("Control+S");
  await code.page.locator(".tab.dirty").waitFor({ state: "detached" });
  await code.run("View: Close Editor");
  const [imported, called] = [/checkout\.py.*Ln 18/, /checkout\.py.*Ln 24/].map((hasText) =>
    code.problems.filter({ hasText }),
  );
  await imported?.waitFor();
  await code.open("shop/checkout.py", 18, 31);
  await code.type("es");
  await imported?.waitFor({ state: "detached" });
  await called?.waitFor();
  await code.open("shop/checkout.py", 24, 29);
  await code.type("es");
  await code.problems.filter({ hasText: "was renamed" }).waitFor({ state: "detached" });
});

test("deleting a used file warns in its users", async ({ code, session }) => {
  await code.run("Problems: Focus on Problems View");
  session.scratch.delete("shop/tax.py");
  const warning = code.problems.filter({ hasText: "shop/tax.py was deleted" });
  await warning.waitFor();
  session.scratch.restore();
  await warning.waitFor({ state: "detached" });
});

test("only core modules carry a badge in the Explorer", async ({ code, session }) => {
  await code.open("shop/money.py");
  const badgeOf = (name: string) =>
    code
      .treeRow(name)
      .locator(".monaco-icon-label")
      .evaluate((label) => getComputedStyle(label, "::after").content);
  await expect.poll(() => badgeOf("money.py")).toContain("★");
  expect(await badgeOf("cart.py")).not.toContain("★");
  await code.screenshots("badges");
  session.editor.configure({ "cardinal.explorerBadges.enabled": false });
  await expect.poll(() => badgeOf("money.py")).not.toContain("★");
});
