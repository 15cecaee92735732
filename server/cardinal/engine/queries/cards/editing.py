"""What an editor asks about cards. Lines start at 1, and columns count code points from 0."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from cardinal.cards.deck import Deck
from cardinal.cards.editing import actions, occurrences
from cardinal.cards.editing.completion import Completion, complete, templates
from cardinal.cards.editing.highlights import Part, highlights
from cardinal.cards.editing.hover import CardHover, hover_in_card, hover_on_declaration
from cardinal.cards.editing.occurrences import IdOccurrence
from cardinal.cards.editing.rename import rename
from cardinal.cards.findings import Finding, Fix
from cardinal.cards.model import Edit, Span
from cardinal.cards.navigation.graph import CardGraph
from cardinal.engine.targets import Cursor
from cardinal.errors import CardinalError
from cardinal.languages import language_for
from cardinal.workers.pool import Pool

if TYPE_CHECKING:
    from cardinal.engine.facade import Engine


def by_path(findings: Iterable[Finding]) -> dict[str, tuple[Finding, ...]]:
    grouped: dict[str, list[Finding]] = {}
    for finding in findings:
        grouped.setdefault(finding.path, []).append(finding)
    return {path: tuple(group) for path, group in grouped.items()}


class CardSnapshot:
    """A folder's cards at one moment. It never changes, so any thread may ask."""

    def __init__(
        self,
        deck: Deck | None,
        findings: Iterable[Finding],
        open_texts: Mapping[str, str],
        pool: Pool,
    ) -> None:
        # For the engine alone. None if the cards cannot be read, and `findings` then says why.
        self.deck = deck
        self.findings = by_path(findings)
        self._open_texts = open_texts
        self._pool = pool

    @property
    def is_in_use(self) -> bool:
        return self.deck is not None and self.deck.is_in_use

    def has_cards(self, path: str) -> bool:
        return bool(self.deck and self.deck.cards_in(path))

    def text_of(self, path: str) -> str:
        """With LF line ends. Empty unless the file has cards or is hand-kept."""
        return self.deck.text_of(path) if self.deck else ""

    def uses_crlf(self, path: str) -> bool:
        return self.deck is not None and self.deck.uses_crlf(path)

    def offers(self, path: str, first: int, last: int) -> list[Fix]:
        """The quick fixes on these lines that no finding carries."""
        if self.deck is None:
            return []
        found = list(actions.redirects_to_follow(self.deck, path, first, last))
        if first == 1 and path in self._open_texts and path in self.deck.files:
            found += actions.cards_for_coverage(self.deck, path, self._open_texts[path])
        return found

    def drafts(self, path: str, line: int, anywhere: bool) -> list[Fix]:
        """A new card for the definition that opens on `line`.

        With `anywhere`, one for each definition around it, and for the file and its module.
        """
        deck, text = self.deck, self._open_texts.get(path)
        if deck is None or text is None:
            return []
        if path not in deck.files and not (anywhere and language_for(path, text).grammars):
            return []
        found = actions.add_symbol_cards(deck, path, text, line, self._pool, anywhere)
        present = {card.scope for card in deck.cards_in(path)}
        scopes = [scope for scope in ("file", "module") if anywhere and scope not in present]
        return found + [actions.add_file_card(deck, path, text, scope) for scope in scopes]

    def complete(self, path: str, line: int, column: int) -> list[Completion]:
        deck, text = self.deck, self._open_texts.get(path)
        if deck is None or text is None:
            return []
        is_code = path in deck.files or language_for(path, text).grammars
        begun = templates(deck, path, text, line, column) if is_code else []
        return begun or complete(deck, path, line, column)

    def highlights(self, path: str) -> Iterator[tuple[Span, Part]]:
        for card in self.deck.cards_in(path) if self.deck else ():
            yield from highlights(card)

    def hover(self, path: str, line: int, column: int, engine: Engine | None) -> CardHover | None:
        deck = self.deck
        if deck is None or not deck.cards:
            return None
        found = hover_in_card(deck, path, line, column)
        if found or occurrences.card_at(deck, path, line):
            return found
        found = hover_on_declaration(deck, path, line, column)
        if found or engine is None:
            return found
        return _hover_on_use(deck, engine, Cursor(path, line, column))

    def id_at(self, path: str, line: int, column: int) -> IdOccurrence | None:
        return occurrences.occurrence_at(self.deck, path, line, column) if self.deck else None

    def definitions(self, id: str) -> list[tuple[str, Span]]:
        """Its card, or the cards that have replaced it."""
        deck = self._sound_deck()
        lookup = CardGraph(deck).find(id)
        if lookup.node:
            cards = [lookup.node.card]
        else:
            successors = lookup.resolution.candidates if lookup.resolution else ()
            cards = [deck.by_id.get(deck.resolve(each).id) for each in successors]
        return [(card.path, card.id_span) for card in cards if card]

    def references(self, id: str, with_definition: bool) -> list[tuple[str, Span]]:
        """Relations that reach the card through a redirect count too."""
        deck = self._sound_deck()
        id = id if id in deck.by_id else deck.resolve(id).id
        former = [e for e in deck.registry.records if e != id and deck.resolve(e).id == id]
        return [
            (found.path, found.span)
            for each in (id, *former)
            for found in occurrences.occurrences_of(deck, each)
            if with_definition or not found.is_definition
        ]

    def rename(self, old: str, new: str) -> dict[str, list[Edit]]:
        """Edits by path. The registry's may be to a file that does not exist yet."""
        return rename(self._sound_deck(), old, new)

    def _sound_deck(self) -> Deck:
        if self.deck is None:
            raise CardinalError("The cards could not be read. The Problems list says why.")
        return self.deck


def _hover_on_use(deck: Deck, engine: Engine, cursor: Cursor) -> CardHover | None:
    found = None
    with suppress(CardinalError):
        found = engine.occurrence_at(cursor)
    if found is None or found.via == "file":
        return None
    target = found.target
    if target.name:
        cards = occurrences.cards_of_definition(deck, target.path, target.name.rstrip("#"))
        cards = cards or occurrences.cards_of_counterpart(deck, target.path, target.short_name)
    else:
        cards = [card for card in deck.cards_in(target.path) if card.scope != "symbol"]
    span = Span(cursor.line, found.column, cursor.line, found.end_column)
    return CardHover(span, cards=tuple(cards)) if cards else None
