import { expect, test } from "vitest";

import { plain, wrapped } from "../src/text";

test("the server's advice names the editor's commands, without backticks", () => {
  expect(plain("`files.x` is wrong. `cardinal doctor` may say why.")).toBe(
    'files.x is wrong. "Cardinal: Run Doctor" may say why.',
  );
});

test("wrapping loses nothing, even of a word that is longer than a line", () => {
  expect(wrapped("see /a/long/path now ok", 8)).toEqual(["see", "/a/long/", "path now", "ok"]);
});
