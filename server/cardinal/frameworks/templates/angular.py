"""The selectors, pipes and template files that Angular's decorators declare."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code
from cardinal.frameworks.literals import constant
from cardinal.languages.angular.names import owner_key
from cardinal.linking.paths import folder_of, join
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import COMPONENT, FILTER

_EXCLUDED = re.compile(r":not\([^()]*\)")
_ATTRIBUTE = re.compile(r"\[([\w-]+)")


def read(source: SourceFile, body: Body) -> None:
    for decorator in Code(source, body).decorators("Component", "Directive", "Pipe"):
        if (decorated := decorator.decorated) is None:
            continue
        owner = x.definition(decorated.qualified_name)
        if decorator.name == "Pipe":
            named = decorator.option("name")
            emit.provide(named, FILTER, constant(named), owner)
        selectors = decorator.option("selector")
        for selector in _EXCLUDED.sub("", constant(selectors)).split(","):
            # Of `button[appSave]`, the attribute is what tells it from others.
            attributes = _ATTRIBUTE.findall(selector)
            text = f"[{attributes[-1]}]" if attributes else selector.strip()
            emit.provide(selectors, COMPONENT, text, owner)
        if url := constant(named := decorator.option("templateUrl")):
            emit.provide(named, COMPONENT, owner_key(join(folder_of(source.path), url)), owner)
            emit.refer(named, x.module(f"./{url}"), "render")
