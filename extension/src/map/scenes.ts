/** Cuts the file graph down to a scene: one file's neighbourhood, or a folder. */

import { posix } from "node:path";

import type { FileGraph, GraphFile } from "../protocol";
import { CORE_MARK, count, dotted, plain } from "../text";
import { type Box, boxesFor, oneBox } from "./grouping";
import type { MapEdge, MapNode, Scene, Subject } from "./scene";

const FOLDER_BOXES = 24;
const BOXES_PER_SIDE = 16;
/** How many of a box's imports are always drawn, once a map has too many to draw them all. */
const MAIN_IMPORTS = 2;
const LEGIBLE_EDGES = 30;

export function sceneOf(graph: FileGraph, subject: Subject, projectName: string): Scene {
  const content =
    subject.kind === "file" ? neighbourhood(graph, subject.path) : folderMap(graph, subject.path);
  const note = dotted(content.note, ...graph.gaps.map(({ message }) => plain(message)));
  return { ...content, note, trail: trailTo(subject, projectName) };
}

function neighbourhood(graph: FileGraph, path: string): Omit<Scene, "trail"> {
  const subject = graph.files.find((file) => file.path === path);
  if (!subject) {
    return { nodes: [], edges: [], note: "This file is not in the import graph." };
  }
  const pairs = importsOf(graph);
  const importers = pairs.filter(([, to]) => to === subject).map(([from]) => from);
  const users = importers.filter((file) => file.role !== "test");
  const used = pairs.filter(([from]) => from === subject).map(([, to]) => to);

  const home = posix.dirname(path);
  const centre = {
    ...nodeOf({ kind: "file", path, files: [subject] }, "subject", home),
    isSubject: true,
  };
  const left = boxesFor(users, "", BOXES_PER_SIDE).map((box) => nodeOf(box, "importer", home));
  const right = boxesFor(used, "", BOXES_PER_SIDE).map((box) => nodeOf(box, "imported", home));
  const edge = (source: MapNode, target: MapNode) => ({
    source: source.id,
    target: target.id,
    imports: Math.max(source.files.length, target.files.length),
    minor: false,
  });
  const tests = importers.length - users.length;
  return {
    nodes: [centre, ...left, ...right],
    edges: [...left.map((node) => edge(node, centre)), ...right.map((node) => edge(centre, node))],
    note: dotted(
      `Imported by ${count(users.length, "file")}`,
      `imports ${count(used.length, "file")}`,
      tests > 0 && `${count(tests, "test file")} not shown`,
    ),
  };
}

function folderMap(graph: FileGraph, folder: string): Omit<Scene, "trail"> {
  const inside = graph.files.filter(({ path }) => !folder || path.startsWith(`${folder}/`));
  const code = inside.filter((file) => file.role !== "test");
  const files = code.length > 0 ? code : inside;
  const nodes = folderNodes(files, folder);
  const holders = new Map(nodes.flatMap((node) => node.files.map((path) => [path, node.id])));

  const edges = new Map<string, MapEdge>();
  for (const [from, to] of importsOf(graph)) {
    const source = holders.get(from.path);
    const target = holders.get(to.path);
    if (source && target && source !== target) {
      const key = JSON.stringify([source, target]);
      const imports = (edges.get(key)?.imports ?? 0) + 1;
      edges.set(key, { source, target, imports, minor: false });
    }
  }
  const thinned = edges.size > LEGIBLE_EDGES;
  const tests = inside.length - files.length;
  return {
    nodes,
    edges: thinned ? markMinor([...edges.values()]) : [...edges.values()],
    note: dotted(
      count(files.length, "file"),
      tests > 0 && `${count(tests, "test file")} not shown`,
      thinned && "main imports only (point at a box to see all of its neighbours)",
    ),
  };
}

/** The source gets the room. Examples, generated code and the like get a box for each role. */
function folderNodes(files: GraphFile[], folder: string): MapNode[] {
  const withRole = (role: string) => files.filter((file) => file.role === role);
  const source = withRole("source");
  if (source.length === 0 || files.length <= FOLDER_BOXES) {
    return boxesFor(files, folder, FOLDER_BOXES).map((box) => nodeOf(box, "box", folder));
  }
  const roles = [...new Set(files.map(({ role }) => role))].filter((role) => role !== "source");
  const others = roles.map((role) => {
    const box = oneBox(withRole(role), files, folder);
    const node = nodeOf(box, role, folder);
    return box.kind === "group"
      ? { ...node, label: count(box.files.length, `${role} file`) }
      : node;
  });
  const boxes = boxesFor(source, folder, FOLDER_BOXES - others.length);
  return [...boxes.map((box) => nodeOf(box, "box", folder)), ...others];
}

/**
 * Keep each box's heaviest imports. The lightest of a cycle goes, so that all point one way. But a
 * box keeps its heaviest importer and import in any case, or it would look unused.
 */
function markMinor(edges: MapEdge[]): MapEdge[] {
  const main: MapEdge[] = [];
  const importsOfBox = (id: string) => main.filter((edge) => edge.source === id);
  const leads = (from: string, to: string): boolean =>
    from === to || importsOfBox(from).some((edge) => leads(edge.target, to));
  const heaviestFirst = edges.toSorted((a, b) => b.imports - a.imports);
  for (const edge of heaviestFirst) {
    if (importsOfBox(edge.source).length < MAIN_IMPORTS && !leads(edge.target, edge.source)) {
      main.push(edge);
    }
  }
  const drawn = new Set(main);
  for (const edge of heaviestFirst) {
    const has = (end: "source" | "target") => [...drawn].some((each) => each[end] === edge[end]);
    if (!has("source") || !has("target")) {
      drawn.add(edge);
    }
  }
  return heaviestFirst.map((edge) => ({ ...edge, minor: !drawn.has(edge) }));
}

function importsOf({ files, edges }: FileGraph): [GraphFile, GraphFile][] {
  return edges.flatMap(([importer, imported]): [GraphFile, GraphFile][] => {
    const [from, to] = [files[importer], files[imported]];
    return from && to && from !== to ? [[from, to]] : [];
  });
}

/** `home` is the folder that the map is in, which labels need not repeat. */
function nodeOf(box: Box, role: string, home: string): MapNode {
  const { kind, path, files } = box;
  const cores = files.filter((file) => file.isCoreModule).length;
  const dependents = files[0]?.dependents;
  const facts =
    kind === "file"
      ? [dependents != null && count(dependents, "dependent"), cores > 0 && "core module"]
      : [count(files.length, "file"), cores > 0 && count(cores, "core module")];
  return {
    id: `${role} ${kind} ${path}`,
    kind,
    path,
    label: `${cores > 0 ? `${CORE_MARK} ` : ""}${labelOf(box, home)}`,
    description: dotted(path, ...facts),
    core: cores > 0,
    isSubject: false,
    files: files.map((file) => file.path),
  };
}

function labelOf({ kind, path, files }: Box, home: string): string {
  // The parent tells apart the many files called `index.ts` or `__init__.py`.
  const tail = path
    .split("/")
    .slice(posix.dirname(path) === home ? -1 : -2)
    .join("/");
  if (kind === "group") {
    return path ? `${files.length} more in ${posix.basename(path)}/` : `${files.length} more`;
  }
  return kind === "file" ? tail : `${tail}/ (${files.length})`;
}

function trailTo({ kind, path }: Subject, projectName: string): Scene["trail"] {
  const names = path ? path.split("/") : [];
  const steps = names.map((label, index) => ({
    kind: index === names.length - 1 ? kind : "folder",
    path: names.slice(0, index + 1).join("/"),
    label,
  }));
  return [{ kind: "folder", path: "", label: projectName }, ...steps];
}
