import assert from "node:assert/strict";
import { test } from "node:test";

import { formatPrice } from "./price";

test("formatPrice shows euros and cents", () => {
  assert.equal(formatPrice(1250), "€12.50");
});
