"""The routes of Express and its kin: Koa, Fastify, Hono, hapi and Restify."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import HOLE, constant, pattern_of, text_of
from cardinal.frameworks.routes.patterns import from_braces, from_colons, from_regex
from cardinal.frameworks.routes.routers import (
    ANY,
    VERBS,
    callee_of,
    function_router,
    hand_over,
    handler_of,
    methods_of,
    mounted_router,
    origin_of,
    router_of,
    uses_of,
)
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, SourceFile

_VERBS = (*VERBS, "del", "all")
_PASSING = frozenset(
    {*_VERBS, "use", "route", "routes", "middleware", "on", "register", "basePath", "prefix"}
    | {"withTypeProvider"}
)
_MAKER = re.compile(
    r"(?i)express|router|hono|fastify|koa|polka|elysia|^(create|build)(app|server)$"
)
_ROUTER = re.compile(r"(?i)(app|router|routes?|server|fastify|instance)$")
_REQUEST = re.compile(r"_?(req|request|ctx)$")
# Libraries that fake a server, or route a browser, in the same words.
FAKE_SERVERS = ("'msw", '"msw', "miragejs")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    if code.mentions(*FAKE_SERVERS):
        return
    for call in code.method_calls(*_VERBS, "use", "route", "register", "addHook", "on"):
        if call.name in _VERBS:
            if is_route(call):
                _read_route(call)
        elif _is_router(call.receiver):
            _READERS[call.name](call)
    for call in code.calls("Router", "basePath", "prefix") if code.mentions("koa", "hono") else ():
        written = call.option("prefix") if call.name == "Router" else call.argument(0)
        if written and (call.name == "Router" or _is_router(call.receiver)):
            emit.prefix(written, router_of(call, _PASSING), _patterns(written)[0])
    for made in code.calls("Router"):
        emit.subrouter(made, router_of(made, _PASSING))
        hand_over(uses_of(made, _PASSING), _PASSING, _PASSING)


def is_route(call: Term) -> bool:
    """Whether `x.get(...)` declares a route, and does not ask for one or read a map."""
    last = call.argument(-1)
    last = last.keyword("handler") if last.form == "map" else last
    if last.form not in ("function", "name", "member", "call", "list") or not call.receiver:
        return False
    if not _path_of(call) or last == _path_of(call):
        return False
    takes_request = any(_REQUEST.match(name) for name in last.parameters[:1])
    return (last.form == "function" and takes_request) or _is_router(call.receiver)


def _is_router(term: Term) -> bool:
    made = origin_of(term, _PASSING)
    if made.form == "call" and made.shape.expression is UNKNOWN:
        if made.name.lower() == "server":
            return term.code.mentions("hapi")
        return bool(_MAKER.search(made.name or made.callee.text)) and made.name != "useRouter"
    return bool(_ROUTER.search(term.name if made.form == "call" else made.name))


def _path_of(call: Term) -> Term:
    """A route's own path, or that of the `route(path)` that it follows."""
    for written in call.arguments[:2]:
        if _is_path(written):
            return written
    starts = (each.argument(0) for each in reversed(call.chain) if each.name == "route")
    return next(filter(_is_path, starts), call.code.nothing)


def _is_path(term: Term) -> bool:
    first = next(iter(term.items), term)
    text = text_of(first)
    if text is None:
        return first.text.startswith(("/\\/", "/^\\/"))
    return text.lstrip(HOLE)[:1] in ("/", "*") or text == ""


def _patterns(written: Term) -> list[str]:
    found = []
    for each in written.items:
        if each.text.startswith("/"):
            found += from_regex(each.text[1:].rpartition("/")[0])
        else:
            found += from_colons(pattern_of(each), optional="{}")
    return found or [""]


def _read_route(call: Term) -> None:
    written = _path_of(call)
    is_own = written in call.arguments
    given = call.arguments[call.arguments.index(written) + 1 :] if is_own else call.arguments
    method = {"del": "DELETE", "all": ANY}.get(call.name, call.name.upper())
    name = constant(call.argument(0)) if is_own and written != call.argument(0) else ""
    _add(call, written if is_own else call.label, [method], _patterns(written), given, name)


def _add(
    call: Term, at: Term, methods: list[str], patterns: list[str], given: list[Term], name: str = ""
) -> None:
    steps = []
    for each in given:
        hooks = ("onRequest", "preValidation", "preHandler", "handler")
        held = [each.keyword(hook) for hook in hooks] if each.form == "map" else [each]
        steps += [item for one in held for item in one.items]
    if steps:
        handler = handler_of(steps[-1])
        through = (*map(callee_of, steps[:-1]), *handler.wrappers)
        router = router_of(call.receiver, _PASSING)
        emit.route(at, methods, patterns, handler.expression, router, name, through)


def _read_use(call: Term) -> None:
    """`use(path, ...)` mounts routers and adds middleware, and only the linker can tell which."""
    parent = router_of(call.receiver, _PASSING)
    for arguments in _rows(call):
        has_path = bool(arguments) and (_is_path(arguments[0]) or _names_path(arguments))
        prefixes = _patterns(arguments[0]) if has_path else [""]
        for each in (item for given in arguments[has_path:] for item in given.items):
            for prefix in prefixes if each.form != "function" else ():
                emit.mount(arguments[0], mounted_router(each, _PASSING), parent, prefix)
            is_mounted = has_path and each == arguments[-1] and each.form != "call"
            if each.form != "function" and not is_mounted and not _may_be_router(each):
                emit.middleware(each, callee_of(each))


def _may_be_router(term: Term) -> bool:
    return _is_router(term) or "route" in term.value.text[:200].lower()


def _names_path(arguments: list[Term]) -> bool:
    return len(arguments) > 1 and bool(re.search(r"(?i)path|prefix|url|base", arguments[0].name))


def _rows(call: Term) -> Iterator[list[Term]]:
    """A call's arguments, once for each row if it stands in `table.forEach((row) => ...)`."""
    loop, row = call.function.parent, call.function.parameters[:1]
    table = loop.receiver.value if loop.name in ("forEach", "map") else call.code.nothing
    if table.form != "list":
        yield call.arguments
    for item in table.parts if table.form == "list" else ():
        yield [
            item.keyword(each.name) if [each.receiver.text] == row else each
            for each in call.arguments
        ]


def _read_route_call(call: Term) -> None:
    """Hono's `route(path, app)` is a mount. Fastify and hapi take the route as an object."""
    if len(call.arguments) == 2:
        _read_use(call)
    for options in (each.value for each in call.argument(0).items):
        if options.form == "map" and (written := options.keyword("url", "path")):
            is_hapi = written == options.keyword("path") and "{" in written.text
            patterns = from_braces(pattern_of(written)) if is_hapi else _patterns(written)
            given = [options.keyword("options", "config").value, options]
            methods = methods_of(options.keyword("method")) or [ANY]
            _add(call, written, methods, patterns, [each for each in given if each.form == "map"])


def _read_plugin(call: Term) -> None:
    plugin, prefix = call.argument(0), _patterns(call.option("prefix"))[0]
    router: Expression = (
        function_router(plugin) if plugin.form == "function" else mounted_router(plugin)
    )
    if plugin:
        emit.mount(call.option("prefix"), router, router_of(call.receiver, _PASSING), prefix)


def _read_hook(call: Term) -> None:
    hook = call.argument(1)
    emit.middleware(hook, callee_of(hook))


def _read_on(call: Term) -> None:
    if (methods := methods_of(call.argument(0))) and _is_path(written := call.argument(1)):
        _add(call, written, methods, _patterns(written), call.arguments[2:])


_READERS = {
    "use": _read_use,
    "route": _read_route_call,
    "register": _read_plugin,
    "addHook": _read_hook,
    "on": _read_on,
}
