"""Uses of a route by its name: `reverse`, `url_for`, `route`, `issue_path` and their like."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant
from cardinal.languages import LANGUAGES
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile, UseKind
from cardinal.syntax.links.keys import ROUTE_NAME

_BUILDERS = frozenset(
    {"reverse", "reverse_lazy", "resolve_url", "reverse_url", "url_for", "url_path_for", "redirect"}
    | {"route", "to_route", "signedRoute", "temporarySignedRoute", "redirectToRoute", "generateUrl"}
    | {"assertRedirectToRoute", "RedirectToRoute", "CreatedAtRoute", "RouteUrl", "GetPathByName"}
)
# Elsewhere these names mean other things.
_TEMPLATE_BUILDERS = frozenset({"url", "path"})
_MAX_PARTS = 4
_NAME = re.compile(r"\.?[A-Za-z_][\w.:-]*")
_HELPER = re.compile(rb"_(?:path|url)\b")
_HELPER_NAME = re.compile(r"(\w+)_(?:path|url)")
_HELPER_OWNERS = ("", "url_helpers", "helpers", "main_app", "app", "h", "self", "view_context")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    # A request has already used the name that it was given, along with its method.
    used = {each.span for each in body.references if each.kind == "request"}
    if code.family == "ruby":
        found = [name.called or name for name in code.words(_HELPER)]
    else:
        found = code.calls(*_BUILDERS, *(_TEMPLATE_BUILDERS if _is_template(code) else ()))
    for term in found:
        at, name = _name_in(term)
        if name and at.span not in used:
            _use(at, name, _link_method(term), "link")


def named_route(written: Term, method: str) -> bool:
    """If a request's URL is built from a route's name, use that and return True."""
    held = written.value
    for _ in range(_MAX_PARTS):
        held = _first_part(held).value or held
    at, name = _name_in(held)
    if name:
        # The name may have been written in another function, such as a test's set-up.
        _use(at if at.definition == written.definition else written, name, method, "request")
    return bool(name)


def _first_part(term: Term) -> Term:
    """What starts `reverse("a") + "?b"`, `f"{url}?b"` or `"%s?b" % url`."""
    if term.form == "string":
        pieces = term.shape.pieces
        found = term.code.term(pieces[0] if pieces and isinstance(pieces[0], Node) else None)
    elif term.form == "format" and term.receiver.text[1:3] == "%s":
        found = next(iter(term.parts[0].items), term.code.nothing)
    else:
        found = term.parts[0] if term.form == "sum" else term.code.nothing
    return found


def _name_in(term: Term) -> tuple[Term, str]:
    """Where a route's name stands in a call that builds its URL, and that name."""
    code = term.code
    if code.family == "ruby":
        helper = _HELPER_NAME.fullmatch(term.name) if term.form in ("name", "call") else None
        # Locals and the names of parameters and methods have no reference.
        is_called = helper and term.label.span[:2] in code.references
        if helper and is_called and term.receiver.name in _HELPER_OWNERS:
            return term.label, helper[1] if not code.mentions(f"def {term.name}") else ""
        return term, ""
    is_builder = term.name in _BUILDERS or (term.name in _TEMPLATE_BUILDERS and _is_template(code))
    written = term.argument(0, "viewname", "endpoint", "name", "routeName")
    name = constant(written) if is_builder and term.form == "call" else ""
    # Laravel's `$request->route("id")` reads a parameter.
    if not _NAME.fullmatch(name) or (term.name == "route" and _has_own_meaning(term)):
        return term, ""
    return written, name


def _has_own_meaning(call: Term) -> bool:
    return bool(call.receiver) and call.receiver.name.lower() not in ("redirect", "url", "response")


def _is_template(code: Code) -> bool:
    return LANGUAGES[code.parsed.language].is_embedded


def _link_method(term: Term) -> str:
    """Rails gives one name to the routes that show, change and delete a thing."""
    if term.code.family != "ruby":
        return ""
    call = next((each for each in term.ancestors(4) if each.form == "call"), term.code.nothing)
    given = call.option("method") or call.option("data").keyword("turbo_method", "method")
    if given:
        return constant(given).upper()
    return "GET" if call.name.startswith(("link_to", "redirect", "assert_redirected")) else ""


def _use(at: Term, name: str, method: str, kind: UseKind) -> None:
    if at.code.family == "ruby":
        # Many methods end in `_path` without being a route's helper.
        emit.refer_if_found(at, x.key(ROUTE_NAME, name, method), kind)
    else:
        emit.refer(at, x.key(ROUTE_NAME, name, method), kind)
