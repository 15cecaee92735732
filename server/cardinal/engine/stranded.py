"""Find the code that still names a removed file or definition."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.engine.edits import Change, Comparison, surface_of
from cardinal.engine.line_map import LineMap, at_present_lines
from cardinal.graph.answers import Target, Use
from cardinal.syntax.lexer import Lexer
from cardinal.syntax.links import expressions as x
from cardinal.workers.worker import WorkerError

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot
    from cardinal.graph.graph import Graph

_WORD = re.compile(r"[\w$]+")
_UNCALLED = re.compile(r"[\w$]++(?!\()")


def stranded_uses(
    snapshot: Snapshot, compared: Mapping[str, Comparison], earlier: Iterable[tuple[str, str]]
) -> dict[Use, bool]:
    """Each use of something removed, and whether it finds nothing in that thing's place.

    `earlier` has paths with texts that they once had, in which an import may have served a use.
    """
    graph = snapshot.graph
    former = {path: each.former for path, each in compared.items() if each.former}
    resolved = cache(partial(_resolved, graph))
    uses = graph.former_uses(former) if former else []
    uses += [use for path in former for use in _in_own_file(snapshot, path, compared[path])]
    owners = {path: compared[path].before for path in former}
    names = {
        name
        for path, facts in former.items()
        for each in facts.module.surface.definitions
        if not graph.target(path, each)
        for name in _WORD.findall(each)[-1:]
    }
    uses += [use for each in earlier for use in _unimported(snapshot, *each, owners, names)]
    return {
        use: use.target_name not in compared[use.target_path].offered
        and not _is_resolved(resolved(use.path), use)
        for use in uses
    }


def unexported_uses(snapshot: Snapshot, path: str, before: str) -> dict[Target, list[Use]]:
    """The definitions that a file has kept but no longer exports, with the uses that this broke."""
    graph, text = snapshot.graph, snapshot.text(path)
    if text in (None, before) or not (old := surface_of(snapshot.worker, path, before).exports):
        return {}
    present = surface_of(snapshot.worker, path, text or "").exports
    lost = [holds for name, holds in old.items() if name not in present]
    names = [holds[1] for holds in lost if holds[0] in (x.NAME, x.DEFINITION)]
    targets = [target for name in names if (target := graph.target(path, name))]
    if not targets:
        return {}
    resolved = cache(partial(_resolved, graph))
    found: dict[Target, list[Use]] = {}
    with suppress(WorkerError):
        former = snapshot.graph_with({path: before})
        for target in targets:
            for use in former.uses(target, possible=False):
                if use.path != path and not _is_resolved(resolved(use.path), use):
                    found.setdefault(target, []).append(use)
    return found


def _resolved(graph: Graph, path: str) -> set[tuple[int, int, bool]]:
    uses = (use for use in graph.outgoing(Target(path)) if use.certain)
    live = (use for use in uses if graph.target(use.target_path, use.target_name))
    return {(use.line, use.column, bool(use.target_name)) for use in live}


def _is_resolved(resolved: Collection[tuple[int, int, bool]], use: Use) -> bool:
    return (use.line, use.column, bool(use.target_name)) in resolved


def weak_uses(
    snapshot: Snapshot, changes: Iterable[Change], compared: Mapping[str, Comparison]
) -> tuple[list[Use], gaps.Gaps]:
    """Other files' possible uses and mentions of what was removed.

    The graph keeps those only for names that exist, so it is asked as it was before.
    """
    removed = [
        change.target
        for change in changes
        if change.status == "removed" and change.target.path in compared
    ]
    texts = {each.path: compared[each.path].before for each in removed}
    if not (texts := {path: text for path, text in texts.items() if text}):
        return [], ()
    try:
        graph = snapshot.graph_with(texts)
    except WorkerError:
        return [], gaps.of_failures(sorted(texts))
    removed = [each for each in removed if each.path in texts]
    uses = [
        u for each in removed for u in graph.uses(each) if not u.certain and u.path != each.path
    ]
    common = sorted({name for each in removed for name in graph.too_common(each)})
    found = gaps.of_common_names(common) + (gaps.REMOVALS_CUT_SHORT,) * graph.awaits_save
    return at_present_lines(snapshot, uses, texts), found


def _in_own_file(snapshot: Snapshot, path: str, comparison: Comparison) -> Iterator[Use]:
    """The present text no longer resolves these, so they are carried over from the earlier one."""
    after = snapshot.text(path) or ""
    names = {c.target.short_name for c in comparison.changes if c.status == "removed"}
    if names.isdisjoint(_WORD.findall(after)):
        return
    lines = LineMap(comparison.before, after)
    # A new line that has the name may give it another meaning, as a parameter or a local does.
    code = Lexer(path, after).code().split("\n")
    new_lines = (number for _, new, is_equal in lines.hunks if not is_equal for number in new)
    names -= {word for number in new_lines for word in _UNCALLED.findall(code[number - 1])}
    removed = {c.target.name: c.target for c in comparison.changes if c.target.short_name in names}
    with suppress(WorkerError):
        for use in snapshot.graph_with({path: comparison.before}).outgoing(Target(path)):
            target = removed.get(use.target_name) if use.target_path == path else None
            line = lines.kept.get(use.line) or lines.edited.get(use.line)
            if not target or not line or snapshot.graph.target(path, use.target_name):
                continue
            if use.line in lines.edited:
                name = re.escape(target.short_name)
                if not (call := re.search(rf"(?<![\w$]){name}(?=\()", code[line - 1])):
                    continue
                use = replace(use, column=call.start(), end_column=call.end())
            yield replace(use, line=line, owner=snapshot.graph.enclosing(path, line).name)


def _unimported(
    snapshot: Snapshot, path: str, before: str, owners: Mapping[str, str], names: Collection[str]
) -> Iterator[Use]:
    """The uses of removed `names` whose import has gone, found by putting the import back.

    `owners` has the earlier texts of the files that defined those names.
    """
    text = snapshot.text(path) if names else None
    if not text or text == before or (words := set(_WORD.findall(text))).isdisjoint(names):
        return
    old, new = (surface_of(snapshot.worker, path, each) for each in (before, text))
    unbound = words.intersection(old.bindings).difference(new.bindings, new.definitions)
    if not unbound:
        return
    spans = (span for each in old.imports for span in (each.specifier_span, each.name_span))
    imports = {span[0] for span in spans if span}
    earlier, present = before.split("\n"), text.split("\n")
    # Each line, with its number in the present text if it has one.
    restored: list[tuple[str, int | None]] = []
    for old_lines, new_lines, is_equal in LineMap(before, text).hunks:
        if not is_equal and not imports.isdisjoint(old_lines):
            # A wildcard may bring the names from somewhere else.
            if any("*" in present[at - 1] for at in new_lines):
                return
            restored += [(earlier[at - 1], None) for at in old_lines]
        restored += [(present[at - 1], at) for at in new_lines]
    with suppress(WorkerError):
        graph = snapshot.graph_with({**owners, path: "\n".join(line for line, _ in restored)})
        for use in graph.outgoing(Target(path)):
            line, number = restored[use.line - 1]
            is_gone = not snapshot.graph.target(use.target_path, use.target_name)
            is_unbound = not unbound.isdisjoint(_WORD.findall(line[: use.end_column]))
            if number and is_gone and is_unbound and use.target_path in owners.keys() - {path}:
                yield replace(use, line=number, owner=snapshot.graph.enclosing(path, number).name)
