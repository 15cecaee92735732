/** An impact as the rows of the Impact view. */

import { posix } from "node:path";

import { iconOfKind, type TreeNode } from "../node";
import type { Impact, PathPlace, Use } from "../protocol";
import { CORE_MARK, cellLabel, count, dotted } from "../text";

/** An open group folds the rows after these, so that the groups below it stay in sight. */
const ROWS_SHOWN = 8;
const DEPTHS_SHOWN = 3;

export function impactRows(impact: Impact): TreeNode[] {
  const rows = subjectRows(impact);
  const isOwn = (use: Use) => use.uri === impact.target?.uri;
  const own = impact.dependents.filter((use) => isOwn(use) && use.certain).map(useRow);
  const uses = impact.dependents.filter((use) => !use.isTest && !isOwn(use));
  const certain = usesByFile(uses.filter((use) => use.certain));
  const guesses = impact.dependents.filter((use) => !use.certain && !use.isTest);
  const possible = usesByFile(guesses.filter((use) => use.kind !== "mention"));
  const mentions = usesByFile(impact.dependents.filter((use) => use.kind === "mention"));
  const tests = impact.tests.map((test) => ({
    ...fileRow(test),
    tooltip: dotted(test.path, test.name),
  }));
  const cards = impact.cards.map(({ id, role, uri, range }) => ({
    label: id,
    description: role,
    tooltip: role,
    icon: "note",
    place: { uri, range },
  }));
  const groups = [
    indirectGroup(impact),
    group("Possible dependents", "question", possible, false, "Matched by name alone"),
    group("Mentions", "quote", mentions, false, "Its name, in a string, a template or settings"),
    group("Uses in this file", "file-code", own, false),
    group("Tests", "beaker", tests, true, "Likeliest first"),
    group("Docs", "book", impact.docs.map(fileRow), true),
    group("Cards", "note", cards, true),
  ];
  const mayBeUsed = !impact.known || possible.length > 0 || mentions.length > 0;
  const direct = group("Direct dependents", "references", certain, true);
  return [
    ...rows,
    ...(certain.length === 0 && mayBeUsed ? [] : [direct]),
    ...groups.filter((row) => row.children?.length),
  ];
}

function subjectRows({ target, changed, isCoreModule, coreReason }: Impact): TreeNode[] {
  const core = isCoreModule && `${CORE_MARK} core`;
  if (target) {
    const label = target.kind === "file" ? posix.basename(target.name) : target.name;
    const place = { uri: target.uri, range: target.range };
    const tooltip = dotted(target.name, coreReason);
    return [{ label, description: dotted(core), tooltip, icon: iconOfKind(target.kind), place }];
  }
  const rows = (changed ?? []).map(({ name, path, uri, range }) => ({
    label: name === path ? posix.basename(path) : name,
    description: path,
    place: { uri, range },
  }));
  const changes = group("Changed", "git-compare", rows, true, coreReason ?? undefined);
  return changed ? [{ ...changes, description: dotted(changes.description, core) }] : [];
}

function indirectGroup({ transitive }: Impact): TreeNode {
  const depths = [...groupBy(transitive, (file) => file.depth)]
    .sort(([a], [b]) => a - b)
    .map(([depth, files]) =>
      group(`${depth} steps away`, "type-hierarchy-sub", files.map(fileRow), false),
    );
  const indirect = group("Indirect dependents", "type-hierarchy-sub", depths, false);
  const description = transitive.length.toLocaleString("en");
  return { ...indirect, description, expanded: depths.length <= DEPTHS_SHOWN };
}

function usesByFile(uses: Use[]): TreeNode[] {
  return [...groupBy(uses, (use) => use.uri).values()].map((inFile) => {
    const row = fileRow(inFile[0]);
    if (inFile.length === 1) {
      return row;
    }
    const description = dotted(row.description, count(inFile.length, "use"));
    return { ...row, description, children: inFile.map(useRow) };
  });
}

function useRow({ uri, range, cell, container }: Use): TreeNode {
  const line = range ? `line ${range.start.line + 1}` : "";
  return {
    label: container || "top level",
    description: cell ? cellLabel(cell) : line,
    icon: "arrow-small-right",
    place: { uri, range, cell },
  };
}

function fileRow({ uri, range, cell, path }: PathPlace): TreeNode {
  const folder = posix.dirname(path);
  return {
    label: posix.basename(path),
    description: folder === "." ? "" : folder,
    tooltip: path,
    place: { uri, range, cell },
  };
}

function group(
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

function groupBy<Item, Key>(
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
