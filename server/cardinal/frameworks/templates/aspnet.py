"""The views, partials, layouts and view components of ASP.NET's MVC and Razor Pages."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant
from cardinal.frameworks.templates.rendering import alternatives
from cardinal.languages.razor.names import is_razor, view_component, view_key
from cardinal.syntax.facts import Definition
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile

_PARTIALS = ("Partial", "PartialAsync", "RenderPartial", "RenderPartialAsync")
_PAGE_HANDLER = re.compile(r"On(Get|Post|Put|Delete|Patch|Head)")


def read(source: SourceFile, body: Body) -> None:
    code, path = Code(source, body), source.path
    renamed = {
        each.decorated: constant(each.argument(0)) or each.argument(0).argument(0).name
        for each in code.decorators("ActionName")
    }
    for call in code.calls("View", "PartialView"):
        if call.is_own and call.class_:
            _read_view(call, call.class_.name, renamed)
    named = [call.argument(0) for call in code.calls(*_PARTIALS)]
    named += [each.parts[0] for each in code.assignments("Layout") if is_razor(path)]
    for term, name in (each for argument in named for each in alternatives(argument)):
        emit.refer(term, view_key(path, name), "render")
    for call in code.calls("InvokeAsync", "ViewComponent"):
        if call.receiver.name in ("Component", "") and (name := constant(call.argument(0))):
            emit.refer(call.argument(0), view_component(name), "call")
    if is_razor(page := path.removesuffix(".cs")) and page != path:
        for each in code.definitions:
            if each.kind == "class" or _PAGE_HANDLER.match(each.name):
                markup = x.within("razor", "markup")
                emit.refer(code.place(each), markup, "render")


def _read_view(call: Term, class_name: str, renamed: dict[Definition | None, str]) -> None:
    code, method, first = call.code, call.definition, call.argument(0, "viewName")
    names = alternatives(first)
    if first.form == "call" and first.name == "nameof":
        names = [(call.label, first.argument(0).name)]
    if method and method.name.startswith("Invoke") and not class_name.endswith("Controller"):
        folder = "Components/" + class_name.removesuffix("ViewComponent")
        for term, name in names or [(call.label, "Default")]:
            whole = name if name.startswith(("~", "/")) else f"{folder}/{name}"
            emit.refer(term, view_key(code.path, whole, "Shared"), "render")
    elif method and (names or len(call.arguments) < 2):
        action = renamed.get(method) or method.name.removesuffix("Async")
        for term, name in names or [(call.label, action)]:
            emit.refer(
                term, view_key(code.path, name, class_name.removesuffix("Controller")), "render"
            )
