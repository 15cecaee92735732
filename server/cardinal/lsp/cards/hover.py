"""A card's meaning on its ID, and wherever its definition is used."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from lsprotocol import types

from cardinal.cards import vocabulary as words
from cardinal.cards.editing.occurrences import (
    card_at,
    cards_of_counterpart,
    cards_of_definition,
    occurrence_at,
)
from cardinal.cards.model import Card, Span
from cardinal.cards.navigation.graph import CardGraph
from cardinal.errors import CardinalError
from cardinal.lsp import markdown
from cardinal.lsp.cards.sessions import Place, Sessions
from cardinal.lsp.server import Server

Section = tuple[str, Span]


def register(server: Server, sessions: Sessions) -> None:
    async def section(uri: str, position: types.Position) -> tuple[str, types.Range] | None:
        place = await sessions.place(uri, in_code=True)
        if place is None or not place.deck.cards:
            return None
        line, column = place.view.locate(place.path, position)
        found = await server.run(_section, place, line, column)
        return (found[0], place.view.range(place.path, found[1])) if found else None

    server.hover_sections.append(section)


def _section(place: Place, line: int, column: int) -> Section | None:
    if occurrence := occurrence_at(place.deck, place.path, line, column):
        return _on_id(place, occurrence.id), occurrence.span
    if card := card_at(place.deck, place.path, line):
        return _on_vocabulary(card, line, column)
    return _on_use(place, line, column) or _on_declaration(place, line, column)


def _on_id(place: Place, id: str) -> str:
    lookup = CardGraph(place.deck).find(id)
    node = lookup.node
    if node is None:
        return markdown.escape(lookup.failure or "")
    if node.card is None:
        places = [f"{each.symbol} in {each.path}" for each, _ in node.definitions]
        where = f"is {' and '.join(places)}" if places else "is in another repository"
        return f"{markdown.code(node.key)} {markdown.escape(where)}."
    redirect = f"{markdown.code(id)} now leads to:\n\n" if lookup.resolution else ""
    return redirect + _describe(place, node.card)


def _on_vocabulary(card: Card, line: int, column: int) -> Section | None:
    meanings = [(field.key_span, words.KEYS.get(field.key)) for field in card.fields]
    meanings += [(word.span, words.STABILITIES.get(word.text)) for word in card.words("stability")]
    meanings += [(kind.span, words.RELATIONS.get(kind.text)) for kind, _ in card.relations()]
    return next(
        ((text, span) for span, text in meanings if text and span.holds(line, column)), None
    )


def _on_use(place: Place, line: int, column: int) -> Section | None:
    hit = None
    if engine := place.view.folder.engine:
        with suppress(CardinalError), engine.snapshot() as snapshot:
            hit = snapshot.graph.occurrence_at(place.path, line, column)
    if hit is None or hit.via == "file":
        return None
    target = hit.target
    if target.name:
        cards = cards_of_definition(place.deck, target.path, target.lead_line, target.line)
        cards = cards or cards_of_counterpart(place.deck, target.path, target.short_name)
    else:
        cards = [card for card in place.deck.cards_in(target.path) if card.scope != "symbol"]
    return _all(place, cards, Span(line, hit.column, line, hit.end_column))


def _on_declaration(place: Place, line: int, column: int) -> Section | None:
    """A definition's own name needs no graph, so it works in any language and at once."""
    for card in place.deck.cards_in(place.path):
        if card.declaration and card.declaration.line == line:
            name = card.declaration.name
            text = place.deck.text_of(place.path).split("\n")[line - 1]
            start = text.find(name, max(0, column - len(name)))
            if 0 <= start <= column:
                return _all(place, [card], Span.of(line, start, name))
    return None


def _all(place: Place, cards: Sequence[Card], span: Span) -> Section | None:
    return ("\n\n".join(_describe(place, card) for card in cards), span) if cards else None


def _describe(place: Place, card: Card) -> str:
    title = markdown.link(card.id or "Card", place.view.folder.uri_of(card.path), card.start_line)
    stability = f" ({markdown.escape(card.stability)})" if card.stability else ""
    items = [f"- Invariant: {markdown.escape(text)}" for text in card.get("invariant") if text]
    for key, label in (("risk", "Risks"), ("effect", "Effects")):
        if values := card.get(key):
            items.append(f"- {label}: {', '.join(map(markdown.code, values))}")
    parts = (f"**{title}**{stability}", markdown.escape(card.role), "\n".join(items))
    return "\n\n".join(filter(None, parts))
