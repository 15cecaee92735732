/** Draws the scenes that the extension sends, and reports clicks and keys back. */

import cytoscape from "cytoscape";
import dagre from "cytoscape-dagre";

import { type Box, placeInRows } from "../src/map/layout";
import type { MapNode, PageMessage, Scene } from "../src/map/scene";
import { themedStyle } from "./style";

const MARGIN = 16;
const LARGEST_FIT = 1.15;
const DIRECTIONS: Record<string, cytoscape.Position> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const host = acquireVsCodeApi();
const send = (message: PageMessage) => host.postMessage(message);
const container = element("map");

cytoscape.use(dagre);
const graph = cytoscape({
  container,
  style: themedStyle(),
  minZoom: 0.2,
  maxZoom: 3,
  autounselectify: true,
  boxSelectionEnabled: false,
});
let scene: Scene | undefined;
/** A folder's boxes by layer, importers first. */
let layers: Box[][] = [];
let current: cytoscape.NodeSingular | undefined;

function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) {
    throw new Error(`The page has no #${id}`);
  }
  return found;
}

function draw(next: Scene): void {
  // An unchanged scene keeps the user's zoom, and the boxes that they moved.
  if (JSON.stringify(next) === JSON.stringify(scene)) {
    return;
  }
  scene = next;
  element("note").textContent = scene.note;
  element("trail").replaceChildren(
    ...scene.trail.map(({ label, ...subject }) => {
      const button = document.createElement("button");
      button.textContent = label;
      button.onclick = () => send({ type: "show", subject });
      return button;
    }),
  );
  highlight(undefined);
  graph.elements().remove();
  graph.add([...scene.nodes, ...scene.edges].map((data) => ({ data: { ...data } })));
  const ofFile = scene.trail.at(-1)?.kind === "file";
  const spacing = { nodeSep: 8, edgeSep: 4, rankSep: 40 };
  const layout = { name: "dagre", rankDir: ofFile ? "LR" : "TB", fit: false, ...spacing };
  graph.elements().not("edge[?minor]").layout(layout).run();
  graph.edges().toggleClass("sideways", ofFile);
  layers = ofFile ? [] : layersOnScreen();
  fit();
}

/** The boxes as the layout left them, with those that nothing connects in a last layer. */
function layersOnScreen(): Box[][] {
  const levelOf = (node: cytoscape.NodeSingular) =>
    node.degree(false) > 0 ? Math.round(node.position("y")) : Number.MAX_VALUE;
  const nodes = graph.nodes().toArray();
  nodes.sort((a, b) => a.position("x") - b.position("x"));
  return [...new Set(nodes.map(levelOf))]
    .sort((a, b) => a - b)
    .map((level) =>
      nodes
        .filter((node) => levelOf(node) === level)
        .map((node) => ({ id: node.id(), width: node.outerWidth(), height: node.outerHeight() })),
    );
}

function fit(): void {
  graph.resize();
  const room = { width: graph.width() - 2 * MARGIN, height: graph.height() - 2 * MARGIN };
  placeInRows(layers, room).forEach((centre, id) => graph.getElementById(id).position(centre));
  graph.fit(undefined, MARGIN);
  graph.zoom(Math.min(graph.zoom(), LARGEST_FIT));
  graph.center();
  // For the editor test, which cannot read a canvas.
  container.dataset.zoom = graph.zoom().toFixed(2);
}

function highlight(node: cytoscape.NodeSingular | undefined): void {
  current = node;
  graph.elements().removeClass("current faded");
  element("caption").textContent = node ? dataOf(node).description : "";
  if (node) {
    graph.elements().not(node.closedNeighborhood()).addClass("faded");
    node.union(node.connectedEdges()).addClass("current");
  }
}

function activate(node: cytoscape.NodeSingular, withShift: boolean): void {
  const { kind, path, files } = dataOf(node);
  // Around a file, a folder stands for just those of its files that are neighbours.
  const entersFolder = kind === "folder" && (withShift || scene?.trail.at(-1)?.kind === "folder");
  if (entersFolder || (kind === "file" && withShift)) {
    send({ type: "show", subject: { kind, path } });
  } else {
    send({ type: "open", files });
  }
}

/** Highlight the nearest box in a direction, preferring those straight ahead. */
function move(direction: cytoscape.Position): void {
  if (!current) {
    const first = layers[0]?.[0];
    highlight(first ? graph.getElementById(first.id) : graph.nodes().toArray()[0]);
    return;
  }
  const from = current.position();
  const cost = (node: cytoscape.NodeSingular) => {
    const [dx, dy] = [node.position("x") - from.x, node.position("y") - from.y];
    const ahead = dx * direction.x + dy * direction.y;
    const aside = Math.abs(dx * direction.y + dy * direction.x);
    return ahead > 1 ? ahead + 3 * aside : Infinity;
  };
  const reachable = graph
    .nodes()
    .toArray()
    .filter((node) => cost(node) < Infinity);
  highlight(reachable.sort((a, b) => cost(a) - cost(b))[0] ?? current);
}

function dataOf(node: cytoscape.NodeSingular): MapNode {
  return node.data() as MapNode;
}

graph.on("mouseover mouseout", "node", (event: cytoscape.EventObjectNode) => {
  const pointing = container.classList.toggle("pointing", event.type === "mouseover");
  highlight(pointing ? event.target : undefined);
});
graph.on("tap", "node", (event: cytoscape.EventObjectNode) => {
  activate(event.target, event.originalEvent.shiftKey);
});
container.addEventListener("keydown", (event) => {
  const direction = DIRECTIONS[event.key];
  const parent = scene?.trail.at(-2);
  if (direction) {
    move(direction);
  } else if (event.key === "Enter" && current) {
    activate(current, event.shiftKey);
  } else if (event.key === "Backspace" && parent) {
    send({ type: "show", subject: parent });
  } else if (event.key === "Escape") {
    highlight(undefined);
    fit();
  }
});

window.addEventListener("focus", () => {
  if (document.activeElement === document.body) {
    container.focus();
  }
});
window.addEventListener("message", (event: MessageEvent<Scene>) => draw(event.data));
new ResizeObserver(fit).observe(container);
// VS Code applies a theme by rewriting the variables on the root element.
new MutationObserver(() => graph.style(themedStyle())).observe(document.documentElement, {
  attributeFilter: ["style"],
});
if (document.hasFocus()) {
  container.focus();
}
send({ type: "ready" });
