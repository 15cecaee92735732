"""An Astro component, whose markup and expressions nest within each other as JSX's do."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from cardinal.languages.javascript.components import ComponentCutter
from cardinal.syntax import brackets
from cardinal.syntax.cutout import Cutout
from cardinal.syntax.tags import Holes, OpenElements, content_end, read_tag

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?P<code>.*?)(?:^---[ \t]*$|\Z)", re.S | re.M)
_IN_MARKUP = re.compile(r"<!--|</?[A-Za-z>]|\{")
_IN_CODE = re.compile(rf"<!--|<[A-Za-z>]|{brackets.SCRIPT.pattern}", re.S)
# After these a `<` compares, or opens type arguments.
_OPERAND = re.compile(r"(?:[\w$)\]](?<!\breturn)) ?\Z")


@dataclass(slots=True)
class _Level:
    """Markup, and the expression in it that is being read."""

    elements: OpenElements = field(default_factory=OpenElements)
    braces: int = 0


def cut(path: str, text: str) -> Cutout:
    return _AstroCutter(text).read()


class _AstroCutter(ComponentCutter):
    def read(self) -> Cutout:
        self.dialects.add("ts")
        self._levels = [_Level()]
        at = 0
        if front := _FRONT_MATTER.match(self.text):
            self.scripts.append(front.span("code"))
            at = front.end()
        while at < len(self.text):
            at = self._code(at) if self._levels[-1].braces else self._markup(at)
        return self.finish()

    def _markup(self, at: int) -> int:
        found = _IN_MARKUP.search(self.text, at)
        if found is None:
            return len(self.text)
        if found[0] == "<!--":
            return brackets.until(self.text, "-->", found.end())
        if found[0] == "{":
            self._levels[-1].braces = 1
            self.cutout.glue(";[")
            return found.end()
        at = self._tag(found.start())
        if len(self._levels) > 1 and not self._levels[-1].elements:
            self._levels.pop()
            self.cutout.glue("})")
        return at

    def _tag(self, start: int) -> int:
        text, elements = self.text, self._levels[-1].elements
        holes = Holes("{", lambda at: brackets.closing(text, at, brackets.SCRIPT) + 1, False)
        tag = read_tag(text, start, holes)
        if tag.is_end:
            elements.close(tag.name)
            return tag.after
        if tag.name[:1].isupper() or "." in tag.name:
            self.call(tag.start, tag.end)
        for attribute in tag.attributes:
            for first, last in attribute.holes:
                self.expression(first + 1, last - 1)
        if not tag.is_empty:
            elements.open(tag.name)
        if tag.name in ("script", "style"):
            return self.raw_element(tag)
        return content_end(text, tag) if tag.get("is:raw") else tag.after

    def _code(self, start: int) -> int:
        """Copy an expression up to its end, or up to the next markup in it."""
        text, level, at = self.text, self._levels[-1], start
        while token := _IN_CODE.search(text, at):
            at = token.end()
            if token[0] == "`":
                at = brackets.closing(text, token.start(), brackets.SCRIPT) + 1
            elif token[0] == "<!--":
                self.cutout.copy(start, token.start())
                return brackets.until(text, "-->", at) + len("-->")
            elif token[0][0] == "<":
                if not _OPERAND.search(text[max(start, token.start() - 8) : token.start()]):
                    self.cutout.copy(start, token.start())
                    self.cutout.glue("(()=>{")
                    self._levels.append(_Level())
                    return token.start()
            else:
                level.braces += (token[0] == "{") - (token[0] == "}")
                if not level.braces:
                    self.cutout.copy(start, token.start())
                    self.cutout.glue("\n];")
                    return at
        self.cutout.copy(start, len(text))
        return len(text)
