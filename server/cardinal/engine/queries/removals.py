"""Definitions and files that are gone while code still uses them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.engine.earlier import MAX_COMMITTED, EarlierText, EarlierTexts, saved_text
from cardinal.engine.edits import compare, surface_of
from cardinal.engine.line_map import LineMap
from cardinal.engine.queries.impact import holds
from cardinal.engine.stranded import stranded_uses, unexported_uses
from cardinal.graph.answers import Target, Use
from cardinal.results import Result

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot
    from cardinal.graph.graph import Graph


@dataclass(frozen=True, slots=True)
class Removal:
    # With the position that it once had. A deleted file has no name.
    target: Target
    # Where it would be in the present text.
    line: int
    # The definition that stands in its place: a new one, or itself if it is no longer exported.
    successor: Target | None
    # The certain ones, in its own file too.
    uses: tuple[Use, ...]


@dataclass(frozen=True, slots=True)
class Removals(Result):
    # By path, then by line.
    removals: tuple[Removal, ...]
    # The changed files that were too many to compare. The last gap says so.
    unchecked: tuple[str, ...]


def removals(snapshot: Snapshot, earlier: EarlierTexts) -> Removals:
    """What the files have lost since they were saved, or since they had an `earlier` text."""
    for path in {each.path for each in earlier}.difference(snapshot.buffers):
        if text := snapshot.text(path):
            earlier.remember(path, text)
    lost: dict[tuple[str, str], Removal] = {}
    for texts in _rounds([each for each in earlier if _may_have_lost(snapshot, each)]):
        lost |= {(r.target.path, r.target.name): r for r in _lost(snapshot, texts, earlier)}
    for each in (each for each in earlier if each.path not in snapshot.buffers):
        for target, uses in unexported_uses(snapshot, each.path, each.text).items():
            each.has_told = True
            lost[each.path, target.name] = Removal(target, target.line, target, tuple(uses))
    for path in snapshot.buffers:
        for target, uses in snapshot.graph.removed(path):
            known = lost[path, target.name].uses if (path, target.name) in lost else ()
            places = {(use.path, use.line, use.column): use for use in (*uses, *known)}
            saved = saved_text(snapshot.root, path)
            lost[path, target.name] = _placed(snapshot, target, list(places.values()), saved)
    is_current = not gaps.of_index(snapshot.status) and snapshot.graph.is_complete
    if is_current:
        earlier.forget_quiet(snapshot.buffers)
    users = {use.path for each in lost.values() for use in each.uses}
    # An unsaved edit that mends a use may yet be thrown away.
    earlier.store(users.union(path for path, _ in lost), is_current and not snapshot.buffers)
    ordered = sorted(lost.values(), key=lambda each: (each.target.path, each.line))
    found = gaps.of_graph(snapshot) + gaps.of_uncompared(earlier.unchecked, MAX_COMMITTED)
    return Removals(tuple(ordered), tuple(earlier.unchecked), gaps=found)


def _may_have_lost(snapshot: Snapshot, earlier: EarlierText) -> bool:
    """Comparing parses both texts, which most pauses in the typing can do without."""
    path = earlier.path
    if not snapshot.has_file(path):
        return not (snapshot.root / path).exists()
    if snapshot.text(path) == earlier.text:
        return False
    if earlier.names is None:
        earlier.names = frozenset(surface_of(snapshot.worker, path, earlier.text).definitions)
    return not all(snapshot.graph.target(path, name) for name in earlier.names)


def _rounds(texts: Iterable[EarlierText]) -> Iterator[list[EarlierText]]:
    """Sets of texts with at most one of each file, oldest first."""
    by_path: dict[str, list[EarlierText]] = {}
    for each in texts:
        by_path.setdefault(each.path, []).append(each)
    return (list(filter(None, row)) for row in zip_longest(*by_path.values()))


def _lost(
    snapshot: Snapshot, texts: Sequence[EarlierText], earlier: EarlierTexts
) -> Iterator[Removal]:
    compared = {
        each.path: compare(snapshot.worker, each.path, each.text, snapshot.text(each.path))
        for each in texts
    }
    is_broken = stranded_uses(snapshot, compared, [(each.path, each.text) for each in earlier])
    broken = [use for use in is_broken if is_broken[use] and use.certain and use.kind != "citation"]
    for each in texts:
        for change in compared[each.path].changes:
            name = change.target.name
            uses = [u for u in broken if u.target_path == each.path and holds(name, u.target_name)]
            if change.status == "removed" and uses:
                each.has_told = True
                yield _placed(snapshot, change.target, uses, each.text)
    # A user's text from before its import was mended is the only sign of what its names meant.
    users = {use.path for use in broken if use.kind == "import"}
    for each in {each.path: each for each in earlier if each.path in users}.values():
        each.has_told = True


def _declared(graph: Graph, path: str) -> list[Target]:
    return graph.definitions(path) + graph.fields(path)


def _placed(snapshot: Snapshot, target: Target, uses: Sequence[Use], before: str) -> Removal:
    after = snapshot.text(target.path) or ""
    lines = LineMap(before, after).in_place_of(target.line)
    owner = target.name.rpartition(".")[0]
    newcomers = (
        each
        for each in _declared(snapshot.graph, target.path)
        if each.line in lines
        and each.name.rpartition(".")[0] == owner
        and not re.search(rf"(?<![\w$]){re.escape(each.short_name)}(?![\w$])", before)
    )
    successor = snapshot.graph.target(target.path, target.name) or next(newcomers, None)
    line = successor.line if successor else min(lines.start, after.count("\n") + 1)
    return Removal(target, line, successor, tuple(uses))
