import { expect, test } from "vitest";

import { impactRows } from "../../src/impact/rows";
import type { TreeNode } from "../../src/node";
import type { Impact, Use } from "../../src/protocol";
import { rangeAt } from "../samples";

const place = (path: string) => ({ uri: `file:///${path}`, path });

function use(path: string, line: number, changes: Partial<Use> = {}): Use {
  const defaults = { certain: true, isTest: false, kind: "call", container: null };
  return { ...place(path), range: rangeAt(line), ...defaults, ...changes };
}

const testAt = (path: string) => ({ ...place(path), likely: true, why: "calls it", command: null });

function outline(changes: Partial<Impact>): string[] {
  const lists = { dependents: [], transitive: [], tests: [], docs: [], cards: [] };
  const more = { entryPoints: [], commands: [], commandNotes: [] };
  const target = { ...place("tax.py"), name: "rate", kind: "function" };
  const lines = (rows: TreeNode[], indent: string): string[] =>
    rows.flatMap(({ label, description, children = [] }) => [
      `${indent}${label} (${description ?? ""})`,
      ...lines(children, `${indent}  `),
    ]);
  return lines(
    impactRows({ known: true, isCoreModule: false, target, ...lists, ...more, ...changes }),
    "",
  );
}

test("dependents are grouped by distance and file, with guesses and tests apart", () => {
  expect(
    outline({
      isCoreModule: true,
      dependents: [
        use("shop/cart.py", 0),
        use("shop/cart.py", 7, { container: "Cart.total" }),
        use("tax.py", 20, { container: "gross" }),
        use("plugin.py", 3, { certain: false }),
        use("tests/test_tax.py", 3, { isTest: true }),
      ],
      transitive: [
        { ...place("main.py"), depth: 3 },
        { ...place("shop/order.py"), depth: 2 },
      ],
      tests: [testAt("tests/test_tax.py")],
    }),
  ).toEqual([
    "rate (★ core)",
    "Direct dependents (1)",
    "  cart.py (shop · 2 uses)",
    "    top level (line 1)",
    "    Cart.total (line 8)",
    "Indirect dependents (2)",
    "  2 steps away (1)",
    "    order.py (shop)",
    "  3 steps away (1)",
    "    main.py ()",
    "Possible dependents (1)",
    "  plugin.py ()",
    "Uses in its own file (1)",
    "  gross (line 21)",
    "Tests (1)",
    "  test_tax.py (calls it)",
  ]);
});

test("no dependents is said only when it is known", () => {
  expect(outline({})).toEqual(["rate ()", "Direct dependents (none)"]);
  expect(outline({ known: false })).toEqual(["rate ()"]);
});

test("an answer with a gap still shows what was found", () => {
  const dependents = [use("cart.py", 0)];
  expect(outline({ known: false, dependents })).toContain("Direct dependents (1)");
});

test("mentions stand apart, and rule out saying that nothing depends on it", () => {
  const dependents = [use("page.html", 2, { certain: false, kind: "mention" })];
  expect(outline({ dependents })).toEqual(["rate ()", "Mentions (1)", "  page.html ()"]);
});

test("a long group shows its first rows, and folds the rest", () => {
  const tests = Array.from({ length: 10 }, (_, number) => testAt(`test_${number}.py`));
  const rows = outline({ tests });
  expect(rows).toContain("Tests (10)");
  expect(rows.slice(-4)).toEqual([
    "  test_7.py (calls it)",
    "  2 more ()",
    "    test_8.py (calls it)",
    "    test_9.py (calls it)",
  ]);
});

test("a change lists what changed in place of a target", () => {
  const changed = [
    { ...place("shop/tax.py"), name: "rate", kind: "function", change: "modified" as const },
  ];
  expect(outline({ target: null, changed }).slice(0, 2)).toEqual([
    "Changed (1)",
    "  rate (shop/tax.py)",
  ]);
});

test("a removal is marked, with the uses that it has broken", () => {
  const gone = { ...place("tax.py"), name: "tax.py", kind: "file", change: "removed" as const };
  const broken = [{ ...use("cart.py", 3), target: { uri: gone.uri, name: "rate" } }];
  expect(outline({ target: null, changed: [gone], broken }).slice(1, 4)).toEqual([
    "  tax.py (deleted · 1 broken use · tax.py)",
    "Broken uses (1)",
    "  cart.py ()",
  ]);
});

test("an entry point rules out saying that nothing depends on it", () => {
  const entryPoints = [{ ...place("urls.py"), name: "GET /rates", kind: "route" }];
  expect(outline({ entryPoints })).toEqual([
    "rate ()",
    "Entry points (1)",
    "  GET /rates (route · urls.py)",
  ]);
});

test("a card shows its invariants and risks", () => {
  const card = { ...place("tax.py"), id: "tax", role: "Tax.", invariants: ["Whole cents."] };
  expect(outline({ cards: [{ ...card, risks: ["money"] }] }).slice(2, 5)).toEqual([
    "  tax (Tax.)",
    "    Whole cents. ()",
    "    Risks: money ()",
  ]);
});

test("files of one name are told apart by the ends of their folders", () => {
  const paths = ["hc/integrations/sms/tests", "hc/integrations/slack/tests", "tests"].map(
    (folder) => `${folder}/test_notify.py`,
  );
  const dependents = ["hc/integrations/sms/send.py", "hc/send.py"].map((path) => use(path, 0));
  expect(outline({ dependents, tests: paths.map(testAt) }).slice(2)).toEqual([
    "  send.py (…/sms)",
    "  send.py (hc)",
    "Tests (3)",
    "  test_notify.py (…/sms/tests · calls it)",
    "  test_notify.py (…/slack/tests · calls it)",
    "  test_notify.py (tests · calls it)",
  ]);
});
