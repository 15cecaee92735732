"""Edits that no finding asks for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cardinal.cards.deck import Deck
from cardinal.cards.declarations import can_have_card
from cardinal.cards.drafts import draft_card, draft_id
from cardinal.cards.editing.occurrences import cards_of_definition, occurrences_in
from cardinal.cards.findings import Fix
from cardinal.cards.locate import locate
from cardinal.cards.model import Edit, Span
from cardinal.cards.sources import matches_glob
from cardinal.cards.vocabulary import REGISTRY_PATH
from cardinal.syntax.facts import Definition, Outline
from cardinal.workers.pool import Pool

# The lines that must stay first in a file.
_OPENING = re.compile(r"(?:#!(?!\[).*\n)?(?:#.*coding[:=].*\n|<\?(?:php|xml).*\n|---\n)?")


def redirects_to_follow(deck: Deck, path: str, first_line: int, last_line: int) -> Iterator[Fix]:
    """A relation through a redirect is valid, so this is an offer and not a finding."""
    for occurrence in occurrences_in(deck, path) if path != REGISTRY_PATH else ():
        if first_line <= occurrence.span.line <= last_line and not occurrence.is_definition:
            end = deck.resolve(occurrence.id)
            if end.via and end.state == "active":
                yield Fix(f"Follow the redirect to {end.id}", (Edit(occurrence.span, end.id),))


def cards_for_coverage(deck: Deck, path: str, text: str) -> Iterator[Fix]:
    """Draft each file or module card that a coverage rule misses in this file."""
    present = {card.scope for card in deck.cards_in(path)}
    rules = (rule for rule in deck.config.coverage_rules if matches_glob(path, rule.globs))
    wanted = {rule.scope or "file" for rule in rules if rule.scope or not present}
    opening = _OPENING.match(text)
    top = opening[0].count("\n") + 1 if opening else 1
    for scope in sorted(wanted - present - {"symbol"}):
        id = draft_id(path, "", {*deck.by_id, *deck.registry.records})
        card = draft_card(path, scope, id, in_code=text.startswith("---"))
        yield Fix(f"Add a {scope} card", (Edit(Span(top, 0, top, 0), card),))


class Request(NamedTuple):
    path: str
    text: str
    line: int
    # The first line below any card that stands above `line`.
    free_from: int


class Opening(NamedTuple):
    """Where a definition can take a card."""

    definition: Definition
    line: int
    indent: str


def add_card(deck: Deck, path: str, text: str, line: int, pool: Pool) -> Fix | None:
    """Draft a card for the definition whose signature is on `line`, if it has none."""
    if path not in deck.files:
        return None
    above = [card.end_line + 1 for card in deck.cards_in(path) if card.end_line < line]
    free_from = max([2 if text.startswith("#!") else 1, *above])
    _, opening = next(pool.map(_find_opening, [Request(path, text, line, free_from)]))
    if not isinstance(opening, Opening):
        return None
    definition, top, indent = opening
    if cards_of_definition(deck, path, definition.lead_line, definition.name_line):
        return None
    id = draft_id(path, definition.qualified_name, {*deck.by_id, *deck.registry.records})
    role = _first_sentence(definition.doc, deck.config.lint.max_role_length)
    card = draft_card(path, "symbol", id, indent, role)
    return Fix(f"Add a card to {definition.name}", (Edit(Span(top, 0, top, 0), card),))


def _find_opening(request: Request) -> Opening | None:
    """Above the doc comment if a card would attach from there, else above the signature.

    It parses, so it runs in a worker.
    """
    path, text, line, free_from = request
    definitions = reversed(_outline(path, text).definitions)
    definition = next((each for each in definitions if _opens_on(each, line)), None)
    if definition is None:
        return None
    lines = text.split("\n")
    signature = lines[definition.start_line - 1]
    indent = signature[: len(signature) - len(signature.lstrip())]
    trial = draft_card(path, "symbol", "a.b", indent)
    for top in (max(definition.lead_line, free_from), definition.start_line):
        before = "".join(f"{each}\n" for each in lines[: top - 1])
        for card in locate(path, before + trial + text[len(before) :]).placements:
            if card.start == len(before + indent) and card.declaration:
                attached = card.declaration.line - trial.count("\n")
                if definition.lead_line <= attached <= definition.name_line:
                    return Opening(definition, top, indent)
    return None


@lru_cache(maxsize=1)
def _outline(path: str, text: str) -> Outline:
    """Remembered, since an editor asks for actions whenever the cursor moves."""
    from cardinal.syntax.outline import outline
    from cardinal.syntax.parse import parse

    return outline(path, text, parse(path, text))


def _opens_on(definition: Definition, line: int) -> bool:
    return can_have_card(definition) and definition.start_line <= line <= definition.name_line


def _first_sentence(doc: str, limit: int) -> str:
    paragraph = " ".join(doc.partition("\n\n")[0].split())
    sentence, stop, _ = paragraph.partition(". ")
    role = sentence + stop.strip()
    return role if len(role) <= limit and "*/" not in role else ""
