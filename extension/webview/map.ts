/** Draws the scenes that the extension sends, and reports clicks and keys back. */

import { type Layout, layOut, type Point } from "../src/map/layout";
import type { MapEdge, MapNode, PageMessage, Scene } from "../src/map/scene";
import { nextBox } from "../src/map/walking";
import { Viewport } from "./viewport";

const SVG = "http://www.w3.org/2000/svg";

const host = acquireVsCodeApi();
const send = (message: PageMessage) => host.postMessage(message);
const frame = element("map");
const viewport = new Viewport(frame, element("drawing"));

let scene: Scene | undefined;
let layout: Layout | undefined;
let boxes = new Map<string, HTMLElement>();
let lines = new Map<MapEdge, SVGElement>();
let current: MapNode | undefined;

function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) {
    throw new Error(`The page has no #${id}`);
  }
  return found;
}

async function draw(next: Scene): Promise<void> {
  const [last, isOfFile] = [scene, next.trail.at(-1)?.kind === "file"];
  element("note").textContent = next.note;
  // An unchanged map keeps the user's zoom.
  if (JSON.stringify({ ...next, note: "" }) === JSON.stringify({ ...last, note: "" })) {
    return;
  }
  scene = next;
  frame.ariaBusy = "true";
  element("trail").replaceChildren(
    ...next.trail.map(({ label, ...subject }) => {
      const button = document.createElement("button");
      button.textContent = label;
      button.onclick = () => send({ type: "show", subject });
      return button;
    }),
  );
  boxes = new Map(next.nodes.map((node) => [node.id, boxOf(node)]));
  element("boxes").replaceChildren(...boxes.values());
  const sizes = [...boxes].map(([id, box]) => ({
    id,
    width: box.offsetWidth,
    height: box.offsetHeight,
  }));
  const edges = next.edges.filter((edge) => !edge.minor);
  const found = await layOut(sizes, edges, isOfFile ? ["RIGHT"] : ["DOWN", "RIGHT"], viewport.room);
  if (scene !== next) {
    return;
  }
  layout = found;
  for (const { id, x, y } of found.boxes) {
    boxes.get(id)?.style.setProperty("translate", `${x}px ${y}px`);
  }
  lines = new Map(edges.map((edge, at) => [edge, lineOf(edge, found.lines[at] ?? [])]));
  element("lines").replaceChildren(...lines.values());
  highlight(undefined);
  viewport.fit(found);
  frame.ariaBusy = "false";
  takeKeys();
}

function boxOf(node: MapNode): HTMLElement {
  const box = document.createElement("div");
  box.textContent = node.label;
  box.className = `box ${node.kind}`;
  box.classList.toggle("core", node.core);
  box.classList.toggle("subject", node.isSubject);
  box.onpointerenter = () => highlight(node);
  box.onpointerleave = () => highlight(undefined);
  box.onclick = ({ shiftKey }) => viewport.wasDragged || activate(node, shiftKey);
  return box;
}

function lineOf({ weight, isImport }: MapEdge, corners: Point[]): SVGElement {
  const line = document.createElementNS(SVG, "polyline");
  line.setAttribute("points", corners.map(({ x, y }) => `${x},${y}`).join(" "));
  line.setAttribute("stroke-width", String(1 + Math.log10(weight)));
  line.classList.toggle("unimported", !isImport);
  return line;
}

/** Minor edges have no line, so every neighbour is marked by its box. */
function highlight(node: MapNode | undefined): void {
  current = node;
  element("caption").textContent = node?.description ?? "";
  frame.classList.toggle("highlighting", !!node);
  const leads = (from?: string, to?: string) =>
    !!scene?.edges.some(({ source, target }) => source === from && target === to);
  for (const [id, box] of boxes) {
    box.classList.toggle("current", id === node?.id);
    box.classList.toggle("imported", leads(node?.id, id));
    box.classList.toggle("importer", leads(id, node?.id));
  }
  for (const [{ source, target }, line] of lines) {
    line.classList.toggle("current", source === node?.id || target === node?.id);
  }
}

function activate({ kind, path, files }: MapNode, withShift: boolean): void {
  // Around a file, a folder stands for just those of its files that are neighbours.
  const entersFolder = kind === "folder" && (withShift || scene?.trail.at(-1)?.kind === "folder");
  if (entersFolder || (kind === "file" && withShift)) {
    send({ type: "show", subject: { kind, path } });
  } else {
    send({ type: "open", files });
  }
}

function fit(): void {
  highlight(undefined);
  viewport.fit();
}

/** The focus falls to the page when the button that had it is replaced. */
function takeKeys(): void {
  if (document.hasFocus() && document.activeElement === document.body) {
    frame.focus();
  }
}

// On the whole page, so that the keys work wherever the last click has left the focus.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) {
    return;
  }
  const parent = scene?.trail.at(-2);
  const next = layout && nextBox(layout, current?.id, event.key);
  const box = boxes.get(next ?? "");
  if (box) {
    frame.focus();
    highlight(scene?.nodes.find(({ id }) => id === next));
    viewport.reveal(box);
  } else if (event.key === "Enter" && current && !(event.target instanceof HTMLButtonElement)) {
    activate(current, event.shiftKey);
  } else if (event.key === "Backspace" && parent) {
    send({ type: "show", subject: parent });
  } else if (event.key === "Escape") {
    fit();
  }
});
element("fit").onclick = fit;
window.addEventListener("focus", takeKeys);
window.addEventListener("message", (event: MessageEvent<Scene>) => void draw(event.data));
new ResizeObserver(() => viewport.fit()).observe(frame);
takeKeys();
send({ type: "ready" });
