"""The parts of a card that an editor colours."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from cardinal.cards.model import Card, Span
from cardinal.cards.vocabulary import KEYS

Part = Literal["header", "key", "id", "word"]


def highlights(card: Card) -> Iterator[tuple[Span, Part]]:
    """One-line spans in reading order. Free text is left in the colour of a comment."""
    if card.overlaps:
        return
    _, _, line, end = card.header
    yield Span(line, end - len(card.scope), line, end), "header"
    for field in card.fields:
        if field.key not in KEYS:
            continue
        yield field.key_span, "key"
        for word in field.words():
            kind, _, target = word.text.partition(">")
            if field.key == "rel":
                parts: list[tuple[Span, Part]] = [
                    (Span.of(word.line, word.column, kind), "word"),
                    (Span.of(word.line, word.column + len(kind) + 1, target), "id"),
                ]
                yield from (part for part in parts if part[0].end_column > part[0].column)
            elif word.text and field.key in ("id", "effect", "risk", "stability"):
                yield word.span, "id" if field.key == "id" else "word"
