"""The components, directives and filters that an application registers for all its templates."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import COMPONENT, FILTER, TAG
from cardinal.syntax.tags import pascal_case

_LOADED = re.compile(r"""\b(?:import|require)\(\s*["']([^"'\n]+)["']""")


def read(source: SourceFile, body: Body) -> None:
    for call in Code(source, body).calls("component", "directive", "filter"):
        named, held = call.argument(0), call.argument(1)
        if not (call.receiver and held and (name := constant(named))):
            continue
        if call.name == "component":
            emit.provide(named, COMPONENT, pascal_case(name), _holder(held))
        elif call.name == "directive":
            emit.provide(named, TAG, "v" + pascal_case(name), _holder(held))
        else:
            emit.provide(named, FILTER, name, _holder(held))


def _holder(held: Term) -> Expression:
    """What is registered, which may be loaded later or be written in place."""
    if held.form != "map" and (loaded := _LOADED.search(held.text)):
        return x.member(x.module(loaded[1]), "default")
    return held.expression if held.form in ("name", "member") else x.THIS_FILE
