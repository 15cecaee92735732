"""ASP.NET's attribute routes, conventional routes, minimal APIs, Razor Pages and middleware."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import HOLE, constant, join_paths, pattern_of
from cardinal.frameworks.routes.controllers import by_definition
from cardinal.frameworks.routes.patterns import from_braces
from cardinal.frameworks.routes.routers import (
    ANY,
    VERBS,
    methods_of,
    origin_of,
    parameter_of,
    router_of,
)
from cardinal.syntax.facts import Definition
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import ENTRY_POINT, MIDDLEWARE, ROUTE_NAME, application

_HTTP = {f"Http{verb.title()}": verb.upper() for verb in VERBS}
_MAPS = {f"Map{verb.title()}": verb.upper() for verb in VERBS} | {"Map": ANY, "MapMethods": ANY}
_CONNECTIONS = ("MapHub", "MapConnectionHandler")
_PASSING = frozenset(
    {"RequireAuthorization", "WithTags", "WithOpenApi", "HasApiVersion", "AddEndpointFilter"}
    | {"WithParameterValidation", "RequireRateLimiting", "RequireCors", "WithName", "WithMetadata"}
)
_STOCK_BASE = re.compile(r": *(Controller|ControllerBase|ApiController)\b")
_PAGE_HANDLER = re.compile(r"On(Get|Post|Put|Patch|Delete)(\w*?)(Async)?")
_PAGE_PATH = re.compile(r"(?:^|/)(?:Areas/(\w+)/)?Pages/(.*)\.cshtml\.cs$")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    marks = by_definition(
        code.decorators(*_HTTP, "Route", "RoutePrefix", "NonAction", "ActionName", "Area")
    )
    for each in code.definitions:
        owner = code.owner(each)
        if each.kind != "method" or owner is None or each.name == owner.name:
            continue
        if each.name in ("Invoke", "InvokeAsync") and "HttpContext" in each.signature:
            emit.register(code.place(each), MIDDLEWARE, owner.name, each)
        elif each.name == "ExecuteAsync" and "BackgroundService" in owner.signature:
            emit.register(code.place(each), ENTRY_POINT, "hosted service", each)
        elif (page := _PAGE_PATH.search(code.path)) and (
            named := _PAGE_HANDLER.fullmatch(each.name)
        ):
            _read_page(code, each, join_paths(page[1] or "", page[2]), named[1].upper(), named[2])
        elif each in marks or _is_action(code, each, owner):
            _read_action(code, each, owner, marks)
    for call in code.method_calls(*_MAPS, *_CONNECTIONS, "MapGroup", "MapControllerRoute"):
        if call.name == "MapGroup":
            _read_group(call)
        elif call.name == "MapControllerRoute":
            _read_convention(call)
        elif call.name in _CONNECTIONS:
            _read_connection(call)
        else:
            _read_endpoint(call)


def action_name(controller: str, action: str) -> str:
    """The name under which links find an action."""
    return f"{controller.removesuffix('Controller')}.{action.removesuffix('Async')}"


def _is_action(code: Code, method: Definition, owner: Definition) -> bool:
    words = method.signature.partition("(")[0].split()
    is_controller = owner.name.endswith("Controller") and "abstract" not in owner.signature
    is_plain = "public" in words and not {"static", "override"} & set(words)
    return is_controller and is_plain and code.mentions(".Mvc", "ActionResult", "ControllerBase")


def _read_action(
    code: Code, method: Definition, owner: Definition, marks: dict[Definition, list[Term]]
) -> None:
    own = {each.name: each for each in (*marks.get(owner, ()), *marks.get(method, ()))}
    if "NonAction" in own:
        return
    named = {key: constant(own[key].argument(0)) for key in ("ActionName", "Area") if key in own}
    tokens = {
        "controller": owner.name.removesuffix("Controller"),
        "action": named.get("ActionName") or method.name.removesuffix("Async"),
        "area": named.get("Area", ""),
    }
    prefixes = [
        pattern_of(_template(e)) for e in marks.get(owner, ()) if e.name.startswith("Route")
    ]
    given = [each for each in marks.get(method, ()) if each.name in (*_HTTP, "Route")]
    verbs = [_HTTP[each.name] for each in given if each.name in _HTTP and not _template(each)]
    routed = [each for each in given if _template(each)]
    is_inherited = owner.name.endswith("Controller") and not _STOCK_BASE.search(owner.signature)
    if not prefixes and is_inherited and given and not code.mentions("View("):
        # An API's base class mostly carries a route that ends in the controller's name.
        prefixes = [f"{HOLE}/[controller]"]
    handler = x.definition(method.qualified_name)
    name = action_name(tokens["controller"], tokens["action"])
    for mark in routed or [next(iter(given), code.nothing)]:
        template = pattern_of(_template(mark))
        if template.startswith(("/", "~/")):
            paths = [template.removeprefix("~")]
        elif prefixes or template:
            paths = [join_paths(prefix, template) for prefix in prefixes or [""]]
        else:
            paths = _conventional(tokens)
        at = _template(mark) or mark.label or code.place(method)
        methods = [_HTTP[mark.name]] if routed and mark.name in _HTTP else verbs or [ANY]
        filled = (re.sub(r"\[(\w+)\]", lambda m: tokens.get(m[1].lower(), HOLE), p) for p in paths)
        patterns = [pattern for path in filled for pattern in from_braces(path)]
        emit.route(at, methods, patterns, handler, name=name, through=[_constructor(owner)])
        emit.provide(mark.keyword("Name"), ROUTE_NAME, constant(mark.keyword("Name")), handler)


def _constructor(owner: Definition) -> x.Expression:
    return x.definition(f"{owner.qualified_name}.{owner.name}")


def _template(mark: Term) -> Term:
    return mark.argument(0, "template")


def _conventional(tokens: dict[str, str]) -> list[str]:
    """What the default `{controller=Home}/{action=Index}/{id?}` gives."""
    paths = ["[area]/[controller]/[action]/{id?}"]
    if tokens["action"] == "Index":
        paths += ["[area]/[controller]", *["[area]"] * (tokens["controller"] == "Home")]
    return paths


def _read_convention(call: Term) -> None:
    """A conventional route whose defaults pin it to one action."""
    written, defaults = call.argument(1, "pattern"), call.argument(2, "defaults")
    given = dict(re.findall(r'(controller|action) *= *"(\w+)"', defaults.text))
    if len(given) == 2 and "{action" not in written.text:
        handler = x.field(x.name(given["controller"] + "Controller"), given["action"])
        name = constant(call.argument(0, "name"))
        emit.route(written, [ANY], from_braces(pattern_of(written)), handler, name=name)


def _read_page(code: Code, method: Definition, page: str, verb: str, handler: str) -> None:
    paths = [page, *[page.removesuffix("Index")] * (page.rpartition("/")[2] == "Index")]
    paths = [join_paths(path, handler) for path in paths]
    emit.route(
        code.place(method), [verb], paths, x.definition(method.qualified_name), name="/" + page
    )


def _read_endpoint(call: Term) -> None:
    written, given = call.argument(0, "pattern"), call.argument(-1, "handler")
    if given.value.form == "string":
        written, given = given, written
    is_path = written.value.form in ("string", "sum") or call.name != "Map"
    if written == given or not is_path or given.form not in ("function", "name", "member"):
        return
    handler = emit.around(given) if given.form == "function" else given.expression
    names = [constant(each.argument(0)) for each in call.followers if each.name == "WithName"]
    methods = methods_of(call.argument(1)) if call.name == "MapMethods" else [_MAPS[call.name]]
    router, patterns = _router(call.receiver), from_braces(pattern_of(written))
    emit.route(written, methods or [ANY], patterns, handler, router, "".join(names[:1]))


def _read_connection(call: Term) -> None:
    """SignalR's `MapHub<Chat>("/chat")`, which the class serves whatever the method."""
    written, types = call.argument(0, "pattern"), call.label.node
    if written and types and (types := types.next_named_sibling):
        # The last word before the `>` is the class's own name.
        hub = call.code.term_at(types.end_byte - 2, types.end_byte - 1)
        patterns = from_braces(pattern_of(written))
        emit.route(written, [ANY], patterns, hub.expression, _router(call.receiver))


def _router(term: Term) -> x.Expression:
    """A group is handed to an extension method, which is known by its name alone."""
    function = parameter_of(origin_of(term, _PASSING))
    return application(f"aspnet {function.name}") if function else router_of(term, _PASSING)


def _read_group(call: Term) -> None:
    written, router = call.argument(0, "prefix"), router_of(call, _PASSING)
    emit.mount(written, router, _router(call.receiver), from_braces(pattern_of(written))[0])
    for name in call.code.words(re.compile(rb"Map\w+")):
        taker = name.called
        if taker.name not in (*_MAPS, "MapGroup") and origin_of(taker.receiver, _PASSING) == call:
            emit.mount(taker.label, application(f"aspnet {taker.name}"), router)
