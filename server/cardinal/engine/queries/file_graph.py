"""The imports between files, and the core modules among them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.engine.queries.impact import CoreModule, core_among
from cardinal.results import Result
from cardinal.workspace.paths import is_under
from cardinal.workspace.roles import Role

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot


@dataclass(frozen=True, slots=True)
class GraphFile:
    path: str
    # The files that it names directly.
    imports: tuple[str, ...]
    # The certain ones, outside the tests. None in place of 0 where the answer has a gap.
    dependents: int | None
    is_core: bool
    is_test: bool
    role: Role = "source"
    # The listed files that it uses without an import, as by rendering them.
    uses: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class FileGraph(Result):
    files: tuple[GraphFile, ...]


@dataclass(frozen=True, slots=True)
class CoreModules(Result):
    # The most depended on first.
    modules: tuple[CoreModule, ...]


def file_graph(snapshot: Snapshot, under: str = ".", tests: bool = True) -> FileGraph:
    """The source files in `under`, and then the files outside it that those import."""
    graph, found = snapshot.graph, gaps.of_graph(snapshot)
    imports = {
        path: tuple(targets)
        for path, targets in sorted(graph.imports().items())
        if is_under(path, under) and (tests or graph.role(path) != "test")
    }
    outside = {target for targets in imports.values() for target in targets} - imports.keys()
    others = graph.other_dependencies()
    files = (
        GraphFile(
            path,
            imports.get(path, ()),
            None if found and not stats.dependents else stats.dependents,
            stats.is_core,
            graph.role(path) == "test",
            graph.role(path),
            tuple(each for each in others.get(path, ()) if each in imports or each in outside),
        )
        for path, stats in graph.file_stats([*imports, *sorted(outside)]).items()
    )
    return FileGraph(tuple(files), gaps=found)


def core_modules(snapshot: Snapshot) -> CoreModules:
    graph = snapshot.graph
    return CoreModules(core_among(graph, graph.core_modules()), gaps=gaps.of_graph(snapshot))
