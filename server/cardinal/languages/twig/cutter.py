"""What Twig adds to Jinja's syntax: getters, functions that name code, and component tags."""

from __future__ import annotations

import re

from cardinal.languages.jinja.cutter import JinjaCutter
from cardinal.syntax.cutout import Cutout
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN
from cardinal.syntax.links.keys import TEMPLATE

_COMPONENT = re.compile(r"<twig:([A-Z][\w:]*)")


def cut(path: str, text: str) -> Cutout:
    cutter = _TwigCutter(path, text, "php")
    cutter.cutout.glue("<?php ")
    for tag in _COMPONENT.finditer(text):
        cutter.component(*tag.span(1))
    return cutter.read()


class _TwigCutter(JinjaCutter):
    def attribute(self, name: str, start: int, end: int, is_called: bool) -> None:
        """`post.title` tries the property, and then `title`, `getTitle`, `isTitle`, `hasTitle`."""
        super().attribute(name, start, end, is_called)
        for prefix in ("get", "is", "has"):
            self.cutout.use(x.member(UNKNOWN, prefix + name[0].upper() + name[1:]), start, end)

    def function(self, name: str, start: int, end: int, limit: int) -> None:
        super().function(name, start, end, limit)
        if string := self.first_string(end + 1, limit):
            start, end = string[0] + 1, string[1] - 1
            if name in ("include", "source"):
                self.template(start, end)
            elif name == "component":
                self.component(start, end)
            elif name in ("constant", "controller", "enum", "enum_cases"):
                self._php_name(start, end)

    def component(self, start: int, end: int) -> None:
        parts = self.text[start:end].split(":")
        self.cutout.use(x.key(TEMPLATE, "/".join(["components", *parts])), start, end, "include")
        self.cutout.use(x.module(".".join(["App.Twig.Components", *parts])), start, end)

    def _php_name(self, start: int, end: int) -> None:
        """`App\\Entity\\Post::DRAFT`."""
        owner, _, member = self.text[start:end].partition("::")
        named = x.module(re.sub(r"\\+", ".", owner).strip("."))
        last = len(owner.rpartition("\\")[2])
        self.cutout.use(named, start + len(owner) - last, start + len(owner), "reference")
        if member:
            self.cutout.use(x.member(named, member), end - len(member), end, "reference")
