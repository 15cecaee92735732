"""What Vue, Svelte and Astro share: scripts, and markup that sees the scripts' names.

The program has the scripts first, and then the markup's code in a block of its own.
"""

from __future__ import annotations

import re

from cardinal.syntax.cutout import Cutout, Range
from cardinal.syntax.tags import OpenElements, Tag, content_end

_SCRIPT_TYPE = re.compile(r"$|module|\w+/(java|type)script")
_DOTTED = re.compile(r"[\w$]+(?:\.[\w$]+)*")


class ComponentCutter:
    def __init__(self, text: str) -> None:
        self.text = text
        self.cutout = Cutout(text, "javascript")
        self.cutout.prose = None
        self.elements = OpenElements()
        self.scripts: list[Range] = []
        self.dialects: set[str] = set()

    def raw_element(self, tag: Tag) -> int:
        """Read a `<script>` or a `<style>`, and return where its content ends."""
        end = content_end(self.text, tag)
        if tag.name == "script" and _SCRIPT_TYPE.match(tag.value(self.text, "type")):
            self.scripts.append((tag.after, end))
            self.dialects.add(tag.value(self.text, "lang"))
        return end

    def expression(self, start: int, end: int) -> None:
        # Brackets also take a spread. The line end is for a comment at the end.
        self.cutout.wrap(";[", start, end, "\n];")

    def call(self, start: int, end: int) -> None:
        """A component's tag, or anything else that the markup names in order to run it."""
        if _DOTTED.fullmatch(self.text, start, end):
            self.cutout.wrap(";", start, end, "();")

    def finish(self) -> Cutout:
        cutout = self.cutout
        markup, cutout.pieces = cutout.pieces, []
        line = 1
        for start, end in self.scripts:
            # Scripts keep their lines, so that a comment above one is not taken for the next one's.
            cutout.glue("\n" * (cutout.position(start)[0] - line) or ";")
            cutout.copy(start, end)
            line = cutout.position(end)[0]
        cutout.outlined = len(cutout.pieces)
        if markup:
            cutout.glue("\n;{")
            cutout.pieces += markup
            cutout.glue(self.elements.close_to(0) + "}")
        if "tsx" in self.dialects:
            cutout.grammar = "tsx"
        elif self.dialects & {"ts", "typescript"}:
            cutout.grammar = "typescript"
        return cutout
