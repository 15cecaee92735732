"""Laravel's views, Blade's custom directives and components, and Inertia's pages."""

from __future__ import annotations

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant
from cardinal.frameworks.templates.php_callables import callable_of
from cardinal.frameworks.templates.rendering import alternatives
from cardinal.languages.blade.names import view_key
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import COMPONENT, TAG

# Methods that take a view's name whatever their object: a response, a mail or a PDF.
_ANYWHERE = ("view", "markdown", "loadView", "inertia", "assertViewIs")
# And those that do so on these.
_FACTORIES = frozenset({"View", "view", "Inertia", "Mail"})
_OF_FACTORIES = ("make", "first", "render", "composer", "creator", "send")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    for call in code.calls(*_ANYWHERE, *_OF_FACTORIES):
        if call.name in _ANYWHERE or call.receiver.name in _FACTORIES:
            _render(call.argument(1 if call.receiver.name == "Route" else 0, "view"))
    for call in code.calls("Content"):
        for keyword in ("view", "markdown", "text", "html"):
            _render(call.keyword(keyword))
    for call in code.calls("directive", "if", "component") if code.mentions("Blade") else ():
        first, second = call.argument(0), call.argument(1)
        if call.receiver.name != "Blade" or not second:
            continue
        if call.name != "component":
            emit.provide(first, TAG, constant(first), callable_of(second))
        else:
            named, held = (first, second) if constant(first) else (second, first)
            emit.provide(named, COMPONENT, f"x-{constant(named)}", held.expression)


def _render(argument: Term) -> None:
    for term, name in alternatives(argument):
        emit.refer(term, view_key(name), "render")
