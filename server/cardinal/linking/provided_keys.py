"""Resolve the keys that a file provides: find their holders, and put routes below their mounts."""

from __future__ import annotations

import re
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
from cardinal.syntax.links.keys import (
    APPLICATION,
    HOLE,
    MIDDLEWARE,
    ROUTE,
    ROUTE_NAME,
    UNKNOWN_PART,
    Mount,
    Route,
)
from cardinal.workspace.roles import role_of

# Routers that mount one another several times would multiply without end.
_MAX_PREFIXES = 8
_NO_HOLDER = ("", "")
_UNKNOWN_START = re.compile(rf"^(?:/{re.escape(UNKNOWN_PART)})+")
_HOLE_IN_PATTERN = re.compile(rf"/?{re.escape(HOLE)}")


class _Prefix(NamedTuple):
    pattern: str = ""
    name: str = ""
    is_mounted: bool = False


# A method, what holds it, and whether that serves it or only runs on the way.
_Handler = tuple[str, Node, bool]


class ProvidedKeys:
    def __init__(self, evaluator: Evaluator) -> None:
        self.memo = evaluator.memo
        self._evaluator = evaluator

    def of(self, path: str, body: Body) -> list[KeyRow]:
        rows = [
            KeyRow(path, key.namespace, key.text, *key.span, *holder)
            for key in body.keys
            # Middleware that is a library's is of no interest.
            for holder in self._holders(path, key.holder)
            or [_NO_HOLDER] * (key.namespace != MIDDLEWARE)
        ]
        for route in body.routes:
            rows += self._route_rows(path, route)
        return sorted(set(rows))

    def _route_rows(self, path: str, route: Route) -> Iterator[KeyRow]:
        own = self._pattern(path, route.pattern, route.fillers)
        for prefix, handlers in self._placements(path, route):
            for method, holder, is_main in handlers:
                if prefix.is_mounted or not route.needs_mount:
                    key = route_key(method, join_patterns(prefix.pattern, own))
                    row = KeyRow(path, ROUTE, key, *route.span, *holder, is_main)
                    yield row
                    if route.name:
                        name = prefix.name + route.name
                        yield row._replace(namespace=ROUTE_NAME, text=name, route=key)

    def _placements(self, path: str, route: Route) -> Iterator[tuple[_Prefix, list[_Handler]]]:
        """Each prefix that a route is served below, with its handlers there."""
        handlers = list(self._handlers(path, route))
        routers = self._nodes(path, route.router)
        heirs = [heir for router in routers for heir in self._heirs().get(router, ())]
        if not heirs or any(map(self._controller, routers)):
            yield from ((prefix, handlers) for prefix in self._prefixes_of(path, route.router))
        for heir in heirs:
            inherited = list(self._inherited(heir, handlers))
            yield from ((prefix, inherited) for prefix in self._prefixes(heir))

    def _inherited(self, heir: Node, handlers: list[_Handler]) -> Iterator[_Handler]:
        """The handlers as a subclass has them. What it overrides is still on the request's way."""
        instance, mark = v.Value(v.INSTANCE, *heir, ()), self._controller(heir)
        names = [holder[1].rpartition(".")[2] for _, holder, _ in handlers]
        if mark and names and names[0] in mark.remapped:
            return
        for (method, holder, is_main), name in zip(handlers, names, strict=True):
            found = self._evaluator.member((instance,), name)
            own = next(((e.path, e.name) for e in found if e.form == v.DEFINITION), holder)
            yield method, own, is_main
            if own != holder:
                yield method, holder, False

    def _controller(self, router: Node) -> Mount | None:
        """What marks a router as a class that inherits routes."""
        return next((each for _, each in self._mounts().get(router, ()) if each.inherits), None)

    def _supertypes(self, router: Node) -> list[Node]:
        lineage = self._evaluator.lineage(v.Value(v.INSTANCE, *router, ()))
        return [(each.path, each.name) for each in lineage[1:] if each.form == v.INSTANCE]

    @remembered
    def _heirs(self) -> dict[Node, list[Node]]:
        by_supertype: dict[Node, list[Node]] = {}
        for router in filter(self._controller, self._mounts()):
            for supertype in self._supertypes(router):
                by_supertype.setdefault(supertype, []).append(router)
        return by_supertype

    def _handlers(self, path: str, route: Route) -> Iterator[_Handler]:
        """Each method with what serves it, and with what runs on the way there."""
        owners = self._holders(path, route.handler)
        served = {
            method: holders
            for method, member in route.members
            if (holders := self._holders(path, x.member(route.handler, member)))
        }
        if route.method not in served and not (route.is_exhaustive and (served or owners)):
            served[route.method] = owners or [_NO_HOLDER]
        passed = [node for each in route.through for node in self._holders(path, each)]
        for method, holders in served.items():
            yield from ((method, each, True) for each in holders)
            yield from ((method, each, False) for each in owners + passed if each not in holders)

    def _holders(self, path: str, expression: Expression) -> list[Node]:
        if expression[0] == x.FIRST:
            # A member that a library's base class may have does not count as found.
            return next(filter(None, (self._holders(path, each) for each in expression[1:])), [])
        kind = self._evaluator.project.kind
        # A variable that is not in the outline is stood for by its file.
        return [
            (file, name if kind(file, name) else "")
            for file, name in self._nodes(path, expression)
            if "." not in name or kind(file, name)
        ]

    def _nodes(self, path: str, expression: Expression) -> list[Node]:
        if expression[:2] == (x.KEY, APPLICATION):
            return [("", expression[2])]
        found = self._evaluator.evaluate(path, expression)
        forms = (v.MODULE, v.DEFINITION, v.INSTANCE)
        return list(dict.fromkeys((e.path, e.name) for e in found if e.form in forms and e.path))

    def _pattern(self, path: str, written: str, fillers: tuple[Expression, ...]) -> str:
        filled = self._evaluator.texts.fill(path, written, fillers)
        return _HOLE_IN_PATTERN.sub(f"/{UNKNOWN_PART}", filled)

    def _prefixes_of(self, path: str, router: Expression) -> tuple[_Prefix, ...]:
        found = [each for node in self._nodes(path, router) for each in self._prefixes(node)]
        mounted = [each for each in found if each.is_mounted]
        return _folded(mounted or found)[:_MAX_PREFIXES] or (_Prefix(),)

    @remembered
    def _prefixes(self, router: Node) -> tuple[_Prefix, ...]:
        declared = self._mounts().get(router, [])
        own = _Prefix()
        for path, mount in declared:
            if mount.is_own:
                pattern = self._pattern(path, mount.prefix, mount.fillers)
                own = _Prefix(own.pattern or pattern, own.name or mount.name_prefix)
        lineage = [router, *(self._supertypes(router) if self._controller(router) else ())]
        mounts = next(filter(None, map(self._mounts_of, lineage)), [])
        # Where a test mounts a router matters only if the application does not.
        mounts = [each for each in mounts if role_of(each[0]) != "test"] or mounts
        found = tuple(each for path, mount in mounts for each in self._below(path, mount, own))
        if not found and any(mount.needs_parent for _, mount in declared):
            return (own._replace(pattern=join_patterns(UNKNOWN_PART, own.pattern)),)
        return found or (own,)

    def _mounts_of(self, router: Node) -> list[tuple[str, Mount]]:
        return [each for each in self._mounts().get(router, ()) if not each[1].is_own]

    def _below(self, path: str, mount: Mount, own: _Prefix) -> Iterator[_Prefix]:
        pattern = self._pattern(path, mount.prefix, mount.fillers)
        pattern = pattern if mount.replaces_prefix else join_patterns(pattern, own.pattern)
        names = [mount.name_prefix or own.name, *[own.name] * (mount.keeps_name and own.name != "")]
        for above in self._prefixes_of(path, mount.parent):
            joined = join_patterns(above.pattern, "" if pattern == "/" else pattern)
            yield from (_Prefix(joined, above.name + name, True) for name in names)

    @remembered
    def _mounts(self) -> dict[Node, list[tuple[str, Mount]]]:
        by_router: dict[Node, list[tuple[str, Mount]]] = {}
        for path, mount in self._evaluator.project.mounts():
            for router in self._nodes(path, mount.router):
                by_router.setdefault(router, []).append((path, mount))
        return by_router


def _folded(prefixes: list[_Prefix]) -> tuple[_Prefix, ...]:
    """Without repeats, and those that only add an unknown start to another, as a sub-path does."""
    known = {each.pattern.rstrip("/"): each.pattern for each in prefixes}
    folded = []
    for each in prefixes:
        rest, is_unknown = _UNKNOWN_START.subn("", each.pattern)
        pattern = known.get(rest.rstrip("/"), each.pattern) if is_unknown else each.pattern
        folded.append(each._replace(pattern=pattern))
    return tuple(dict.fromkeys(folded))
