"""Questions about keys: routes, settings and the other strings that lead to code."""

from __future__ import annotations

from collections.abc import Iterable

from cardinal.graph.answers import ProvidedKey, Target
from cardinal.graph.tables import LinkTables
from cardinal.linking.urls import RouteTable
from cardinal.linking.values import Node
from cardinal.store.links_edges import unpack_spans
from cardinal.store.links_keys import KeyRow
from cardinal.syntax.links.keys import NAMESPACES, ROUTE, ROUTE_NAME
from cardinal.syntax.links.well_known import key_name


def provided(tables: LinkTables, rows: Iterable[KeyRow]) -> list[ProvidedKey]:
    """Each key with what holds it, and a route with its names."""
    found = []
    names: dict[str, dict[tuple[int, str], list[str]]] = {}
    for row in rows:
        if row.namespace == ROUTE and row.path not in names:
            names[row.path] = _route_names(tables, row.path)
        if row.is_main:
            own = names[row.path].get((row.line, row.text), ()) if row.namespace == ROUTE else ()
            found.append(ProvidedKey(key_target(row), _holder(tables, row), tuple(own)))
    return found


def key_target(row: KeyRow) -> Target:
    return Target(row.path, row.text, row.namespace, row.line, row.column, row.line, row.line)


def find_key(tables: LinkTables, namespace: str, text: str) -> list[Target]:
    """The key at each place that provides it or, if none does, at its first use."""
    if rows := tables.keys(namespace, text):
        return list(dict.fromkeys(map(key_target, rows)))
    uses = tables.uses_of("", key_name(namespace, text))
    places = sorted(
        (row.is_test, row.path, span) for row in uses for span in unpack_spans(row.spans)
    )
    return [
        key_target(KeyRow(path, namespace, text, *span, "", "")) for _, path, span in places[:1]
    ]


def keys_named(tables: LinkTables, text: str) -> list[Target]:
    """The keys of that text, in every namespace whose keys are targets."""
    namespaces = (name for name, namespace in NAMESPACES.items() if namespace.is_target)
    return [target for name in namespaces for target in find_key(tables, name, text)]


def routes_matching(tables: LinkTables, method: str, url: str) -> list[KeyRow]:
    rows = tables.keys(ROUTE)
    matched = RouteTable(row.text for row in rows).match(method, url).routes
    return [row for row in rows if row.text in matched]


def key_nodes(tables: LinkTables, target: Target) -> list[Node]:
    """Where the uses of a key are stored. A route is used by its names as well as by its URL."""
    nodes = [("", key_name(target.kind, target.name))]
    if target.kind == ROUTE:
        names = _route_names(tables, target.path).get((target.line, target.name), ())
        nodes += [("", key_name(ROUTE_NAME, name)) for name in names]
    return nodes


def leading_to(tables: LinkTables, target: Target) -> list[KeyRow]:
    """The keys that a definition or its members hold, or anything in a file."""
    prefix = f"{target.name}." if target.name else ""
    rows = [] if target.is_key else tables.keys_held_in(target.path)
    return [row for row in rows if f"{row.holder_name}.".startswith(prefix)]


def _route_names(tables: LinkTables, path: str) -> dict[tuple[int, str], list[str]]:
    names: dict[tuple[int, str], list[str]] = {}
    for row in tables.keys_in(path):
        listed = names.setdefault((row.line, row.route), [])
        if row.namespace == ROUTE_NAME and row.text not in listed:
            listed.append(row.text)
    return names


def _holder(tables: LinkTables, row: KeyRow) -> Target | None:
    if not row.holder_name:
        return Target(row.holder_path) if row.holder_path else None
    return tables.definition(*row.holder)
