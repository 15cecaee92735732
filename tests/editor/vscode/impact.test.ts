import { expect } from "vitest";

import { test } from "../harness/shared";

const NO_CHANGES = "There are no uncommitted changes.";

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
        "test_money.py | uses it",
        "The shares add up to the original amount.",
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
  await code.line("cart = Cart()").click({ position: { x: 4, y: 8 } });
  await expect.poll(async () => (await code.treeRows("Impact"))[0]).toMatch(/^test_order_total/);
});

test("on a call, Show Impact is about what is called", async ({ code }) => {
  await code.open("shop/checkout.py", 24, 22);
  await code.run("Cardinal: Show Impact");
  await expect.poll(async () => (await code.treeRows("Impact"))[0]).toBe("sales_tax");
  await code.sideBar.getByText("Impact at Cursor").first().waitFor();
});

test("the impact of changes follows unsaved edits, saves and commits", async ({
  code,
  session,
}) => {
  const { scratch } = session;
  const nothing = code.sideBar.getByText(NO_CHANGES);
  await code.run("Cardinal: Show Impact of Uncommitted Changes");
  await nothing.waitFor();
  await code.sideBar.getByText("Impact of Changes").first().waitFor();
  await code.open("shop/tax.py", 8, 14);
  await code.type("es");
  await code.treeRow(/sales_tax.*removed · 3 broken uses/).waitFor();
  await code.treeRow(/^Broken uses/).waitFor();
  await code.screenshots("impact-of-change");
  await code.run("View: Revert and Close Editor");
  await nothing.waitFor();

  scratch.write(
    "shop/discounts.py",
    scratch.read("shop/discounts.py").replace("code.upper()", "code"),
  );
  await code
    .treeRow(/apply_coupon.*shop\/discounts\.py/)
    .first()
    .waitFor();
  scratch.commit();
  await nothing.waitFor();
});

test("a deleted file's row leads to what it broke, and gaps are told", async ({
  code,
  session,
}) => {
  session.scratch.delete("shop/tax.py");
  session.scratch.write("rates.csv", "fr,20\n");
  await code.run("Cardinal: Show Impact of Uncommitted Changes");
  await code.sideBar.getByText("cannot tell what depends on rates.csv").waitFor();
  await code.treeRow(/tax\.py.*deleted · \d broken use/).click();
  await expect.poll(() => code.cursor()).toMatch(/^checkout\.py:18/);
});

test("affected tests run as a task, all or one, and their command is copied", async ({
  code,
  session,
}) => {
  const { scratch } = session;
  const odd = "tests/test_$(odd) name.py";
  scratch.write(odd, "from shop.money import allocate\n\n\ndef test_it():\n    assert allocate\n");
  await code.open("shop/money.py", 41, 5);
  await code.run("Cardinal: Show Impact");
  await code.treeRow("test_$(odd) name.py").waitFor();
  await code.pressOnRow(/^Tests/, "Copy Test Command");
  await expect.poll(() => code.clipboard()).toMatch(/pytest .*'tests\/test_\$\(odd\) name\.py'/);
  await code.pressOnRow("test_$(odd) name.py", "Run Affected Tests");
  await code.terminal.getByText(/1 passed/).waitFor();
  await code.pressOnRow(/^Tests/, "Run Affected Tests");
  await code.terminal.getByText(/[2-9] passed/).waitFor();
  await code.screenshots("tests");
});

test("while an answer is on its way, the last one does not pass for it", async ({
  code,
  session,
}) => {
  const { editor } = session;
  const loading = code.sideBar.getByText("Finding dependents…");
  await code.open("shop/money.py", 41, 5);
  await code.run("Cardinal: Show Impact");
  await code.treeRow("instalments.py").waitFor();
  await editor.withServersHeld(async () => {
    await code.run("Cardinal: Show Impact of Uncommitted Changes");
    await loading.waitFor();
    await expect.poll(() => code.treeRows("Impact")).toEqual([]);
  });
  await code.sideBar.getByText(NO_CHANGES).waitFor();
  await code.open("shop/tax.py", 8, 14);
  await editor.withServersHeld(async () => {
    await code.type("es");
    await loading.waitFor();
  });
  await code.treeRow(/^Broken uses/).waitFor();
});
