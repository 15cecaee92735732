"""The filters, tests and functions of Twig's extensions."""

from __future__ import annotations

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code
from cardinal.frameworks.literals import constant
from cardinal.frameworks.templates.php_callables import callable_of
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import FILTER, TAG

_NAMESPACES = {"TwigFilter": FILTER, "TwigTest": FILTER, "TwigFunction": TAG}


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    for kind, namespace in _NAMESPACES.items():
        for call in code.calls(kind):
            named = call.argument(0, "name")
            emit.provide(
                named, namespace, constant(named), callable_of(call.argument(1, "callable"))
            )
        for attribute in code.decorators(f"As{kind}"):
            named = attribute.argument(0, "name")
            if decorated := attribute.decorated:
                holder = x.definition(decorated.qualified_name)
                emit.provide(named, namespace, constant(named), holder)
