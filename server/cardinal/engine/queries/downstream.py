"""Which definitions depend on a change, and how far away they are."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from cardinal.graph.answers import Target, Use
from cardinal.lazy import lazy

if TYPE_CHECKING:
    from cardinal.graph.graph import Graph


class Distance(NamedTuple):
    steps: int
    # The name or the path of what changed.
    cause: str


class Downstream:
    """It walks on first use. `stranded` has the code around each use of something removed."""

    def __init__(
        self,
        graph: Graph,
        targets: Iterable[Target],
        depth: int | None,
        stranded: Mapping[Use, Target] | None = None,
    ) -> None:
        self._graph = graph
        self._depth = depth
        self._starts = {each: Distance(0, each.name or each.path) for each in targets}
        for use, user in (stranded or {}).items():
            if use.certain and not use.is_test:
                self._starts.setdefault(user, Distance(1, use.target_name or use.target_path))

    def distance(self, path: str, matches: Callable[[str], bool]) -> Distance | None:
        """To the nearest definition in a file whose qualified name `matches`."""
        reached = self._reached.get(path, ())
        return min((far for name, far in reached if name is None or matches(name)), default=None)

    @lazy
    def _reached(self) -> dict[str, list[tuple[str | None, Distance]]]:
        """By path. From a file, the graph leads to whole files, which None stands for."""
        found: dict[str, list[tuple[str | None, Distance]]] = {}
        for start, (before, cause) in self._starts.items():
            nodes = self._graph.steps_from(start, self._depth)
            if before:
                nodes[start.path, start.name] = 0
            for (path, name), steps in nodes.items():
                far = Distance(before + steps, cause)
                if far.steps <= (self._depth or far.steps):
                    found.setdefault(path, []).append((name if start.name else None, far))
        return found
