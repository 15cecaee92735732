/** Which box an arrow key leads to. */

import type { Layout, Placed } from "./layout";

/**
 * The keys along a layer visit every box in turn, going on to the next layer at its end. The other
 * two go to the nearest box of the neighbouring layer. Undefined for any other key.
 */
export function nextBox(layout: Layout, from: string | undefined, key: string): string | undefined {
  const isAcross = layout.direction === "RIGHT";
  const [sideways, upright] = [
    ["ArrowLeft", "ArrowRight"],
    ["ArrowUp", "ArrowDown"],
  ];
  const [between, along] = isAcross ? [sideways, upright] : [upright, sideways];
  if (![...between, ...along].includes(key)) {
    return undefined;
  }
  const layers = layersOf(layout.boxes.map((box) => (isAcross ? box : transposed(box))));
  const order = layers.flat();
  const current = order.find(({ id }) => id === from);
  if (!current) {
    return order[0]?.id;
  }
  const step = key === between[0] || key === along[0] ? -1 : 1;
  if (along.includes(key)) {
    return (order[order.indexOf(current) + step] ?? current).id;
  }
  const layer = layers[layers.findIndex((each) => each.includes(current)) + step] ?? [];
  const distance = (box: Placed) => Math.abs(middle(box) - middle(current));
  return (layer.toSorted((a, b) => distance(a) - distance(b))[0] ?? current).id;
}

/** Columns from left to right, each from the top down. */
function layersOf(boxes: Placed[]): Placed[][] {
  const layers: Placed[][] = [];
  for (const box of boxes.toSorted((a, b) => a.x - b.x)) {
    const last = layers.at(-1);
    if (last?.every(({ x, width }) => box.x < x + width)) {
      last.push(box);
    } else {
      layers.push([box]);
    }
  }
  return layers.map((layer) => layer.sort((a, b) => a.y - b.y));
}

function middle({ y, height }: Placed): number {
  return y + height / 2;
}

function transposed({ id, x, y, width, height }: Placed): Placed {
  return { id, x: y, y: x, width: height, height: width };
}
