"""What there is to say about a position in a card."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from cardinal.cards import vocabulary as words
from cardinal.cards.deck import Deck
from cardinal.cards.editing.occurrences import card_at, occurrence_at
from cardinal.cards.model import Card, Span
from cardinal.cards.navigation.graph import CardGraph


@dataclass(frozen=True, slots=True)
class CardHover:
    span: Span
    # Plain text, above the cards.
    note: str = ""
    cards: tuple[Card, ...] = ()


def hover_in_card(deck: Deck, path: str, line: int, column: int) -> CardHover | None:
    """Also on an ID in a hand-kept file."""
    if found := occurrence_at(deck, path, line, column):
        return _on_id(deck, found.id, found.span)
    card = card_at(deck, path, line)
    meanings = _meanings(deck, card) if card else ()
    return next(
        (CardHover(s, text) for s, text in meanings if text and s.holds(line, column)), None
    )


def hover_on_declaration(deck: Deck, path: str, line: int, column: int) -> CardHover | None:
    """A definition's own name needs no index, so it works in any language and at once."""
    for card in deck.cards_in(path):
        if card.declaration and card.declaration.line == line:
            name = card.declaration.name
            text = deck.text_of(path).split("\n")[line - 1]
            start = text.find(name, max(0, column - len(name)))
            if 0 <= start <= column:
                return CardHover(Span.of(line, start, name), cards=(card,))
    return None


def risk_meaning(deck: Deck, risk: str) -> str:
    lint = deck.config.lint
    meaning = words.RISKS.get(risk, "A risk of this repository's own." * (risk in lint.risks))
    return meaning + " It needs an invariant and a test." * (risk in lint.strict_risks)


def _on_id(deck: Deck, id: str, span: Span) -> CardHover:
    lookup = CardGraph(deck).find(id)
    node = lookup.node
    if node is None:
        return CardHover(span, lookup.failure or "")
    if node.card is None:
        places = [f"{each.symbol} in {each.path}" for each, _ in node.definitions]
        where = " and ".join(places) or "in another repository"
        return CardHover(span, f"{node.key} is {where}.")
    return CardHover(span, f"{id} now leads to:" if lookup.resolution else "", (node.card,))


def _meanings(deck: Deck, card: Card) -> Iterator[tuple[Span, str | None]]:
    """The most exact first. A value without a meaning of its own has its key's."""
    yield card.header, words.SCOPES[card.scope]
    yield from ((field.key_span, words.KEYS.get(field.key)) for field in card.fields)
    yield from ((word.span, words.STABILITIES.get(word.text)) for word in card.words("stability"))
    yield from ((kind.span, words.RELATIONS.get(kind.text)) for kind, _ in card.relations())
    yield from ((word.span, risk_meaning(deck, word.text)) for word in card.words("risk"))
    for word in card.words("effect"):
        yield word.span, words.EFFECTS.get(word.text.partition("(")[0])
    yield from ((field.span, words.KEYS.get(field.key)) for field in card.fields)
