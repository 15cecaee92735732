"""The keys that files provide, once their holders are resolved."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cardinal.store import links_questions as questions


class KeyRow(NamedTuple):
    """A row of `link_keys`."""

    path: str
    namespace: str
    text: str
    line: int
    column: int
    length: int
    holder_path: str
    holder_name: str
    is_main: bool = True
    # For a route's name, the key of that route.
    route: str = ""

    @property
    def holder(self) -> tuple[str, str]:
        return self.holder_path, self.holder_name


def replace_keys(db: sqlite3.Connection, path: str, rows: Sequence[KeyRow]) -> list[int]:
    """Make `rows` a file's keys. Returns the codes of the answers that this changes."""
    old = provided_by(db, path)
    if old != sorted(rows):
        db.execute("DELETE FROM link_keys WHERE path = ?", (path,))
        db.executemany("INSERT INTO link_keys VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    return changed_codes(old, rows)


def changed_codes(old: Iterable[KeyRow], new: Iterable[KeyRow]) -> list[int]:
    before, after = (
        {(row.namespace, row.text, row.holder, row.is_main, row.route) for row in rows}
        for rows in (old, new)
    )
    changed = before ^ after
    return list({code_of(each[0], text) for each in changed for text in (each[1], None)})


def code_of(namespace: str, text: str | None) -> int:
    if text is None:
        return questions.code(questions.NAMESPACE, namespace)
    return questions.entry_code(questions.KEY, namespace, text)


def provided_by(db: sqlite3.Connection, path: str) -> list[KeyRow]:
    return _select(db, "path = ?", path)


def held_in(db: sqlite3.Connection, path: str) -> list[KeyRow]:
    return _select(db, "holder_path = ?", path)


def with_text(db: sqlite3.Connection, namespace: str, text: str | None) -> list[KeyRow]:
    if text is None:
        return _select(db, "namespace = ?", namespace)
    return _select(db, "namespace = ? AND text = ?", namespace, text)


def _select(db: sqlite3.Connection, condition: str, *arguments: Any) -> list[KeyRow]:
    rows = db.execute(f"SELECT * FROM link_keys WHERE {condition}", arguments)
    return sorted(map(KeyRow._make, rows))
