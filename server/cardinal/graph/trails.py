"""Search backward from a target for the tests that may run it, strongest trail first.

Each step weakens a trail by how likely the user is to run what it uses. Doubtful steps count too,
such as a match by name, since a missed test costs more than a needless one.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import filterfalse
from operator import attrgetter
from typing import NamedTuple

from cardinal.graph.answers import Reason
from cardinal.graph.members import (
    can_call,
    constructed_class,
    enclosing_function,
    matches_by_name,
    name_patterns,
    overridden,
)
from cardinal.graph.stored import User
from cardinal.graph.tables import LinkTables
from cardinal.graph.weights import TrailWeights
from cardinal.languages import language_for
from cardinal.linking.paths import folder_of
from cardinal.linking.values import Node
from cardinal.store.links_edges import IMPORTED, USED
from cardinal.store.links_keys import KeyRow
from cardinal.syntax.links.edge_kinds import KINDS, UseKind
from cardinal.syntax.links.keys import (
    COMMAND,
    ENTRY_POINT,
    EVENT,
    MIDDLEWARE,
    ROUTE,
    ROUTE_NAME,
    TASK,
)
from cardinal.syntax.links.well_known import PLUGIN_FIXTURE, QUOTED, is_distinctive, key_name

_PROTOCOLS = frozenset(
    f"__{verb}__"
    for verb in ("call", "get", "getattr", "enter", "exit", "aenter", "aexit", "iter", "next")
)
_MAX_GUARDS = 4
_STARTING_BUDGET = 100_000
# No trail is certain, which leaves room for names to order the tests that call a target.
_STRONGEST = 0.98
# What expanding a node costs, in rows read.
_NODE_COST = 5
_REASONS: dict[UseKind, Reason] = {
    "import": "imports",
    "fixture": "fixture",
    "setup": "fixture",
    "request": "requests",
    "link": "requests",
    "mention": "mentions",
}
# These stand for every request to any route, and for all that starts the application.
_ANY_REQUEST: Node = ("", "(any request)")
_APPLICATION: Node = ("", "(application)")
# After a class's name: any object of it or of a subclass, whose hooks a library calls.
_OBJECT = "()"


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
    _strongest: float = 0

    def add(self, end: Step, strength: float, is_direct: bool) -> None:
        self.strengths.append(strength)
        if strength > self._strongest or (is_direct and end.reason == "calls"):
            self._strongest = max(strength, self._strongest)
            if end.reason and self.reason != "calls":
                self.reason = "reaches" if end.reason == "calls" and not is_direct else end.reason
                self.name = end.user[1]


class _Fork(NamedTuple):
    """All steps from one node, arranged for a search."""

    steps: list[Step]
    # Those that lead on, the strongest first.
    onward: list[Step]
    # The strongest that ends in each test file.
    ends: list[Step]

    @classmethod
    def of(cls, steps: list[Step]) -> _Fork:
        onward: list[Step] = []
        ends: dict[str, Step] = {}
        for step in steps:
            if not step.reason:
                onward.append(step)
            elif step.weight > ends.setdefault(step.user[0], step).weight:
                ends[step.user[0]] = step
        onward.sort(key=attrgetter("weight"), reverse=True)
        return cls(steps, onward, list(ends.values()))


@dataclass(slots=True)
class Search:
    by_test: dict[str, TrailsToTest]
    # All that the trails passed through.
    reached: Mapping[Node, float]
    cut_short: bool


class Trails:
    def __init__(self, tables: LinkTables, weights: TrailWeights, max_users: int = -1) -> None:
        """`max_users` cuts short the list of any one thing's users."""
        self._tables = tables
        self._weights = weights
        self._max_users = max_users
        self._forks: dict[Node, _Fork] = {}
        # A thousand overrides of one method each lead to the same users of it and of its name.
        self._shared_steps: dict[tuple[object, ...], list[Step]] = {}

    def search(self, starts: Mapping[Node, float], budget: int) -> Search:
        """Follow trails until they fade, or about `budget` rows have been read."""
        best = dict(starts)
        queue = sorted((-strength, node) for node, strength in starts.items())
        found: dict[str, TrailsToTest] = {}
        weakest, is_capped = self._weights.weakest, False
        while queue and budget > 0:
            negated, node = heapq.heappop(queue)
            strength = -negated
            if strength < best[node]:
                continue
            steps, onward, ends = self._forks.get(node) or self._fork_at(node)
            budget -= len(steps) + _NODE_COST
            is_capped |= 0 <= self._max_users <= len(steps)
            for user, weight, _ in onward:
                if (weakened := strength * weight) <= weakest:
                    break
                if weakened > best.get(user, 0):
                    best[user] = weakened
                    heapq.heappush(queue, (-weakened, user))
            is_direct = node in starts
            for end in ends:
                path = end.user[0]
                trails = found.get(path) or found.setdefault(path, TrailsToTest())
                trails.add(end, strength * end.weight, is_direct)
        return Search(found, best, is_capped or bool(queue))

    def importing_tests(self, paths: Iterable[str]) -> set[str]:
        """The tests that load any of these files, however indirectly."""
        files, tests = list(dict.fromkeys(paths)), set()
        seen = set(files)
        for path in files:
            for step in self._fork_at((path, "")).steps:
                if step.reason:
                    tests.add(step.user[0])
                elif step.user[0] and step.user[0] not in seen:
                    seen.add(step.user[0])
                    files.append(step.user[0])
        return tests

    def starting_tests(self) -> set[str]:
        """The tests that start the application, if there is one."""
        return set(self.search({_APPLICATION: 1.0}, _STARTING_BUDGET).by_test)

    def _fork_at(self, node: Node) -> _Fork:
        if node not in self._forks:
            self._forks[node] = _Fork.of(list(self._steps_from(node)))
        return self._forks[node]

    def _steps_from(self, node: Node) -> Iterator[Step]:
        if node == _ANY_REQUEST:
            for namespace in (ROUTE, ROUTE_NAME):
                for name in self._tables.stored.names_starting(key_name(namespace, "")):
                    yield from self._users(("", name), 1.0)
        elif node == _APPLICATION:
            yield from self._from_application()
        elif not node[0]:
            yield from self._users(node, 1.0)
        elif node[1].endswith(_OBJECT):
            yield from self._from_object((node[0], node[1].removesuffix(_OBJECT)))
        else:
            yield from self._from_definition(node) if node[1] else self._from_file(node[0])
            yield from self._from_keys(node)

    def _from_application(self) -> Iterator[Step]:
        if not self._tables.stored.has_keys(ROUTE):
            return
        steps = [*self._fork_at(_ANY_REQUEST).steps, *self._users(("", PLUGIN_FIXTURE), 1.0)]
        for step in steps:
            # A page's request starts nothing, but that of a test's helper does.
            if step.reason or self._tables.role(step.user[0]) == "test":
                yield Step(step.user, 1.0, "loads" if step.reason else None)

    def _from_keys(self, node: Node) -> Iterator[Step]:
        for row in self._tables.keys_to(node):
            if row.namespace == MIDDLEWARE:
                yield Step(_ANY_REQUEST, self._weights.middleware)
            elif self._starts_program(row):
                yield Step(_APPLICATION, self._weights.start)
            elif row.namespace in (ENTRY_POINT, EVENT):
                yield Step(_APPLICATION, self._weights.unseen_caller)

    def _starts_program(self, row: KeyRow) -> bool:
        """`main`, or a command that a manifest installs."""
        if row.namespace == COMMAND:
            return not self._tables.family(row.path)
        return (row.namespace, row.text) == (ENTRY_POINT, "main")

    def _from_object(self, node: Node) -> Iterator[Step]:
        """Whoever makes an object of a class, or hands the class on, has its hooks run."""
        tables, weights = self._tables, self._weights
        users = tables.owners_using(*node, self._max_users)
        heirs = [u for u in users if KINDS[u.kind] in ("inherit", "implement") and not u.tests]
        yield from (Step((each.path, each.owner + _OBJECT), weights.heir) for each in heirs)
        weight = 1.0 if tables.extends_library(*node) else weights.plain_class
        others = list(filterfalse(set(heirs).__contains__, users))
        for step in self._steps_to(others, weights.handed_class, weight):
            path, owner = step.user
            # As with `form_class = TicketForm`.
            is_attribute = not step.reason and owner and tables.kind(path, owner) == "class"
            yield step._replace(user=(path, owner + _OBJECT)) if is_attribute else step
        name = node[1].rpartition(".")[2]
        yield from self._named_users(node, QUOTED + name, weights.name, may_match=False)
        yield from self._from_keys(node)
        if not users and not self._is_handler(node):
            yield from self._to_application(node[0])

    def _to_application(self, path: str) -> Iterator[Step]:
        """From code that nothing seems to call. Among the tests, the runner does."""
        if self._tables.role(path) == "source":
            yield Step(_APPLICATION, self._weights.unseen_caller)

    def _from_file(self, path: str) -> Iterator[Step]:
        tables, weights = self._tables, self._weights
        for source, _, flags in tables.edges_to(path, self._max_users):
            if not flags & (IMPORTED | USED):
                continue
            if tables.is_runnable(source):
                yield Step((source, ""), weights.file_to_test, "imports")
            else:
                yield Step((source, ""), weights.file_to_code)
        # A template, a set-up file or a page is used as a whole.
        users = tables.owners_using(path, "", self._max_users)
        whole = [user for user in users if KINDS[user.kind] not in ("import", "reference")]
        yield from self._steps_to(whole, 0.0, 1.0)
        # The runner loads it, with its automatic fixtures, for every test below it.
        if path.rpartition("/")[2] in language_for(path).testing.setup_files:
            for test in tables.stored.tests_below(folder_of(path)):
                yield Step((test, ""), weights.file_to_test, "fixture")

    def _from_definition(self, node: Node) -> Iterator[Step]:
        (path, name), weights = node, self._weights
        owner, _, short_name = name.rpartition(".")
        steps = self._users(node, 1.0)
        # An override that only hands on to it does not say who calls either.
        is_called = any(
            not step.reason and step.user[1].rpartition(".")[2] != short_name for step in steps
        )
        if constructed_class(path, name):
            yield from (Step((path, owner + mark), weights.constructor) for mark in ("", _OBJECT))
        elif not self._is_handler(node):
            steps += self._possible_users(node)
            if outer := enclosing_function(self._tables, node):
                yield Step((path, outer), weights.nested)
            elif owner and short_name.startswith("__"):
                is_protocol = short_name in _PROTOCOLS
                yield Step((path, owner), weights.protocol if is_protocol else weights.special)
            elif owner and is_called:
                yield Step((path, owner), weights.member)
                if not short_name.startswith("_") and self._tables.extends_library(path, owner):
                    yield Step((path, owner + _OBJECT), weights.called_hook)
            elif owner:
                yield Step((path, owner + _OBJECT), weights.named_hook if steps else weights.hook)
            elif not steps:
                yield Step((path, ""), weights.unnamed)
                if self._tables.kind(path, name) == "function":
                    yield from self._to_application(path)
        yield from steps

    def _is_handler(self, node: Node) -> bool:
        """Whether a key says who calls it."""
        return any(row.namespace in (ROUTE, COMMAND, TASK) for row in self._tables.keys_to(node))

    def _possible_users(self, node: Node) -> list[Step]:
        tables, weights = self._tables, self._weights
        steps: list[Step] = []
        for base in overridden(tables, node):
            if ("base", base) not in self._shared_steps:
                self._shared_steps["base", base] = self._users(base, weights.override)
            steps += self._shared_steps["base", base]
        name = node[1].rpartition(".")[2]
        shared = weights.name * tables.stored.count_named(name) ** -weights.sharing
        may_match = matches_by_name(tables, node)
        if shared > weights.weakest:
            steps += self._named_users(node, name, shared, may_match)
            steps += self._named_users(node, QUOTED + name, shared, may_match)
        for pattern in name_patterns(tables, name) if may_match else ():
            steps += self._named_users(node, pattern, weights.name_pattern, may_match)
        return steps

    def _named_users(self, node: Node, name: str, weight: float, may_match: bool) -> list[Step]:
        """Those who only spell the name. A plain word's mentions are too weak to follow."""
        if not is_distinctive(name) and (not may_match or name.startswith(QUOTED)):
            return []
        key = name, weight, may_match, self._tables.family(node[0]), language_for(node[0]).name
        if key not in self._shared_steps:
            mention = KINDS.index("mention")
            users = [
                user._replace(certain=True, kind=user.kind if may_match else mention)
                for user in self._tables.owners_using("", name, self._max_users)
                if can_call(self._tables, user.path, node[0], name.removeprefix(QUOTED))
                and (user.kind != mention or is_distinctive(name))
            ]
            reference = self._weights.by_kind["reference"]
            self._shared_steps[key] = self._steps_to(users, reference, weight)
        return self._shared_steps[key]

    def _users(self, node: Node, weight: float) -> list[Step]:
        users = self._tables.owners_using(*node, self._max_users)
        is_class = bool(users and node[0] and self._tables.kind(*node) == "class")
        weights = self._weights
        reference = weights.class_reference if is_class else weights.by_kind["reference"]
        return self._steps_to(users, reference, weight)

    def _steps_to(self, users: list[User], reference: float, weight: float) -> list[Step]:
        """`reference` is the weight of merely naming the thing that they use."""
        weights = self._weights
        steps = []
        for path, owner, code, certain, guards, tests in users:
            kind = KINDS[code]
            each = weight if certain or kind == "mention" else weight * weights.candidate
            if tests:
                reason = _REASONS.get(kind, "reaches" if each < 1 else "calls")
                # Many tests in one file that use one thing count for a little more than one.
                each = min(_STRONGEST, each * weights.by_kind_from_test[kind] * tests**0.25)
            else:
                reason = None
                each *= reference if kind == "reference" else weights.by_kind[kind]
                each *= weights.guard ** min(guards, _MAX_GUARDS)
                # All of a template is at its top level.
                if not owner and kind != "setup" and not self._tables.is_embedded(path):
                    each *= weights.top_level
                elif kind == "reference" and self._is_table(path, owner):
                    each *= weights.table
            if each:
                steps.append(Step((path, owner), each, reason))
        return steps

    def _is_table(self, path: str, name: str) -> bool:
        is_variable = "." not in name and self._tables.kind(path, name) in ("constant", "variable")
        return is_variable and not self._is_handler((path, name))
