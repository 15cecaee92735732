"""The index's cards, as far as `check` and `show` know them too.

The index follows git's ignore rules and the cards their own configuration, so each has files that
the other lacks.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from cardinal.languages import language_for
from cardinal.store.listings import PlacedCard

if TYPE_CHECKING:
    from cardinal.cards.navigation.graph import CardLookup
    from cardinal.engine.snapshots import Snapshot


def cards_in(snapshot: Snapshot, path: str) -> list[PlacedCard]:
    from cardinal.context import surroundings

    return checked(snapshot, surroundings.cards_in(snapshot.corpus, path))


def folder_cards(snapshot: Snapshot, path: str) -> list[PlacedCard]:
    """The module cards in other files that cover this one, as those of a Go package do."""
    from cardinal.context import surroundings

    language = language_for(path)
    if not language.has_folder_modules:
        return []
    prefix = path[: path.rfind("/") + 1]
    found = (
        card
        for card in surroundings.cards_below(snapshot.corpus, prefix)
        if card.scope == "module" and card.path != path and "/" not in card.path[len(prefix) :]
        if language_for(card.path) is language
    )
    return checked(snapshot, found)


def all_cards(snapshot: Snapshot) -> list[PlacedCard]:
    from cardinal.context import surroundings

    return checked(snapshot, surroundings.all_cards(snapshot.corpus))


def cards_named(snapshot: Snapshot, id: str) -> list[PlacedCard]:
    from cardinal.context import surroundings

    return checked(snapshot, surroundings.cards_named(snapshot.corpus, id))


def checked(snapshot: Snapshot, cards: Iterable[PlacedCard]) -> list[PlacedCard]:
    """Those in files that are scanned for cards."""
    cards = list(cards)
    if not cards:
        return []

    from cardinal.cards.config import salvage_config
    from cardinal.cards.sources import Selection
    from cardinal.cards.vocabulary import CONFIG_PATH

    config = salvage_config(snapshot.view.text(CONFIG_PATH) or "")
    selection = Selection(snapshot.root, config, config.source_roots)
    scanned = set(filter(selection.covers, {card.path for card in cards}))
    return [card for card in cards if card.path in scanned]


def look_up(snapshot: Snapshot, id: str) -> CardLookup | None:
    """As `show` would, which reads every file. None if `id` was never a card's."""
    from cardinal.cards.loader import Loader
    from cardinal.cards.navigation.graph import CardGraph
    from cardinal.cards.vocabulary import ID, QUALIFIED_ID
    from cardinal.workers.pool import Pool

    if not ID.fullmatch(id) and not QUALIFIED_ID.fullmatch(id):
        return None
    with Pool() as pool:
        deck = Loader(snapshot.root, pool, lenient=True).load(snapshot.view.unsaved())
    lookup = CardGraph(deck).find(id)
    return lookup if lookup.node or id in deck.registry.records else None
