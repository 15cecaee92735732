"""Search backward from a target for the tests that may run it, strongest trail first.

Each step weakens a trail by how likely the user is to run what it uses. Doubtful steps count too,
such as a match by name, since a missed test costs more than a needless one. The weights were
fitted to measured coverage; `docs/graph.md` has the figures.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cardinal.graph.answers import Reason
from cardinal.graph.edges import Node
from cardinal.graph.members import constructed_class, matches_by_name, name_patterns, overridden
from cardinal.graph.paths import folder_of
from cardinal.graph.snapshot import Snapshot
from cardinal.store.links_edges import KIND_CODES

_BY_KIND = {
    KIND_CODES["call"]: 0.95,
    KIND_CODES["fixture"]: 0.95,
    KIND_CODES["reference"]: 0.85,
    KIND_CODES["inherit"]: 0.35,
    KIND_CODES["implement"]: 0.35,
    KIND_CODES["import"]: 0.3,
}
# To the users of a method that it overrides, of its bare name, and of a name built at run time.
_OVERRIDE, _NAME, _PATTERN = 0.8, 0.8, 0.65
# A match by name is shared among the methods of that name, though not quite evenly.
_SHARING = 0.7
# From a member to its class: for a constructor, a hook that nothing names, and any other.
_CONSTRUCTOR, _HOOK, _MEMBER = 0.9, 0.6, 0.1
# From a function that nothing names to its file; it may be registered by a decorator.
_UNNAMED = 0.45
# For a use at a file's top level, and for one entry among many in a table.
_TOP_LEVEL, _TABLE = 0.3, 0.3
# From a file to the code that depends on it, and to the tests that do.
_FILE_TO_CODE, _FILE_TO_TEST = 0.3, 0.5
_WEAKEST = 0.09

# What expanding a node costs, in rows read.
_NODE_COST = 5
_IMPORT, _FIXTURE, _REFERENCE = (KIND_CODES[kind] for kind in ("import", "fixture", "reference"))


class Step(NamedTuple):
    user: Node
    weight: float
    # Set if the user is a test that can be run, which ends the trail.
    reason: Reason | None = None


@dataclass(slots=True)
class Evidence:
    """The trails that end in one test file, and where the strongest does."""

    strengths: list[float] = field(default_factory=list)
    reason: Reason = "naming"
    name: str = ""

    def add(self, end: Step, strength: float, is_direct: bool) -> None:
        if end.reason and strength > max(self.strengths, default=0):
            self.reason = "reaches" if end.reason == "calls" and not is_direct else end.reason
            self.name = end.user[1]
        self.strengths.append(strength)


class Trails:
    def __init__(self, snapshot: Snapshot, max_users: int = -1) -> None:
        """`max_users` cuts short the list of any one thing's users."""
        self._snapshot = snapshot
        self._max_users = max_users
        self._steps: dict[Node, list[Step]] = {}

    def search(self, starts: Mapping[Node, float], budget: int) -> dict[str, Evidence]:
        """Follow trails until they fade, or about `budget` rows have been read."""
        best = dict(starts)
        queue = sorted((-strength, node) for node, strength in starts.items())
        found: dict[str, Evidence] = {}
        while queue and budget > 0:
            negated, node = heapq.heappop(queue)
            strength = -negated
            if strength < best[node]:
                continue
            if node not in self._steps:
                self._steps[node] = list(
                    self._from_definition(node) if node[1] else self._from_file(node[0])
                )
            budget -= len(self._steps[node]) + _NODE_COST
            ends: dict[str, Step] = {}
            for step in self._steps[node]:
                weakened = strength * step.weight
                if step.reason:
                    if step.weight > ends.setdefault(step.user[0], step).weight:
                        ends[step.user[0]] = step
                elif weakened > best.get(step.user, _WEAKEST):
                    best[step.user] = weakened
                    heapq.heappush(queue, (-weakened, step.user))
            for path, step in ends.items():
                evidence = found.get(path) or found.setdefault(path, Evidence())
                evidence.add(step, strength * step.weight, node in starts)
        return found

    def _from_file(self, path: str) -> Iterator[Step]:
        snapshot = self._snapshot
        for source, is_runnable in snapshot.importers_of(path, self._max_users):
            if is_runnable:
                yield Step((source, ""), _FILE_TO_TEST, "imports")
            else:
                yield Step((source, ""), _FILE_TO_CODE)
        # pytest loads it, and its automatic fixtures, for every test below it.
        if path.rpartition("/")[2] == "conftest.py":
            for test in snapshot.tests_below(folder_of(path)):
                yield Step((test, ""), _FILE_TO_TEST, "fixture")

    def _from_definition(self, node: Node) -> Iterator[Step]:
        path, name = node
        owner, _, short_name = name.rpartition(".")
        steps = self._users(node, 1.0)
        if constructed_class(name):
            yield Step((path, owner), _CONSTRUCTOR)
        else:
            steps += self._doubtful_users(node)
            is_hook = not steps or short_name.startswith("__")
            if owner:
                yield Step((path, owner), _HOOK if is_hook else _MEMBER)
            elif is_hook:
                yield Step((path, ""), _UNNAMED)
        yield from steps

    def _doubtful_users(self, node: Node) -> list[Step]:
        steps = []
        for base in overridden(self._snapshot, node):
            steps += self._users(base, _OVERRIDE)
        if matches_by_name(self._snapshot, node):
            name = node[1].rpartition(".")[2]
            shared = _NAME * self._snapshot.count_named(name) ** -_SHARING
            if shared > _WEAKEST:
                steps += self._users(("", name), shared)
            for pattern in name_patterns(self._snapshot, name):
                steps += self._users(("", pattern), _PATTERN)
        return steps

    def _users(self, node: Node, weight: float) -> list[Step]:
        steps = []
        for path, owner, kind, is_runnable, count in self._snapshot.owners_using(
            *node, self._max_users
        ):
            if kind not in _BY_KIND or (kind == _IMPORT and not is_runnable):
                continue
            each = weight * _BY_KIND[kind]
            if is_runnable:
                reason: Reason = (
                    "imports" if kind == _IMPORT else "fixture" if kind == _FIXTURE else "calls"
                )
                is_doubtful = reason == "calls" and weight < 1
                # Many tests in one file that use one thing count for a little more than one.
                each = min(1.0, each * count**0.25)
                steps.append(Step((path, owner), each, "reaches" if is_doubtful else reason))
            elif not owner:
                steps.append(Step((path, owner), each * _TOP_LEVEL))
            else:
                is_table = kind == _REFERENCE and self._snapshot.is_variable(path, owner)
                steps.append(Step((path, owner), each * _TABLE if is_table else each))
        return steps
