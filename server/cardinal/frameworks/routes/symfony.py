"""The routes, commands and listeners that Symfony declares with attributes."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code
from cardinal.frameworks.literals import constant, join_paths
from cardinal.frameworks.routes.controllers import above, by_definition, paths_of
from cardinal.frameworks.routes.patterns import from_braces
from cardinal.frameworks.routes.routers import ANY, methods_of
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import COMMAND, ENTRY_POINT


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    found = by_definition(code.decorators("Route"))
    for target, decorators in found.items():
        handler, outer = x.definition(target.qualified_name), above(code, found, target)[:1]
        if target.kind == "class":
            if any(each in found for each in code.members(target)):
                continue
            handler = x.first(x.field(handler, "__invoke"), handler)
        for decorator in decorators:
            path = join_paths(*(paths_of(e.argument(0, "path"))[0] for e in (*outer, decorator)))
            emit.route(
                decorator.argument(0, "path") or decorator.label,
                methods_of(decorator.keyword("methods")) or [ANY],
                from_braces(re.sub(r"<[^<>]*>", "", path)),
                handler,
                name="".join(constant(each.argument(1, "name")) for each in (*outer, decorator)),
            )
    _read_registrations(code)


def _read_registrations(code: Code) -> None:
    for decorator in code.decorators("AsCommand", "AsEventListener", "AsMessageHandler"):
        target, written = decorator.decorated, decorator.argument(0, "name")
        if target and decorator.name == "AsCommand":
            command = x.definition(target.qualified_name)
            run = x.first(x.field(command, "execute"), x.field(command, "__invoke"), command)
            emit.provide(written, COMMAND, constant(written), run)
        else:
            emit.register(decorator.label, ENTRY_POINT, f"#[{decorator.name}]", target)
