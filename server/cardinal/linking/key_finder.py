"""Find the providers of a key that a file consumes."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from cardinal.linking import values as v
from cardinal.linking.memo import Memo, remembered
from cardinal.linking.paths import folder_of, nearest
from cardinal.linking.project import Project
from cardinal.linking.runnable import holds_tests
from cardinal.linking.template_names import name_pattern
from cardinal.linking.texts import Texts
from cardinal.linking.urls import ANY_METHOD, RouteTable, UrlMatch, has_host, is_foreign
from cardinal.linking.values import Value, Values
from cardinal.store.links_keys import KeyRow
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.keys import EVENT, HOLE, NAMESPACES, ROUTE, ROUTE_NAME, TEMPLATE
from cardinal.workspace.roles import role_of

# Beyond this, a list of candidates says nothing.
_MAX_PROVIDERS = 24
# Neither can be a path.
_SHIPPED, _ALL_TESTS = "/shipped", "/tests"


class Providers(NamedTuple):
    rows: tuple[KeyRow, ...] = ()
    is_certain: bool = False


class KeyFinder:
    def __init__(self, project: Project, memo: Memo, texts: Texts) -> None:
        self.project = project
        self.memo = memo
        self._texts = texts

    def find(self, path: str, node: Expression) -> Providers:
        """What a `key` or a `url` in the file `path` reaches."""
        if node[:2] == (x.KEY, TEMPLATE) and HOLE in node[2]:
            rows = self._templates_like(node[2])
            return Providers(rows if len({row.path for row in rows}) <= _MAX_PROVIDERS else ())
        if node[0] == x.KEY:
            namespace, rows, is_exact = node[1], _serving(self._rows(*node[1:3]), node[3]), True
        else:
            namespace, (rows, is_exact) = ROUTE, self._request(path, *node[1:])
        if role_of(path) != "test":
            # What only a test provides does not exist for the code that ships.
            rows = tuple(row for row in rows if role_of(row.path) != "test")
        if not NAMESPACES[namespace].is_shared:
            closest = nearest(path, list(dict.fromkeys(row.path for row in rows)))
            rows = tuple(row for row in rows if row.path in closest)
        # The methods of one class share its route's name.
        by_holder = namespace != ROUTE_NAME
        providers = {(r.path, r.holder if by_holder else None) for r in rows if r.is_main}
        if namespace == TEMPLATE:
            # A view's formats, such as `show.html.erb` and `show.js.erb`, do not compete.
            providers = {(folder_of(row.path), None) for row in rows}
        if len(providers) > _MAX_PROVIDERS:
            return Providers()
        # An event goes to all of its listeners, and one folder's settings files are layers.
        is_layered = NAMESPACES[namespace].is_shared and len({folder_of(r.path) for r in rows}) == 1
        is_settled = len(providers) == 1 or namespace == EVENT or is_layered
        return Providers(rows, is_exact and is_settled)

    def _request(
        self,
        path: str,
        method: str,
        text: str,
        fillers: tuple[Expression, ...],
        client: Expression,
        may_be_foreign: bool,
    ) -> Providers:
        url = self._texts.fill(path, text, fillers)
        if base := self._texts.held(path, client):
            url = f"{base}/{url.removeprefix(HOLE)}"
        # A test that declares routes mostly requests those.
        scopes = (path, _ALL_TESTS) if role_of(path) == "test" else (_SHIPPED,)
        scope = next((e for e in scopes[:-1] if self._match(e, method, url).routes), scopes[-1])
        routes, is_exact = self._match(scope, method, url)
        rows = (row for key in routes for row in self._rows(ROUTE, key))
        # Even `localhost` is mostly another service to a server.
        is_doubtful = may_be_foreign and has_host(url)
        seen = tuple(row for row in rows if scope in _scopes_of(row.path))
        return Providers(seen, is_exact and not is_doubtful)

    @remembered
    def _rows(self, namespace: str, text: str) -> tuple[KeyRow, ...]:
        if namespace == ROUTE_NAME and text.startswith("."):
            # A name within whichever blueprint is serving the request.
            return tuple(row for row in self.project.keys(namespace) if row.text.endswith(text))
        return tuple(self.project.keys(namespace, text))

    @remembered
    def _templates_like(self, name: str) -> tuple[KeyRow, ...]:
        pattern = name_pattern(name)
        rows = self._templates() if pattern else ()
        return tuple(row for row in rows if pattern and pattern.fullmatch(row.text))

    @remembered
    def _templates(self) -> tuple[KeyRow, ...]:
        return tuple(self.project.keys(TEMPLATE))

    @remembered
    def _match(self, scope: str, method: str, url: str) -> UrlMatch:
        table = self._routes().get(scope)
        return UrlMatch() if table is None or is_foreign(url) else table.match(method, url)

    @remembered
    def _routes(self) -> dict[str, RouteTable]:
        by_scope: dict[str, list[str]] = {}
        for row in self.project.keys(ROUTE):
            for scope in _scopes_of(row.path):
                by_scope.setdefault(scope, []).append(row.text)
        return {scope: RouteTable(keys) for scope, keys in by_scope.items()}


@lru_cache(maxsize=4096)
def _scopes_of(path: str) -> tuple[str, ...]:
    """Who can request the routes in a file. Those in a file of tests are its own."""
    if role_of(path) != "test":
        return _SHIPPED, _ALL_TESTS
    return (path,) if holds_tests(path, "test", {}) else (path, _ALL_TESTS)


def _serving(rows: tuple[KeyRow, ...], method: str) -> tuple[KeyRow, ...]:
    """Of the routes that share a name, those that take `method`, if any does."""
    for wanted in (method, ANY_METHOD) if method else ():
        if found := tuple(row for row in rows if row.route.startswith(f"{wanted} ")):
            return found
    return rows


def holders(providers: Providers) -> Values:
    nodes = dict.fromkeys(row.holder for row in providers.rows if row.holder_path)
    if not providers.is_certain:
        return tuple(Value(v.CANDIDATE, *node) for node in nodes)
    return tuple(v.definition(path, name) if name else v.module(path) for path, name in nodes)
