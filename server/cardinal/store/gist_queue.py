"""The files whose gists are still to be made. Until then, their vectors cannot be asked for."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cardinal.workspace.roles import Role


class QueuedFile(NamedTuple):
    file_id: int
    path: str
    # Its role before its importers had their say, as when it was analysed.
    role: Role
    digest: str
    is_parsed: bool


_QUEUED = (
    "SELECT file_id, f.path, named_role, digest, failure IS NULL"
    " FROM gist_queue JOIN link_files USING (file_id) JOIN files f ON f.id = file_id"
)


def add(db: sqlite3.Connection, file_id: int, gists: int) -> None:
    db.execute("INSERT INTO gist_queue VALUES (?, ?)", (file_id, gists))


def add_all(db: sqlite3.Connection) -> None:
    db.execute(
        "INSERT OR IGNORE INTO gist_queue"
        " SELECT file_id, count(vector_key) FROM entries GROUP BY file_id"
    )


def remove(db: sqlite3.Connection, file_id: int) -> None:
    db.execute("DELETE FROM gist_queue WHERE file_id = ?", (file_id,))


def first(db: sqlite3.Connection, limit: int) -> list[QueuedFile]:
    return list(map(QueuedFile._make, db.execute(f"{_QUEUED} LIMIT ?", (limit,))))


def among(db: sqlite3.Connection, paths: Iterable[str]) -> list[QueuedFile]:
    query = f"{_QUEUED} WHERE f.path = ?"
    return [QueuedFile._make(row) for path in paths for row in db.execute(query, (path,))]


def count_gists(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT total(gists) FROM gist_queue").fetchone()[0])


def save_keys(db: sqlite3.Connection, file_id: int, keys: Mapping[int, int]) -> None:
    """Give the entries at those positions in the file their vectors' keys."""
    (first_entry,) = db.execute("SELECT entry_id FROM files WHERE id = ?", (file_id,)).fetchone()
    db.executemany(
        "UPDATE entries SET vector_key = ? WHERE id = ? AND file_id = ?",
        [(key, first_entry + position, file_id) for position, key in keys.items()],
    )
