/** Search results in words, for the picker and the results list. */

import { posix } from "node:path";

import { iconOfKind, type TreeNode } from "../node";
import type { Hit, Place, SearchReply } from "../protocol";
import { backlog } from "../status/summary";
import { CORE_MARK, cellLabel, count, dotted, plain, withoutIcons } from "../text";

/** Heads the rows that have nothing to do with the exact name that was typed. */
export const APART = "other names";
/** A longer qualified name would push the file's name out of the side bar. */
const LIST_LABEL_CHARS = 20;

export function placeOf(hit: Hit): Place {
  return { uri: hit.location.uri, range: hit.selectionRange, cell: hit.cell };
}

export function pickerRow(hit: Hit, withFolder: boolean) {
  return {
    label: `$(${iconOfKind(hit.kind)}) ${withoutIcons(titleOf(hit))}`,
    description: withoutIcons(dotted(lineIn(pathOf(hit, withFolder), hit), factsOf(hit))),
    detail: withoutIcons(dotted(hit.reason, hit.purpose) || hit.kind),
  };
}

/** The side bar is narrow, so the file's name comes before its folder. */
export function listRow(hit: Hit, withFolder: boolean, isGone = false): TreeNode {
  const path = pathOf(hit, withFolder);
  const [name, folder] = [posix.basename(path), posix.dirname(path)];
  if (isGone) {
    const description = dotted(name, "no longer there");
    return { label: titleOf(hit), description, tooltip: path, icon: "circle-slash" };
  }
  const whereabouts = dotted(lineIn(path, hit), factsOf(hit));
  return {
    label:
      titleOf(hit).length > LIST_LABEL_CHARS && hit.kind !== "file"
        ? hit.name || name
        : titleOf(hit),
    description: dotted(
      hit.kind !== "file" && lineIn(name, hit),
      folder !== "." && folder,
      factsOf(hit),
    ),
    tooltip: [`${hit.kind} ${titleOf(hit)}`, whereabouts, dotted(hit.reason, hit.purpose)]
      .join("\n")
      .trim(),
    icon: iconOfKind(hit.kind),
    place: placeOf(hit),
  };
}

/** What the user should know before trusting the results. Empty if nothing. */
export function caveats(reply: SearchReply): string {
  const { results, weak, semantic, status, gaps, remarks = [] } = reply;
  const remaining = backlog(status) ?? (status.state === "scanning" && "still reading files");
  const textOnly = !semantic && status.state !== "ready" && "text matches only";
  return dotted(
    status.paused && "indexing is paused",
    !status.paused && remaining && `partial results, ${remaining}`,
    gaps.some(({ kind }) => kind === "stalled") && "the index is not being updated",
    textOnly,
    weak && results.length > 0 && "weak matches",
    ...remarks.map(plain),
  );
}

function titleOf(hit: Hit): string {
  const name = hit.kind === "file" ? "" : hit.qualifiedName;
  return name || posix.basename(hit.path);
}

function pathOf({ folder, path }: Hit, withFolder: boolean): string {
  return withFolder && folder ? `${folder}/${path}` : path;
}

function lineIn(file: string, { kind, cell, selectionRange }: Hit): string {
  if (cell) {
    return dotted(file, cellLabel(cell));
  }
  return kind === "file" ? file : `${file}:${selectionRange.start.line + 1}`;
}

function factsOf(hit: Hit): string {
  return dotted(
    !!hit.ownDependentsCount && count(hit.ownDependentsCount, "dependent"),
    hit.isCoreModule && `${CORE_MARK} core`,
    hit.isStale && "changed since indexing",
  );
}
