"""Find the shortest chain of calls from one target to another."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass

from cardinal.graph.answers import Target, Use
from cardinal.graph.evidence import Evidence
from cardinal.graph.tables import LinkTables
from cardinal.linking.values import Node
from cardinal.syntax.links.edge_kinds import EDGE_KINDS

# Definitions that one search may visit.
_BUDGET = 20_000
# Below this, a use names its target and does not run it.
_RUNS = 0.5


@dataclass(frozen=True, slots=True)
class ChainStep:
    caller: Target
    callee: Target
    # In the caller.
    site: Use


@dataclass(frozen=True, slots=True)
class FoundChain:
    steps: tuple[ChainStep, ...] = ()
    cut_short: bool = False


def find_chain(tables: LinkTables, starts: list[Target], end: Target) -> FoundChain:
    """A chain of certain calls if there is one, and else one with possible calls in it."""
    found = _search(tables, starts, end, certain_only=True)
    return found if found.steps else _search(tables, starts, end, certain_only=False)


def _search(
    tables: LinkTables, starts: list[Target], end: Target, certain_only: bool
) -> FoundChain:
    prefix = f"{end.name}." if end.name else ""
    members = [] if end.is_key else tables.definitions(end.path)
    queue = deque([end, *(each for each in members if each.name.startswith(prefix))])
    onward: dict[Node, tuple[ChainStep, ...]] = {(each.path, each.name): () for each in queue}
    while queue and len(onward) < _BUDGET:
        callee = queue.popleft()
        for use in Evidence(tables, callee, certain_only).uses():
            kind = EDGE_KINDS[use.kind]
            if (kind.trail_from_test if use.is_test else kind.trail) < _RUNS:
                continue
            if use.grade == "mention" or (use.target_name and not callee.name):
                continue
            caller = tables.definition(use.path, use.owner) or Target(use.path)
            steps = (ChainStep(caller, callee, use), *onward[callee.path, callee.name])
            if any(_holds(start, caller) for start in starts):
                return FoundChain(steps)
            if (caller.path, caller.name) not in onward:
                onward[caller.path, caller.name] = steps
                queue.append(caller)
    return FoundChain(cut_short=bool(queue))


def _holds(outer: Target, inner: Target) -> bool:
    is_inside = not outer.name or f"{inner.name}.".startswith(f"{outer.name}.")
    return outer.path == inner.path and is_inside
