import { expect } from "vitest";

import { test } from "../harness/shared";
import type { Workbench } from "../harness/workbench";

const suggestions = (code: Workbench) =>
  code.page.locator(".suggest-widget.visible .monaco-list-row");
const suggested = (code: Workbench, text: string) =>
  code.page
    .locator(".suggest-widget.visible .monaco-list-row.focused", { hasText: text })
    .waitFor();

/** VS Code drops a request that is still running when it looks for the light bulb after an edit. */
async function quickFix(code: Workbench, title: string): Promise<void> {
  const row = code.page.locator(".action-widget .monaco-list-row.focused", { hasText: title });
  await expect
    .poll(async () => {
      await code.press("Escape", "Control+.");
      return row.waitFor({ timeout: 5_000 }).then(() => true);
    })
    .toBe(true);
  await code.press("Enter");
}

test("a card error in an unopened file is in Problems, and clears as it is typed away", async ({
  code,
  session,
}) => {
  await code.run("Problems: Focus on Problems View");
  const problem = code.problems.filter({ hasText: "LNV005" });
  await problem.filter({ hasText: "contrat" }).dblclick();
  // The diagnostic covers just the value, which is now selected.
  await code.page.getByText("(7 selected)").waitFor();
  await code.screenshots("problems");
  await code.type("contract");
  await problem.waitFor({ state: "detached" });
  expect(session.scratch.read("shop/shipping.py")).toContain("stability=contrat");
});

test("a quick fix takes the nearest valid value", async ({ code }) => {
  await code.open("shop/shipping.py", 5, 15);
  await code.editor.locator(".squiggly-error").waitFor();
  await code.press("Control+.");
  await code.page
    .locator(".action-widget .monaco-list-row.focused", { hasText: "contract" })
    .waitFor();
  await code.screenshots("quick-fix");
  await code.press("Enter");
  await code.line("# stability=contract").waitFor();
  await code.editor.locator(".squiggly-error").waitFor({ state: "detached" });
});

test("completion offers the IDs of other cards", async ({ code }) => {
  await code.open("shop/shipping.py", 5);
  await code.type("# rel=policy>shop.money.a\n");
  await code.press("ArrowLeft", "Control+Space");
  await code.page
    .locator(".suggest-widget .monaco-list-row.focused", { hasText: "shop.money.allocate" })
    .waitFor();
  await code.screenshots("completion");
  await code.press("Enter");
  await code.line("# rel=policy>shop.money.allocate").waitFor();
});

test.for([
  ["shop/checkout.py", "risk", "Turn"],
  ["web/src/api.ts", "effect", "Fetch products"],
] as const)(
  "a card's keys stand out from its prose in %s",
  async ([file, key, prose], { code }) => {
    await code.open(file);
    const colourOf = (token: RegExp | string) =>
      code.editor
        .locator(".view-line span span", { hasText: token })
        .first()
        .evaluate((span) => getComputedStyle(span).color);
    const keyToken = new RegExp(`^${key}=?$`);
    await expect
      .poll(async () => (await colourOf(keyToken)) === (await colourOf(prose)))
      .toBe(false);
    // The code below the card is no longer part of the comment.
    expect(await colourOf(/^(from|export)$/)).not.toBe(await colourOf(prose));
  },
);

test("no part of a valid card is red in the light theme", async ({ code }) => {
  await code.open("web/src/api.ts");
  await code.page.emulateMedia({ colorScheme: "light" });
  await code.page.locator(".monaco-workbench.vs").waitFor();
  const tokens = code.editor
    .locator(".view-line", { hasText: /llmnav|^[a-z]+=/ })
    .locator("span span");
  const colours = () =>
    tokens.evaluateAll((spans) => [...new Set(spans.map((span) => getComputedStyle(span).color))]);
  await expect.poll(async () => (await colours()).length).toBeGreaterThan(2);
  const reds = (await colours()).filter((colour) => {
    const [red = 0, green = 0, blue = 0] = colour.match(/\d+/g)?.map(Number) ?? [];
    return red > 1.5 * Math.max(green, blue);
  });
  await code.screenshots("card-colours");
  expect(reds).toEqual([]);
});

test("switching cards off clears their problems without a restart", async ({ code, session }) => {
  await code.run("Problems: Focus on Problems View");
  const problem = code.problems.filter({ hasText: "LNV005" });
  await problem.waitFor();
  session.editor.configure({ "cardinal.cards.enabled": false });
  await problem.waitFor({ state: "detached" });
  session.editor.configure({});
  await problem.waitFor();
});

test("a card is added, continued with Enter, and completed by its fixes", async ({ code }) => {
  // Not on line 18, since the cursor's arrival there is the sign that the card is in.
  await code.open("shop/shipping.py", 20, 5);
  await code.run("Cardinal: Add a Card");
  await code.pickerRow("Add a file card").waitFor();
  await code.screenshots("add-card");
  await code.choose("Add a card to delivery_fee");
  await expect.poll(() => code.cursor()).toMatch(/^shipping.py:18:/);

  await code.press("Enter");
  await suggested(code, "owns");
  await code.screenshots("enter-in-card");
  await code.type("risk");
  await suggested(code, "risk");
  await code.press("Enter");
  await suggested(code, "auth");
  await code.type("mon");
  await suggested(code, "money");
  await code.press("Enter");
  await code.line("# risk=money").waitFor();

  await quickFix(code, "Add invariant=");
  await code.editor.locator(".view-line", { hasText: /#\sinvariant=$/ }).waitFor();
  await expect.poll(() => code.cursor()).toBe("shipping.py:19:13");
  await code.type("Never negative.");
  await code.line("# invariant=Never negative.").waitFor();
  await code.press("ArrowDown", "End");
  await quickFix(code, "Add rel=test>");
  await suggestions(code).filter({ hasText: "shop.checkout" }).first().waitFor();
  expect(await code.cursor()).toBe("shipping.py:21:12");
});

test("llmnav in a comment offers a template, and IDs come before snippets", async ({ code }) => {
  await code.open("web/src/api.ts", 14);
  await code.type("\n// llmnav");
  await suggested(code, "llmnav/1 symbol");
  await code.screenshots("template");
  await code.press("Enter");
  await code.line("// id=web.api.fetch-products").waitFor();
  await code.type("Ask for the products that match a text.\n");
  await suggested(code, "owns");
  await code.type("rel");
  await suggested(code, "rel");
  await code.press("Enter");
  await suggested(code, "policy");
  await code.press("Enter");
  await suggested(code, "shop.");
  await code.screenshots("ids-in-typescript");
  await code.press("Enter");
  await code.line("// rel=policy>shop.").waitFor();
});

test("a card's invariants show where its code changes", async ({ code, session }) => {
  const lines = session.scratch.read("shop/money.py").split("\n");
  const head = lines.findIndex((line) => line.includes("def allocate"));
  const last = lines.findIndex((line, at) => at > head && line.includes("return "));
  await code.open("shop/money.py", last + 1);
  await code.press("End");
  await code.type("[1:]");
  await code.editor.locator(".squiggly-info").waitFor();
  await code.hover(/differs from HEAD.*Invariant: /s);
  await code.screenshots("invariant-notice");
});

test("a rule's link opens as a rendered page", async ({ code }) => {
  await code.run("Problems: Focus on Problems View");
  await code.problems.getByText("LNV005", { exact: true }).click();
  const heading = code.webview.locator("h3#lnv005");
  await expect
    .poll(() =>
      heading.evaluate((h3) => Math.abs(h3.getBoundingClientRect().top) < window.innerHeight),
    )
    .toBe(true);
  await code.screenshots("rule-page");
});

test("a typo in the configuration is listed once", async ({ code }) => {
  await code.open(".llmnav/config.json", 1, 2);
  await code.press("End");
  await code.type(' "excludeFile": [],');
  await code.press("Escape");
  await code.run("Problems: Focus on Problems View");
  await code.problems.filter({ hasText: "is not allowed" }).waitFor();
  // The server has read the typo once it stops judging the cards.
  await code.problems.filter({ hasText: "LNV005" }).waitFor({ state: "detached" });
  await expect.poll(() => code.problems.filter({ hasText: "excludeFile" }).count()).toBe(1);
  await code.screenshots("config-typo");
});
