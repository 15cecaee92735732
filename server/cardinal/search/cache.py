"""What searches have read of the index, kept for the next ones. It holds nothing about a query."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cardinal.search.candidates import Candidate, IndexedFile, read_candidates, unchanged
from cardinal.search.path_kinds import PathKinds
from cardinal.store import files, vectors
from cardinal.store.database import get_meta
from cardinal.store.estimates import load_estimate
from cardinal.words.bags import MAX_USES

if TYPE_CHECKING:
    from cardinal.search.postings import Postings
    from cardinal.store.geometry import VectorTable

# An entry takes about 1.5 kB, and as much again in a `VectorTable`. A larger project's are read for
# each search.
MAX_KEPT_ENTRIES = 20_000
_MAX_KEPT_TERMS = 50_000


class Statistics(NamedTuple):
    files: int
    entries: int
    terms: int


class SearchCache:
    """Valid for one revision of one database's text, so it outlives a snapshot: vectors and links
    arrive far more often. Any thread may use it, with a connection that sees that revision."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._revision = get_meta(db, files.TEXT_REVISION)
        self._model = get_meta(db, vectors.MODEL)
        query = "SELECT count(*), count(*) + total(definitions), total(term_total) FROM files"
        self.statistics = Statistics(*map(int, db.execute(query).fetchone()))
        self.keeps_entries = self.statistics.entries <= MAX_KEPT_ENTRIES
        self.estimate = load_estimate(db)
        if self.estimate:
            expected = self.estimate.files, self.estimate.entries, self.estimate.terms
            self.statistics = Statistics(*map(max, self.statistics, expected))
        # How many entries and how many files hold each term that has been asked about.
        self.holders: dict[str, tuple[int, int]] = {}
        self._paths: PathKinds | None = None
        self._earlier_paths: PathKinds | None = None
        self._rough_routes: int | None = None
        self._postings: Postings | None = None
        self._vector_table: VectorTable | None = None
        self._files: dict[int, IndexedFile] = {}
        self._candidates: dict[int, Candidate] = {}

    @classmethod
    def current(cls, db: sqlite3.Connection, last: SearchCache | None) -> SearchCache:
        """`last` if it still holds, or else a new one with all of it that no save has touched."""
        if last is None or last._model != get_meta(db, vectors.MODEL):
            return cls(db)
        if last._revision == get_meta(db, files.TEXT_REVISION):
            return last
        cache = cls(db)
        cache._earlier_paths = last._paths or last._earlier_paths
        if cache.keeps_entries:
            # In this order, since another thread may be adding a file and then its entries.
            candidates = last._candidates.copy()
            cache._files = kept = unchanged(db, last._files.copy())
            cache._candidates = {c.id: c for c in candidates.values() if c.file.id in kept}
        return cache

    def postings(self, db: sqlite3.Connection) -> Postings | None:
        """None until most entries have been read, as only a process that stays has reason to."""
        if self._postings is None and 2 * len(self._candidates) > self.statistics.entries:
            from cardinal.search.postings import Postings  # A look-up by name needs no numpy.

            ids = [row[0] for row in db.execute("SELECT id FROM entries ORDER BY id")]
            entries = self.candidates(db, ids)
            carded = {row[0] for row in db.execute("SELECT entry_id FROM cards")}
            unusual = {each.file for each in entries if each.id in carded or MAX_USES in each.uses}
            texts = {
                entry_id: text
                for file in unusual
                for entry_id, text in enumerate(files.load_texts(db, file.id), file.entry_id)
            }
            self._postings = Postings(entries, texts)
        return self._postings

    def vector_table(self, db: sqlite3.Connection) -> VectorTable | None:
        """As `postings`, once all vectors are stored. Then they change only with the text."""
        if self._vector_table is None and self.postings(db) and not vectors.any_queued(db):
            from cardinal.store.geometry import VectorTable

            rows = vectors.read_all(db).fetchall()
            self._vector_table = VectorTable(rows) if rows else None
        return self._vector_table

    def remember(self, holders: Mapping[str, tuple[int, int]]) -> None:
        if len(self.holders) > _MAX_KEPT_TERMS:
            self.holders.clear()
        self.holders.update(holders)

    def paths(self, db: sqlite3.Connection) -> PathKinds:
        if self._paths is None:
            stored = [row[0] for row in db.execute("SELECT path FROM files ORDER BY path")]
            earlier = self._earlier_paths
            self._paths = earlier if earlier and earlier.paths == stored else PathKinds.of(stored)
        return self._paths

    def rough_routes(self, db: sqlite3.Connection, root: Path) -> int:
        if self._rough_routes is None:
            from cardinal.frameworks.routes.rough_count import estimate_routes

            self._rough_routes = estimate_routes(root, self.paths(db).paths)
        return self._rough_routes

    def candidates(self, db: sqlite3.Connection, ids: Collection[int]) -> list[Candidate]:
        """In the order of `ids`. Only for a cache that `keeps_entries`."""
        kept = self._candidates
        if missing := [each for each in ids if each not in kept]:
            for each in read_candidates(db, missing, self._files, is_stored=True):
                # Ranking tells them apart by identity, so of two threads' readings the first stays.
                each.file = self._files.setdefault(each.file.id, each.file)
                kept.setdefault(each.id, each)
        return [kept[each] for each in ids]
