"""Flask's routes, blueprints and hooks. Quart, Bottle, Sanic and Flask-RESTful share the idioms."""

from __future__ import annotations

from collections.abc import Sequence

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import HOLE, constant, pattern_of
from cardinal.frameworks.routes.patterns import from_angles
from cardinal.frameworks.routes.routers import (
    ANY,
    VERB_MEMBERS,
    VERBS,
    handler_of,
    methods_of,
    mounted_router,
    router_of,
)
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import MIDDLEWARE

_HOOKS = (
    "before_request",
    "after_request",
    "teardown_request",
    "errorhandler",
    "context_processor",
)
_APP_HOOKS = (
    "before_app_request",
    "after_app_request",
    "app_errorhandler",
    "teardown_appcontext",
    "app_context_processor",
)
_BLUEPRINTS = ("Blueprint", "APIBlueprint")


def uses_flask(code: Code) -> bool:
    return code.mentions("flask", "quart", "bottle", "sanic") and not code.mentions("fastapi")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    if code.mentions(".route(") or uses_flask(code):
        for decorator in code.decorators("route", *VERBS * uses_flask(code)):
            _read_decorator(decorator)
    if code.mentions("add_url_rule", "add_resource"):
        for call in code.calls("add_url_rule", "add_resource"):
            (_read_rule if call.name == "add_url_rule" else _read_resource)(call)
    if code.mentions("lueprint", "flask_rest"):
        _read_blueprints(code)
    for call in code.method_calls("namespace"):
        emit.prefix(call, router_of(call), _namespace_path(call))
        emit.mount(call.label, router_of(call), router_of(call.receiver))
    if code.mentions("_request", "errorhandler", "context_processor") and code.mentions("@"):
        for decorator in code.decorators(*_HOOKS, *_APP_HOOKS):
            if decorator.receiver and (hook := decorator.decorated):
                emit.register(decorator.label, MIDDLEWARE, decorator.name, hook)


def _read_decorator(decorator: Term) -> None:
    written, target = decorator.argument(0, "rule"), decorator.decorated
    pattern = pattern_of(written)
    if not written or target is None or pattern == HOLE or pattern[:1] not in ("", "/", HOLE):
        return
    router, handler = router_of(decorator.receiver), x.definition(target.qualified_name)
    name = constant(decorator.keyword("endpoint")) or target.name
    if target.kind == "class":
        _add_class(written, handler, router, name)
        return
    listed = methods_of(decorator.keyword("methods", "method"))
    methods = [decorator.name.upper()] if decorator.name in VERBS else listed or ["GET"]
    emit.route(written, methods, from_angles(pattern), handler, router, name)


def _read_rule(call: Term) -> None:
    written, view = call.argument(0, "rule"), call.argument(2, "view_func")
    if not written or not view:
        return
    handler, router = handler_of(view), router_of(call.receiver)
    patterns, made = from_angles(pattern_of(written)), view.value
    name = constant(call.argument(1, "endpoint"))
    methods = methods_of(call.keyword("methods"))
    if made.name == "as_view":
        name, handler = name or constant(made.argument(0, "name")), handler_of(made)
        _add_class(written, handler.expression, router, name, methods)
    else:
        name = name or handler.term.name
        emit.route(written, methods or ["GET"], patterns, handler.expression, router, name)


def _read_resource(call: Term) -> None:
    resource = handler_of(call.argument(0))
    name = constant(call.keyword("endpoint")) or resource.term.name.lower()
    for written in call.arguments[1:]:
        if pattern_of(written).startswith("/"):
            _add_class(written, resource.expression, router_of(call.receiver), name)


def _add_class(
    written: Term, view: Expression, router: Expression, name: str, methods: Sequence[str] = ()
) -> None:
    """A `MethodView` has a method for each verb, and a plain `View` has `dispatch_request`."""
    members = [each for each in VERB_MEMBERS if not methods or each[0] in methods]
    members += [(method, "dispatch_request") for method in methods or [ANY]]
    patterns = from_angles(pattern_of(written))
    emit.route(
        written, [ANY], patterns, view, router, name, members=tuple(members), is_exhaustive=True
    )


def _read_blueprints(code: Code) -> None:
    for call in code.calls(*_BLUEPRINTS):
        emit.subrouter(call, router_of(call))
        name, prefix = constant(call.argument(0, "name")), pattern_of(call.keyword("url_prefix"))
        emit.prefix(
            call.keyword("url_prefix"), router_of(call), from_angles(prefix)[0], name and name + "."
        )
    for call in code.calls("register_blueprint", "add_namespace"):
        name = constant(call.keyword("name"))
        written = call.argument(1, "url_prefix", "path")
        emit.mount(
            written,
            mounted_router(call.argument(0, "blueprint")),
            router_of(call.receiver),
            from_angles(pattern_of(written))[0],
            name and name + ".",
            replaces_prefix=bool(written),
        )
    for call in code.calls("Api", "Namespace") if code.mentions("flask_rest") else ():
        if call.name == "Namespace":
            emit.prefix(call, router_of(call), _namespace_path(call))
        else:
            parent, prefix = router_of(call.argument(0, "app")), pattern_of(call.keyword("prefix"))
            emit.mount(call.label, router_of(call), parent, prefix)


def _namespace_path(call: Term) -> str:
    """Flask-RESTX puts a namespace below its name, unless it is given a path."""
    return from_angles(pattern_of(call.argument(2, "path") or call.argument(0, "name")))[0]
