"""Notices on contracts whose signature has changed, with the code that depends on them."""

from __future__ import annotations

from contextlib import suppress

from cardinal.cards.deck import Deck
from cardinal.cards.editing.contracts import CommittedCards, contract_notice
from cardinal.cards.findings import Finding
from cardinal.cards.model import Span
from cardinal.engine import Engine
from cardinal.errors import CardinalError


def contract_notices(deck: Deck, baseline: CommittedCards, engine: Engine | None) -> list[Finding]:
    notices = []
    for card, before in baseline.changes(deck):
        assert card.declaration
        uses = _uses(engine, card.path, card.declaration.line) if engine else None
        notices.append(contract_notice(card, deck.text_of(card.path), before, uses))
    return notices


def _uses(engine: Engine, path: str, line: int) -> list[tuple[str, Span]] | None:
    """Where other files use the definition on `line`, or None if the graph cannot tell."""
    with suppress(CardinalError), engine.snapshot() as snapshot:
        graph = snapshot.graph
        target = graph.enclosing(path, line)
        if target.name and graph.coverage(path) == "complete":
            uses = sorted(graph.uses(target, possible=False), key=lambda use: use.is_test)
            return [
                (use.path, Span(use.line, use.column, use.line, use.end_column))
                for use in uses
                if use.path != path
            ]
    return None
