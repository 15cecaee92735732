"""What the index holds around a place: the cards of its file, and its definition."""

from __future__ import annotations

from collections.abc import Callable
from sqlite3 import Connection

from cardinal.context.results import Place
from cardinal.search.corpus import Corpus, Where
from cardinal.search.hits import Ranked, hits_of
from cardinal.search.results import Hit
from cardinal.store import listings
from cardinal.store.listings import PlacedCard


def cards_in(corpus: Corpus, path: str) -> list[PlacedCard]:
    index = corpus.indexes[-1] if path in corpus.buffers else corpus.stored
    return listings.cards_in(index.db, path)


def all_cards(corpus: Corpus) -> list[PlacedCard]:
    return _visible(corpus, listings.all_cards)


def cards_below(corpus: Corpus, prefix: str) -> list[PlacedCard]:
    return _visible(corpus, lambda db: listings.cards_below(db, prefix))


def cards_named(corpus: Corpus, card_id: str) -> list[PlacedCard]:
    return _visible(corpus, lambda db: listings.cards_named(db, card_id))


def _visible(corpus: Corpus, read: Callable[[Connection], list[PlacedCard]]) -> list[PlacedCard]:
    """An unsaved buffer hides its file's stored cards."""
    return [
        card
        for index in corpus.indexes
        for card in read(index.db)
        if index is not corpus.stored or card.path not in corpus.buffers
    ]


def hit_at(corpus: Corpus, place: Place) -> Hit | None:
    """The innermost definition or section around a place."""
    around = Where(
        "f.path = ? AND e.kind != 'file' AND ? BETWEEN e.lead_line AND e.end_line",
        (place.path, place.line),
    )
    for index in corpus.indexes:
        for candidate in index.load(index.ids(around, "e.id DESC", 1)):
            return next(iter(hits_of(corpus, [Ranked(candidate, 0.0)], 1)), None)
    return None
