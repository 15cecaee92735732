"""Add what a framework has recognised to the body of its file."""

from __future__ import annotations

import re
from collections.abc import Iterable

from cardinal.frameworks.calls import Term
from cardinal.frameworks.literals import HOLE, fillers_of
from cardinal.frameworks.places import Site
from cardinal.syntax.facts import Definition, Field
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links import keys
from cardinal.syntax.links.expressions import EXTERNAL, UNKNOWN, Expression
from cardinal.syntax.links.facts import Reference, UseKind
from cardinal.syntax.links.keys import Key, Mount, Route

At = Term | Site
# A hole, or a placeholder that a client library fills: `{id}` or `/:id`.
_URL_PARAMETER = re.compile(rf"{HOLE}|\{{\w*\}}|(?<=/):[A-Za-z_]\w*")


def refer(at: At, expression: Expression, kind: UseKind = "callback") -> None:
    if at and expression is not UNKNOWN and expression is not EXTERNAL:
        at.code.body.references.append(Reference(expression, at.span, kind))


def refer_if_found(at: At, expression: Expression, kind: UseKind = "callback") -> None:
    """Refer to a member, but never to others that only share its name."""
    refer(at, x.first(expression, EXTERNAL), kind)


def use(at: At, namespace: str, text: str, kind: UseKind) -> None:
    if text:
        refer(at, x.key(namespace, text), kind)


def provide(at: At, namespace: str, text: str, holder: Expression = UNKNOWN) -> None:
    if at and text:
        at.code.body.keys.append(Key(namespace, text, at.span, holder))


def register(at: At, namespace: str, text: str, definition: Definition | Field | None) -> None:
    """Provide a key that a definition of this file holds."""
    if definition is not None:
        provide(at, namespace, text, x.definition(definition.qualified_name))


def middleware(at: Term, holder: Expression, *methods: str) -> None:
    """Note what runs for every request: a function, or a class and those of `methods` it has."""
    if at and holder is not UNKNOWN:
        provide(at, keys.MIDDLEWARE, at.name.rpartition(".")[2] or "middleware", holder)
        for method in methods:
            provide(at, keys.MIDDLEWARE, method, x.field(holder, method))


def around(term: Term) -> Expression:
    """What stands for a function that has no name: the definition that it is in, or its file."""
    owner = term.definition
    return x.definition(owner.qualified_name) if owner else x.THIS_FILE


def request(
    at: At,
    method: str,
    url: str,
    fillers: Iterable[Expression] = (),
    kind: UseKind = "request",
    client: Expression = UNKNOWN,
    may_be_foreign: bool = False,
) -> None:
    """Use a route by its URL. See `expressions.url`."""
    rest = iter(fillers)
    found = [next(rest, UNKNOWN) if e == HOLE else UNKNOWN for e in _URL_PARAMETER.findall(url)]
    text = _URL_PARAMETER.sub(keys.HOLE, url)
    refer(at, x.url(method, text, _trimmed(found), x.bounded(client), may_be_foreign), kind)


def route(
    at: At,
    methods: Iterable[str],
    patterns: Iterable[str],
    handler: Expression,
    router: Expression = UNKNOWN,
    name: str = "",
    through: Iterable[Expression] = (),
    *,
    members: tuple[tuple[str, str], ...] = (),
    is_exhaustive: bool = False,
    needs_mount: bool = False,
) -> None:
    """`at` is the pattern as it is written, if there is such a place."""
    known = tuple(each for each in through if each is not UNKNOWN)
    at.code.body.routes += [
        Route(
            method,
            pattern.replace(HOLE, keys.HOLE),
            at.span,
            handler,
            router,
            name,
            members,
            is_exhaustive,
            known,
            needs_mount,
            _fillers(at, pattern),
        )
        for pattern in patterns
        for method in methods
    ]


def mount(
    at: At,
    router: Expression,
    parent: Expression = UNKNOWN,
    prefix: str = "",
    name_prefix: str = "",
    *,
    is_own: bool = False,
    replaces_prefix: bool = False,
    keeps_name: bool = False,
) -> None:
    """`at` is the prefix as it is written, if there is such a place."""
    if router is not UNKNOWN and router != parent:
        written, fillers = prefix.replace(HOLE, keys.HOLE), _fillers(at, prefix)
        made = Mount(
            router, written, parent, name_prefix, is_own, replaces_prefix, keeps_name, fillers
        )
        at.code.body.mounts.append(made)


def prefix(at: At, router: Expression, pattern: str = "", name_prefix: str = "") -> None:
    """Note the prefixes that a router is made with."""
    if pattern or name_prefix:
        mount(at, router, UNKNOWN, pattern, name_prefix, is_own=True)


def subrouter(at: At, router: Expression) -> None:
    """Note a router that serves nothing until it is mounted."""
    at.code.body.mounts.append(Mount(router, "", is_own=True, needs_parent=True))


def controller(at: At, router: Expression, remapped: tuple[str, ...]) -> None:
    """Note a class that inherits routes. See `Mount.inherits`."""
    at.code.body.mounts.append(Mount(router, "", is_own=True, inherits=True, remapped=remapped))


def _fillers(at: At, text: str) -> tuple[Expression, ...]:
    found = fillers_of(at) if HOLE in text and isinstance(at, Term) and at else []
    return _trimmed(found) if len(found) == text.count(HOLE) else ()


def _trimmed(fillers: list[Expression]) -> tuple[Expression, ...]:
    while fillers and fillers[-1] is UNKNOWN:
        fillers.pop()
    return tuple(fillers)
