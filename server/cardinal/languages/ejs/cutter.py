"""An EJS template's JavaScript."""

from __future__ import annotations

import re

from cardinal.syntax.cutout import Cutout
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.keys import TEMPLATE
from cardinal.syntax.percent_tags import percent_tags

_INCLUDE = re.compile(r"""\b(?:include|layout|partial)\(\s*(["'])(?P<name>[\w./-]+)\1\s*[,)]""")
_GLOBALS = frozenset({"JSON", "Math", "Object", "Array", "Date", "String", "Number", "include"})


def cut(path: str, text: str) -> Cutout:
    cutout = Cutout(text, "javascript")
    cutout.glue("{")
    for mark, start, end in percent_tags(text):
        cutout.wrap(";" if mark in ("=", "-") else "", start, end, "\n")
        for named in _INCLUDE.finditer(text, start, end):
            name = named["name"]
            ending = "" if "." in name.rpartition("/")[2] else "." + path.rpartition(".")[2]
            beside = x.module(f"./{name}{ending}")
            found = x.first(beside, x.key(TEMPLATE, name.lstrip("/")))
            cutout.use(found, *named.span("name"), "include")
    cutout.glue("}")
    cutout.mean(_meaning)
    return cutout


def _meaning(part: Expression) -> Expression | None:
    """A free name is whatever the handler passed in."""
    return x.member(UNKNOWN, part[1]) if part[0] == x.NAME and part[1] not in _GLOBALS else None
