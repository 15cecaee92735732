"""Write the full-text tables and the vocabulary: the project's words, and how many entries and
files hold each term.

FTS5 knows these counts too, but reads a term's whole list of rows to give one.
"""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from cardinal.store.file_rows import FileRows, repeated

_MERGED_PAGES = 400
_ENTRY_COLUMNS = "rowid, name, body, joined, card"
_ADD_ENTRY = f"INSERT INTO entry_search ({_ENTRY_COLUMNS}) VALUES (?, ?, ?, ?, ?)"
_DROP_ENTRY = (
    f"INSERT INTO entry_search (entry_search, {_ENTRY_COLUMNS}) VALUES ('delete', ?, ?, ?, ?, ?)"
)
_ADD_FILE = "INSERT INTO file_search (rowid, terms) VALUES (?, ?)"
_DROP_FILE = "INSERT INTO file_search (file_search, rowid, terms) VALUES ('delete', ?, ?)"


class TextChanges:
    """Gathers those of many files. `save` joins their transaction.

    Most terms recur, and FTS5 writes out all that it has buffered whenever another statement sets a
    savepoint, as most that store a file's links do.
    """

    def __init__(self) -> None:
        # Statements with their rows, in order, since an ID can be dropped and given out again.
        self._postings: list[tuple[str, Iterable[Sequence[Any]]]] = []
        self._words: set[str] = set()
        self._saved_words: set[str] = set()
        self._entries: Counter[str] = Counter()
        self._files: Counter[str] = Counter()

    def add(self, file_id: int, first_entry: int, rows: FileRows) -> None:
        self._postings.append((_ADD_ENTRY, _numbered(rows.texts, first_entry)))
        self._postings.append((_ADD_FILE, [(file_id, rows.repeated_terms)]))
        self._entries.update(rows.entry_terms.split())
        self._files.update(rows.file_terms.split())
        self._words.update(rows.words.split())

    def remove(
        self,
        file_id: int,
        first_entry: int,
        texts: Sequence[Sequence[str]],
        term_counts: dict[str, int],
    ) -> None:
        self._postings.append((_DROP_ENTRY, _numbered(texts, first_entry)))
        self._postings.append((_DROP_FILE, [(file_id, repeated(term_counts))]))
        for columns in texts:
            self._entries.subtract(set(" ".join(columns).split()))
        self._files.subtract(term_counts.keys())

    def save(self, db: sqlite3.Connection) -> None:
        for statement, rows in self._postings:
            db.executemany(statement, rows)
        words = sorted(self._words - self._saved_words)
        db.executemany("INSERT OR IGNORE INTO words VALUES (?)", zip(words))
        entries, files = self._entries.get, self._files.get
        terms = sorted(self._entries.keys() | self._files.keys())
        changes = [(term, entries(term, 0), files(term, 0)) for term in terms]
        db.executemany(
            "INSERT INTO terms VALUES (?1, ?2, ?3)"
            " ON CONFLICT (term) DO UPDATE SET entries = entries + ?2, files = files + ?3",
            [change for change in changes if change[1] or change[2]],
        )
        db.executemany(
            "DELETE FROM terms WHERE term = ? AND entries = 0 AND files = 0",
            [change[:1] for change in changes if change[1] < 0 or change[2] < 0],
        )
        self._saved_words.update(words)
        self._postings, self._words, self._entries, self._files = [], set(), Counter(), Counter()


def compact_some(db: sqlite3.Connection) -> bool:
    """Merge a few of the pieces that bulk writing leaves in the text indexes, which a search must
    each visit. Returns whether there may be more."""
    for table in ("entry_search", "file_search"):
        before = db.total_changes
        db.execute(f"INSERT INTO {table} ({table}, rank) VALUES ('merge', -{_MERGED_PAGES})")
        if db.total_changes - before > 1:
            return True
    return False


def _numbered(texts: Iterable[Sequence[str]], first: int) -> list[tuple[Any, ...]]:
    return [(number, *text) for number, text in enumerate(texts, first)]
