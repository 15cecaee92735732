/** An impact as the rows of the Impact view. */

import { posix } from "node:path";

import { iconOfKind, type TreeNode } from "../node";
import type { Card, Change, Impact, Place, Use } from "../protocol";
import { CORE_MARK, count, dotted, plain } from "../text";
import { fileRow, fileRows, group, groupBy, tellingFolders, useRow, usesByFile } from "./groups";

const DEPTHS_SHOWN = 3;

export function impactRows(impact: Impact): TreeNode[] {
  const { broken = [], entryPoints, relatedCards = [] } = impact;
  const isOwn = (use: Use) => use.uri === impact.target?.uri;
  const own = impact.dependents.filter((use) => isOwn(use) && use.certain).map(useRow);
  const uses = impact.dependents.filter((use) => !use.isTest && !isOwn(use));
  const certain = usesByFile(uses.filter((use) => use.certain));
  const guesses = impact.dependents.filter((use) => !use.certain && !use.isTest);
  const possible = usesByFile(guesses.filter((use) => use.kind !== "mention"));
  const mentions = usesByFile(impact.dependents.filter((use) => use.kind === "mention"));
  const entries = entryPoints.map((each) => ({
    label: each.name,
    description: dotted(each.kind, posix.basename(each.path)),
    icon: "plug",
    place: placeOf(each),
  }));
  const cards = [...impact.cards, ...relatedCards].map(cardRow);
  const mayBeUsed = !impact.known || possible.length + mentions.length + entries.length > 0;
  const direct = group("Direct dependents", "references", certain, true);
  const isFilled = (row: TreeNode) => row.children?.length;
  return [
    ...subjectRows(impact),
    ...[
      {
        ...group("Broken uses", "error", usesByFile(broken), true, "They name something removed"),
        description: broken.length.toLocaleString("en"),
      },
      group("Entry points", "plug", entries, true, "How it is reached from outside"),
      group("Cards", "note", cards, true),
    ].filter(isFilled),
    ...(certain.length === 0 && mayBeUsed ? [] : [direct]),
    ...[
      indirectGroup(impact),
      group("Possible dependents", "question", possible, false, "Matched by name alone"),
      group("Mentions", "quote", mentions, false, "Its name, in a string, a template or settings"),
      group("Uses in its own file", "file-code", own, false),
      testsGroup(impact),
      group("Docs", "book", fileRows(impact.docs), true),
    ].filter(isFilled),
  ];
}

function subjectRows({ target, changed, broken, isCoreModule, coreReason }: Impact): TreeNode[] {
  const core = isCoreModule && `${CORE_MARK} core`;
  if (target) {
    const label = target.kind === "file" ? posix.basename(target.name) : target.name;
    const tooltip = dotted(target.name, coreReason && `Core module: ${coreReason}`);
    const icon = iconOfKind(target.kind);
    return [{ label, description: dotted(core), tooltip, icon, place: placeOf(target) }];
  }
  const rows = (changed ?? []).map((change) => changeRow(change, broken));
  const changes = group("Changed", "git-compare", rows, true, coreReason ?? undefined);
  return changed ? [{ ...changes, description: dotted(changes.description, core) }] : [];
}

function changeRow(change: Change, broken: Impact["broken"] = []): TreeNode {
  const { name, path, uri } = change;
  const isFile = name === path;
  const label = isFile ? posix.basename(path) : name;
  if (change.change !== "removed") {
    const description = dotted(change.change !== "modified" && change.change, path);
    return { label, description, place: placeOf(change) };
  }
  const uses = broken.filter(
    ({ target }) => target.uri === uri && (isFile || `${target.name}.`.startsWith(`${name}.`)),
  );
  const fate = isFile ? "deleted" : "removed";
  return {
    label,
    description: dotted(fate, uses.length > 0 && count(uses.length, "broken use"), path),
    icon: "diff-removed",
    // A deleted file cannot be opened, so its row leads to what it has left broken.
    place: isFile ? uses[0] && placeOf(uses[0]) : { uri },
  };
}

function cardRow(card: Card): TreeNode {
  const { id, role, why, invariants = [], risks = [] } = card;
  const place = placeOf(card);
  const row = (label: string, icon: string) => ({ label, tooltip: label, icon, place });
  const children = [
    ...invariants.map((invariant) => row(invariant, "shield")),
    ...(risks.length > 0 ? [row(`Risks: ${risks.join(", ")}`, "warning")] : []),
  ];
  const tooltip = dotted(role, why);
  return {
    label: id,
    description: why ?? role,
    tooltip,
    icon: "note",
    place,
    children,
    expanded: !why,
  };
}

function testsGroup({ tests, commands, commandNotes }: Impact): TreeNode {
  const folders = tellingFolders(tests);
  const rows = tests.map((test) => ({
    ...fileRow(test, folders),
    description: dotted(folders.get(test.path), !test.likely && "less likely", test.why),
    tooltip: [dotted(test.path, test.name), test.why].join("\n"),
    commands: test.command ? [test.command] : undefined,
  }));
  // These say why a command runs more tests than are listed, or fewer.
  const notes = commandNotes
    .map(plain)
    .map((note) => ({ label: note, tooltip: note, icon: "info" }));
  const listed = group("Tests", "beaker", rows, true, "Likeliest first");
  return {
    ...listed,
    description: rows.length > 0 ? listed.description : "none found",
    children: [...(listed.children ?? []), ...notes],
    commands: commands.length > 0 ? commands : undefined,
  };
}

function indirectGroup({ transitive }: Impact): TreeNode {
  const depths = [...groupBy(transitive, (file) => file.depth)]
    .sort(([a], [b]) => a - b)
    .map(([depth, files]) =>
      group(`${depth} steps away`, "type-hierarchy-sub", fileRows(files), false),
    );
  const indirect = group("Indirect dependents", "type-hierarchy-sub", depths, false);
  const description = transitive.length.toLocaleString("en");
  return { ...indirect, description, expanded: depths.length <= DEPTHS_SHOWN };
}

function placeOf({ uri, range, cell }: Place): Place {
  return { uri, range, cell };
}
