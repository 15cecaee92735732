"""Follow certain edges outward from a target, nearest first."""

from __future__ import annotations

from collections.abc import Iterator

from cardinal.graph.answers import Reached, Target
from cardinal.graph.keys import key_nodes
from cardinal.graph.members import constructed_class, enclosing_function
from cardinal.graph.tables import LinkTables
from cardinal.linking.values import Node
from cardinal.syntax.links.edge_kinds import KIND_CODES

_CALL = KIND_CODES["call"]


class DependentsWalk:
    """From a file it follows edges between files, and from a definition those between definitions.

    Tests are neither listed nor walked through.
    """

    def __init__(self, tables: LinkTables, target: Target, budget: int | None = None) -> None:
        self._tables = tables
        self._target = target
        self._budget = budget
        # Whether the budget, a number of edges, ran out before the walk did.
        self.cut_short = False
        # The way to every definition or file that the walk has come to.
        self.chains: dict[Node, tuple[Node, ...]] = {}

    def run(self, max_depth: int | None = None) -> Iterator[Reached]:
        target = self._target
        start = (target.path, target.name)
        level = [start] + [
            (target.path, each.name)
            for each in self._tables.definitions(target.path)
            if target.name and each.name.startswith(target.name + ".")
        ]
        chains = self.chains = {node: (node,) for node in level}
        listed = {target.path}
        depth = edges = 0
        while level and depth != max_depth:
            depth += 1
            following = []
            for node in level:
                if self._budget is not None and edges > self._budget:
                    self.cut_short = True
                    return
                users = self._users(node)
                edges += len(users) + 4
                for user in users:
                    if user in chains:
                        continue
                    chains[user] = (*chains[node], user)
                    # A use at the top level runs on import, but no other definition names it.
                    if user[1] or not target.name:
                        following.append(user)
                    if user[0] not in listed:
                        listed.add(user[0])
                        yield Reached(user[0], depth, chains[user])
            level = following

    def _users(self, node: Node) -> list[Node]:
        path, name = node
        if not name:
            edges = self._tables.edges_to(path)
            return sorted((source, "") for source, role, _ in edges if role != "test")
        is_key = self._target.is_key and name == self._target.name
        users: set[Node] = set()
        for each in key_nodes(self._tables, self._target) if is_key else [node]:
            users.update(self._tables.depending_on(*each))
        if built := constructed_class(path, name):
            users.update((r.path, r.owner) for r in self._tables.uses_of(path, built, False, _CALL))
        # A class that names its own member, as to set an attribute on it, does not run it.
        users.discard((path, name.rpartition(".")[0]))
        # A nested function is part of the one around it, whether or not that names it.
        if outer := enclosing_function(self._tables, node):
            users.add((path, outer))
        # A chain that ends in a definition says more than one that ends in an import.
        return sorted(users, key=lambda user: (not user[1], user))
