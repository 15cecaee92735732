"""Routes in Go: `net/http`, chi, gin, echo, fiber, gorilla and httprouter."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import HOLE, pattern_of, text_of
from cardinal.frameworks.routes.patterns import from_braces, from_colons
from cardinal.frameworks.routes.routers import (
    ANY,
    VERBS,
    callee_of,
    function_router,
    hand_over,
    handler_of,
    method_of,
    mounted_router,
    origin_of,
    parameter_of,
    router_of,
    uses_of,
)
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile

_UPPER = (*(verb.upper() for verb in VERBS), "Any")
_TITLE = (*(verb.title() for verb in VERBS), "All")
_HANDLERS = ("Handle", "HandleFunc", "Handler", "HandlerFunc", "Method", "MethodFunc", "Match")
_GROUPS = ("Group", "Route", "PathPrefix")
_PASSING = frozenset({"Use", "With", "Subrouter", "StrictSlash", "Methods", "Path"})
_MAKERS = ("NewServeMux", "NewRouter", "NewMux")
_LIBRARIES = ("go-chi/", "gofiber/", "gin-gonic/", "labstack/echo", "gorilla/mux", "httprouter")
_PARAMETER = re.compile(rb"\b(\w++) \*?(?:gin\.I?Rout|(?:chi|fiber|mux)\.Router|echo\.Group)")
_METHOD = re.compile(rb'"(?:GET|POST|PUT|PATCH|DELETE)"|http\.Method[A-Z][a-z]+')
_WITH_METHOD = re.compile(r"([A-Z]+) +(.*)", re.S)


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    for method in code.matching(_METHOD) if not code.is_test else ():
        _read_row(method)
    has_library = code.mentions(*_LIBRARIES)
    if not has_library and not code.mentions(".Handle", ".GET(", ".POST(", '.Get("/', '.Post("/'):
        return
    for call in code.method_calls(*_UPPER, *_TITLE, *_HANDLERS, *["Add"] * has_library):
        if is_route(call):
            _read_route(call)
    if not has_library:
        return
    for call in code.method_calls(*_GROUPS, "Mount", "Use"):
        parent = router_of(call.receiver, _PASSING)
        first = call.argument(0)
        prefix = _patterns(pattern_of(first))[0] if first.form != "function" else ""
        if call.name == "Use":
            for each in call.arguments:
                emit.middleware(each, callee_of(each))
        elif call.name == "Mount":
            emit.mount(first, mounted_router(call.argument(1), _PASSING), parent, prefix)
        else:
            _read_group(call, parent, prefix)
    _read_handovers(code)


def is_route(call: Term) -> bool:
    """Whether `x.Get(...)` declares a route, and does not ask for one."""
    last, text = call.argument(-1), text_of(_path_of(call))
    if text is None or last.form not in ("function", "name", "member", "call", "map"):
        return False
    if last == _path_of(call) or last.text == "nil":
        return False
    if call.name == "Add":
        return bool(method_of(call.argument(0))) and len(call.arguments) > 2
    if call.name in _TITLE:
        is_routed = call.code.mentions("go-chi/", "gofiber/") or "ResponseWriter" in last.text[:80]
        is_named = bool(re.search(r"(?i)^(r|m)$|router$|mux$", call.receiver.name))
        is_client = bool(re.search(r"(?i)^http$|client", call.receiver.name))
        return (is_routed or is_named) and not is_client and text[:1] in ("/", "", HOLE)
    return "/" in text or call.name in _UPPER


def _path_of(call: Term) -> Term:
    """It follows any method, and gorilla may give it in an earlier call."""
    if len(call.arguments) == 1:
        earlier = (each for each in reversed(call.chain) if each.name in ("Path", "PathPrefix"))
        return next(earlier, call.code.nothing).argument(0)
    has_method = call.name in (*_HANDLERS, "Add") and len(call.arguments) > 2
    return call.argument(1 if has_method else 0)


def _patterns(written: str) -> list[str]:
    return from_braces(written) if "{" in written else from_colons(written)


def _read_route(call: Term) -> None:
    written = _path_of(call)
    text, router = pattern_of(written), router_of(call.receiver, _PASSING)
    listed = [a for e in call.chain + call.followers if e.name == "Methods" for a in e.arguments]
    if written == call.argument(1):
        listed = call.argument(0).items
    methods = [method for each in listed if (method := method_of(each))]
    if call.name.lower() in VERBS:
        methods = [call.name.upper()]
    elif parts := _WITH_METHOD.fullmatch(text):
        methods, text = [parts[1]], parts[2]
    steps = call.arguments[call.arguments.index(written) + 1 if written in call.arguments else 0 :]
    # Echo takes its middleware after the handler.
    chosen = steps[0 if call.code.mentions("labstack/echo") else -1]
    handler = handler_of(chosen)
    made = origin_of(handler.term)
    if made.name in _MAKERS or made.text.startswith("httprouter.New"):
        stripped = re.search(r'StripPrefix\("([^"]*)"', chosen.text)
        emit.mount(written, router_of(made), router, stripped[1] if stripped else "")
        for wrapper in handler.wrappers:
            emit.middleware(chosen.value.label, wrapper)
        return
    is_subtree = call.name in ("Handle", "HandleFunc") and not call.code.mentions(*_LIBRARIES[:5])
    text += "{rest...}" * (is_subtree and text.endswith("/") and text != "/")
    if written.parent.name == "PathPrefix":
        text = "{rest...}"  # The prefix is already its router's.
    steps += [each for link in call.chain if link.name == "With" for each in link.arguments]
    through = (*(callee_of(each) for each in steps if each != chosen), *handler.wrappers)
    served = x.first(x.field(handler.expression, "ServeHTTP"), handler.expression)
    held = served if call.name in ("Handle", "Handler", "Method") else handler.expression
    emit.route(written, methods or [ANY], _patterns(text), held, router, "", through)


def _read_row(method: Term) -> None:
    """A table's row: `{"GET", "/path", handler}`, with or without the names of its fields."""
    row = method.parent.parent if method.parent.form == "pair" else method.parent
    if row.form == "map":
        written = row.keyword("Path", "Pattern", "path", "pattern")
        given = next((p.parts[0] for p in row.pairs if "handle" in p.name.lower()), None)
    elif row.form == "list":
        written = next((p for p in row.parts if pattern_of(p).startswith("/")), row.code.nothing)
        after = row.parts[row.parts.index(written) + 1 :] if written else []
        given = next((p for p in after[:1] if p.value.form != "string" and p.text != "nil"), None)
    else:
        return
    if given and given.form in ("name", "member", "call") and pattern_of(written)[:1] == "/":
        handler, patterns = handler_of(given), _patterns(pattern_of(written))
        emit.route(
            written, [method_of(method)], patterns, handler.expression, through=handler.wrappers
        )


def _read_group(call: Term, parent: x.Expression, prefix: str) -> None:
    router = router_of(call, _PASSING)
    emit.mount(call.argument(0), router, parent, prefix)
    for each in call.arguments:
        if each.form == "function" and not call.code.mentions("gin-gonic/"):
            emit.mount(call.label, function_router(each), router)
        elif call.name == "Route" or call.code.mentions("go-chi/"):
            emit.mount(call.label, each.expression, router)
        else:
            emit.middleware(each, callee_of(each))


def _read_handovers(code: Code) -> None:
    """A router that is made here, or that a function is given, may be passed on."""
    uses = [use for made in code.calls(*_GROUPS, *_MAKERS) for use in uses_of(made, _PASSING)]
    given = {name.decode() for name in _PARAMETER.findall(code.parsed.source)}
    uses += [each for each in code.names(*given) if each.value == each and parameter_of(each)]
    hand_over(uses, _PASSING, (*_HANDLERS, "Mount", "StripPrefix", "ListenAndServe"))
