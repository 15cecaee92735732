/** The rows and groups of rows that the Impact view is built from. */

import { posix } from "node:path";

import type { TreeNode } from "../node";
import type { PathPlace, Use } from "../protocol";
import { cellLabel, count, dotted } from "../text";

/** An open group folds the rows after these, so that the groups below it stay in sight. */
const ROWS_SHOWN = 8;

export function usesByFile(uses: Use[]): TreeNode[] {
  const folders = tellingFolders(uses);
  return [...groupBy(uses, (use) => use.uri).values()].map((inFile) => {
    const row = fileRow(inFile[0], folders);
    if (inFile.length === 1) {
      return row;
    }
    const description = dotted(row.description, count(inFile.length, "use"));
    return { ...row, description, children: inFile.map(useRow) };
  });
}

export function useRow({ uri, range, cell, container }: Use): TreeNode {
  const line = range ? `line ${range.start.line + 1}` : "";
  return {
    label: container || "top level",
    description: cell ? cellLabel(cell) : line,
    icon: "arrow-small-right",
    place: { uri, range, cell },
  };
}

export function fileRows(places: PathPlace[]): TreeNode[] {
  const folders = tellingFolders(places);
  return places.map((place) => fileRow(place, folders));
}

export function fileRow(
  { uri, range, cell, path }: PathPlace,
  folders: Map<string, string>,
): TreeNode {
  const folder = folders.get(path) ?? posix.dirname(path);
  return {
    label: posix.basename(path),
    description: folder === "." ? "" : folder,
    tooltip: path,
    place: { uri, range, cell },
  };
}

/**
 * For each path that shares its file's name with another, the end of its folder that tells it apart.
 * The side bar is narrow, and would cut off just that part.
 */
export function tellingFolders(places: PathPlace[]): Map<string, string> {
  const folders = new Map<string, string>();
  let alike = [...new Set(places.map(({ path }) => path))];
  for (let depth = 0; alike.length > 0; depth++) {
    const endOf = (path: string) =>
      path
        .split("/")
        .slice(-depth - 1)
        .join("/");
    const groups = [...groupBy(alike, endOf)];
    for (const [end, [path, ...others]] of groups) {
      if (depth > 0 && others.length === 0) {
        folders.set(path, posix.dirname(end === path ? end : `…/${end}`));
      }
    }
    alike = groups.flatMap(([, paths]) => (paths.length > 1 ? paths : []));
  }
  return folders;
}

export function group(
  label: string,
  icon: string,
  children: TreeNode[],
  open: boolean,
  tooltip?: string,
): TreeNode {
  const description = children.length === 0 ? "none" : children.length.toLocaleString("en");
  const rows = open ? withRestFolded(children) : children;
  return { label, description, tooltip, icon, children: rows, expanded: open };
}

function withRestFolded(rows: TreeNode[]): TreeNode[] {
  const children = rows.slice(ROWS_SHOWN);
  const label = `${children.length.toLocaleString("en")} more`;
  // Folding one row would save nothing.
  return children.length > 1
    ? [...rows.slice(0, ROWS_SHOWN), { label, icon: "ellipsis", children }]
    : rows;
}

export function groupBy<Item, Key>(
  items: Item[],
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const members = groups.get(keyOf(item));
    if (members) {
      members.push(item);
    } else {
      groups.set(keyOf(item), [item]);
    }
  }
  return groups;
}
