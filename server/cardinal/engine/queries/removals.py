"""Definitions that are gone while other files still use them."""

from __future__ import annotations

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.engine.edits import Comparison, compare
from cardinal.engine.queries.impact import holds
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
    # Certain ones, in other files.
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
    graph = snapshot.graph
    stored = listings.digest(snapshot.db, path)
    lost = {}
    if stored is not None and stored != digest_of(earlier):
        comparison = compare(snapshot.worker, path, earlier, snapshot.text(path) or "")
        is_broken = former_uses(graph, {path: comparison})
        uses = [use for use in is_broken if is_broken[use] and use.kind != "citation"]
        for change in comparison.changes:
            own = [
                use for use in uses if use.certain and holds(change.target.name, use.target_name)
            ]
            if change.status == "removed" and own:
                lost[change.target.name] = _placed(snapshot, change.target, own, earlier)
    for target, uses in graph.removed(path):
        lost[target.name] = _placed(snapshot, target, uses, _saved_text(snapshot, path))
    return Removals(
        tuple(sorted(lost.values(), key=lambda removal: removal.line)),
        frozenset(snapshot.buffers),
        gaps=gaps.of_graph(snapshot),
    )


def former_uses(graph: Graph, compared: Mapping[str, Comparison]) -> dict[Use, bool]:
    """What still names a removed file or definition, and whether it finds nothing in its place."""
    former = {path: each.former for path, each in compared.items() if each.former}

    @cache
    def resolved(path: str) -> set[tuple[int, int, bool]]:
        uses = (use for use in graph.outgoing(Target(path)) if use.certain)
        live = (use for use in uses if graph.target(use.target_path, use.target_name))
        return {(use.line, use.column, bool(use.target_name)) for use in live}

    return {
        use: use.target_name not in compared[use.target_path].offered
        and (use.line, use.column, bool(use.target_name)) not in resolved(use.path)
        for use in (graph.former_uses(former) if former else ())
    }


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
        for each in snapshot.graph.definitions(target.path)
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
