"""The searchable text: the index, with unsaved buffers in place of their files."""

from __future__ import annotations

import dataclasses
import json
import math
import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardinal.graph.graph import Graph
from cardinal.lazy import lazy
from cardinal.search.cache import SearchCache
from cardinal.search.candidates import Candidate, IndexedFile, read_candidates
from cardinal.search.path_kinds import PathKinds
from cardinal.search.texts import SavedTexts, SplitText, read_text
from cardinal.store import files, links, links_keys, listings, vectors
from cardinal.store.database import transaction
from cardinal.store.records import Buffer, Entry
from cardinal.syntax.links.keys import ROUTE
from cardinal.workspace.roles import role_of
from cardinal.workspace.screening import Skip

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from cardinal.search.postings import Postings
    from cardinal.store.geometry import VectorTable

_ENTRY_COLUMNS = ", ".join(Entry._fields)
_APPLICATION_ROUTES = 10
_APPLICATION_FRONT_END = 0.05
_UNHELD = (0, 0)
_LAST_CHARACTER = "\U0010ffff"

# An entry's ID, and its file's path and role: enough to choose among entries without loading them.
Brief = tuple[int, str, str]


@dataclass(frozen=True, slots=True)
class Where:
    """An SQL condition on `entries e` and `files f`. Users' text travels in `values` only."""

    sql: str = "1"
    values: tuple[Any, ...] = ()

    def __and__(self, other: Where) -> Where:
        if "1" in (self.sql, other.sql):
            return other if self.sql == "1" else self
        return Where(f"({self.sql}) AND ({other.sql})", self.values + other.values)


def among(column: str, values: Iterable[object]) -> Where:
    return Where(f"{column} IN (SELECT value FROM json_each(?))", (json.dumps(list(values)),))


class EntryIndex:
    """One database of entries. Buffers get a small one too, so the same SQL serves both."""

    def __init__(
        self, db: sqlite3.Connection, cache: SearchCache | None = None, hidden: Collection[str] = ()
    ) -> None:
        """Only the stored index has a `cache`."""
        self.db = db
        self._cache = cache
        self.hidden = frozenset(hidden)
        hiding = among("f.path", hidden)
        self.visible = Where(f"NOT {hiding.sql}", hiding.values) if hidden else Where()

    @property
    def postings(self) -> Postings | None:
        return self._cache.postings(self.db) if self._cache else None

    def ids(self, where: Where, order: str = "f.path, e.start_line", limit: int = -1) -> list[int]:
        return [row[0] for row in self.select("e.id", where, order, limit)]

    def select(self, columns: str, where: Where, order: str = "", limit: int = -1) -> list[Any]:
        where &= self.visible
        return self.db.execute(
            f"SELECT {columns} FROM entries e JOIN files f ON f.id = e.file_id"
            f" WHERE {where.sql} {order and f'ORDER BY {order}'} LIMIT ?",
            (*where.values, limit),
        ).fetchall()

    def briefs_by_id(self, ids: Sequence[int]) -> Iterable[Brief]:
        """In the order of `ids`, each once."""
        return self._select_briefs("e.id", ids)

    def briefs_by_vector(self, keys: Sequence[int]) -> Iterable[Brief]:
        """The same for the entries that have these vectors. Those of one go by path and line."""
        if not (postings := self.postings):
            return self._select_briefs("e.vector_key", keys)
        holders = (each for key in keys for each in postings.by_vector.get(key, ()))
        return briefs(each for each in holders if each.file.path not in self.hidden)

    def _select_briefs(self, column: str, values: Sequence[int]) -> list[Brief]:
        places = {value: place for place, value in enumerate(values)}
        rows = self.select(f"{column}, f.path, e.start_line, e.id, f.role", among(column, places))
        rows.sort(key=lambda row: (places[row[0]], row))
        return [(id_, path, role) for _, path, _, id_, role in rows]

    def holders(self, terms: Iterable[str]) -> dict[str, tuple[int, int]]:
        wanted = among("term", terms)
        rows = self.db.execute(f"SELECT * FROM terms WHERE {wanted.sql}", wanted.values)
        if estimate := self._cache and self._cache.estimate:
            return {row[0]: estimate.holders(*row) for row in rows}
        return {term: (entries, files) for term, entries, files in rows}

    def load(self, ids: Iterable[int], known: Iterable[IndexedFile] = ()) -> list[Candidate]:
        """In the order of their IDs. Those that lie in a `known` file share that object."""
        if not (ids := sorted(set(ids))):
            return []
        if self._cache and self._cache.keeps_entries:
            return self._cache.candidates(self.db, ids)
        by_id = {file.id: file for file in known}
        return read_candidates(self.db, ids, by_id, is_stored=self._cache is not None)


class Corpus:
    def __init__(
        self,
        db: sqlite3.Connection,
        root: Path,
        buffers: Mapping[str, Buffer],
        cache: SearchCache,
        graph: Graph,
        texts: SavedTexts | None = None,
    ) -> None:
        self.graph = graph
        self.db = db
        self.root = root
        self.buffers = buffers
        self.statistics = cache.statistics
        self.stored = EntryIndex(db, cache, list(buffers))
        self._cache = cache
        self._texts = texts or SavedTexts()
        self._lines: dict[str, SplitText] = {}

    @lazy
    def indexes(self) -> Sequence[EntryIndex]:
        return [self.stored, _index_of(self.buffers.values())] if self.buffers else [self.stored]

    @lazy
    def paths(self) -> PathKinds:
        return self._cache.paths(self.db)

    @lazy
    def outside_translations(self) -> Where:
        """Also outside the libraries that were copied in."""
        listed = among("f.path", self.paths.clutter)
        return Where(f"NOT {listed.sql}", listed.values)

    @lazy
    def is_application(self) -> bool:
        """People ask an application what it does, and a library where its parts are."""
        if estimate := self._cache.estimate:
            return _is_application(estimate.routes, PathKinds.of(estimate.paths))
        routes = links_keys.with_text(self.db, ROUTE, None)
        holders = {row.holder for row in routes if row.is_main and row.holder_name}
        handlers = sum(role_of(path) == "source" for path, _ in holders)
        if _is_application(handlers, self.paths):
            return True
        # A first index has its text long before its routes.
        is_unlinked = 2 * links.count_pending(self.db) > self.statistics.files
        return is_unlinked and self._cache.rough_routes(self.db, self.root) >= _APPLICATION_ROUTES

    def index_of(self, file: IndexedFile) -> EntryIndex:
        return self.stored if file.is_stored else self.indexes[-1]

    def entry(self, candidate: Candidate) -> Entry:
        query = f"SELECT {_ENTRY_COLUMNS} FROM entries WHERE id = ?"
        db = self.index_of(candidate.file).db
        return Entry._make(db.execute(query, (candidate.id,)).fetchone())

    def gist(self, candidate: Candidate) -> str:
        """It is kept only for as long as the entry has no vector."""
        query, db = "SELECT gist FROM vector_queue WHERE key = ?", self.index_of(candidate.file).db
        return str((db.execute(query, (candidate.vector_key,)).fetchone() or ("",))[0])

    def load_vectors(self, candidates: Iterable[Candidate]) -> None:
        """Give each its vector, if that is stored. Most of a buffer reads as its file does, and so
        has its vectors already."""
        lacking = [
            (c, c.vector_key) for c in candidates if not c.vector and c.vector_key is not None
        ]
        blobs = vectors.load(self.db, [key for _, key in lacking]) if lacking else {}
        for each, key in lacking:
            if key in blobs:
                each.vector = blobs[key]

    @property
    def vector_table(self) -> VectorTable | None:
        return self._cache.vector_table(self.db)

    @property
    def keeps_entries(self) -> bool:
        return self._cache.keeps_entries

    def is_translation(self, path: str) -> bool:
        return path in self.paths.translations

    def is_clutter(self, path: str) -> bool:
        return path in self.paths.clutter

    def text(self, path: str) -> str:
        """The file's present text. Empty if it is gone."""
        if path in self.buffers:
            return self.buffers[path].text
        try:
            return read_text(self.root, path, listings.digest(self.db, path))
        except Skip:
            return ""

    def lines(self, path: str) -> SplitText:
        """The same ones until `forget_lines`, even if the file is saved meanwhile."""
        if path not in self._lines:
            self._lines[path] = (
                SplitText(self.buffers[path].text)
                if path in self.buffers
                else self._texts.lines(self.root, path, lambda: listings.digest(self.db, path))
            )
        return self._lines[path]

    def forget_lines(self) -> None:
        self._lines.clear()

    def entry_at(self, path: str, line: int) -> Candidate | None:
        """The innermost entry around the line, counting its comments and decorators."""
        around = Where("f.path = ? AND ? BETWEEN e.lead_line AND e.end_line", (path, line))
        found = (each for i in self.indexes for each in i.load(i.ids(around, "e.id DESC", 1)))
        return next(found, None)

    def counts_in(self, files: Sequence[IndexedFile], terms: Iterable[str]) -> Sequence[ArrayLike]:
        """For each term, how often each file holds it."""
        if all(file.is_stored for file in files) and (postings := self.stored.postings):
            return postings.counts_in(files, terms)
        return [[file.count(term) for file in files] for term in terms]

    def entries_with(self, term: str) -> int:
        return self._holders(term)[0]

    def files_with(self, term: str) -> int:
        return self._holders(term)[1]

    def entry_rarity(self, term: str) -> float:
        return _rarity(self.entries_with(term), self.statistics.entries)

    def file_rarity(self, term: str) -> float:
        return _rarity(self.files_with(term), self.statistics.files)

    def words_from(self, prefix: str, limit: int = -1) -> list[str]:
        """The words that start with `prefix`. Some may have lost their last use."""
        query = "SELECT word FROM words WHERE word >= ? AND word < ? LIMIT ?"
        bounds = (prefix, prefix + _LAST_CHARACTER, limit)
        return sorted({row[0] for index in self.indexes for row in index.db.execute(query, bounds)})

    def known_words(self, words: Iterable[str]) -> list[str]:
        wanted = among("word", words)
        query = f"SELECT word FROM words WHERE {wanted.sql}"
        return sorted({row[0] for s in self.indexes for row in s.db.execute(query, wanted.values)})

    def recall(self, terms: Iterable[str]) -> None:
        """Look many terms up at once, which is quicker than asking about each."""
        known = self._cache.holders
        if missing := {term for term in terms if term not in known}:
            found = dict.fromkeys(missing, _UNHELD) | self.stored.holders(missing)
            self._cache.remember(found)

    def _holders(self, term: str) -> tuple[int, int]:
        stored = self._cache.holders.get(term)
        if stored is None:
            stored = self.stored.holders([term]).get(term, _UNHELD)
            self._cache.remember({term: stored})
        # A buffer mostly repeats its stored file, so it counts only for terms that are new.
        if stored is _UNHELD and self.buffers:
            return self.indexes[-1].holders([term]).get(term, _UNHELD)
        return stored


def briefs(candidates: Iterable[Candidate]) -> Iterable[Brief]:
    return map(attrgetter("id", "file.path", "file.role"), candidates)


def _is_application(routes: int, paths: PathKinds) -> bool:
    return routes >= _APPLICATION_ROUTES or paths.front_end >= _APPLICATION_FRONT_END


def _rarity(holders: int, total: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (max(0, total - holders) + 0.5) / (holders + 0.5))


def _index_of(buffers: Iterable[Buffer]) -> EntryIndex:
    from cardinal.store.schema import empty_index
    from cardinal.store.text_index import TextChanges

    db, changes = empty_index(), TextChanges()
    with transaction(db):
        for buffer in buffers:
            analysis = dataclasses.replace(buffer.analysis, links=None)
            files.save_file(db, changes, buffer.path, "", "", analysis)
        changes.save(db)
    return EntryIndex(db)
