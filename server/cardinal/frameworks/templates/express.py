"""The views that Express, Koa, Fastify, hapi and NestJS render."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code
from cardinal.frameworks.templates.rendering import alternatives
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import TEMPLATE

# `render` is also React's and many a library's, and none of those takes such a string.
_VIEW_NAME = re.compile(r"[\w./{}-]+")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    calls = [call for call in code.calls("render", "view") if call.receiver]
    for call in (*calls, *code.decorators("Render")):
        for term, name in alternatives(call.argument(0)):
            if _VIEW_NAME.fullmatch(name):
                name = name.removeprefix("./").lstrip("/")
                keys = (x.key(TEMPLATE, each) for each in (name, f"{name}/index"))
                emit.refer(term, x.first(*keys), "render")
