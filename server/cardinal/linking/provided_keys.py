"""Resolve the keys that a file provides: find their holders, and put routes below their mounts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cardinal.linking import values as v
from cardinal.linking.evaluator import Evaluator
from cardinal.linking.memo import remembered
from cardinal.linking.urls import join_patterns, route_key
from cardinal.linking.values import Node
from cardinal.store.links_keys import KeyRow
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Body
from cardinal.syntax.links.keys import ROUTE, ROUTE_NAME, Mount, Route

# Routers that mount one another several times would multiply without end.
_MAX_PREFIXES = 8
_NO_HOLDER = ("", "")


class _Prefix(NamedTuple):
    pattern: str = ""
    name: str = ""


class ProvidedKeys:
    def __init__(self, evaluator: Evaluator) -> None:
        self.memo = evaluator.memo
        self._evaluator = evaluator

    def of(self, path: str, body: Body) -> list[KeyRow]:
        rows = [
            KeyRow(path, key.namespace, key.text, *key.span, *holder)
            for key in body.keys
            for holder in self._holders(path, key.holder) or [_NO_HOLDER]
        ]
        for route in body.routes:
            handlers = list(self._handlers(path, route))
            for prefix in self._prefixes_of(path, route.router):
                pattern = join_patterns(prefix.pattern, route.pattern)
                for method, holder, is_main in handlers:
                    keys = [(ROUTE, route_key(method, pattern))]
                    keys += [(ROUTE_NAME, prefix.name + route.name)] if route.name else []
                    rows += [KeyRow(path, *key, *route.span, *holder, is_main) for key in keys]
        return sorted(set(rows))

    def _handlers(self, path: str, route: Route) -> Iterator[tuple[str, Node, bool]]:
        """Each method with what serves it. A class runs along with its member."""
        owners = self._holders(path, route.handler)
        is_served = False
        for method, member in route.members:
            for holder in self._holders(path, x.member(route.handler, member)):
                is_served = True
                yield method, holder, True
                yield from ((method, owner, False) for owner in owners)
        if not route.is_exhaustive or not (is_served or owners):
            yield from ((route.method, owner, True) for owner in owners or [_NO_HOLDER])

    def _holders(self, path: str, expression: Expression) -> list[Node]:
        kind = self._evaluator.project.kind
        # A variable that is not in the outline is stood for by its file.
        return [
            (file, name if kind(file, name) else "")
            for file, name in self._nodes(path, expression)
            if "." not in name or kind(file, name)
        ]

    def _nodes(self, path: str, expression: Expression) -> list[Node]:
        found = self._evaluator.evaluate(path, expression)
        forms = (v.MODULE, v.DEFINITION, v.INSTANCE)
        return list(dict.fromkeys((e.path, e.name) for e in found if e.form in forms and e.path))

    def _prefixes_of(self, path: str, router: Expression) -> tuple[_Prefix, ...]:
        found = (each for node in self._nodes(path, router) for each in self._prefixes(node))
        return tuple(dict.fromkeys(found))[:_MAX_PREFIXES] or (_Prefix(),)

    @remembered
    def _prefixes(self, router: Node) -> tuple[_Prefix, ...]:
        return tuple(
            _Prefix(join_patterns(above.pattern, mount.prefix), above.name + mount.name_prefix)
            for path, mount in self._mounts().get(router, ())
            for above in self._prefixes_of(path, mount.parent)
        )

    @remembered
    def _mounts(self) -> dict[Node, list[tuple[str, Mount]]]:
        by_router: dict[Node, list[tuple[str, Mount]]] = {}
        for path, mount in self._evaluator.project.mounts():
            for router in self._nodes(path, mount.router):
                by_router.setdefault(router, []).append((path, mount))
        return by_router
