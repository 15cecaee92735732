import { expect, test } from "vitest";

import { asSearchReply, grepParams } from "../../src/search/exact";
import { hit, status } from "../samples";

test.each([
  ['-is:test path:"my shop" a path:b ', '-is:test path:"my shop" ', "a path:b "],
  ["path:b", "", "path:b"],
])("in %j, only the leading filters are filters", (input, filters, pattern) => {
  expect(grepParams(input, "literal")).toMatchObject({ filters, pattern, regex: false });
});

test("a list that was cut says so", () => {
  const { location, path, folder } = hit();
  const match = { location, path, folder, text: "  total()", kind: "method", definition: "A.b" };
  const reply = asSearchReply({ matches: [match], total: 2_500, gaps: [], status: status() });
  expect(reply.remarks).toEqual(["the first 1 of 2,500 lines"]);
  expect(reply.results).toMatchObject([{ qualifiedName: "total()", purpose: "in A.b" }]);
});
