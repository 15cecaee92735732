"""Comments and strings by pattern, for text that no grammar covers.

It errs towards seeing a comment: a quote that does not close on its line opens no string, so one
apostrophe cannot hide the rest of a file.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cardinal.languages import language_for
from cardinal.languages.record import STYLE_NOTATION, Notation
from cardinal.lazy import lazy

_MARKUP = (
    r"(?ms)(?P<comment><!--.*?-->)"
    r"|<(?P<tag>script|style)\b[^>]*>(?P<code>.*?)</(?P=tag)\s*>"
    r"|\A\s*---\n(?P<front>.*?)^---$"
    r"""|<[A-Za-z][\w:.-]*\s(?:"[^"]*"|'[^']*'|[^<>"'])*+>"""
    r"|^(?P<fence>```+|~~~+)[^\n]*\n.*?^(?P=fence)"
)


class Region(NamedTuple):
    """A comment or a string, with its delimiters. Offsets count code points."""

    kind: Literal["comment", "string"]
    start: int
    end: int


class Lexer:
    """Patterns compile, and the text is read, on first use."""

    def __init__(self, path: str, text: str) -> None:
        self.language = language_for(path, text)
        self._text = text

    def region_at(self, offset: int) -> Region | None:
        regions = self._regions
        at = bisect_right(regions, offset, key=lambda region: region.start) - 1
        return regions[at] if at >= 0 and offset < regions[at].end else None

    def code(self) -> str:
        """The text with spaces for its comments, and underscores for its strings."""
        parts, position = [], 0
        for kind, start, end in self._regions:
            filler = " " if kind == "comment" else "_"
            first, *rest = self._text[start:end].split("\n")
            hidden = [filler * len(first), *(" " * len(line) for line in rest)]
            parts += [self._text[position:start], "\n".join(hidden)]
            position = end
        return "".join([*parts, self._text[position:]])

    def without_comments(self) -> str:
        """The text with only the line ends of its comments."""
        parts, position = [], 0
        for kind, start, end in self._regions:
            if kind == "comment":
                parts += [self._text[position:start], "\n" * self._text.count("\n", start, end)]
                position = end
        return "".join([*parts, self._text[position:]])

    @lazy
    def _regions(self) -> list[Region]:
        if self.language.is_markup:
            return list(self._markup_regions())
        return list(self._lex(self.language.notation, 0, len(self._text)))

    def _lex(self, notation: Notation, start: int, end: int) -> Iterator[Region]:
        tokens = re.compile(f"(?ms)(?P<comment>{notation.comment})|{notation.string}")
        return map(_region, tokens.finditer(self._text, start, end))

    def _markup_regions(self) -> Iterator[Region]:
        for token in re.finditer(_MARKUP, self._text):
            if token["tag"] == "style":
                yield from self._lex(STYLE_NOTATION, *token.span("code"))
            elif token["tag"] or token["front"] is not None:
                code = token.span("code" if token["tag"] else "front")
                yield from self._lex(self.language.notation, *code)
            else:
                yield _region(token)


def _region(token: re.Match[str]) -> Region:
    return Region("comment" if token["comment"] else "string", *token.span())
