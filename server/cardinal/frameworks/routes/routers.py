"""What routes are made of in every framework: methods, routers and handlers."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Term
from cardinal.frameworks.literals import constant
from cardinal.languages.javascript.keys import WHOLE
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression

VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
ANY = ""
# The members of a class that serves each method with a method of that name.
VERB_MEMBERS = tuple((verb.upper(), verb) for verb in VERBS)

# What a function that makes a handler is given, as against a handler that it wraps.
_DEPENDENCY = re.compile(r"(?i)(db|store|cfg|conf|config|log|logger|svc|service|repo|ctx|opts)$")
_FACTORY = re.compile(r"(?i)(handle|make|new|create|serve)(?!r?(func)?$)")
_MAX_WRAPPERS = 8


class Handler(NamedTuple):
    # What the route's code names, once any wrappers are taken off.
    term: Term
    expression: Expression
    wrappers: tuple[Expression, ...]


def method_of(term: Term) -> str:
    """The method that `"post"`, `http.MethodPost` or `RequestMethod.POST` names, or ""."""
    held = term.value if term.name.lower().endswith(("method", "verb")) else term
    word = constant(held) if held.form == "string" else ""
    if held.form in ("name", "member") and (held.name.isupper() or "Method" in held.text):
        word = held.name.removeprefix("Method")
    return word.upper() if word.lower() in VERBS else ""


def methods_of(term: Term) -> list[str]:
    return [method for each in term.items if (method := method_of(each))]


def handler_of(term: Term) -> Handler:
    """The handler in `view`, `login_required(view)`, `View.as_view()` or `make_handler(db)`."""
    wrappers: list[Expression] = []
    for _ in range(_MAX_WRAPPERS):
        is_local = term.last_assignment.function or term.value.name == "as_view"
        term = term.value if is_local and term.value.form == "call" else term
        if term.form != "call":
            break
        if term.name in ("as_view", "as_asgi", "bind"):
            return Handler(term.receiver, term.receiver.expression, tuple(wrappers))
        inner = next(filter(_may_handle, term.arguments), None)
        callee = callee_of(term)
        if inner is None or (inner.form != "function" and _FACTORY.match(term.name)):
            return Handler(term, callee, tuple(wrappers))
        wrappers.append(callee)
        term = inner
    held = emit.around(term) if term.form == "function" else term.expression
    return Handler(term, held, tuple(wrappers))


def _may_handle(term: Term) -> bool:
    if term.form in ("name", "member"):
        is_text = term.value.form == "string"
        return not is_text and not _DEPENDENCY.search(term.name) and not parameter_of(term)
    return term.form in ("function", "call")


def callee_of(term: Term) -> Expression:
    """What is named by `guard`, `guard()` and `guard(a)(b)`."""
    found = term.expression
    while term.callee.form == "call":
        term = term.callee
        found = term.expression
    return found[1] if found[0] == x.CALL else found


def router_of(term: Term, passing: Collection[str] = ()) -> Expression:
    """What stands for a router, here and in other files. Calls in `passing` return their receiver.

    A variable of file scope stands for itself. A function stands for the router that it is given or
    that it returns. Any other router is known by the place where it is made.
    """
    made = origin_of(term, passing)
    if made.form != "call":
        function = parameter_of(made)
        return function_router(function) if function else made.expression
    followers = made.followers
    whole = followers[-1] if followers else made
    if any(each.name not in passing for each in followers):
        return _unnamed(made)
    assigned, owner = whole.parent, whole.class_
    if assigned.form != "assignment":
        exported = whole.definition
        is_default = exported and exported.name == "default" and not whole.function
        return x.definition("default") if is_default else _unnamed(made)
    while assigned.parent.form == "assignment":
        assigned = assigned.parent
    if assigned.label.text == "module.exports":
        return x.first(x.member(x.THIS_FILE, WHOLE), _unnamed(made))
    if assigned.label.form == "member":
        return x.first(assigned.label.expression, _unnamed(made))
    if not assigned.function:
        return x.definition(f"{owner.qualified_name}.{assigned.name}" if owner else assigned.name)
    returns = re.search(rf"\breturn {re.escape(assigned.name)}\b(?![.(])", assigned.function.text)
    return function_router(assigned.function) if returns else _unnamed(made)


def mounted_router(term: Term, passing: Collection[str] = ()) -> Expression:
    """The same as `router_of`, but a call may also be that of a function which makes a router."""
    loops = (each for each in term.ancestors() if each.form == "loop" and each.name == term.text)
    if listed := next(loops, term.code.nothing).argument(0):
        named = (router_of(each, passing) for each in listed.items)
        # `x.union` would keep only the first few.
        return (x.UNION, *named) if listed.value.form == "list" else x.element(listed.expression)
    made = origin_of(term, passing)
    if made.form == "call" and made.shape.expression is not UNKNOWN:
        return made.shape.expression
    return x.union((router_of(term, passing), callee_of(made) if made.form == "call" else UNKNOWN))


def hand_over(uses: Iterable[Term], passing: Collection[str], stock: Collection[str]) -> None:
    """Mount each function, apart from the `stock` ones, that one of these routers is given to."""
    for use in uses:
        call = use.parent
        if call.form == "call" and use in call.arguments and call.name not in stock:
            emit.mount(use, callee_of(call), router_of(use, passing))


def uses_of(made: Term, passing: Collection[str]) -> list[Term]:
    """The call that makes a router, or else each use of the variable that it is put in."""
    assigned = (made.followers or [made])[-1].parent
    if assigned.form != "assignment":
        return [made]
    return [each for each in made.code.names(assigned.name) if origin_of(each, passing) == made]


def origin_of(term: Term, passing: Collection[str] = ()) -> Term:
    """The call that made a router, or else the name by which it came into this file or function."""
    for _ in range(256):
        held = term.value
        if held.form == "call" and held.name in passing and held.receiver:
            term = held.receiver
        else:
            return held if held.form in ("call", "name", "member") else term
    return term


def function_router(function: Term) -> Expression:
    definition = (function.label or function).definition
    is_own = definition and (function.label.name or definition.start_line == function.span[0])
    if definition and is_own and function.parent.form != "call":
        return x.definition(definition.qualified_name)
    return _unnamed(function)


def _unnamed(term: Term) -> Expression:
    assert term.node is not None
    return x.definition(f"@{term.node.start_byte}-{term.node.end_byte}")


def parameter_of(term: Term) -> Term | None:
    """The function whose parameter `term` names, or is a member of."""
    while term.form == "member":
        term = term.receiver
    function = term.function if term.form == "name" and term.name not in ("self", "cls") else None
    while function and term.name not in function.parameters:
        function = function.function
    return function or None
