"""Share out a file's tokens and cards among the file itself and its definitions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardinal.syntax.facts import Definition, Outline
from cardinal.words.terms import Token, TokenLines

if TYPE_CHECKING:
    from cardinal.cards.summary import CardSummary

CALLABLE_KINDS = ("function", "method")


@dataclass(slots=True)
class FilePart:
    """What one entry is made from."""

    definition: Definition
    members: list[Definition]
    # Those that speak for it. A function keeps its inner functions; a type does not.
    tokens: list[Token]
    cards: tuple[CardSummary, ...] = ()

    def card_words(self) -> str:
        return " ".join(" ".join([card.role, *card.search, *card.owns]) for card in self.cards)


def parts_of(
    path: str, text: str, lines: TokenLines, outline: Outline, cards: Sequence[CardSummary]
) -> list[FilePart]:
    """The file's own comes first."""
    last_line = max(1, text.count("\n") + (not text.endswith("\n")))
    file = Definition(
        path.rpartition("/")[2], path, "window", "", outline.doc, 1, 1, last_line, 1, 0
    )
    definitions = (file, *outline.definitions)
    members: list[list[Definition]] = [[] for _ in definitions]
    for each in outline.definitions:
        members[0 if each.parent is None else each.parent + 1].append(each)
    parts = [
        FilePart(each, own, _own_tokens(lines, each, own))
        for each, own in zip(definitions, members, strict=True)
    ]
    for card in cards:
        parts[position_of(card, parts)].cards += (card,)
    return parts


def position_of(card: CardSummary, parts: Sequence[FilePart]) -> int:
    """The innermost definition around a symbol card's declaration; else the file."""
    line, placed = card.declaration_line, list(enumerate(part.definition for part in parts))
    around = (at for at, each in placed if line and each.lead_line <= line <= each.end_line)
    opening = (at for at, each in placed if at and line == each.start_line)
    return next(opening, None) or max(around, default=0)


def _own_tokens(
    lines: TokenLines, definition: Definition, members: Sequence[Definition]
) -> list[Token]:
    start = definition.lead_line - 1
    if not members or definition.kind in CALLABLE_KINDS:
        return lines.between(start, definition.end_line)
    tokens = []
    for member in members:
        tokens += lines.between(start, member.lead_line - 1)
        start = max(start, member.end_line)
    return tokens + lines.between(start, definition.end_line)
