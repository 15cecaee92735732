"""The project's words, and how many entries and files hold each term.

FTS5 knows these counts too, but reads a term's whole list of rows to give one.
"""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterable


class Vocabulary:
    """Gathers the changes of many files, since most terms recur. `save` joins their transaction."""

    def __init__(self) -> None:
        self._words: set[str] = set()
        self._saved_words: set[str] = set()
        self._entries: Counter[str] = Counter()
        self._files: Counter[str] = Counter()

    def add(
        self, entry_terms: Iterable[str], file_terms: Iterable[str], words: Iterable[str]
    ) -> None:
        """`entry_terms` has a term once for each of a file's entries that holds it."""
        self._entries.update(entry_terms)
        self._files.update(file_terms)
        self._words.update(words)

    def remove(self, entry_terms: Iterable[str], file_terms: Iterable[str]) -> None:
        self._entries.subtract(entry_terms)
        self._files.subtract(file_terms)

    def save(self, db: sqlite3.Connection) -> None:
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
        self._words, self._entries, self._files = set(), Counter(), Counter()
