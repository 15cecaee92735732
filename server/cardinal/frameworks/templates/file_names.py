"""A template that code names with its ending, as Django, Flask, Twig and Go's templates do.

Projects wrap their render calls in every way, so the string is what is looked for, not the call.
"""

from __future__ import annotations

import re
from itertools import islice

from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.templates.rendering import render
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import TEMPLATE

_STRING = re.compile(
    rb"""(["'])@?[\w./-]{1,200}\.(?:html?|txt|xml|j2|jinja2?|twig|njk|ejs|tmpl|gohtml)\1"""
)
_RENDERS = re.compile(r"(?i)render|template|inclusion_tag|view|^html$")
_MAX_HEIGHT = 6


def read(source: SourceFile, body: Body) -> None:
    if source.parsed is None or source.parsed.origins:
        return
    for string in Code(source, body).matching(_STRING):
        name = string.text[1:-1]
        if string.form == "string" and _is_template(string, name):
            # Twig's `@Shop/` names a root folder.
            name = name.partition("/")[2] if name.startswith("@") else name
            render(body, x.key(TEMPLATE, name), string)


def _is_template(string: Term, name: str) -> bool:
    """A bare `index.html` may be any file, unless the code around it speaks of templates."""
    if string.parent.form in ("sum", "format") or name.startswith(("/", ".")):
        return False
    if "/" in name or not name.endswith((".html", ".htm", ".txt", ".xml")):
        return True
    around = (each for each in string.ancestors(_MAX_HEIGHT) if each.form != "function")
    names = [each.name for each in islice(around, 3)]
    owner = string.definition
    return any(map(_RENDERS.search, [*names, owner.name if owner else ""]))
