"""The query syntax. Whatever does not parse as syntax is text, so no query is malformed."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import islice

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
_MAX_WORDS_ON_LINES = 10
_PLAIN_WORDS = re.compile(r'[\w\s"*+-]*+')
_ESCAPED_FRAME = re.compile(r"\\n(?: {1,8}+|\\t)(?:at|File|from) [^\n]{1,300}?(?::|line )\d")
_LAST_NUMBER = re.compile(r"\w -(\d{3,9}+)$")
_MAX_REMARKS = 3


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

    def __str__(self) -> str:
        return f"{'-' * self.negated}{self.name}:{self.value}"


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
    # About what looks like syntax, but was read as text.
    remarks: tuple[str, ...] = ()
    # The text with its quotes, which in a pasted message mark a value.
    quoted_text: str = field(default="", compare=False)


def parse_query(typed: str) -> ParsedQuery:
    typed = _COLOUR.sub("", typed.encode("utf-8", "replace").decode().replace("\r\n", "\n"))
    if _ESCAPED_FRAME.search(typed):
        typed = "\n".join(map(_unescaped, typed.split("\n")))
    words = _ONLY_FILTER.sub("", typed).strip()
    if _is_long(typed, words):
        return _parse_long_text(typed)
    is_pasted = _PASTED.search(_QUOTED.sub("", words).rstrip()) is not None
    brackets = _bracketed_spans(typed)
    prefixes: list[str] = []
    conditions: list[Condition] = []
    filters: list[Filter] = []
    remarks = [
        f'`-{number}` was read as a number. Write -"{number}" to leave it out.'
        for number in ([] if is_pasted else _LAST_NUMBER.findall(words))
    ]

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
            if sign:
                remarks.append(_read_as_text(piece[0], "what looks like pasted code"))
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
        remarks=tuple(remarks[:_MAX_REMARKS]),
        quoted_text=marked.replace(_KEPT_QUOTE, '"'),
    )


def _is_long(typed: str, words: str) -> bool:
    """`words` is the query without its filters."""
    count = len(words.split())
    if len(words) > _MAX_TYPED_CHARS or count > _MAX_TYPED_WORDS:
        return True
    # A few words with operators are a typed query, even on several lines.
    is_typed = count <= _MAX_WORDS_ON_LINES and any(
        piece["sign"] or piece["filter"] for piece in _PIECE.finditer(typed)
    )
    is_diff = sum(line.startswith(("+", "-")) for line in words.split("\n")) > 1
    return "\n" in words and (is_diff or not (is_typed and _PLAIN_WORDS.fullmatch(words)))


def _unescaped(line: str) -> str:
    """A log in JSON keeps a whole stack trace on one line."""
    if not _ESCAPED_FRAME.search(line):
        return line
    return re.sub(r'\\([nt"\\/])', lambda each: {"n": "\n", "t": "\t"}.get(each[1], each[1]), line)


def _read_as_text(piece: str, place: str) -> str:
    return f"`{piece[:80]}` was read as text, since it stands in {place}."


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
    inner = (piece[0] for piece in pieces if start <= piece.start() < end)
    remarks = tuple(_read_as_text(piece, "a long text") for piece in islice(inner, _MAX_REMARKS))
    text = typed[start:end].strip()
    return ParsedQuery(text, filters=tuple(filters), is_long=True, remarks=remarks)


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
