"""Find the cycles in a directed graph, however deep it is."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def strongly_connected(successors: Mapping[Item, Sequence[Item]]) -> Iterator[list[Item]]:
    """Tarjan's strongly connected components, each after all those that it leads to."""
    order: dict[Item, int] = {}
    lowest: dict[Item, int] = {}
    waiting: list[Item] = []
    for root in successors:
        trail = [] if root in order else [(root, iter(successors[root]), len(waiting))]
        while trail:
            node, remaining, start = trail[-1]
            if node not in order:
                order[node] = lowest[node] = len(order)
                waiting.append(node)
            for successor in remaining:
                if successor not in order:
                    trail.append((successor, iter(successors[successor]), len(waiting)))
                    break
                if successor in lowest:
                    lowest[node] = min(lowest[node], lowest[successor])
            else:
                trail.pop()
                if lowest[node] < order[node]:
                    parent = trail[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[node])
                    continue
                component = waiting[start:]
                del waiting[start:]
                for member in component:
                    del lowest[member]
                yield component
