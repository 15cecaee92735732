"""What an index with most of its files unread expects to hold in the end.

Ranking goes by how rare each term is. The files that an inquiry has read were chosen for holding
its words, so among them those words look common, and all others rare.
"""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from cardinal.store.database import get_meta, set_meta, transaction
from cardinal.store.files import note_text_change

_ESTIMATE = "estimate"
# In how many of its entries a file usually holds a term, if it does at all.
_ENTRIES_PER_FILE = 3


class Estimate(NamedTuple):
    """Each count is a floor under the index's own."""

    files: int
    entries: int
    terms: int
    entries_with: dict[str, int]
    # These tell an application from a library. The paths are a fair sample of all.
    paths: Sequence[str] = ()
    routes: int = 0

    def holders(self, term: str, entries: int, files: int) -> tuple[int, int]:
        """How many entries and files will hold a term, given how many do now."""
        expected = self.entries_with.get(term, 0)
        return max(entries, expected), max(files, min(self.files, expected // _ENTRIES_PER_FILE))


def load_estimate(db: sqlite3.Connection) -> Estimate | None:
    stored = get_meta(db, _ESTIMATE)
    return Estimate(*json.loads(stored)) if stored else None


def save_estimate(db: sqlite3.Connection, estimate: Estimate) -> None:
    """Terms that the index lacks are left out: they may come from a file that holds secrets."""
    held = db.execute(
        "SELECT term, value FROM json_each(?) CROSS JOIN terms ON term = key WHERE value > entries",
        (json.dumps(estimate.entries_with),),
    )
    estimate = estimate._replace(entries_with=dict(held))
    with transaction(db):
        set_meta(db, _ESTIMATE, json.dumps(estimate))
        note_text_change(db)


def drop_estimate(db: sqlite3.Connection) -> None:
    if get_meta(db, _ESTIMATE):
        with transaction(db):
            db.execute("DELETE FROM meta WHERE name = ?", (_ESTIMATE,))
            note_text_change(db)
