"""Thymeleaf's attributes: the fragments that they include, and the getters that they may call."""

from __future__ import annotations

import re

from cardinal.syntax.cutout import Cutout
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN
from cardinal.syntax.links.keys import TEMPLATE

_FRAGMENT = re.compile(
    r"""(?:(?:th[:-](?:replace|insert|include)|layout:decorat(?:e|or))=["']\s*+(?!~)|~\{\s*+)"""
    r"""(?P<name>[\w/.-]++)\s*+(?=::|["'}])"""
)
# `*{}` reads the members of the object that a form has selected.
_EXPRESSION = re.compile(r"(?P<mark>[$*])\{(?P<code>[^{}]*+)\}")
_NAME = re.compile(r"'[^']*+'?|#\w+\.\w+|\d\w*|(?P<dot>\.)?(?P<name>[^\W\d]\w*+)(?P<call>\()?")


def cut(path: str, text: str) -> Cutout:
    cutout = Cutout(text, "java")
    for fragment in _FRAGMENT.finditer(text):
        cutout.use(x.key(TEMPLATE, fragment["name"].lstrip("/")), *fragment.span("name"), "include")
    for expression in _EXPRESSION.finditer(text):
        for token in _NAME.finditer(text, *expression.span("code")):
            name = token["name"]
            if name and (token["dot"] or expression["mark"] == "*"):
                capital = name[0].upper() + name[1:]
                for each in (name,) if token["call"] else (name, "get" + capital, "is" + capital):
                    cutout.use(x.member(UNKNOWN, each), *token.span("name"))
    return cutout
