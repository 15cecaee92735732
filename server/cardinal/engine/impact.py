"""What a change to a file or a definition reaches."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardinal.errors import UsageError
from cardinal.graph.answers import AffectedTest, Coverage, Reached, Target, Use

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot
    from cardinal.graph.graph import Graph

MAX_DEPTH = 1000


@dataclass(frozen=True, slots=True)
class Dependent:
    """Another file that uses the target directly."""

    path: str
    # False if only a name, an override or a call to a base's method links it.
    certain: bool
    is_test: bool
    # Empty where a file imports the target's package and names nothing in the target.
    uses: tuple[Use, ...]

    @property
    def places(self) -> tuple[Use, ...]:
        """Its uses, or else its first line."""
        return self.uses or (Use(self.path, 1, 0, 0, "", "import", True, self.is_test, "", ""),)


@dataclass(frozen=True, slots=True)
class Card:
    path: str
    line: int
    id: str
    role: str
    invariants: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class CoreModule:
    path: str
    dependents: int
    reason: str


@dataclass(frozen=True, slots=True)
class Reach:
    """What lies downstream of some code. Empty lists mean "none" only if `coverage` is complete."""

    coverage: Coverage
    # Certain before possible, tests last in each, and the heaviest user first.
    dependents: tuple[Dependent, ...]
    # The non-test files that are two or more steps away, nearest first.
    transitive: tuple[Reached, ...]
    # The other files that the code itself uses.
    dependencies: tuple[str, ...]
    # Likeliest first.
    tests: tuple[AffectedTest, ...]
    # The first mention in each document.
    docs: tuple[Use, ...]
    cards: tuple[Card, ...]
    # The core modules that the code is in.
    core: tuple[CoreModule, ...]

    @property
    def is_core_module(self) -> bool:
        return bool(self.core)


@dataclass(frozen=True, slots=True)
class Impact(Reach):
    target: Target
    # The uses of a definition within its own file.
    own_uses: tuple[Use, ...]


def impact(
    snapshot: Snapshot, target: Target, depth: int | None = None, thorough: bool = False
) -> Impact:
    """`thorough` follows every trail to a test, which in a large project takes a while."""
    check_depth(depth)
    graph = snapshot.graph
    uses = graph.uses(target)
    dependents = dependents_of(graph, target, uses)
    return Impact(
        coverage=graph.coverage(target.path),
        dependents=dependents,
        transitive=beyond(dependents, reached_from(graph, target, depth), depth),
        dependencies=tuple(graph.dependencies(target)),
        tests=graph.tests([target]).tests,
        docs=first_in_each_file(graph.docs(target)),
        cards=cards_on(snapshot, target),
        core=core_among(graph, [target.path]),
        target=target,
        own_uses=tuple(use for use in uses if use.path == target.path),
    )


def check_depth(depth: int | None) -> None:
    if depth is not None and (type(depth) is not int or not 1 <= depth <= MAX_DEPTH):
        raise UsageError(f"The depth must be a whole number from 1 to {MAX_DEPTH}, not {depth!r}.")


def dependents_of(graph: Graph, target: Target, uses: Iterable[Use]) -> tuple[Dependent, ...]:
    found = by_file(use for use in uses if use.path != target.path)
    if not target.name:
        importers = graph.dependents(target)
        named = {each.path for each in found}
        found += [Dependent(path, True, False, ()) for path in importers.files if path not in named]
        found += [Dependent(path, True, True, ()) for path in importers.tests if path not in named]
    return ranked(found)


def by_file(uses: Iterable[Use]) -> list[Dependent]:
    grouped: dict[str, list[Use]] = {}
    for use in uses:
        grouped.setdefault(use.path, []).append(use)
    return [
        Dependent(path, any(use.certain for use in group), group[0].is_test, tuple(group))
        for path, group in grouped.items()
    ]


def ranked(dependents: Iterable[Dependent]) -> tuple[Dependent, ...]:
    return tuple(sorted(dependents, key=lambda d: (not d.certain, d.is_test, -len(d.uses), d.path)))


def reached_from(graph: Graph, target: Target, depth: int | None) -> list[Reached]:
    """Every chain starts at the target, so the way through one of its members is a step longer."""
    start = (target.path, target.name)
    return [
        each if each.chain[0] == start else Reached(each.path, each.depth + 1, (start, *each.chain))
        for each in graph.transitive(target, depth)
    ]


def beyond(
    dependents: Sequence[Dependent], reached: Iterable[Reached], depth: int | None
) -> tuple[Reached, ...]:
    """The shortest chain to each file that is not a certain dependent already."""
    direct = {each.path for each in dependents if each.certain}
    nearest: dict[str, Reached] = {}
    for each in sorted(reached, key=lambda each: (each.depth, each.path)):
        if each.path not in direct and 1 < each.depth <= (depth or each.depth):
            nearest.setdefault(each.path, each)
    return tuple(nearest.values())


def first_in_each_file(uses: Iterable[Use]) -> tuple[Use, ...]:
    return tuple(min(each.uses, key=lambda use: use.line) for each in by_file(uses))


def core_among(graph: Graph, paths: Iterable[str]) -> tuple[CoreModule, ...]:
    return tuple(
        CoreModule(path, stats.dependents or 0, graph.core_reason(path) or "")
        for path, stats in graph.file_stats(paths).items()
        if stats.is_core
    )


def cards_on(snapshot: Snapshot, target: Target) -> tuple[Card, ...]:
    """The cards on the target, on what encloses it and on what it holds."""
    path = target.path
    if buffer := snapshot.buffers.get(path):
        entries = buffer.analysis.entries
        placed = [
            (
                entries[at].qualified_name if at else "",
                Card(path, card.start_line, card.id, card.role, card.invariants),
            )
            for at, card in buffer.analysis.cards
        ]
    else:
        rows = snapshot.db.execute(
            "SELECT iif(kind = 'file', '', qualified_name), summary FROM files f"
            " JOIN cards c ON c.file_id = f.id JOIN entries e ON e.id = c.entry_id WHERE path = ?",
            (path,),
        )
        placed = [(name, _stored_card(path, summary)) for name, summary in rows]
    cards = (card for name, card in placed if holds(name, target.name) or holds(target.name, name))
    return tuple(sorted(cards, key=lambda card: card.line))


def holds(outer: str, inner: str) -> bool:
    """Whether one qualified name is the other or encloses it. "" is the file."""
    return not outer or f"{inner}.".startswith(f"{outer}.")


def _stored_card(path: str, summary: str) -> Card:
    card = json.loads(summary)
    return Card(path, card["start_line"], card["id"], card["role"], tuple(card["invariants"]))
