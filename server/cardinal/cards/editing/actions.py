"""Edits that no finding asks for."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from cardinal.cards.deck import Deck
from cardinal.cards.drafts import draft_card, draft_id
from cardinal.cards.editing.mentions import cards_of_definition, mentions_in
from cardinal.cards.findings import Fix
from cardinal.cards.model import Edit, Span
from cardinal.cards.vocabulary import REGISTRY_PATH
from cardinal.syntax.facts import Definition, Outline
from cardinal.workers.pool import Pool
from cardinal.workers.worker import WorkerError

_UNNAMED_KINDS = ("window", "section", "test")


def redirects_to_follow(deck: Deck, path: str, first_line: int, last_line: int) -> Iterator[Fix]:
    """A relation through a redirect is valid, so this is an offer and not a finding."""
    for mention in mentions_in(deck, path) if path != REGISTRY_PATH else ():
        if first_line <= mention.span.line <= last_line and not mention.is_definition:
            end = deck.resolve(mention.id)
            if end.via and end.state == "active":
                yield Fix(f"Follow the redirect to {end.id}", (Edit(mention.span, end.id),))


def add_card(deck: Deck, path: str, text: str, outline: Outline, line: int) -> Fix | None:
    """Draft a card for the definition whose signature is on `line`, if it has none."""
    definition = next((d for d in reversed(outline.definitions) if _opens_on(d, line)), None)
    if definition is None or path not in deck.files:
        return None
    if cards_of_definition(deck, path, definition.lead_line, definition.name_line):
        return None
    lines = text.split("\n")
    # A file card just above a definition counts among its comments, and would be in the way.
    above = [card.end_line + 1 for card in deck.cards_in(path) if card.end_line < line]
    top = max([definition.lead_line, *above, 2 if text.startswith("#!") else 1])
    signature = lines[definition.start_line - 1]
    indent = signature[: len(signature) - len(signature.lstrip())]
    id = draft_id(path, definition.qualified_name, {*deck.by_id, *deck.registry.records})
    role = _first_sentence(definition.doc, deck.config.lint.max_role_length)
    card = draft_card(path, "symbol", id, indent, role)
    return Fix(f"Add a card to {definition.name}", (Edit(Span(top, 0, top, 0), card),))


@lru_cache(maxsize=1)
def outline_of(path: str, text: str, pool: Pool) -> Outline:
    """Remembered, since an editor asks for actions whenever the cursor moves."""
    _, found = next(pool.map(_outline, [(path, text)]))
    return Outline() if isinstance(found, WorkerError) else found


def _outline(source: tuple[str, str]) -> Outline:
    from cardinal.syntax.outline import outline
    from cardinal.syntax.parse import parse

    return outline(*source, parse(*source))


def _opens_on(definition: Definition, line: int) -> bool:
    is_named = definition.kind not in _UNNAMED_KINDS
    return is_named and definition.start_line <= line <= definition.name_line


def _first_sentence(doc: str, limit: int) -> str:
    paragraph = " ".join(doc.partition("\n\n")[0].split())
    sentence, stop, _ = paragraph.partition(". ")
    role = sentence + stop.strip()
    return role if len(role) <= limit and "*/" not in role else ""
