"""The query syntax. Whatever does not parse as syntax is text, so no query is malformed."""

from __future__ import annotations

import re
from dataclasses import dataclass

from cardinal.words.terms import TOKEN

FILTERS = ("path", "lang", "kind", "is")

_WORD = r"[^\W\d_][\w.:/#-]*"
_PIECE = re.compile(
    rf"""
    (?<!\S) (?P<sign>[+-]?) (?:
        (?P<filter>{"|".join(FILTERS)}):
        (?: "(?P<quoted>[^"]+)" | (?P<value>[^\s"':(){{}},;][^\s"]*+) )
      | ["“](?P<phrase>[^"“”\n]+)["”]
      | (?P<prefix>\w*[^\W_]_?)\*
      | (?P<word>_*{_WORD})
    ) (?!\S)
    """,
    re.X,
)
# Signs of pasted code or an error message, whose quotes and minus signs are not meant as syntax.
_PASTED = re.compile(r"\n\s*\S|[;{}]\s*$|\w\(.*\)|\s[=!+*/<>-]?=\s|\w+(Error|Exception):|\berror:")
_QUOTED = re.compile(r'(?<!\S)[+-]?(\w+:)?"[^"\n]+"(?!\S)')


@dataclass(frozen=True, slots=True)
class Condition:
    """Words that an entry must hold, adjacent and in order, or must not."""

    text: str
    negated: bool = False
    is_prefix: bool = False


@dataclass(frozen=True, slots=True)
class Filter:
    name: str
    value: str
    negated: bool = False


@dataclass(frozen=True, slots=True)
class ParsedQuery:
    # What the user is looking for: everything but filters, exclusions and prefixes.
    text: str
    prefixes: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()
    filters: tuple[Filter, ...] = ()
    # Whether the last word may still be being typed.
    is_open: bool = False


def parse_query(typed: str) -> ParsedQuery:
    typed = typed.encode("utf-8", "replace").decode()
    is_pasted = _PASTED.search(_QUOTED.sub("", typed)) is not None
    prefixes: list[str] = []
    conditions: list[Condition] = []
    filters: list[Filter] = []

    def take(piece: re.Match[str]) -> str:
        sign = piece["sign"]
        if piece["filter"]:
            filters.append(Filter(piece["filter"], piece["quoted"] or piece["value"], sign == "-"))
            return ""
        text = piece["phrase"] or piece["prefix"] or piece["word"]
        # `-v` is a command's flag far more often than the wish to exclude a letter.
        if (
            is_pasted
            or not TOKEN.search(text)
            or (sign and piece["word"] and len(text) == 1 and text.isascii())
        ):
            return piece[0]
        if sign or piece["phrase"]:
            conditions.append(Condition(text, sign == "-", piece["prefix"] is not None))
        if sign != "-" and piece["prefix"]:
            prefixes.append(text)
        return "" if sign == "-" or piece["prefix"] else text

    text = " ".join(_PIECE.sub(take, typed).split())
    is_open = bool(text) and text[-1].isalnum() and typed.endswith(text.split()[-1])
    return ParsedQuery(text, tuple(prefixes), tuple(conditions), tuple(filters), is_open)
