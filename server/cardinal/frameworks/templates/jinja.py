"""The filters, tests and globals that code gives Jinja, through Flask or an environment."""

from __future__ import annotations

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import FILTER, TAG

_NAMESPACES = {"filter": FILTER, "test": FILTER, "global": TAG}
_DECORATORS = [f"{app}template_{kind}" for app in ("", "app_") for kind in _NAMESPACES]
_TABLES = [f"{kind}s" for kind in _NAMESPACES]


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    for decorator in code.decorators(*_DECORATORS):
        if decorated := decorator.decorated:
            name = constant(decorator.argument(0, "name")) or decorated.name
            holder = x.definition(decorated.qualified_name)
            emit.provide(decorator.label, _namespace(decorator.name), name, holder)
    # Flask's take the function first, and Nunjucks' the name.
    for call in code.calls(*(f"add_{each}" for each in _DECORATORS)):
        function = call.argument(0, "f")
        name = constant(call.argument(1, "name")) or function.name
        emit.provide(call.label, _namespace(call.name), name, function.expression)
    for call in code.calls("addFilter", "addGlobal"):
        namespace = FILTER if call.name == "addFilter" else TAG
        emit.provide(call.label, namespace, constant(call.argument(0)), call.argument(1).expression)
    for word in code.names(*_TABLES):
        if word.parent.form == "member" and word.parent.label == word:
            _read_table(word.parent, _NAMESPACES[word.text[:-1]])
    for decorator in code.decorators("context_processor", "app_context_processor"):
        for pair in _returned_pairs(decorator):
            emit.provide(pair.label, TAG, pair.name, pair.parts[0].expression)


def _namespace(registration: str) -> str:
    return _NAMESPACES[registration.rpartition("_")[2]]


def _read_table(table: Term, namespace: str) -> None:
    """`env.filters["name"] = f` and `env.globals.update(name=f)`."""
    around = table.parent
    if around.form == "index" and around.parent.form == "assignment":
        name, value = around.argument(0), around.parent.parts[0]
        emit.provide(name, namespace, constant(name), value.expression)
    elif around.name == "update":
        call = around.label.called
        for pair in (*call.pairs, *call.argument(0).value.pairs):
            emit.provide(pair.label, namespace, pair.name, pair.parts[0].expression)


def _returned_pairs(decorator: Term) -> list[Term]:
    code, holder = decorator.code, decorator.node.parent if decorator.node else None
    function = holder.child_by_field_name("definition") if holder else None
    block = function.child_by_field_name("body") if function else None
    returns = (
        [each for each in block.named_children if each.type == "return_statement"] if block else []
    )
    return [
        pair
        for each in returns
        for value in each.named_children
        for pair in code.term(value).value.pairs
    ]
