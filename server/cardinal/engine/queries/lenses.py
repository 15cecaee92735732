"""What in a file is widely used: the file itself if it is core, and its definitions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.engine.queries.impact import Dependent, dependents_of
from cardinal.graph.answers import Target
from cardinal.results import Result

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot
    from cardinal.graph.graph import Graph

_WIDELY_USED = 5
# Locating uses reads each dependent. Past this many, that waits until a lens comes into view.
_EAGER_DEPENDENTS = 100


@dataclass(frozen=True, slots=True)
class Lens:
    target: Target
    # The certain ones, outside the tests. None if they must be asked for by the lens's name.
    dependents: tuple[Dependent, ...] | None


@dataclass(frozen=True, slots=True)
class Lenses(Result):
    # In source order.
    lenses: tuple[Lens, ...]


def lenses(snapshot: Snapshot, path: str, name: str | None = None) -> Lenses:
    """With a qualified `name`, or "" for the file, only that lens, and with its dependents."""
    graph = snapshot.graph
    if snapshot.view.is_outdated(path):
        used = []
    elif name is None:
        used = _widely_used(graph, path)
    else:
        used = [(target, 0)] if (target := graph.target(path, name)) else []
    is_eager = sum(count for _, count in used) <= _EAGER_DEPENDENTS
    return Lenses(
        tuple(Lens(each, _dependents(graph, each) if is_eager else None) for each, _ in used),
        gaps=gaps.of_graph(snapshot),
    )


def _widely_used(graph: Graph, path: str) -> list[tuple[Target, int]]:
    used = sorted(graph.most_used(_WIDELY_USED, path), key=lambda pair: pair[0].line)
    stats = graph.file_stats([path])[path]
    return [(Target(path), stats.dependents or 0), *used] if stats.is_core else used


def _dependents(graph: Graph, target: Target) -> tuple[Dependent, ...]:
    found = dependents_of(graph, target, graph.uses(target, possible=False))
    return tuple(each for each in found if not each.is_test)
