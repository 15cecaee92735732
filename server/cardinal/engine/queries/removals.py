"""Definitions that are gone while code still use them."""

from __future__ import annotations

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.engine.edits import compare
from cardinal.engine.queries.impact import holds
from cardinal.engine.stranded import stranded_uses
from cardinal.graph.answers import Target, Use
from cardinal.results import Result
from cardinal.store import listings
from cardinal.workspace.identity import digest_of
from cardinal.workspace.screening import Skip, read_source

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot
    from cardinal.graph.graph import Graph


@dataclass(frozen=True, slots=True)
class Removal:
    # With the position that it once had.
    target: Target
    # Where it would be in the present text.
    line: int
    # The definition that stands in its place: a new one, or itself if it is no longer exported.
    successor: Target | None
    # The certain ones, in its own file too.
    uses: tuple[Use, ...]


@dataclass(frozen=True, slots=True)
class Removals(Result):
    # In source order.
    removals: tuple[Removal, ...]
    # The files that the index does not hold as they are now.
    unsaved: frozenset[str]


def removals(snapshot: Snapshot, path: str, earlier: str) -> Removals:
    """What the file has lost since it was saved, or since it read `earlier`.

    A save erases a definition from the index and mends nothing, hence the earlier text.
    """
    lost = {} if snapshot.view.is_outdated(path) else _lost(snapshot, path, earlier)
    return Removals(
        tuple(sorted(lost.values(), key=lambda removal: removal.line)),
        frozenset(snapshot.buffers),
        gaps=gaps.of_graph(snapshot),
    )


def _lost(snapshot: Snapshot, path: str, earlier: str) -> dict[str, Removal]:
    lost = {}
    if _may_have_lost(snapshot, path, earlier):
        comparison = compare(snapshot.worker, path, earlier, snapshot.text(path) or "")
        is_broken = stranded_uses(snapshot, {path: comparison})
        broken = [u for u in is_broken if is_broken[u] and u.certain and u.kind != "citation"]
        for change in comparison.changes:
            uses = [use for use in broken if holds(change.target.name, use.target_name)]
            if change.status == "removed" and uses:
                lost[change.target.name] = _placed(snapshot, change.target, uses, earlier)
    for target, uses in snapshot.graph.removed(path):
        known = lost[target.name].uses if target.name in lost else ()
        places = {(use.path, use.line, use.column): use for use in (*uses, *known)}
        saved = _saved_text(snapshot, path)
        lost[target.name] = _placed(snapshot, target, list(places.values()), saved)
    return lost


def _may_have_lost(snapshot: Snapshot, path: str, earlier: str) -> bool:
    """Comparing parses both texts, which most pauses in the typing can do without."""
    stored = listings.digest(snapshot.db, path)
    if stored != digest_of(earlier):
        return stored is not None
    if path not in snapshot.buffers:
        return False
    present = {each.name for each in _declared(snapshot.graph, path)}
    saved = _declared(snapshot.graph_with({path: None}), path)
    return any(each.name not in present for each in saved)


def _declared(graph: Graph, path: str) -> list[Target]:
    return graph.definitions(path) + graph.fields(path)


def _saved_text(snapshot: Snapshot, path: str) -> str:
    try:
        return read_source(snapshot.root, path)
    except Skip:
        return ""


def _placed(snapshot: Snapshot, target: Target, uses: Sequence[Use], before: str) -> Removal:
    after = (snapshot.text(target.path) or "").split("\n")
    first, last = _lines_now(before.split("\n"), after, target.line)
    owner = target.name.rpartition(".")[0]
    newcomers = (
        each
        for each in _declared(snapshot.graph, target.path)
        if first <= each.line <= last
        and each.name.rpartition(".")[0] == owner
        and not re.search(rf"(?<![\w$]){re.escape(each.short_name)}(?![\w$])", before)
    )
    successor = snapshot.graph.target(target.path, target.name) or next(newcomers, None)
    line = successor.line if successor else min(first, len(after))
    return Removal(target, line, successor, tuple(uses))


def _lines_now(before: Sequence[str], after: Sequence[str], line: int) -> tuple[int, int]:
    """The first and last of the lines that took the place of `line`; reversed if none did."""
    for tag, start, end, new_start, new_end in difflib.SequenceMatcher(
        None, before, after
    ).get_opcodes():
        if start < line <= end:
            if tag == "equal" or end - start == new_end - new_start:
                return new_start + line - start, new_start + line - start
            return new_start + 1, new_end
    return line, line
