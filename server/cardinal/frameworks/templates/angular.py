"""The selectors, pipes and template files that Angular's decorators declare."""

from __future__ import annotations

import re

from cardinal.frameworks.calls import Code
from cardinal.frameworks.literals import constant
from cardinal.frameworks.templates.rendering import provide, render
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
            provide(body, FILTER, constant(named), named, owner)
        selectors = decorator.option("selector")
        for selector in _EXCLUDED.sub("", constant(selectors)).split(","):
            # Of `button[appSave]`, the attribute is what tells it from others.
            attributes = _ATTRIBUTE.findall(selector)
            text = f"[{attributes[-1]}]" if attributes else selector.strip()
            provide(body, COMPONENT, text, selectors, owner)
        if url := constant(named := decorator.option("templateUrl")):
            provide(body, COMPONENT, owner_key(join(folder_of(source.path), url)), named, owner)
            render(body, x.module(f"./{url}"), named)
