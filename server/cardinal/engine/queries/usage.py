"""Exact look-ups in the graph: a target's uses, its callers and callees, and what lacks tests."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.engine.queries.impact import GRADES, best_grade, find_tests, holds
from cardinal.engine.targets import Cursor, Subject, find_target, occurrence_at
from cardinal.errors import UsageError
from cardinal.graph.answers import Grade, Occurrence, Target, Use
from cardinal.results import Result
from cardinal.workspace.paths import is_under

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot
    from cardinal.graph.graph import Graph

_MAX_LINE_CHARS = 160
_CALLS = ("call", "fixture", "callback", "request", "render", "include", "dispatch")
_RUNS_IT = ("calls", "reaches", "requests", "fixture")
# These never run, so no test can reach them.
_TYPES_ONLY = ("interface", "type", "module")


@dataclass(frozen=True, slots=True)
class References(Result):
    target: Target
    # By path and position, in the target's own file too.
    uses: tuple[Use, ...]
    # The line of each use, if that was asked for.
    texts: Mapping[Use, str]


@dataclass(frozen=True, slots=True)
class Call:
    """All the calls between the target and one other definition, or a file's top level."""

    other: Target
    grade: Grade
    # Always in the caller's file.
    sites: tuple[Use, ...]

    @property
    def certain(self) -> bool:
        return self.grade == "certain"


@dataclass(frozen=True, slots=True)
class Calls(Result):
    target: Target
    callers: tuple[Call, ...]
    callees: tuple[Call, ...]
    # The line of each caller's first site, if that was asked for.
    texts: Mapping[Use, str]


@dataclass(frozen=True, slots=True)
class UsedDefinition:
    target: Target
    # The other non-test files that certainly use it.
    dependents: int


@dataclass(frozen=True, slots=True)
class Untested(Result):
    # The most used first.
    definitions: tuple[UsedDefinition, ...]


def followed_at(snapshot: Snapshot, cursor: Cursor) -> Occurrence | None:
    found = occurrence_at(snapshot, cursor)
    is_followed = found and gaps.is_followed(snapshot, found.target)
    return found if is_followed else None


def references(
    snapshot: Snapshot, subject: Subject, under: str = ".", with_text: bool = False
) -> References:
    target = find_target(snapshot, subject, under)
    uses = tuple(use for use in snapshot.graph.uses(target) if is_under(use.path, under))
    texts = _texts(snapshot, uses if with_text else ())
    # A rename needs every mention, whatever else uses the name.
    found = gaps.of_target(snapshot, target) + gaps.of_common_names(
        snapshot.graph.too_common(target)
    )
    return References(target, uses, texts, gaps=tuple(dict.fromkeys(found)))


def calls(snapshot: Snapshot, subject: Subject, under: str = ".", with_text: bool = False) -> Calls:
    graph, target = snapshot.graph, find_target(snapshot, subject, under)
    incoming = tuple(call for call in callers(graph, target) if is_under(call.other.path, under))
    return Calls(
        target,
        incoming,
        tuple(call for call in callees(graph, target) if is_under(call.other.path, under)),
        _texts(snapshot, [call.sites[0] for call in incoming if with_text]),
        gaps=gaps.of_target(snapshot, target),
    )


def callers(graph: Graph, target: Target) -> list[Call]:
    """A mention counts too, since whatever reads the name may call it."""
    uses = (use for use in graph.uses(target) if use.kind in (*_CALLS, "mention"))
    return _grouped(graph, uses, lambda use: (use.path, use.owner))


def callees(graph: Graph, target: Target) -> list[Call]:
    """Leaves out the calls that are known by name alone, and those to its own members."""

    def leaves(use: Use) -> bool:
        is_inside = use.target_path == target.path and holds(target.name, use.target_name)
        return bool(use.target_path) and (not is_inside or use.target_name == target.name)

    uses = (use for use in graph.outgoing(target) if use.kind in _CALLS and leaves(use))
    return _grouped(graph, uses, lambda use: (use.target_path, use.target_name))


def untested(snapshot: Snapshot, least: int, under: str = ".") -> Untested:
    """The definitions with at least `least` dependents to which no trail leads from a test."""
    if type(least) is not int or least < 1:
        raise UsageError(f"The least number of dependents must be 1 or more, not {least!r}.")
    graph = snapshot.graph
    found = tuple(
        UsedDefinition(target, dependents)
        for target, dependents in graph.most_used(least)
        if is_under(target.path, under)
        and target.kind not in _TYPES_ONLY
        and graph.role(target.path) == "source"
        and not _is_tested(graph, target)
    )
    return Untested(found, gaps=gaps.of_graph(snapshot))


def _is_tested(graph: Graph, target: Target) -> bool:
    # Most definitions are settled by the cheapest look.
    return (
        bool(graph.dependents(target, possible=False).tests)
        or any(test.reason in _RUNS_IT for test in find_tests(graph, [target], quick=True)[0])
        or any(test.reason in _RUNS_IT for test in find_tests(graph, [target])[0])
    )


def _texts(snapshot: Snapshot, uses: Iterable[Use]) -> dict[Use, str]:
    lines_of = cache(lambda path: (snapshot.text(path) or "").split("\n"))
    texts = {use: "".join(lines_of(use.path)[use.line - 1 : use.line]).strip() for use in uses}
    return {
        use: text if len(text) <= _MAX_LINE_CHARS else f"{text[: _MAX_LINE_CHARS - 1]}…"
        for use, text in texts.items()
    }


def _grouped(
    graph: Graph, uses: Iterable[Use], other_end: Callable[[Use], tuple[str, str]]
) -> list[Call]:
    sites: dict[tuple[str, str], list[Use]] = {}
    for use in uses:
        sites.setdefault(other_end(use), []).append(use)
    found = [
        Call(graph.target(*end) or Target(end[0]), best_grade(group), tuple(group))
        for end, group in sites.items()
    ]
    return sorted(found, key=lambda call: (GRADES.index(call.grade), call.sites[0].is_test))
