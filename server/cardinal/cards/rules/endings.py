"""Fixes for a card that ends in the wrong place, or whose lines have come apart."""

from __future__ import annotations

import re
from collections.abc import Sequence

from cardinal.cards.findings import Fix
from cardinal.cards.model import Card, Edit, Span, Word
from cardinal.cards.vocabulary import KEYS, nearest

_FIELD = re.compile(rf"(?:{'|'.join(KEYS)})=")
_MISTYPED_CLOSER = re.compile(r"[-*/\\!<> ]{1,4}")
# How many lines without the comment's prefix may lie between the two halves of a card.
_MAX_GAP = 4


def ending_fix(card: Card, lines: Sequence[str]) -> Fix:
    """For a card without its terminator. `lines` are those of its file."""
    if card.is_line_card and (edits := _rejoining(card, lines)):
        return Fix("Join the card's lines", edits)
    last = card.fields[-1].line if card.fields else card.header.end_line
    title = f"Close the card with {card.terminator}"
    following = lines[last] if last < len(lines) else ""
    if _is_mistyped_terminator(card, following):
        return Fix(title, (Edit(Span.of(last + 1, 0, following), card.indent + card.terminator),))
    return Fix(title, (_closing_below(card, last, lines),))


def stray_fixes(card: Card, stray: Word, lines: Sequence[str]) -> tuple[Fix, ...]:
    """For a line of a closed card that is not `key=value`."""
    above = [field for field in card.fields if field.line < stray.line]
    last = above[-1].line if above else card.header.end_line
    if card.is_line_card and stray.text.lower().startswith("llmnav/1"):
        # The terminator is that of the next card, which this one has run into.
        return (
            Fix(f"Close the card with {card.terminator}", (_closing_below(card, last, lines),)),
        )
    fixes = []
    if above and last == stray.line - 1:
        _, _, line, column = above[-1].span
        gap = Span(line, column, stray.line, stray.column)
        fixes.append(Fix("Join it to the line above", (Edit(gap, " "),)))
    if card.header.end_line < stray.line < card.end_line:
        fixes.append(Fix("Remove the line", (Edit(Span(stray.line, 0, stray.line + 1, 0), ""),)))
    return tuple(fixes)


def _closing_below(card: Card, line: int, lines: Sequence[str]) -> Edit:
    end = Span.of(line, len(lines[line - 1]), "")
    return Edit(end, f"\n{card.indent}{card.terminator}")


def _is_mistyped_terminator(card: Card, line: str) -> bool:
    text = line.strip()
    if not card.is_line_card:
        return _MISTYPED_CLOSER.fullmatch(text) is not None
    word = text.removeprefix(card.opener).replace(" ", "")
    is_header = re.search(r"(?i)llmnav/\d+\s+\w", text)
    return not is_header and nearest(word, ["/llmnav"]) is not None


def _rejoining(card: Card, lines: Sequence[str]) -> tuple[Edit, ...]:
    """Bring in the lines that lack the prefix, if the rest of the card stands below them."""
    edits: list[Edit] = []
    gap = 0
    for number in range(card.end_line + 1, len(lines) + 1):
        line = lines[number - 1]
        text = line.strip()
        if text.startswith(card.opener):
            content, gap = text.removeprefix(card.opener).strip(), 0
            if content.lower() == "/llmnav":
                return tuple(edits)
            if content.lower().startswith("llmnav/") or (content.startswith("id=") and card.id):
                break
        elif (gap := gap + 1) > _MAX_GAP:
            break
        elif _FIELD.match(text):
            edits.append(Edit(Span.of(number, 0, line[: line.index(text)]), card.margin))
        else:
            # A blank line, or the end of a value that Enter has cut off.
            above = lines[number - 2]
            kept = len(above.rstrip()) if above.strip() else len(above)
            whole = Span(number - 1, kept, number, len(line))
            edits.append(Edit(whole, f" {text}" if text else ""))
    return ()
