import { expect, test, vi } from "vitest";

import { layOut } from "../../src/map/layout";
import { nextBox } from "../../src/map/walking";

// ELK takes seconds to warm up on a busy machine.
vi.setConfig({ testTimeout: 60_000 });

const ROOM = { width: 900, height: 600 };
const boxes = Array.from({ length: 24 }, (_, at) => ({
  id: String(at),
  width: 60 + ((at * 37) % 90),
  height: 26,
}));
// Long links and cycles among twenty boxes, and four that stand alone.
const links = boxes
  .slice(0, 20)
  .flatMap(({ id }, at) => [1, 7].map((by) => ({ source: id, target: String((at * 3 + by) % 20) })))
  .filter(({ source, target }) => source !== target);

test.each(["RIGHT", "DOWN"] as const)("running %s, no line passes a box", async (direction) => {
  const layout = await layOut(boxes, links, [direction], ROOM);
  expect(layout.lines.filter((line) => line.length >= 2)).toHaveLength(links.length);
  const crossed = layout.boxes.filter(({ x, y, width, height }) =>
    layout.lines.some((line) =>
      line.some((a, at) => {
        const b = line[at + 1] ?? a;
        const inX = Math.max(a.x, b.x) > x + 1 && Math.min(a.x, b.x) < x + width - 1;
        return inX && Math.max(a.y, b.y) > y + 1 && Math.min(a.y, b.y) < y + height - 1;
      }),
    ),
  );
  expect(crossed).toEqual([]);
});

test.each([
  ["RIGHT", "ArrowDown"],
  ["DOWN", "ArrowRight"],
] as const)("running %s, %s visits every box", async (direction, key) => {
  const layout = await layOut(boxes, links, [direction], ROOM);
  let at: string | undefined;
  const visited = boxes.map(() => (at = nextBox(layout, at, key)));
  expect(new Set(visited).size).toBe(boxes.length);
});
