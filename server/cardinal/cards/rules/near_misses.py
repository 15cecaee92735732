"""Comments that were meant as cards, and that nothing reads as one."""

from __future__ import annotations

import re

from cardinal.cards.canonical import canonical_text, refusals
from cardinal.cards.findings import Finding, Fix
from cardinal.cards.locate import locate
from cardinal.cards.model import CLOSERS, Edit, Span
from cardinal.cards.parser import parse_cards, span_between
from cardinal.cards.vocabulary import SCOPES, did_you_mean, nearest, quote

_HEADER = re.compile(r"(?i)(llmnav(?:[ /:-]?v?\d+|/)?)[^\S\n]*(\w*)")
_OPENER = re.compile(r"(/\*|//|#|--|<!--)[*/!#-]*(?=\s*\Z)")
# No card is longer, so a fix need look no further.
_MAX_CARD_CHARACTERS = 8000
_MAX_OPENER = 400


def near_miss(path: str, text: str, offset: int) -> Finding:
    """Explain why the comment with `llmnav` at `offset` is not a card."""
    line, line_start = text.count("\n", 0, offset) + 1, text.rfind("\n", 0, offset) + 1
    header = _HEADER.match(text, offset)
    assert header
    opener = _OPENER.search(text[line_start:offset], max(0, offset - line_start - _MAX_OPENER))
    scope = header[2].lower() if header[2].lower() in SCOPES else nearest(header[2], SCOPES)
    span, change = span_between(text, line, *header.span()), f"llmnav/1 {scope}"
    if header[1].lower() != "llmnav/1":
        reason = "Only llmnav/1 is understood." if "/" in header[1] else "Write llmnav/1."
        span, change = span_between(text, line, *header.span(1)), "llmnav/1"
    elif header[2].lower() not in SCOPES:
        reason = f"The scope must be file, module or symbol.{did_you_mean(scope)}"
        span = span_between(text, line, *header.span(2)) if header[2] else span
    elif opener and opener[0] != opener[1]:
        reason = f"A card opens with {opener[1]}, not {quote(opener[0])}."
        span, change = Span.of(line, opener.start(), opener[0]), opener[1]
    elif not header[0].isascii():
        reason = "Its header has a space that is not a plain one."
    else:
        reason = "The header must open its comment, and have its line to itself."
    fixes = []
    for each in ([scope] if scope else SCOPES) if opener else ():
        if opener and (edit := _mending(path, text, header, opener, each)):
            fixes.append(Fix(f"Change to {change if scope else f'llmnav/1 {each}'}", (edit,)))
    message = f"This comment is not read as a card. {reason}"
    return Finding(path, "CRD001", message, span, "warning", fixes=tuple(fixes))


def _mending(
    path: str, text: str, header: re.Match[str], opener: re.Match[str], scope: str
) -> Edit | None:
    """Rewrite the whole comment, since its other lines may share the header's slip."""
    start = text.rfind("\n", 0, header.start()) + 1
    rest = text[header.end() : header.end() + _MAX_CARD_CHARACTERS]
    if opener[1] not in CLOSERS:
        rest = re.sub(rf"(?m)(?<=\n)([ \t]*){re.escape(opener[0])}(?= |$)", rf"\1{opener[1]}", rest)
    mended = f"{opener.string[: opener.start()]}{opener[1]} llmnav/1 {scope}{rest}"
    cards = parse_cards(path, mended, locate(path, mended, use_tree=False))
    if not cards or cards[0].start_line != 1:
        return None
    card = cards[0]
    new = card.text if refusals(card) else canonical_text(card, "\n")
    # Only the card's own lines differ, so its end is as far from a line's end as it was.
    last = card.span.end_line
    old_lines = text[start:].split("\n", last)
    after = len(mended.split("\n")[last - 1]) - card.span.end_column
    column = len(old_lines[last - 1]) - after if card.span.end_column else 0
    line = text.count("\n", 0, start) + 1
    return Edit(Span(line, card.span.column, line + last - 1, column), new)
