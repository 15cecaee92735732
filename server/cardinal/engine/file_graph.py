"""The imports between files."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardinal.engine.targets import is_under
from cardinal.workspace.roles import role_of

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot


@dataclass(frozen=True, slots=True)
class GraphFile:
    path: str
    # The files that it names directly.
    imports: tuple[str, ...]
    # Outside the tests. None until it is linked.
    dependents: int | None
    is_core: bool
    is_test: bool


def file_graph(snapshot: Snapshot, under: str = ".", tests: bool = True) -> tuple[GraphFile, ...]:
    """The source files in `under`, and then the files outside it that those import."""
    imports = {
        path: tuple(targets)
        for path, targets in sorted(snapshot.graph.imports().items())
        if is_under(path, under) and (tests or role_of(path) != "test")
    }
    outside = {target for targets in imports.values() for target in targets} - imports.keys()
    file_stats = snapshot.graph.file_stats([*imports, *sorted(outside)])
    return tuple(
        GraphFile(
            path, imports.get(path, ()), each.dependents, each.is_core, role_of(path) == "test"
        )
        for path, each in file_stats.items()
    )
