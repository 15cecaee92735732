import { expect, test } from "vitest";

import { placeInRows } from "../../src/map/layout";

const layer = (name: string, boxes: number, width = 120) =>
  Array.from({ length: boxes }, (_, number) => ({ id: `${name}${number}`, width, height: 26 }));

test.each([430, 900])("layers keep their order and fit %i pixels, without overlap", (width) => {
  const layers = [layer("a", 11), layer("b", 1), layer("c", 12)];
  const centres = placeInRows(layers, { width, height: 600 });
  expect(centres.size).toBe(24);
  for (const [id, { x, y }] of centres) {
    expect(Math.abs(x) + 60).toBeLessThanOrEqual(width / 2 + 0.001);
    expect(y + 13).toBeLessThanOrEqual(600.001);
    for (const [otherId, other] of centres) {
      const overlaps = Math.abs(x - other.x) < 120 && Math.abs(y - other.y) < 26;
      expect(overlaps).toBe(id === otherId);
      expect(id.charAt(0) >= otherId.charAt(0) || y < other.y).toBe(true);
    }
  }
});

test("a box that is wider than the window gets a row, and an empty layer none", () => {
  const centres = placeInRows([[], layer("a", 2, 500)], { width: 0, height: 0 });
  expect([...centres.values()]).toEqual([
    { x: 0, y: 13 },
    { x: 0, y: 53 },
  ]);
});
