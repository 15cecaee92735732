"""The query syntax. Whatever does not parse as syntax is text, so no query is malformed."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from cardinal.words.terms import TOKEN

FILTERS = ("path", "lang", "kind", "is")

_WORD = r"[^\W\d_][\w.:/#-]*+(?:\(\))?"
_FILTER = rf"""(?P<filter>{"|".join(FILTERS)}):
    (?: "(?P<quoted>[^"\n]+)" | (?P<value>[^\s"':(){{}},;][^\s"]*+) )"""
_PIECE = re.compile(
    rf"""
    (?<!\S) (?P<sign>[+-]?) (?:
        {_FILTER}
      | ["“](?P<phrase>[^"“”\n]+)["”] (?P<stop>[?.,!]?)
      | (?P<prefix>\w*[^\W_]_?)\*
      | (?P<word>_*+{_WORD})
    ) (?!\S)
    """,
    re.X,
)
_ONLY_FILTER = re.compile(rf"(?<!\S) (?P<sign>[+-]?) {_FILTER} (?!\S)", re.X)
# Signs of a pasted statement or error message, whose quotes and minus signs are no syntax.
_PASTED = re.compile(r"[;{}]$|\s[=!+*/<>-]?=\s|\w(Error|Exception):|\berror:")
_COLOUR = re.compile(r"\x1b\[[\d;]*+m")
_QUOTED = re.compile(r'(?<!\S)[+-]?(\w+:)?"[^"\n]+"(?!\S)')
_BRACKET_OR_QUOTE = re.compile(r'(?<!\S)[+-]?"[^"\n]+"(?!\S)|[()]')
# No query holds a lone surrogate once it is cleaned.
_KEPT_QUOTE = "\ud800"
# A single line of more words than this is a paragraph, and read as pasted text is.
_MAX_TYPED_WORDS = 40
_MAX_TYPED_CHARS = 2000


@dataclass(frozen=True, slots=True)
class Condition:
    """Words that an entry must hold, adjacent and in order, or must not."""

    text: str
    negated: bool = False
    is_prefix: bool = False
    # Whether it is in quotes and has no sign. In a sentence, such quotes may be mere punctuation.
    is_quotation: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Filter:
    name: str
    value: str
    negated: bool = False
    # A value in quotes is one value, whatever commas it holds.
    is_quoted: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class ParsedQuery:
    # What the user is looking for: everything but filters, exclusions and prefixes. Only a long
    # text keeps its line breaks.
    text: str
    prefixes: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()
    filters: tuple[Filter, ...] = ()
    # Whether the last word may still be being typed.
    is_open: bool = False
    # Whether it is pasted text, such as an issue or a log, and not a typed query.
    is_long: bool = False
    # What looks like `+must` or `-not`, but stands in pasted code and so was read as text.
    read_as_text: tuple[str, ...] = ()
    # The text with its quotes, which in a pasted message mark a value.
    quoted_text: str = field(default="", compare=False)


def parse_query(typed: str) -> ParsedQuery:
    typed = _COLOUR.sub("", typed.encode("utf-8", "replace").decode().replace("\r\n", "\n"))
    words = _ONLY_FILTER.sub("", typed).strip()
    if "\n" in words or len(words) > _MAX_TYPED_CHARS or len(words.split()) > _MAX_TYPED_WORDS:
        return _parse_long_text(typed)
    is_pasted = _PASTED.search(_QUOTED.sub("", words).rstrip()) is not None
    brackets = _bracketed_spans(typed)
    prefixes: list[str] = []
    conditions: list[Condition] = []
    filters: list[Filter] = []
    read_as_text: list[str] = []

    def take(piece: re.Match[str]) -> str:
        sign = piece["sign"]
        if piece["filter"]:
            filters.append(_filter_of(piece))
            return ""
        text = piece["phrase"] or piece["prefix"] or piece["word"]
        # `-v` is a command's flag far more often than the wish to exclude a letter.
        is_flag = sign and piece["word"] and len(text) == 1 and text.isascii()
        if is_flag or not TOKEN.search(text) or any(piece.start() in span for span in brackets):
            return piece[0]
        if is_pasted:
            read_as_text.extend([piece[0]] if sign else [])
            return piece[0]
        if sign or piece["phrase"]:
            is_prefix = piece["prefix"] is not None
            conditions.append(Condition(text.removesuffix("()"), sign == "-", is_prefix, not sign))
        if sign != "-" and piece["prefix"]:
            prefixes.append(text)
        if sign == "-" or piece["prefix"]:
            return ""
        return f"{_KEPT_QUOTE}{text}{_KEPT_QUOTE}{piece['stop']}" if piece["phrase"] else text

    marked = " ".join(_PIECE.sub(take, typed).split())
    text = marked.replace(_KEPT_QUOTE, "")
    return ParsedQuery(
        text,
        tuple(prefixes),
        tuple(conditions),
        tuple(filters),
        is_open=bool(text) and text[-1].isalnum() and typed.endswith(text.split()[-1]),
        read_as_text=tuple(read_as_text),
        quoted_text=marked.replace(_KEPT_QUOTE, '"'),
    )


def _parse_long_text(typed: str) -> ParsedQuery:
    """Only the filters before and after the text count. Inside, `is:open` is part of the story."""
    pieces = list(_ONLY_FILTER.finditer(typed))
    filters, start, end = [], 0, len(typed)
    for piece in pieces:
        if typed[start : piece.start()].strip():
            break
        filters.append(_filter_of(piece))
        start = piece.end()
    for piece in reversed(pieces[len(filters) :]):
        if typed[piece.end() : end].strip():
            break
        filters.append(_filter_of(piece))
        end = piece.start()
    return ParsedQuery(typed[start:end].strip(), filters=tuple(filters), is_long=True)


def _filter_of(piece: re.Match[str]) -> Filter:
    value = piece["quoted"] or piece["value"]
    return Filter(piece["filter"], value, piece["sign"] == "-", piece["quoted"] is not None)


def _bracketed_spans(typed: str) -> list[range]:
    """The arguments of calls, where a minus is arithmetic and quotes make a string."""
    spans, opened = [], []
    for mark in _BRACKET_OR_QUOTE.finditer(typed):
        if mark[0] == "(":
            opened.append(mark.start())
        elif mark[0] == ")" and opened:
            spans.append(range(opened.pop(), mark.end()))
    return spans
