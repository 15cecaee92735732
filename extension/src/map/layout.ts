/**
 * Fits the layers of a graph to a window. Boxes are wide and flat, so a layered drawing of a real
 * project is far wider than any editor, and zooming out to fit would make it unreadable.
 */

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  id: string;
}

const GAP = 14;
const WIDEST_GAP = 60;
const TALLEST_GAP = 56;

/** The centre of each box, with the layers from the top down, each wrapped like a paragraph. */
export function placeInRows(layers: Box[][], room: Size): Map<string, { x: number; y: number }> {
  const rows = layers.flatMap((layer) => wrap(layer, room.width));
  const heights = rows.map((row) => Math.max(...row.map((box) => box.height)));
  const rowGap = gapBetween(heights, room.height, TALLEST_GAP);
  const centres = new Map<string, { x: number; y: number }>();
  let top = 0;
  for (const [index, row] of rows.entries()) {
    const height = heights[index] ?? 0;
    const widths = row.map((box) => box.width);
    const gap = gapBetween(widths, room.width, WIDEST_GAP);
    let left = -(sum(widths) + gap * (row.length - 1)) / 2;
    for (const { id, width } of row) {
      centres.set(id, { x: left + width / 2, y: top + height / 2 });
      left += width + gap;
    }
    top += height + rowGap;
  }
  return centres;
}

/** Deal a layer out like cards, which keeps each box near its side, over the fewest rows that fit. */
function wrap(layer: Box[], width: number): Box[][] {
  for (let count = 1; ; count++) {
    const rows = Array.from({ length: count }, (_, row) =>
      layer.filter((_, index) => index % count === row),
    );
    const fits = (row: Box[]) => sum(row.map((box) => box.width + GAP)) - GAP <= width;
    if (count >= layer.length || rows.every(fits)) {
      return rows.filter((row) => row.length > 0);
    }
  }
}

function gapBetween(lengths: number[], room: number, most: number): number {
  const share = (room - sum(lengths)) / Math.max(1, lengths.length - 1);
  return Math.min(most, Math.max(GAP, share));
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
