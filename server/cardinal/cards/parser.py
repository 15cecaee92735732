# llmnav/1 module
# id=cards.parse
# role=Read the fields of located cards, keeping the place of every key and value.
# invariant=No text makes it raise.
# stability=contract
# /llmnav
"""Turn a file's text and its `CardLayout` into cards. Broken input is data: nothing here raises."""

from __future__ import annotations

import re
from bisect import bisect_left

from cardinal.cards.locate import CardLayout, Placement, with_lf
from cardinal.cards.model import CLOSERS, Card, CardField, Span, Word
from cardinal.cards.vocabulary import LIST_KEYS, REPEATED_KEYS, SCALAR_KEYS

_GUTTER = r"\s*+\*?+\s?+(?:([a-z][a-z0-9_-]*)=\s*)?"
_BODY_LINES = {
    opener: re.compile(_GUTTER if opener in CLOSERS else rf"(?:\s*{opener})?{_GUTTER}")
    for opener in (*CLOSERS, "//", "#", "--")
}


def parse_cards(path: str, stored: str, layout: CardLayout) -> tuple[Card, ...]:
    """The cards of a file. `stored` keeps its own line ends, and has no byte-order mark."""
    text = with_lf(stored)
    # Where a CR was dropped, as offsets into `text`.
    dropped = (
        [found.start() - count for count, found in enumerate(re.finditer("\r\n", stored))]
        if len(text) < len(stored)
        else []
    )
    usual_newline = "\r\n" if 2 * len(dropped) > text.count("\n") else "\n"
    cards = []
    line, position = 1, 0
    for placement in layout.placements:
        line += text.count("\n", position, placement.start)
        position = placement.start
        line_start = text.rfind("\n", 0, position) + 1
        before = text[line_start:position]
        indent = before if before.isspace() else ""
        start = position - len(indent)
        offset = start + bisect_left(dropped, start)
        card_text = stored[offset : placement.end + bisect_left(dropped, placement.end)]
        fields, strays = _read_body(text, placement, line)
        span = span_between(text, line, start, placement.end)
        cards.append(
            Card(
                path=path,
                scope=placement.scope,
                opener=placement.opener,
                text=card_text,
                offset=offset,
                span=span,
                header=span_between(text, line, position, placement.body_start),
                end_line=line + text.count("\n", position, placement.end - 1),
                indent=indent,
                newline=_newline(card_text, stored, usual_newline),
                is_closed=placement.is_closed,
                overlaps=placement.overlaps,
                fields=fields,
                strays=strays,
                values=_values(fields),
                declaration=placement.declaration,
            )
        )
    return tuple(cards)


def span_between(text: str, line: int, start: int, end: int) -> Span:
    """The span of `text[start:end]`, which begins on `line`."""
    return Span(
        line,
        start - text.rfind("\n", 0, start) - 1,
        line + text.count("\n", start, end),
        end - text.rfind("\n", 0, end) - 1,
    )


def _newline(card_text: str, stored: str, usual: str) -> str:
    if "\r\n" in card_text:
        return "\r\n"
    if "\n" in card_text:
        return "\n"
    return "\r" if "\n" not in stored and "\r" in stored else usual


def _read_body(
    text: str, placement: Placement, line: int
) -> tuple[tuple[CardField, ...], tuple[Word, ...]]:
    fields, strays = [], []
    body_start = placement.body_start
    line += text.count("\n", placement.start, body_start)
    # The body's first line is the rest of the header's.
    shift = body_start - text.rfind("\n", 0, body_start) - 1
    match = _BODY_LINES[placement.opener].match
    for content in text[body_start : placement.body_end].split("\n"):
        content = content.rstrip()
        if content and (found := match(content)):
            end = found.end()
            if key := found[1]:
                fields.append(
                    CardField(key, content[end:], line, shift + found.start(1), shift + end)
                )
            elif stray := content[end:].lstrip():
                strays.append(Word(stray, line, shift + len(content) - len(stray)))
        line += 1
        shift = 0
    return tuple(fields), tuple(strays)


def _values(fields: tuple[CardField, ...]) -> dict[str, tuple[str, ...]]:
    values: dict[str, tuple[str, ...]] = {}
    for key, value, _, _, _ in fields:
        if key in SCALAR_KEYS:
            values[key] = (value,)
        elif key in LIST_KEYS:
            values[key] = (*values.get(key, ()), *filter(None, map(str.strip, value.split("|"))))
        elif key in REPEATED_KEYS:
            values[key] = (*values.get(key, ()), value)
    return values
