import { expect, test } from "vitest";

import { Backoff } from "../../src/server/backoff";

test("quick crashes wait longer each time, then give up", () => {
  const backoff = new Backoff();
  const delays = Array.from({ length: 6 }, () => backoff.delayAfterCrash(1_000));
  expect(delays).toEqual([500, 2_000, 5_000, 15_000, 30_000, undefined]);
});

test("a crash after a long healthy run starts afresh", () => {
  const backoff = new Backoff();
  backoff.delayAfterCrash(1_000);
  expect(backoff.delayAfterCrash(3_600_000)).toBe(500);
});
