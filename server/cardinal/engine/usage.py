"""Exact look-ups in the graph: a target's uses, its callers and callees, and what lacks tests."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardinal.engine.impact import holds
from cardinal.engine.targets import is_under
from cardinal.errors import UsageError
from cardinal.graph.answers import Coverage, Target, Use
from cardinal.workspace.roles import role_of

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot
    from cardinal.graph.graph import Graph

_CALLS = ("call", "fixture")
_RUNS_IT = ("calls", "reaches", "requests", "fixture")
# These never run, so no test can reach them.
_TYPES_ONLY = ("interface", "type", "module")


@dataclass(frozen=True, slots=True)
class References:
    target: Target
    coverage: Coverage
    # By path and position, in the target's own file too.
    uses: tuple[Use, ...]


@dataclass(frozen=True, slots=True)
class Call:
    """All the calls between the target and one other definition, or a file's top level."""

    other: Target
    certain: bool
    # Always in the caller's file.
    sites: tuple[Use, ...]


@dataclass(frozen=True, slots=True)
class Calls:
    target: Target
    coverage: Coverage
    callers: tuple[Call, ...]
    callees: tuple[Call, ...]


@dataclass(frozen=True, slots=True)
class Untested:
    target: Target
    # The other non-test files that certainly use it.
    dependents: int


def references(snapshot: Snapshot, target: Target, under: str = ".") -> References:
    graph = snapshot.graph
    uses = tuple(use for use in graph.uses(target) if is_under(use.path, under))
    return References(target, graph.coverage(target.path), uses)


def calls(snapshot: Snapshot, target: Target, under: str = ".") -> Calls:
    graph = snapshot.graph
    return Calls(
        target,
        graph.coverage(target.path),
        tuple(call for call in callers(graph, target) if is_under(call.other.path, under)),
        tuple(call for call in callees(graph, target) if is_under(call.other.path, under)),
    )


def callers(graph: Graph, target: Target) -> list[Call]:
    return _grouped(graph, graph.uses(target), lambda use: (use.path, use.owner))


def callees(graph: Graph, target: Target) -> list[Call]:
    """Leaves out the calls that are known by name alone, and those to its own members."""

    def leaves(use: Use) -> bool:
        is_inside = use.target_path == target.path and holds(target.name, use.target_name)
        return bool(use.target_path) and (not is_inside or use.target_name == target.name)

    uses = filter(leaves, graph.outgoing(target))
    return _grouped(graph, uses, lambda use: (use.target_path, use.target_name))


def untested(snapshot: Snapshot, least: int, under: str = ".") -> tuple[Untested, ...]:
    """The definitions with at least `least` dependents to which no trail leads from a test."""
    if type(least) is not int or least < 1:
        raise UsageError(f"The least number of dependents must be 1 or more, not {least!r}.")
    graph = snapshot.graph
    return tuple(
        Untested(target, dependents)
        for target, dependents in graph.most_used(least)
        if is_under(target.path, under)
        and target.kind not in _TYPES_ONLY
        and role_of(target.path) == "source"
        and not _is_tested(graph, target)
    )


def _is_tested(graph: Graph, target: Target) -> bool:
    # Most definitions are settled by the cheapest look.
    return (
        bool(graph.dependents(target, possible=False).tests)
        or any(test.reason in _RUNS_IT for test in graph.tests([target], quick=True).tests)
        or any(test.reason in _RUNS_IT for test in graph.tests([target]).tests)
    )


def _grouped(
    graph: Graph, uses: Iterable[Use], other_end: Callable[[Use], tuple[str, str]]
) -> list[Call]:
    sites: dict[tuple[str, str], list[Use]] = {}
    for use in uses:
        if use.kind in _CALLS:
            sites.setdefault(other_end(use), []).append(use)
    found = [
        Call(graph.target(*end) or Target(end[0]), any(use.certain for use in group), tuple(group))
        for end, group in sites.items()
    ]
    return sorted(found, key=lambda call: (not call.certain, call.sites[0].is_test))
