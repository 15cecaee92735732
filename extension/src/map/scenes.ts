/** Cuts the file graph down to a scene: one file's neighbourhood, or a folder. */

import { posix } from "node:path";

import type { FileGraph, GraphFile } from "../protocol";
import { CORE_MARK, count, dotted, plain } from "../text";
import { type Box, boxesFor, oneBox } from "./grouping";
import type { MapEdge, MapNode, Scene, Subject } from "./scene";

const FOLDER_BOXES = 24;
const BOXES_PER_SIDE = 16;
/** How many of a box's edges are always drawn, once a map has too many to draw them all. */
const MAIN_EDGES = 2;
const LEGIBLE_EDGES = 30;

interface Dependency {
  from: GraphFile;
  to: GraphFile;
  isImport: boolean;
}

export function sceneOf(graph: FileGraph, subject: Subject, projectName: string): Scene {
  const content =
    subject.kind === "file" ? neighbourhood(graph, subject.path) : folderMap(graph, subject.path);
  const note = dotted(content.note, ...graph.gaps.map(({ message }) => plain(message)));
  return { ...content, note, trail: trailTo(subject, projectName) };
}

function neighbourhood(graph: FileGraph, path: string): Omit<Scene, "trail"> {
  const subject = graph.files.find((file) => file.path === path);
  if (!subject) {
    return { nodes: [], edges: [], note: "This file is not in the dependency graph." };
  }
  const pairs = dependenciesOf(graph);
  const incoming = pairs.filter(({ to }) => to === subject);
  const users = incoming.map(({ from }) => from).filter((file) => file.role !== "test");
  const used = pairs.filter(({ from }) => from === subject).map(({ to }) => to);

  const home = posix.dirname(path);
  const centre = {
    ...nodeOf({ kind: "file", path, files: [subject] }, "subject", home),
    isSubject: true,
  };
  const left = boxesFor(users, "", BOXES_PER_SIDE).map((box) => nodeOf(box, "user", home));
  const right = boxesFor(used, "", BOXES_PER_SIDE).map((box) => nodeOf(box, "used", home));
  const tests = incoming.length - users.length;
  return {
    nodes: [centre, ...left, ...right],
    edges: [...edgesBetween(left, [centre], pairs), ...edgesBetween([centre], right, pairs)],
    note: dotted(
      `Used by ${count(users.length, "file")}`,
      `uses ${count(used.length, "file")}`,
      tests > 0 && `${count(tests, "test file")} not shown`,
    ),
  };
}

function folderMap(graph: FileGraph, folder: string): Omit<Scene, "trail"> {
  const inside = graph.files.filter(({ path }) => !folder || path.startsWith(`${folder}/`));
  const code = inside.filter((file) => file.role !== "test");
  const files = code.length > 0 ? code : inside;
  const nodes = folderNodes(files, folder);
  const edges = markMinor(edgesBetween(nodes, nodes, dependenciesOf(graph)));
  const tests = inside.length - files.length;
  return {
    nodes,
    edges,
    note: dotted(
      count(files.length, "file"),
      tests > 0 && `${count(tests, "test file")} not shown`,
      edges.some(({ minor }) => minor) &&
        "main lines only (point at a box to see all of its neighbours)",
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
 * A crowded map draws the main imports. But no box that is used goes without a line to it, nor any
 * without a line at all, or it would look unused.
 */
function markMinor(edges: MapEdge[]): MapEdge[] {
  if (edges.length <= LEGIBLE_EDGES) {
    return edges;
  }
  const ranked = edges.toSorted(
    (a, b) => Number(b.isImport) - Number(a.isImport) || b.weight - a.weight,
  );
  const imports = ranked.filter(({ isImport }) => isImport);
  const drawn = new Set(imports.length > LEGIBLE_EDGES ? mainEdges(imports) : imports);
  const has = (end: "source" | "target", id: string) => [...drawn].some((each) => each[end] === id);
  for (const edge of ranked) {
    if (!has("target", edge.target) || (edge.isImport && !has("source", edge.source))) {
      drawn.add(edge);
    }
  }
  for (const edge of ranked) {
    if (!has("source", edge.source) && !has("target", edge.source)) {
      drawn.add(edge);
    }
  }
  return ranked.map((edge) => ({ ...edge, minor: !drawn.has(edge) }));
}

/** Each box's heaviest edges. The lightest of a cycle goes, so that all point one way. */
function mainEdges(heaviestFirst: MapEdge[]): MapEdge[] {
  const main: MapEdge[] = [];
  const edgesFrom = (id: string) => main.filter((edge) => edge.source === id);
  const leads = (from: string, to: string): boolean =>
    from === to || edgesFrom(from).some((edge) => leads(edge.target, to));
  for (const edge of heaviestFirst) {
    if (edgesFrom(edge.source).length < MAIN_EDGES && !leads(edge.target, edge.source)) {
      main.push(edge);
    }
  }
  return main;
}

function dependenciesOf({ files, edges, uses = [] }: FileGraph): Dependency[] {
  const of = (pairs: [number, number][], isImport: boolean) =>
    pairs.flatMap(([user, used]) => {
      const [from, to] = [files[user], files[used]];
      return from && to && from !== to ? [{ from, to, isImport }] : [];
    });
  return [...of(edges, true), ...of(uses, false)];
}

function edgesBetween(sources: MapNode[], targets: MapNode[], pairs: Dependency[]): MapEdge[] {
  const holders = (nodes: MapNode[]) =>
    new Map(nodes.flatMap((node) => node.files.map((path) => [path, node.id])));
  const [sourceOf, targetOf] = [holders(sources), holders(targets)];
  const edges = new Map<string, MapEdge>();
  for (const { from, to, isImport } of pairs) {
    const [source, target] = [sourceOf.get(from.path), targetOf.get(to.path)];
    if (source && target && source !== target) {
      const key = JSON.stringify([source, target]);
      const edge = edges.get(key) ?? { source, target, weight: 0, isImport, minor: false };
      edge.weight++;
      edge.isImport ||= isImport;
      edges.set(key, edge);
    }
  }
  return [...edges.values()];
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
