"""Search backward from a target for the tests that may run it, strongest trail first.

Each step weakens a trail by how likely the user is to run what it uses. Doubtful steps count too,
such as a match by name, since a missed test costs more than a needless one. The weights were
fitted to measured coverage; `docs/dependents.md` has the figures.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cardinal.graph.answers import Reason
from cardinal.graph.members import constructed_class, matches_by_name, name_patterns, overridden
from cardinal.graph.tables import LinkTables
from cardinal.languages import language_for
from cardinal.linking.edges import Node
from cardinal.linking.paths import folder_of
from cardinal.store.links_edges import KINDS

_BY_KIND = {"call": 0.97, "fixture": 0.97, "reference": 0.85, "inherit": 0.6, "implement": 0.6}
# Code mostly names a class to annotate or to check, and a test to make one or its subclass.
_OF_CLASS = _BY_KIND | {"reference": 0.4}
_BY_TEST = _BY_KIND | {"inherit": 0.9, "implement": 0.9, "import": 0.3}
# For each condition around a use, up to a limit.
_GUARD, _MAX_GUARDS = 0.75, 4
# To the users of a method that it overrides, of its bare name, and of a name built at run time.
_OVERRIDE, _NAME, _PATTERN = 0.8, 0.95, 0.65
# A match by name is shared among the methods of that name, though far from evenly.
_SHARING = 0.5
# From a member to its class: for a constructor, a method that using an object runs, one that
# nothing names, and any other.
_CONSTRUCTOR, _PROTOCOL, _HOOK, _MEMBER = 0.9, 0.6, 0.4, 0.1
_PROTOCOLS = frozenset(
    f"__{verb}__"
    for verb in ("call", "get", "getattr", "enter", "exit", "aenter", "aexit", "iter", "next")
)
# From a function that nothing names to its file; it may be registered by a decorator.
_UNNAMED = 0.45
# For a use at a file's top level, and for one entry among many in a table.
_TOP_LEVEL, _TABLE = 0.3, 0.3
# From a file to the code that depends on it, and to the tests that do.
_FILE_TO_CODE, _FILE_TO_TEST = 0.3, 0.7
# No trail is certain, which leaves room for names to order the tests that call a target.
_WEAKEST, _STRONGEST = 0.09, 0.98

# What expanding a node costs, in rows read.
_NODE_COST = 5
_REASONS: dict[str, Reason] = {"import": "imports", "fixture": "fixture"}


class Step(NamedTuple):
    user: Node
    weight: float
    # Set if the user is a test that can be run, which ends the trail.
    reason: Reason | None = None


@dataclass(slots=True)
class TrailsToTest:
    """The trails that end in one test file, and where a direct use or else the strongest does."""

    strengths: list[float] = field(default_factory=list)
    reason: Reason = "naming"
    name: str = ""

    def add(self, end: Step, strength: float, is_direct: bool) -> None:
        reason = "reaches" if end.reason == "calls" and not is_direct else end.reason
        is_best = reason == "calls" or strength > max(self.strengths, default=0)
        if reason and is_best and self.reason != "calls":
            self.reason, self.name = reason, end.user[1]
        self.strengths.append(strength)


class Trails:
    def __init__(self, tables: LinkTables, max_users: int = -1) -> None:
        """`max_users` cuts short the list of any one thing's users."""
        self._tables = tables
        self._max_users = max_users
        self._steps: dict[Node, list[Step]] = {}

    def search(self, starts: Mapping[Node, float], budget: int) -> dict[str, TrailsToTest]:
        """Follow trails until they fade, or about `budget` rows have been read."""
        best = dict(starts)
        queue = sorted((-strength, node) for node, strength in starts.items())
        found: dict[str, TrailsToTest] = {}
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
                evidence = found.get(path) or found.setdefault(path, TrailsToTest())
                evidence.add(step, strength * step.weight, node in starts)
        return found

    def _from_file(self, path: str) -> Iterator[Step]:
        tables = self._tables
        for source, is_runnable in tables.importers_of(path, self._max_users):
            if is_runnable:
                yield Step((source, ""), _FILE_TO_TEST, "imports")
            else:
                yield Step((source, ""), _FILE_TO_CODE)
        # The runner loads it, with its automatic fixtures, for every test below it.
        if path.rpartition("/")[2] in language_for(path).testing.setup_files:
            for test in tables.tests_below(folder_of(path)):
                yield Step((test, ""), _FILE_TO_TEST, "fixture")

    def _from_definition(self, node: Node) -> Iterator[Step]:
        path, name = node
        owner, _, short_name = name.rpartition(".")
        steps = self._users(node, 1.0)
        if constructed_class(path, name):
            yield Step((path, owner), _CONSTRUCTOR)
        else:
            steps += self._doubtful_users(node)
            if owner and short_name.startswith("__"):
                yield Step((path, owner), _PROTOCOL if short_name in _PROTOCOLS else 2 * _MEMBER)
            elif owner:
                yield Step((path, owner), _MEMBER if steps else _HOOK)
            elif not steps:
                yield Step((path, ""), _UNNAMED)
        yield from steps

    def _doubtful_users(self, node: Node) -> list[Step]:
        steps = []
        for base in overridden(self._tables, node):
            steps += self._users(base, _OVERRIDE)
        if matches_by_name(self._tables, node):
            name = node[1].rpartition(".")[2]
            shared = _NAME * self._tables.count_named(name) ** -_SHARING
            if shared > _WEAKEST:
                steps += self._users(("", name), shared)
            for pattern in name_patterns(self._tables, name):
                steps += self._users(("", pattern), _PATTERN)
        return steps

    def _users(self, node: Node, weight: float) -> list[Step]:
        tables = self._tables
        users = tables.owners_using(*node, self._max_users)
        may_differ = node[0] and any(KINDS[user.kind] == "reference" for user in users)
        by_kind = _OF_CLASS if may_differ and tables.kind(*node) == "class" else _BY_KIND
        steps = []
        for path, owner, code, guards, tests in users:
            kind = KINDS[code]
            if tests and kind in _BY_TEST:
                reason = _REASONS.get(kind, "reaches" if weight < 1 else "calls")
                # Many tests in one file that use one thing count for a little more than one.
                each = min(_STRONGEST, weight * _BY_TEST[kind] * tests**0.25)
                steps.append(Step((path, owner), each, reason))
            elif not tests and kind in by_kind:
                each = weight * by_kind[kind] * _GUARD ** min(guards, _MAX_GUARDS)
                if not owner:
                    each *= _TOP_LEVEL
                elif kind == "reference" and self._is_table(path, owner):
                    each *= _TABLE
                steps.append(Step((path, owner), each))
        return steps

    def _is_table(self, path: str, name: str) -> bool:
        return "." not in name and self._tables.kind(path, name) in ("constant", "variable")
