import { expect } from "vitest";

import { test } from "../harness/shared";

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

test("switching cards off clears their problems without a restart", async ({ code, session }) => {
  await code.run("Problems: Focus on Problems View");
  const problem = code.problems.filter({ hasText: "LNV005" });
  await problem.waitFor();
  session.editor.configure({ "cardinal.cards.enabled": false });
  await problem.waitFor({ state: "detached" });
  session.editor.configure({});
  await problem.waitFor();
});
