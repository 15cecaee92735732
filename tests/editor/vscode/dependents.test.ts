import { expect } from "vitest";

import { test } from "../harness/shared";

test("the hover warns of a core module, and its links open the dependents", async ({ code }) => {
  await code.open("shop/money.py", 14, 8);
  const hover = await code.hover(/core module/i);
  expect(await hover.innerText()).toMatch(/11 .*(dependents|files)/);
  await code.screenshots("hover");
  await hover.getByRole("link", { name: "cart.py" }).click();
  await expect.poll(() => code.cursor()).toMatch(/^cart\.py:/);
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

test("the Impact view follows the cursor, but holds still while its rows are opened", async ({
  code,
}) => {
  await code.open("shop/money.py", 41, 5);
  await code.run("Cardinal: Show Impact");
  await expect
    .poll(() => code.treeRows("Impact"))
    .toEqual(
      expect.arrayContaining([
        "allocate | ★ core",
        "instalments.py | shop/payments · 2 uses",
        "test_money.py | tests",
        "pricing.md | docs",
        "shop.money.allocate | Divide an amount into near-equal shares.",
      ]),
    );
  await code.screenshots("impact");

  await code.open("shop/tax.py", 9, 5);
  await expect.poll(async () => (await code.treeRows("Impact"))[0]).toBe("sales_tax");
  await code.treeRow("2 steps away").click();
  await code.treeRow("invoices.py").click();
  await expect.poll(() => code.cursor()).toMatch(/^invoices\.py/);
  await code.treeRow("test_checkout.py").click();
  await expect.poll(() => code.cursor()).toMatch(/^test_checkout\.py/);
  expect((await code.treeRows("Impact"))[0]).toBe("sales_tax");
  await code.line("cart = Cart()").click();
  await expect.poll(async () => (await code.treeRows("Impact"))[0]).toMatch(/^test_order_total/);
});

test("the Impact view shows what an uncommitted change reaches", async ({
  code,
  session,
  onTestFinished,
}) => {
  const original = session.scratch.read("shop/discounts.py");
  onTestFinished(() => {
    session.scratch.write("shop/discounts.py", original);
    session.scratch.commit();
  });
  await code.run("Cardinal: Show Impact of Uncommitted Changes");
  await code.sideBar.getByText("There are no uncommitted changes.").waitFor();
  session.scratch.write("shop/discounts.py", original.replace("code.upper()", "code"));
  await expect
    .poll(() => code.treeRows("Impact"))
    .toEqual(
      expect.arrayContaining(["apply_coupon | shop/discounts.py", "test_checkout.py | tests"]),
    );
  await code.screenshots("impact-of-change");
  session.scratch.commit();
  await code.sideBar.getByText("There are no uncommitted changes.").waitFor();
  await code.run("Cardinal: Show Impact");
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
