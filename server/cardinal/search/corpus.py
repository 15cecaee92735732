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

from cardinal.graph.view import Graph
from cardinal.store import files
from cardinal.store.database import get_meta, transaction
from cardinal.store.records import FILE_KIND, Buffer, Entry, EntryText

_MAX_REMEMBERED_TERMS = 50_000
_COLUMNS = ", ".join(f"e.{name}" for name in Entry._fields)
_LAST_CHARACTER = "\U0010ffff"


@dataclass(slots=True)
class Statistics:
    """Counts over the stored text. They outlive a snapshot, since vectors arrive far more often."""

    revision: str | None
    files: int
    entries: int
    terms: int
    entry_counts: dict[str, int] = field(default_factory=dict)
    file_counts: dict[str, int] = field(default_factory=dict)

    @classmethod
    def current(cls, db: sqlite3.Connection, known: Statistics | None) -> Statistics:
        revision = get_meta(db, files.TEXT_REVISION)
        if known and known.revision == revision and len(known.entry_counts) < _MAX_REMEMBERED_TERMS:
            return known
        query = "SELECT count(*), count(*) + total(definitions), total(term_total) FROM files"
        file_count, entries, terms = map(int, db.execute(query).fetchone())
        return cls(revision, file_count, entries, terms)


@dataclass(slots=True, eq=False)
class File:
    id: int
    path: str
    language: str
    role: str
    digest: str
    stamp: str
    definitions: int
    term_total: int
    term_counts: str
    shelf: Shelf

    def count(self, term: str) -> int:
        at = self.term_counts.find(f" {term}:")
        if at < 0:
            return 0
        start = at + len(term) + 2
        return int(self.term_counts[start : self.term_counts.index(" ", start)])


@dataclass(slots=True, eq=False)
class Candidate:
    id: int
    file: File
    entry: Entry
    text: EntryText

    @property
    def is_file(self) -> bool:
        return self.entry.kind == FILE_KIND

    @property
    def is_definition(self) -> bool:
        return self.entry.kind not in (FILE_KIND, "window")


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


class Shelf:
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

    def load(self, ids: Iterable[int], file: File | None = None) -> list[Candidate]:
        """In the order of their IDs. Pass `file` where all of them lie in it."""
        wanted = among("e.id", ids)
        rows = self.db.execute(
            f"SELECT e.id, e.file_id, {_COLUMNS}, t.name, t.body, t.joined, t.card, t.gist"
            f" FROM entries e JOIN entry_texts t ON t.id = e.id WHERE {wanted.sql} ORDER BY e.id",
            wanted.values,
        ).fetchall()
        wanted = among("id", () if file else {row[1] for row in rows})
        found = self.db.execute(
            "SELECT id, path, language, role, digest, stamp, definitions, term_total, counts"
            f" FROM files JOIN file_terms USING (id) WHERE {wanted.sql}",
            wanted.values,
        )
        by_id = {row[0]: File(*row, self) for row in found}  # type: ignore[call-arg]
        split = 2 + len(Entry._fields)
        return [
            Candidate(
                row[0],
                file or by_id[row[1]],
                Entry._make(row[2:split]),
                EntryText._make(row[split:]),
            )
            for row in rows
        ]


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
        self.stored = Shelf(db, list(buffers))

    @cached_property
    def shelves(self) -> Sequence[Shelf]:
        return [self.stored, _shelve(self.buffers.values())] if self.buffers else [self.stored]

    def entries_with(self, term: str) -> int:
        return self._count("entry_vocabulary", self.statistics.entry_counts, term)

    def files_with(self, term: str) -> int:
        return self._count("file_vocabulary", self.statistics.file_counts, term)

    def entry_rarity(self, term: str) -> float:
        return _rarity(self.entries_with(term), self.statistics.entries)

    def file_rarity(self, term: str) -> float:
        return _rarity(self.files_with(term), self.statistics.files)

    def words_from(self, prefix: str, limit: int = -1) -> list[str]:
        """The words that start with `prefix`. Some may have lost their last use."""
        query = "SELECT word FROM words WHERE word >= ? AND word < ? LIMIT ?"
        bounds = (prefix, prefix + _LAST_CHARACTER, limit)
        return sorted({row[0] for shelf in self.shelves for row in shelf.db.execute(query, bounds)})

    def known_words(self, words: Iterable[str]) -> list[str]:
        wanted = among("word", words)
        query = f"SELECT word FROM words WHERE {wanted.sql}"
        return sorted({row[0] for s in self.shelves for row in s.db.execute(query, wanted.values)})

    def _count(self, table: str, remembered: dict[str, int], term: str) -> int:
        query = f"SELECT coalesce(sum(doc), 0) FROM {table} WHERE term = ?"
        if term not in remembered:
            remembered[term] = self.db.execute(query, (term,)).fetchone()[0]
        # A buffer mostly repeats its stored file, so it counts only for terms that are new.
        unsaved = (shelf.db.execute(query, (term,)).fetchone()[0] for shelf in self.shelves[1:])
        return remembered[term] or sum(unsaved)


def _rarity(holders: int, total: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (max(0, total - holders) + 0.5) / (holders + 0.5))


def _shelve(buffers: Iterable[Buffer]) -> Shelf:
    from cardinal.store.schema import empty_index

    db = empty_index()
    with transaction(db):
        for buffer in buffers:
            analysis = dataclasses.replace(buffer.analysis, links=None)
            files.save_file(db, buffer.path, "", "", analysis)
            files.add_words(db, analysis.words)
    return Shelf(db)
