"""The one way to write a card, and edits that keep to it."""

from __future__ import annotations

from cardinal.cards.model import Card, CardField, Edit, Span, Word
from cardinal.cards.vocabulary import KEY_RANKS, KEYS, REPEATED_KEYS, SCALAR_KEYS, quote


def canonical_lines(card: Card) -> list[str]:
    """The card's known fields in canonical form, between its header and its terminator."""
    margin, values = card.margin, card.values
    body = []
    for key in KEYS:
        if key not in values:
            continue
        if key in REPEATED_KEYS:
            body += [f"{margin}{key}={value}" for value in values[key]]
        elif joined := "|".join(values[key]):
            body.append(f"{margin}{key}={joined}")
    # A line card keeps its prefix even on an empty line, or it would end there.
    return [
        f"{card.indent}{card.opener} llmnav/1 {card.scope}",
        *(body or [margin.rstrip()]),
        card.indent + card.terminator,
    ]


def canonical_text(card: Card, newline: str) -> str:
    ending = newline if card.text.endswith(("\n", "\r")) else ""
    return newline.join(canonical_lines(card)) + ending


def refusals(card: Card) -> list[tuple[Span, str]]:
    """Why formatting would lose some of what the card says. Empty if it would not."""
    found = [(stray.span, f"{quote(stray.text)} is not key=value") for stray in card.strays]
    if not card.is_closed:
        found.append((card.header, f"it does not end with {card.terminator}"))
    if card.overlaps:
        found.append((card.header, "it opens inside another card"))
    seen = set()
    for field in card.fields:
        if field.key not in KEYS:
            found.append((field.key_span, f"{field.key} is not a card key"))
        elif field.key in seen and field.key in SCALAR_KEYS:
            found.append((card.header, f"{field.key} appears more than once"))
        seen.add(field.key)
    return list(dict.fromkeys(found))


def format_edit(card: Card) -> Edit | None:
    """The edit that makes the card canonical, if one is needed and safe."""
    if refusals(card) or canonical_text(card, card.newline) == card.text:
        return None
    return Edit(card.span, canonical_text(card, "\n"))


def insertion(card: Card, key: str, value: str) -> Edit:
    """Add a field at its canonical place."""
    earlier = [f for f in card.fields if KEY_RANKS.get(f.key, len(KEYS)) <= KEY_RANKS[key]]
    _, _, line, column = earlier[-1].span if earlier else card.header
    return Edit(Span(line, column, line, column), f"\n{card.margin}{key}={value}")


def removal(card: Card, field: CardField) -> Edit:
    """Drop a field, with its line unless the header or the closer shares it."""
    shares_closer = card.is_closed and field.line == card.end_line
    if shares_closer or field.line == card.header.end_line:
        return Edit(field.span, "")
    return Edit(Span(field.line, 0, field.line + 1, 0), "")


def item_removal(card: Card, word: Word) -> Edit:
    """Drop one item of a list with its `|`, or its field if it is the only one there."""
    field = next(field for field in card.fields if field.span.holds(word.line, word.column))
    kept = [each.text for each in field.words() if each != word and each.text]
    return Edit(field.value_span, "|".join(kept)) if kept else removal(card, field)
