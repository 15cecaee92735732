"""Find where an expression in a template ends, without parsing it.

A bracket that is never closed ends with the text, so that a cutter reads nothing twice.
"""

from __future__ import annotations

import re

_QUOTED = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
_COMMENT = r"/\*.*?(?:\*/|\Z)|(?<!:)//[^\n]*"
_REGEX = r"(?<=[(,=:]) ?/(?![/*>])(?:\\.|\[[^\]\n]{0,80}+\]|[^/\n\\]){1,200}+/"


def tokens(*skipped: str) -> re.Pattern[str]:
    """A language's brackets, and the strings and comments in which they do not count."""
    # Passing over escapes keeps a quote that is not closed from being tried again and again.
    return re.compile("|".join((*skipped, r"\\.", r"[()\[\]{}]")), re.S)


PLAIN = tokens(_QUOTED)
C_LIKE = tokens(_QUOTED, _COMMENT)
SCRIPT = tokens(_QUOTED, _COMMENT, _REGEX, "`")

_IN_TEMPLATE_STRING = re.compile(r"\\.|`|\$\{", re.S)
_OPENERS = frozenset({"(", "[", "{", "${", "`"})
_CLOSERS = frozenset(")]}")


def closing(text: str, start: int, language: re.Pattern[str], end: int | None = None) -> int:
    """The offset of the bracket or backtick that closes the one at `start`, or else `end`."""
    end = len(text) if end is None else end
    opened = [text[start]]
    at = start + 1
    while token := (_IN_TEMPLATE_STRING if opened[-1] == "`" else language).search(text, at, end):
        at, mark = token.end(), token[0]
        if mark in _CLOSERS or mark == opened[-1] == "`":
            # While `{a(}` is being typed, its brace still ends it.
            while mark == "}" and len(opened) > 1 and opened[-1] in "([":
                opened.pop()
            if mark in ")]" and opened[-1] in ("{", "${"):
                continue
            opened.pop()
            if not opened:
                return token.start()
        elif mark in _OPENERS:
            opened.append(mark)
    return end


def top_level(text: str, start: int, end: int, language: re.Pattern[str]) -> str:
    """The text of a range, with underscores for strings, comments and what is in brackets."""
    parts, at = [], start
    while token := language.search(text, at, end):
        parts.append(text[at : token.start()])
        if token[0] in _OPENERS:
            close = closing(text, token.start(), language, end)
            at = min(close + 1, end)
            parts.append(token[0] + "_" * (close - token.end()) + text[close:at])
        else:
            at = token.end()
            parts.append("_" * len(token[0]))
    return "".join(parts) + text[at:end]


def split(
    text: str, start: int, end: int, separator: str, language: re.Pattern[str]
) -> list[tuple[int, int]]:
    """The ranges between the separators that are outside all brackets and strings."""
    ranges = []
    for part in top_level(text, start, end, language).split(separator):
        ranges.append((start, start + len(part)))
        start += len(part) + len(separator)
    return ranges


def until(text: str, mark: str, start: int) -> int:
    """The offset of the next `mark`, or else the end of the text."""
    found = text.find(mark, start)
    return len(text) if found < 0 else found
