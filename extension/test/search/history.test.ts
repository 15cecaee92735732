import { expect, test } from "vitest";

import { History } from "../../src/search/history";

function emptyHistory(): History {
  let stored: unknown;
  return new History({
    get: (_key: string, fallback?: unknown) => stored ?? fallback,
    update: (_key, value: unknown) => Promise.resolve(void (stored = value)),
  });
}

test("a repeated query moves to the front, and a forgotten one goes", () => {
  const history = emptyHistory();
  ["a", "b", "c", "a"].forEach((query) => history.remember(query));
  history.forget("c");
  expect(history.queries).toEqual(["a", "b"]);
});

test("old queries drop out", () => {
  const history = emptyHistory();
  for (let number = 1; number <= 25; number++) {
    history.remember(String(number));
  }
  expect([history.queries.at(0), history.queries.at(-1)]).toEqual(["25", "6"]);
});
