/** Folds files into as many boxes as a map can show legibly. */

import type { GraphFile } from "../protocol";

export interface Box {
  /** A group is what remains of a folder after its main entries got boxes of their own. */
  kind: "file" | "folder" | "group";
  path: string;
  files: GraphFile[];
}

/** A folder with less than this share of the files is not opened just because there is room. */
const MINOR_SHARE = 0.2;

/** Cover the files under `folder` with at most `limit` boxes, opening large folders first. */
export function boxesFor(files: GraphFile[], folder: string, limit: number): Box[] {
  if (files.length <= limit) {
    return files.map((file) => ({ kind: "file", path: file.path, files: [file] }));
  }
  let boxes: Box[] = [{ kind: "folder", path: folder, files }];
  for (;;) {
    const room = limit - boxes.length + 1;
    const next = boxes
      .filter((box) => box.kind === "folder" && box.files.length >= files.length * MINOR_SHARE)
      .sort((a, b) => b.files.length - a.files.length)
      // A folder that holds nearly everything is opened even if some entries must share a box.
      .find((box) => entriesOf(box).length <= room || (room > 2 && holdsMost(box, files)));
    if (!next) {
      return boxes;
    }
    boxes = boxes.flatMap((box) => (box === next ? open(box, room) : [box]));
  }
}

/** The one file, or the subfolder that holds these and no others of `all`, or else a group. */
export function oneBox(files: GraphFile[], all: GraphFile[], folder: string): Box {
  const [only, ...others] = entriesOf({ kind: "folder", path: folder, files });
  const isShared =
    all.filter(({ path }) => path.startsWith(`${only?.path ?? ""}/`)).length > files.length;
  return only && others.length === 0 && !isShared ? only : { kind: "group", path: folder, files };
}

function holdsMost(box: Box, files: GraphFile[]): boolean {
  return box.files.length > files.length * (1 - MINOR_SHARE);
}

function open(folder: Box, room: number): Box[] {
  const entries = entriesOf(folder);
  if (entries.length <= room) {
    return entries;
  }
  entries.sort((a, b) => weight(b) - weight(a));
  const rest = entries.splice(room - 1).flatMap((box) => box.files);
  return [...entries, { kind: "group", path: folder.path, files: rest }];
}

function weight({ files }: Box): number {
  return files.reduce((sum, file) => sum + 1 + (file.dependents ?? 0), 0);
}

/** A folder's files and subfolders. A subfolder of one file gives way to that file. */
function entriesOf(folder: Box): Box[] {
  const start = folder.path ? folder.path.length + 1 : 0;
  const entries = new Map<string, GraphFile[]>();
  for (const file of folder.files) {
    const end = file.path.indexOf("/", start);
    const path = end < 0 ? file.path : file.path.slice(0, end);
    const members = entries.get(path) ?? [];
    members.push(file);
    entries.set(path, members);
  }
  return [...entries].map(([path, files]) => {
    const [first] = files;
    return first && files.length === 1
      ? { kind: "file", path: first.path, files }
      : { kind: "folder", path, files };
  });
}
