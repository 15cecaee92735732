/** Search results in words, for the picker and the results list. */

import { posix } from "node:path";

import { iconOfKind, type TreeNode } from "../node";
import type { Hit, Place, SearchReply } from "../protocol";
import { backlog } from "../status/summary";
import { CORE_MARK, cellLabel, count, dotted, withoutIcons } from "../text";

export function placeOf(hit: Hit): Place {
  return { uri: hit.location.uri, range: hit.selectionRange, cell: hit.cell };
}

export function pickerRow(hit: Hit, withFolder: boolean) {
  return {
    label: `$(${iconOfKind(hit.kind)}) ${withoutIcons(titleOf(hit))}`,
    description: withoutIcons(whereabouts(hit, withFolder)),
    detail: withoutIcons(hit.purpose || hit.kind),
  };
}

export function listRow(hit: Hit, withFolder: boolean): TreeNode {
  const description = whereabouts(hit, withFolder);
  return {
    label: titleOf(hit),
    description,
    tooltip: [`${hit.kind} ${titleOf(hit)}`, description, hit.purpose ?? ""].join("\n").trim(),
    icon: iconOfKind(hit.kind),
    place: placeOf(hit),
  };
}

/** What the user should know before trusting the results. Empty if nothing. */
export function caveats({ results, weak, semantic, status }: SearchReply): string {
  const remaining = backlog(status) ?? (status.state === "scanning" && "still reading files");
  const textOnly = !semantic && status.state !== "ready" && "text matches only";
  return dotted(
    remaining && `partial results, ${remaining}`,
    textOnly,
    weak && results.length > 0 && "weak matches",
  );
}

function titleOf(hit: Hit): string {
  const name = hit.kind === "file" ? "" : hit.qualifiedName;
  return name || posix.basename(hit.path);
}

function whereabouts(hit: Hit, withFolder: boolean): string {
  const path = withFolder ? `${hit.folder}/${hit.path}` : hit.path;
  return dotted(
    hit.kind === "file" || hit.cell ? path : `${path}:${hit.selectionRange.start.line + 1}`,
    !!hit.cell && cellLabel(hit.cell),
    !!hit.dependentsCount && count(hit.dependentsCount, "dependent"),
    hit.isCoreModule && `${CORE_MARK} core`,
    hit.isStale && "changed since indexing",
  );
}
