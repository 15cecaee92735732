"""The routes, routers and middleware of FastAPI and Starlette. Django Ninja is alike."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import HOLE, constant, pattern_of
from cardinal.frameworks.routes.flask import uses_flask
from cardinal.frameworks.routes.patterns import from_braces
from cardinal.frameworks.routes.routers import (
    ANY,
    VERB_MEMBERS,
    VERBS,
    callee_of,
    handler_of,
    methods_of,
    mounted_router,
    router_of,
)
from cardinal.languages.python.shapes import dotted_name
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import MIDDLEWARE

_DECORATOR = re.compile(
    rf"@(?:\w+\.)+({'|'.join(VERBS)}|api_route|api_operation|websocket|websocket_route)\(".encode()
)
_NINJA_PARAMETER = re.compile(r"\{(int|str|slug|uuid|path):(\w+)\}")
_ADDERS = ("add_api_route", "add_route", "add_websocket_route", "add_api_websocket_route")
_ENTRIES = ("Route", "WebSocketRoute", "APIRoute")
_OWNERS = ("FastAPI", "APIRouter", "Starlette", "Router", "Mount")
# Receivers whose `@x.get("/path")` fakes a server.
_FAKES = ("respx", "responses", "mock", "pook")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    for name in code.matching(_DECORATOR, 1):
        if name.called.form == "decorator" and not uses_flask(code):
            _read_decorator(name.called)
    if not code.mentions("fastapi", "starlette", "include_router", "ninja"):
        return
    for call in code.calls(*_ADDERS, *_ENTRIES):
        _read_entry(call)
    for call in code.calls("include_router", "mount", "add_router", *_OWNERS):
        (_read_owner if call.name in _OWNERS else _read_mount)(call)
    for call in code.calls("add_middleware", "add_exception_handler"):
        held = call.argument(0 if call.name == "add_middleware" else 1)
        for each in (held, call.keyword("dispatch")):
            emit.middleware(each, each.expression, "dispatch", "__call__")
    for decorator in code.decorators("middleware", "exception_handler"):
        if decorator.receiver and (hook := decorator.decorated):
            emit.register(decorator.label, MIDDLEWARE, hook.name, hook)


def _read_decorator(decorator: Term) -> None:
    is_operation = decorator.name == "api_operation"
    written, target = decorator.argument(int(is_operation), "path"), decorator.decorated
    pattern = pattern_of(written)
    if not written or target is None or decorator.receiver.name in _FAKES:
        return
    if pattern[:1] in ("", "/", HOLE) and (pattern != HOLE or decorator.code.mentions("fastapi")):
        methods = [decorator.name.upper()] if decorator.name in VERBS else None
        listed = decorator.argument(0, "methods") if is_operation else decorator.keyword("methods")
        emit.route(
            written,
            methods or methods_of(listed) or ["GET"],
            _patterns(written),
            x.definition(target.qualified_name),
            router_of(decorator.receiver),
            constant(decorator.keyword("name")) or target.name,
            [callee_of(each.value.argument(0)) for each in decorator.keyword("dependencies").items],
        )


def _patterns(written: Term) -> list[str]:
    """Ninja writes `{int:id}` where Starlette writes `{id:int}`."""
    text = pattern_of(written)
    is_ninja = written.code.mentions("ninja")
    return from_braces(_NINJA_PARAMETER.sub(r"{\2:\1}", text) if is_ninja else text)


def _read_entry(call: Term) -> None:
    written, endpoint = call.argument(0, "path"), call.argument(1, "endpoint", "route")
    if not written or not endpoint or pattern_of(written)[:1] not in ("", "/", HOLE):
        return
    handler, patterns = handler_of(endpoint), from_braces(pattern_of(written))
    router = router_of(call.receiver) if call.name in _ADDERS else _list_of(call)
    name = constant(call.keyword("name")) or handler.term.name
    is_class = handler.term.name[:1].isupper()
    methods = methods_of(call.keyword("methods")) or [ANY if is_class else "GET"]
    members = VERB_MEMBERS if is_class else ()
    emit.route(
        written,
        methods,
        patterns,
        handler.expression,
        router,
        name,
        handler.wrappers,
        members=members,
    )


def _list_of(entry: Term) -> Expression:
    """The application, mount or variable whose list holds an entry."""
    for around in entry.ancestors():
        if around.form == "call" and around.name in _OWNERS:
            return router_of(around)
        if around.form in ("assignment", "addition"):
            return x.name(around.name) if not around.function else x.UNKNOWN
    return x.UNKNOWN


def _read_owner(call: Term) -> None:
    router, listed = router_of(call), call.keyword("routes")
    if call.name == "APIRouter":
        emit.subrouter(call, router)
    if call.name == "Mount":
        name = constant(call.keyword("name"))
        prefix = from_braces(pattern_of(call.argument(0, "path")))[0]
        emit.mount(call.argument(0, "path"), router, _list_of(call), prefix, name and name + ":")
        listed = listed or call.argument(1, "app")
    elif prefix := pattern_of(call.keyword("prefix")):
        emit.prefix(call.keyword("prefix"), router, from_braces(prefix)[0])
    if listed and listed.form != "list":
        emit.mount(listed, mounted_router(listed), router)
    _read_guards(call)


def _read_mount(call: Term) -> None:
    is_included = call.name == "include_router"
    child = call.argument(0, "router") if is_included else call.argument(1, "app")
    prefix = call.keyword("prefix") if is_included else call.argument(0, "path")
    name = "" if is_included else constant(call.argument(2, "name"))
    if child and call.receiver:
        router, pattern = mounted_router(child), _patterns(prefix)[0]
        if call.name == "add_router" and "." in constant(child):
            router = dotted_name(constant(child))
        emit.mount(prefix, router, router_of(call.receiver), pattern, name and name + ":")
        _read_guards(call)


def _read_guards(call: Term) -> None:
    """`dependencies=[Depends(guard)]` and `middleware=[Middleware(Guard)]`."""
    for each in (*call.keyword("dependencies").items, *call.keyword("middleware").items):
        guard = each.value.argument(0)
        emit.middleware(guard, callee_of(guard), "dispatch", "__call__")
