"""A Svelte component, in the syntax of version 4 or 5."""

from __future__ import annotations

import re

from cardinal.languages.javascript.components import ComponentCutter
from cardinal.syntax import brackets
from cardinal.syntax.cutout import Cutout
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.tags import Attribute, Holes, Tag, read_tag

_NEXT = re.compile(r"<!--|</?[A-Za-z]|\{")
_KEYWORD = re.compile(r"\s*(:else\s+if\b|[#:/@][a-z]+|(?:const|let)(?=\s))?")
_AS = re.compile(r"\sas\s(?!\s*const\b)")
_SETTLED = re.compile(r"\s(?:then|catch)\b")
# Directives that name a function, and those whose name is also their value if they have none.
_RUN = frozenset({"use", "transition", "in", "out", "animate"})
_SHORTHAND = frozenset({"bind", "class", "style"})
_RUNES = frozenset({"$state", "$derived", "$effect", "$props", "$bindable", "$inspect", "$host"})


def cut(path: str, text: str) -> Cutout:
    return _SvelteCutter(text).read()


def _meaning(part: Expression) -> Expression | None:
    """`$count` reads the store `count`."""
    if part[0] == x.NAME and part[1].startswith("$") and part[1] not in _RUNES:
        return x.name(part[1][1:])
    return None


class _SvelteCutter(ComponentCutter):
    def read(self) -> Cutout:
        text, at = self.text, 0
        holes = Holes("{", self._after_hole)
        while found := _NEXT.search(text, at):
            if found[0] == "<!--":
                at = brackets.until(text, "-->", found.end())
            elif found[0] == "{":
                at = self._after_hole(found.start())
                self._hole(found.end(), at - 1)
            else:
                at = self._tag(read_tag(text, found.start(), holes))
        self.cutout.mean(_meaning)
        return self.finish()

    def _after_hole(self, start: int) -> int:
        return brackets.closing(self.text, start, brackets.SCRIPT) + 1

    def _tag(self, tag: Tag) -> int:
        if tag.is_end:
            self.cutout.glue(self.elements.close(tag.name))
            return tag.after
        if tag.name in ("script", "style"):
            return self.raw_element(tag)
        if tag.name[0].isupper() or "." in tag.name:
            self.call(tag.start, tag.end)
        received = [each for each in tag.attributes if each.name.startswith("let:")]
        for attribute in tag.attributes:
            if not attribute.name.startswith("let:"):
                self._attribute(attribute)
        if tag.is_empty:
            return tag.after
        self.elements.open(tag.name, "}" * bool(received))
        self.cutout.glue(";{" * bool(received))
        for each in received:
            start, end = each.holes[0] if each.holes else (each.start + 3, each.end + 1)
            self.cutout.wrap("let ", start + 1, end - 1, ";")
        return tag.after

    def _attribute(self, attribute: Attribute) -> None:
        directive, _, rest = attribute.name.partition(":")
        name = rest.partition("|")[0]
        start = attribute.start + len(directive) + 1
        if name and directive in _RUN:
            self.call(start, start + len(name))
        elif directive in _SHORTHAND and attribute.value is None and name.isidentifier():
            self.expression(start, start + len(name))
        for start, end in attribute.holes:
            self._hole(start + 1, end - 1)

    def _hole(self, start: int, end: int) -> None:
        head = _KEYWORD.match(self.text, start, end)
        assert head is not None
        keyword, start = head[1] or "", head.end()
        glue = self.cutout.glue
        if keyword.startswith("/"):
            glue(self.elements.close("#" + keyword[1:]))
        elif keyword.startswith("#"):
            self.elements.open(keyword, "}")
            self._block(keyword, start, end)
        elif keyword in (":then", ":catch") and "#await" in self.elements:
            glue("}{")
            self.cutout.wrap("let ", start, end, ";")
        elif keyword in ("@const", "const", "let"):
            self.cutout.wrap(";let ", start, end, "\n;")
        else:
            # What a branch declares is not seen in the next.
            is_branch = keyword.startswith(":") and any(
                block in self.elements for block in ("#if", "#each")
            )
            glue("}" * is_branch)
            self.expression(start, end)
            glue("{" * is_branch)

    def _block(self, keyword: str, start: int, end: int) -> None:
        """Read the head of a block, and open its scope."""
        cutout = self.cutout
        head = brackets.top_level(self.text, start, end, brackets.SCRIPT)
        if keyword == "#snippet":
            cutout.wrap(";function ", start, end, "\n")
            cutout.glue("{")
        elif keyword == "#each" and (words := list(_AS.finditer(head))):
            self._each(start, start + words[-1].start(), start + words[-1].end(), end)
        elif keyword == "#await" and (word := _SETTLED.search(head)):
            self.expression(start, start + word.start())
            cutout.glue("{")
            cutout.wrap("let ", start + word.end(), end, ";")
        else:
            self.expression(start, end)
            cutout.glue("{")

    def _each(self, start: int, source_end: int, names_start: int, end: int) -> None:
        """`source as item, index (key)`."""
        cutout = self.cutout
        names = brackets.top_level(self.text, names_start, end, brackets.SCRIPT).partition("(")[0]
        key = names_start + len(names)
        item, *others = brackets.split(self.text, names_start, key, ",", brackets.SCRIPT)
        cutout.glue(";for(const ")
        cutout.copy(*item)
        cutout.glue(" of (")
        cutout.copy(start, source_end)
        cutout.glue("\n)){")
        for other in others:
            cutout.wrap("let ", *other, ";")
        self.expression(key, end)
