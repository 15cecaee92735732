"""Questions about a whole project: its routes, unused code, cycles and chains of calls."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.engine.targets import Subject, find_target, routes_for
from cardinal.errors import UsageError
from cardinal.graph.answers import ProvidedKey, Target
from cardinal.graph.chains import ChainStep
from cardinal.graph.unused import UnusedDefinition
from cardinal.linking.components import strongly_connected
from cardinal.results import Result
from cardinal.syntax.links.keys import ROUTE
from cardinal.workspace.paths import is_under

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot


@dataclass(frozen=True, slots=True)
class Routes(Result):
    # By pattern, then by method.
    routes: tuple[ProvidedKey, ...]


@dataclass(frozen=True, slots=True)
class Unused(Result):
    # By path and line.
    definitions: tuple[Target, ...]
    # No use of these was found either, but each has a caveat.
    unsure: tuple[UnusedDefinition, ...]


@dataclass(frozen=True, slots=True)
class Cycle:
    """Files that all lead to one another through their imports."""

    files: tuple[str, ...]
    # One shortest way round: each imports the next, and the last the first.
    example: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Cycles(Result):
    # The largest first.
    cycles: tuple[Cycle, ...]


@dataclass(frozen=True, slots=True)
class CallChain(Result):
    start: Target
    end: Target
    # Empty if no chain was found.
    steps: tuple[ChainStep, ...]


def routes(snapshot: Snapshot, url: str | None = None, under: str = ".") -> Routes:
    """The routes outside the tests, or those that best fit a URL, which may follow a method."""
    graph = snapshot.graph
    found = graph.keys(ROUTE) if url is None else routes_for(snapshot, url)
    if found is None:
        raise UsageError(f"{url} is no URL. Write it as /issues/42, or as POST /issues/42.")
    listed = [
        each
        for each in found
        if any(is_under(place.path, under) for place in (each.key, each.holder) if place)
        and (under != "." or graph.role(each.key.path) != "test")
    ]
    listed.sort(key=lambda each: each.key.name.split(" ", 1)[::-1])
    return Routes(tuple(listed), gaps=gaps.of_graph(snapshot) + (gaps.NO_ROUTES,) * (not listed))


def unused(snapshot: Snapshot, under: str = ".") -> Unused:
    """The definitions in source files with no use, mention, entry point or public export."""
    graph = snapshot.graph
    sources = [p for p in graph.files() if is_under(p, under) and graph.role(p) == "source"]
    found = graph.unused([p for p in sources if graph.coverage(p) != "unsupported"], snapshot.text)
    skipped = [p for p in sources if graph.coverage(p) == "unsupported" and graph.definitions(p)]
    return Unused(
        tuple(each.target for each in found if not each.caveat),
        tuple(each for each in found if each.caveat),
        gaps=gaps.of_graph(snapshot) + gaps.of_unchecked(skipped),
    )


def cycles(snapshot: Snapshot, under: str = ".", tests: bool = True) -> Cycles:
    """The cycles of imports that have a file in `under`."""
    graph = snapshot.graph
    imports = {p: each for p, each in graph.imports().items() if tests or graph.role(p) != "test"}
    imports = {path: [t for t in targets if t in imports] for path, targets in imports.items()}
    found = [
        Cycle(tuple(sorted(files)), _shortest_round(imports, own[0], set(files)))
        for files in strongly_connected(imports)
        if len(files) > 1 and (own := sorted(path for path in files if is_under(path, under)))
    ]
    found.sort(key=lambda cycle: (-len(cycle.files), cycle.files))
    return Cycles(tuple(found), gaps=gaps.of_graph(snapshot))


def call_chain(snapshot: Snapshot, start: Subject, end: Subject) -> CallChain:
    first, last = find_target(snapshot, start), find_target(snapshot, end)
    found = snapshot.graph.chain(first, last)
    missing = gaps.of_target(snapshot, last) + (gaps.CHAIN_CUT_SHORT,) * found.cut_short
    return CallChain(
        first, last, found.steps, gaps=gaps.of_graph(snapshot) if found.steps else missing
    )


def _shortest_round(
    imports: Mapping[str, Sequence[str]], first: str, files: Collection[str]
) -> tuple[str, ...]:
    queue: deque[tuple[str, ...]] = deque([(first,)])
    seen = {first}
    while first not in imports[(way := queue.popleft())[-1]]:
        following = [path for path in imports[way[-1]] if path in files and path not in seen]
        seen.update(following)
        queue += [(*way, path) for path in following]
    return way
