"""The searchable text: the index, with unsaved buffers in place of their files."""

from __future__ import annotations

import dataclasses
import json
import math
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from cardinal.graph.graph import Graph
from cardinal.languages import CODE_LANGUAGES, LANGUAGES
from cardinal.search.path_kinds import PathKinds
from cardinal.store import files, links_keys
from cardinal.store.database import get_meta, transaction
from cardinal.store.records import FILE_KIND, Buffer, Entry
from cardinal.syntax.links.keys import ROUTE
from cardinal.workspace.roles import role_of
from cardinal.workspace.screening import Skip, read_source

_MAX_REMEMBERED_TERMS = 50_000
_ENTRY_COLUMNS = ", ".join(Entry._fields)
_APPLICATION_ROUTES = 10
_APPLICATION_FRONT_END = 0.05
_UNHELD = (0, 0)
_LAST_CHARACTER = "\U0010ffff"


@dataclass(slots=True)
class Statistics:
    """Counts over the stored text. They outlive a snapshot, since vectors arrive far more often."""

    revision: str | None
    files: int
    entries: int
    terms: int
    # How many entries and how many files hold each term that has been asked about.
    holders: dict[str, tuple[int, int]] = field(default_factory=dict)
    paths: PathKinds | None = None

    @classmethod
    def current(cls, db: sqlite3.Connection, known: Statistics | None) -> Statistics:
        revision = get_meta(db, files.TEXT_REVISION)
        if known and known.revision == revision and len(known.holders) < _MAX_REMEMBERED_TERMS:
            return known
        query = "SELECT count(*), count(*) + total(definitions), total(term_total) FROM files"
        file_count, entries, terms = map(int, db.execute(query).fetchone())
        return cls(revision, file_count, entries, terms)


@dataclass(slots=True, eq=False)
class IndexedFile:
    id: int
    path: str
    language: str
    role: str
    char_bytes: int
    digest: str
    stamp: str
    definitions: int
    term_total: int
    entry_id: int
    term_counts: str
    index: EntryIndex

    @property
    def is_code(self) -> bool:
        """False for a template, a style sheet and other text, which display and do not decide."""
        return self.language in CODE_LANGUAGES and not LANGUAGES[self.language].is_template

    def count(self, term: str) -> int:
        at = self.term_counts.find(f" {term}:")
        if at < 0:
            return 0
        start = at + len(term) + 2
        return int(self.term_counts[start : self.term_counts.index(" ", start)])


@dataclass(slots=True, eq=False)
class Candidate:
    """As much of an entry as ranking needs. A search loads hundreds, and shows a few."""

    file: IndexedFile
    id: int
    kind: str
    is_file: bool
    name: str
    qualified_name: str
    lead_line: int
    start_line: int
    end_line: int
    public: bool
    vector_key: int | None
    vector: bytes | None
    # As in `Profile`.
    own_name: str
    hashes: bytes
    uses: bytes
    length: int

    def entry(self) -> Entry:
        query = f"SELECT {_ENTRY_COLUMNS} FROM entries WHERE id = ?"
        return Entry._make(self.file.index.db.execute(query, (self.id,)).fetchone())

    def gist(self) -> str:
        query = "SELECT gist FROM profiles WHERE id = ?"
        return str(self.file.index.db.execute(query, (self.id,)).fetchone()[0])

    @property
    def is_definition(self) -> bool:
        return self.kind not in (FILE_KIND, "window")

    @property
    def is_function(self) -> bool:
        return self.kind in ("function", "method", "test")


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

    def __init__(self, db: sqlite3.Connection, hidden: Iterable[str] = ()) -> None:
        self.db = db
        hiding = among("f.path", hidden)
        self.visible = Where(f"NOT {hiding.sql}", hiding.values) if hidden else Where()

    def ids(self, where: Where, order: str = "f.path, e.start_line", limit: int = -1) -> list[int]:
        return [row[0] for row in self.select("e.id", where, order, limit)]

    def select(self, columns: str, where: Where, order: str = "", limit: int = -1) -> list[Any]:
        where &= self.visible
        return self.db.execute(
            f"SELECT {columns} FROM entries e JOIN files f ON f.id = e.file_id"
            f" WHERE {where.sql} {order and f'ORDER BY {order}'} LIMIT ?",
            (*where.values, limit),
        ).fetchall()

    def holders(self, terms: Iterable[str]) -> dict[str, tuple[int, int]]:
        wanted = among("term", terms)
        rows = self.db.execute(f"SELECT * FROM terms WHERE {wanted.sql}", wanted.values)
        return {term: (entries, files) for term, entries, files in rows}

    def load(self, ids: Iterable[int], known: Iterable[IndexedFile] = ()) -> list[Candidate]:
        """In the order of their IDs. Those that lie in a `known` file share that object."""
        if not (ids := list(ids)):
            return []
        wanted = among("e.id", ids)
        rows = self.db.execute(
            "SELECT file_id, e.id, kind, name, qualified_name, lead_line, start_line, end_line,"
            " public, vector_key, vector, own_name, hashes, uses, length"
            " FROM entries e JOIN profiles p ON p.id = e.id"
            f" LEFT JOIN vectors ON key = vector_key WHERE {wanted.sql} ORDER BY e.id",
            wanted.values,
        ).fetchall()
        by_id = {file.id: file for file in known}
        if lacking := {row[0] for row in rows} - by_id.keys():
            wanted = among("id", lacking)
            found = self.db.execute(
                "SELECT id, path, language, role, char_bytes, digest, stamp, definitions,"
                " term_total, entry_id, counts FROM files JOIN file_terms USING (id)"
                f" WHERE {wanted.sql}",
                wanted.values,
            )
            by_id |= {row[0]: IndexedFile(*row, self) for row in found}  # type: ignore[call-arg]
        return [Candidate(by_id[r[0]], r[1], r[2], r[2] == FILE_KIND, *r[3:]) for r in rows]


class Corpus:
    def __init__(
        self,
        db: sqlite3.Connection,
        root: Path,
        buffers: Mapping[str, Buffer],
        statistics: Statistics,
        graph: Graph,
    ) -> None:
        self.graph = graph
        self.db = db
        self.root = root
        self.buffers = buffers
        self.statistics = statistics
        self.stored = EntryIndex(db, list(buffers))
        self._lines: dict[str, list[str]] = {}

    @cached_property
    def indexes(self) -> Sequence[EntryIndex]:
        return [self.stored, _index_of(self.buffers.values())] if self.buffers else [self.stored]

    @cached_property
    def paths(self) -> PathKinds:
        if self.statistics.paths is None:
            stored = [row[0] for row in self.db.execute("SELECT path FROM files ORDER BY path")]
            self.statistics.paths = PathKinds.of(stored)
        return self.statistics.paths

    @cached_property
    def outside_translations(self) -> Where:
        """Also outside the libraries that were copied in."""
        listed = among("f.path", self.paths.translations | self.paths.assets)
        return Where(f"NOT {listed.sql}", listed.values)

    @cached_property
    def is_application(self) -> bool:
        """People ask an application what it does, and a library where its parts are."""
        routes = links_keys.with_text(self.db, ROUTE, None)
        holders = {row.holder for row in routes if row.is_main and row.holder_name}
        handlers = sum(role_of(path) == "source" for path, _ in holders)
        return handlers >= _APPLICATION_ROUTES or self.paths.front_end >= _APPLICATION_FRONT_END

    def is_translation(self, path: str) -> bool:
        return path in self.paths.translations

    def is_clutter(self, path: str) -> bool:
        return path in self.paths.translations or path in self.paths.assets

    def text(self, path: str) -> str:
        """The file's present text. Empty if it is gone."""
        try:
            return self.buffers[path].text if path in self.buffers else read_source(self.root, path)
        except Skip:
            return ""

    def lines(self, path: str) -> list[str]:
        """Remembered until `forget_lines`."""
        if path not in self._lines:
            self._lines[path] = self.text(path).split("\n")
        return self._lines[path]

    def forget_lines(self) -> None:
        self._lines.clear()

    def entry_at(self, path: str, line: int) -> Candidate | None:
        """The innermost entry around the line, counting its comments and decorators."""
        around = Where("f.path = ? AND ? BETWEEN e.lead_line AND e.end_line", (path, line))
        found = (each for i in self.indexes for each in i.load(i.ids(around, "e.id DESC", 1)))
        return next(found, None)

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
        known = self.statistics.holders
        if missing := set(terms).difference(known):
            known |= dict.fromkeys(missing, _UNHELD) | self.stored.holders(missing)

    def _holders(self, term: str) -> tuple[int, int]:
        if term not in self.statistics.holders:
            self.recall([term])
        stored = self.statistics.holders[term]
        # A buffer mostly repeats its stored file, so it counts only for terms that are new.
        if stored is _UNHELD and self.buffers:
            return self.indexes[-1].holders([term]).get(term, _UNHELD)
        return stored


def _rarity(holders: int, total: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (max(0, total - holders) + 0.5) / (holders + 0.5))


def _index_of(buffers: Iterable[Buffer]) -> EntryIndex:
    from cardinal.store.schema import empty_index
    from cardinal.store.vocabulary import Vocabulary

    db, vocabulary = empty_index(), Vocabulary()
    with transaction(db):
        for buffer in buffers:
            analysis = dataclasses.replace(buffer.analysis, links=None)
            files.save_file(db, vocabulary, buffer.path, "", "", analysis)
        vocabulary.save(db)
    return EntryIndex(db)
