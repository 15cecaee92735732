"""What a change to a file or a definition reaches."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.engine.queries.cards.affected import RelatedCard, affected_cards
from cardinal.engine.queries.cards.placed import cards_in, folder_cards
from cardinal.engine.queries.downstream import Downstream
from cardinal.engine.queries.run_plan import RunPlan, plan_run
from cardinal.engine.targets import Subject, find_target
from cardinal.errors import UsageError
from cardinal.graph.answers import AffectedTest, Grade, ProvidedKey, Reached, Target, Use
from cardinal.results import Result
from cardinal.store.listings import PlacedCard

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot
    from cardinal.graph.graph import Graph

# The strongest evidence first.
GRADES: tuple[Grade, ...] = ("certain", "possible", "mention")
MAX_DEPTH = 1000


@dataclass(frozen=True, slots=True)
class Dependent:
    """Another file that uses the target directly."""

    path: str
    # That of its best use.
    grade: Grade
    is_test: bool
    # Empty where a file imports the target's package and names nothing in the target.
    uses: tuple[Use, ...]

    @property
    def certain(self) -> bool:
        return self.grade == "certain"

    @property
    def best_uses(self) -> list[Use]:
        """Those of its own grade, and of those the imports only if there is nothing else."""
        uses = [use for use in self.places if use.grade == self.grade]
        return [use for use in uses if use.kind != "import"] or uses

    @property
    def places(self) -> tuple[Use, ...]:
        """Its uses, or else its first line. Mentions add nothing to a file that has better."""
        firm = tuple(use for use in self.uses if self.grade == "mention" or use.grade != "mention")
        return firm or (Use(self.path, 1, 0, 0, "", "import", True, self.is_test, "", ""),)


@dataclass(frozen=True, slots=True)
class CoreModule:
    path: str
    dependents: int
    reason: str


@dataclass(frozen=True, slots=True)
class Reach(Result):
    """What lies downstream of some code."""

    # By grade, tests last in each, and the heaviest user first.
    dependents: tuple[Dependent, ...]
    # The non-test files that are two or more steps away, nearest first.
    transitive: tuple[Reached, ...]
    # Those of them that are core modules.
    transitive_core: frozenset[str]
    # The other files that the code itself uses.
    dependencies: tuple[str, ...]
    # Likeliest first.
    tests: tuple[AffectedTest, ...]
    # The definitions that `tests` name.
    test_cases: tuple[Target, ...]
    run_plan: RunPlan
    # The first citation in each document.
    docs: tuple[Use, ...]
    cards: tuple[PlacedCard, ...]
    # Cards that were removed, then those in a relation with `cards`, then those of dependents.
    related_cards: tuple[RelatedCard, ...]
    # The core modules that the code is in.
    core: tuple[CoreModule, ...]
    # The routes, commands and the like through which the outside calls the code itself.
    entry_points: tuple[ProvidedKey, ...]

    @property
    def is_core_module(self) -> bool:
        return bool(self.core)


@dataclass(frozen=True, slots=True)
class Impact(Reach):
    target: Target
    # The uses of a definition within its own file.
    own_uses: tuple[Use, ...]
    # If the target is a key, each place that provides it.
    providers: tuple[ProvidedKey, ...]


def impact(snapshot: Snapshot, subject: Subject, depth: int | None = None) -> Impact:
    check_depth(depth)
    graph, target = snapshot.graph, find_target(snapshot, subject)
    if not snapshot.has_file(target.path):
        found = gaps.of_index(snapshot.status) or (gaps.NOT_INDEXED,)
    else:
        found = gaps.of_target(snapshot, target)
    uses = graph.uses(target)
    dependents = dependents_of(graph, target, uses)
    transitive = beyond(dependents, reached_from(graph, target, depth), depth)
    tests, tests_gaps = find_tests(graph, [target])
    found += tests_gaps
    cards = cards_on(snapshot, target)
    affected = affected_cards(snapshot, cards, Downstream(graph, [target], depth))
    tests = affected.with_tests(tests)
    return Impact(
        dependents=dependents,
        transitive=transitive,
        transitive_core=core_reached(graph, transitive),
        dependencies=tuple(graph.dependencies(target)),
        tests=tests,
        test_cases=cases_of(graph, tests),
        run_plan=plan_run(snapshot, tests, found),
        docs=first_in_each_file(graph.docs(target)),
        cards=cards,
        related_cards=affected.related,
        core=core_among(graph, [target.path]),
        entry_points=tuple(graph.entry_points(target)),
        target=target,
        providers=tuple(graph.providers(target)),
        own_uses=tuple(
            use for use in uses if use.path == target.path and not _is_echo(use, target)
        ),
        gaps=found,
    )


def find_tests(
    graph: Graph, targets: Iterable[Target], quick: bool = False
) -> tuple[tuple[AffectedTest, ...], gaps.Gaps]:
    """The test files that may run any of the targets, likeliest first."""
    found = graph.tests(targets, quick)
    return found.tests, (gaps.TESTS_CUT_SHORT,) if found.cut_short else ()


def cases_of(graph: Graph, tests: Iterable[AffectedTest]) -> tuple[Target, ...]:
    return tuple(filter(None, (graph.target(test.path, test.name) for test in tests if test.name)))


def core_reached(graph: Graph, reached: Iterable[Reached]) -> frozenset[str]:
    return frozenset(graph.core_modules()).intersection(each.path for each in reached)


def _is_echo(use: Use, target: Target) -> bool:
    """A definition's own messages often hold its name, and that is no sign of a use."""
    return use.grade == "mention" and holds(target.name, use.owner)


def check_depth(depth: int | None) -> None:
    if depth is not None and (type(depth) is not int or not 1 <= depth <= MAX_DEPTH):
        raise UsageError(f"The depth must be a whole number from 1 to {MAX_DEPTH}, not {depth!r}.")


def dependents_of(graph: Graph, target: Target, uses: Iterable[Use]) -> tuple[Dependent, ...]:
    found = by_file(use for use in uses if use.path != target.path)
    if not target.name:
        importers = graph.dependents(target)
        named = {each.path for each in found}
        found += [
            Dependent(path, "certain", False, ()) for path in importers.files if path not in named
        ]
        found += [
            Dependent(path, "certain", True, ()) for path in importers.tests if path not in named
        ]
    return ranked(found)


def by_file(uses: Iterable[Use]) -> list[Dependent]:
    grouped: dict[str, list[Use]] = {}
    for use in uses:
        grouped.setdefault(use.path, []).append(use)
    return [
        Dependent(path, best_grade(group), all(use.is_test for use in group), tuple(group))
        for path, group in grouped.items()
    ]


def best_grade(uses: Iterable[Use]) -> Grade:
    return min((use.grade for use in uses), key=GRADES.index)


def ranked(dependents: Iterable[Dependent]) -> tuple[Dependent, ...]:
    return tuple(
        sorted(dependents, key=lambda d: (GRADES.index(d.grade), d.is_test, -len(d.uses), d.path))
    )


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


def cards_on(snapshot: Snapshot, target: Target) -> tuple[PlacedCard, ...]:
    """The cards on the target, on what encloses it and on what it holds."""
    in_file = (
        card
        for card in sorted(cards_in(snapshot, target.path), key=lambda card: card.line)
        if holds(card.owner, target.name) or holds(target.name, card.owner)
    )
    return (*in_file, *folder_cards(snapshot, target.path))


def holds(outer: str, inner: str) -> bool:
    """Whether one qualified name is the other or encloses it. "" is the file."""
    return not outer or f"{inner}.".startswith(f"{outer}.")
