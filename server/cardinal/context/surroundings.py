"""What the index holds around a place: the cards of its file, and its definition."""

from __future__ import annotations

import json
from typing import NamedTuple

from cardinal.context.results import Card, Place
from cardinal.search.corpus import Corpus, Where
from cardinal.search.hits import hits_of
from cardinal.search.results import Hit


class PlacedCard(NamedTuple):
    card: Card
    # The lines of its comment, and of what it describes.
    comment: range
    subject: range


def cards_in(corpus: Corpus, path: str) -> list[PlacedCard]:
    found = []
    for index in corpus.indexes:
        where = Where("f.path = ?", (path,)) & index.visible
        rows = index.db.execute(
            "SELECT summary, e.lead_line, e.end_line FROM files f"
            " JOIN cards c ON c.file_id = f.id JOIN entries e ON e.id = c.entry_id"
            f" WHERE {where.sql} ORDER BY c.rowid",
            where.values,
        )
        for summary, first, last in rows:
            card = json.loads(summary)
            found.append(
                PlacedCard(
                    Card(card["id"], card["role"], tuple(card["invariants"]), tuple(card["risks"])),
                    range(card["start_line"], card["end_line"] + 1),
                    range(first, last + 1),
                )
            )
    return found


def hit_at(corpus: Corpus, place: Place) -> Hit | None:
    """The innermost definition or section around a place."""
    around = Where(
        "f.path = ? AND e.kind != 'file' AND ? BETWEEN e.lead_line AND e.end_line",
        (place.path, place.line),
    )
    for index in corpus.indexes:
        for candidate in index.load(index.ids(around, "e.id DESC", 1)):
            return next(iter(hits_of(corpus, [(candidate, 0.0, None, ())], 1)), None)
    return None
