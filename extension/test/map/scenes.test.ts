import { expect, test } from "vitest";

import { sceneOf } from "../../src/map/scenes";
import type { FileGraph } from "../../src/protocol";

const PROJECT = { kind: "folder", path: "" } as const;
const ROLES: Record<string, string> = { tests: "test", examples: "example" };

/** A graph from each file's imports. A file named core.py is a core module. */
function graphOf(imports: Record<string, string[]>): FileGraph {
  const paths = [...new Set([...Object.keys(imports), ...Object.values(imports).flat()])];
  const edges = Object.entries(imports).flatMap(([from, targets]) =>
    targets.map((to): [number, number] => [paths.indexOf(from), paths.indexOf(to)]),
  );
  const files = paths.map((path, index) => ({
    path,
    dependents: edges.filter(([, to]) => to === index).length,
    isCoreModule: path.endsWith("core.py"),
    role: ROLES[path.split("/")[0] ?? ""] ?? "source",
  }));
  return { root: "file:///p", gaps: [], files, edges };
}

/** `folders` folders of `files` files, each importing the core and a file of every folder. */
function largeGraph(folders: number, files: number): FileGraph {
  const names = Array.from({ length: folders }, (_, number) => `src/app/part${number}`);
  const imported = ["src/app/core.py", ...names.map((name) => `${name}/0.py`)];
  const paths = names.flatMap((name) => Array.from({ length: files }, (_, n) => `${name}/${n}.py`));
  return graphOf(Object.fromEntries(paths.map((path) => [path, imported])));
}

test("a file stands between its importers and its imports, without the tests", () => {
  const graph = graphOf({ "a.py": ["b/b.py"], "tests/t.py": ["b/b.py"], "b/b.py": ["core.py"] });
  const scene = sceneOf(graph, { kind: "file", path: "b/b.py" }, "shop");
  const label = (id: string) => scene.nodes.find((node) => node.id === id)?.label ?? "";
  expect(scene.edges.map(({ source, target }) => `${label(source)} > ${label(target)}`)).toEqual([
    "a.py > b.py",
    "b.py > ★ core.py",
  ]);
  expect(scene.note).toBe("Used by 1 file · uses 1 file · 1 test file not shown");
  expect(scene.trail.map((step) => step.label)).toEqual(["shop", "b", "b.py"]);
});

test("a file that is not in the graph is not shown as having no neighbours", () => {
  const scene = sceneOf(graphOf({ "a.py": [] }), { kind: "file", path: "notes.md" }, "shop");
  expect(scene).toMatchObject({
    nodes: [],
    note: "This file is not in the dependency graph.",
  });
});

test("a large project is drawn by folder, past the folders that hold everything", () => {
  const { nodes, edges } = sceneOf(largeGraph(8, 30), PROJECT, "shop");
  expect(nodes.map((node) => node.label)).toContain("app/part3/ (30)");
  expect(nodes.map((node) => node.label)).toContain("★ app/core.py");
  expect(edges).toHaveLength(8 * 8);
  const main = edges.filter((edge) => !edge.minor);
  expect(main.length).toBeLessThanOrEqual(3 * nodes.length);
  // No box that is imported, however lightly, is left without an arrow to it.
  const targets = (some: typeof edges) => new Set(some.map((edge) => edge.target));
  expect(targets(main)).toEqual(targets(edges));
});

test("examples share one box, however many there are", () => {
  const names = Array.from({ length: 20 }, (_, number) => String(number));
  const examples = names.flatMap((name) => [`examples/${name}/a.py`, `examples/${name}/b.py`]);
  const source = names.map((name) => `src/lib/${name}.py`);
  const { nodes } = sceneOf(
    graphOf(Object.fromEntries(examples.map((path) => [path, source]))),
    PROJECT,
    "shop",
  );
  expect(nodes.map((node) => node.path)).toEqual([...source, "examples"]);
});

test("a few files of another role do not pass for the folder that they are in", () => {
  const graph = largeGraph(8, 30);
  graph.files.slice(0, 2).forEach((file) => (file.role = "generated"));
  expect(sceneOf(graph, PROJECT, "shop").nodes.at(-1)?.label).toBe("2 generated files");
});

test.each([
  [1, 300],
  [60, 3],
  [3, 60],
  [23, 23],
])("%i folders of %i files: every file is in one of a few boxes", (folders, files) => {
  const graph = largeGraph(folders, files);
  const paths = graph.files.map((file) => file.path).sort();
  for (const subject of [PROJECT, { kind: "file", path: "src/app/core.py" } as const]) {
    const { nodes } = sceneOf(graph, subject, "shop");
    expect(nodes.flatMap((node) => node.files).sort()).toEqual(paths);
    expect(nodes.length).toBeGreaterThan(2);
    expect(nodes.length).toBeLessThanOrEqual(24);
  }
});

test("a folder's map leaves out a sibling whose name starts the same", () => {
  const graph = graphOf({ "app/a.py": ["apple/b.py"] });
  const { nodes } = sceneOf(graph, { kind: "folder", path: "app" }, "shop");
  expect(nodes.map((node) => node.path)).toEqual(["app/a.py"]);
});

test("a template that is rendered has a line, which does not pass for an import", () => {
  const graph = graphOf({ "views.py": ["db.py"], "home.html": [] });
  graph.uses = [[0, 1]];
  for (const subject of [PROJECT, { kind: "file", path: "views.py" } as const]) {
    const { edges } = sceneOf(graph, subject, "shop");
    expect(edges.map(({ target, isImport }) => [target.split(" ").at(-1), isImport])).toEqual([
      ["db.py", true],
      ["home.html", false],
    ]);
  }
});

test("in a crowded map, other uses get a line only where a box would look unused", () => {
  const pages = Array.from({ length: 8 }, (_, number) => `${number}.html`);
  const graph = graphOf({
    ...Object.fromEntries(pages.map((page) => [page, []])),
    "a.py": ["b.py"],
  });
  graph.uses = [0, 1, 2, 3, 4].flatMap((user) =>
    pages.map((_, page): [number, number] => [user, page]),
  );
  const drawn = sceneOf(graph, PROJECT, "shop").edges.filter(({ minor }) => !minor);
  expect(drawn.map(({ target }) => target.split(" ").at(-1)).sort()).toEqual([...pages, "b.py"]);
});
