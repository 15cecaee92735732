/** Places a scene's boxes, and routes its lines around them, with the Eclipse Layout Kernel. */

import ELK, { type ElkNode } from "elkjs/lib/elk.bundled.js";

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export type Direction = "RIGHT" | "DOWN";
export type Placed = Point & Size & { id: string };

export interface Link {
  source: string;
  target: string;
}

export interface Layout extends Size {
  /** The way that the imports run. */
  direction: Direction;
  boxes: Placed[];
  /** The corners of each link's line, in the links' order. */
  lines: Point[][];
}

const elk = new ELK();

/** Of the layouts in the given directions, the one that is largest when it is fitted to `room`. */
export async function layOut(
  boxes: (Size & { id: string })[],
  links: Link[],
  directions: [Direction, ...Direction[]],
  room: Size,
): Promise<Layout> {
  const layouts = directions.map(async (direction) => {
    const graph = await elk.layout({
      id: "map",
      layoutOptions: {
        "elk.algorithm": "layered",
        "elk.direction": direction,
        "elk.edgeRouting": "ORTHOGONAL",
        "elk.aspectRatio": String(Math.max(1, room.width) / Math.max(1, room.height)),
        "elk.padding": "[top=4,left=4,bottom=4,right=4]",
        "elk.spacing.nodeNode": "10",
        "elk.spacing.edgeEdge": "6",
        "elk.spacing.componentComponent": "16",
        "elk.layered.spacing.nodeNodeBetweenLayers": "24",
        "elk.layered.spacing.edgeEdgeBetweenLayers": "6",
        "elk.layered.spacing.edgeNodeBetweenLayers": "12",
        "elk.layered.nodePlacement.strategy": "NETWORK_SIMPLEX",
      },
      children: boxes.map((box) => ({ ...box })),
      edges: links.map(({ source, target }, at) => ({
        id: `link ${at}`,
        sources: [source],
        targets: [target],
      })),
    });
    return layoutOf(graph, direction);
  });
  return (await Promise.all(layouts)).reduce((best, each) =>
    scaleToFit(each, room) > scaleToFit(best, room) ? each : best,
  );
}

export function scaleToFit(content: Size, room: Size): number {
  return Math.min(1.15, room.width / content.width, room.height / content.height);
}

function layoutOf(graph: ElkNode, direction: Direction): Layout {
  const placed = ({ id, x = 0, y = 0, width = 0, height = 0 }: ElkNode) => ({
    id,
    x,
    y,
    width,
    height,
  });
  const { width, height } = placed(graph);
  const lines = (graph.edges ?? []).map(({ sections = [] }) =>
    sections.flatMap((each) => [each.startPoint, ...(each.bendPoints ?? []), each.endPoint]),
  );
  return { direction, width, height, boxes: (graph.children ?? []).map(placed), lines };
}
