"""The table of fields. They lie apart from `entries`, since search does not rank them."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable

from cardinal.syntax.facts import Field

SCHEMA = """
CREATE TABLE fields (
    file_id INTEGER NOT NULL,
    name_line INTEGER NOT NULL,
    name_column INTEGER NOT NULL,
    name TEXT NOT NULL,
    qualified_name TEXT NOT NULL,
    kind TEXT NOT NULL,
    signature TEXT NOT NULL,
    start_line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    PRIMARY KEY (file_id, name_line, name_column)
) WITHOUT ROWID;
CREATE INDEX fields_by_name ON fields (name COLLATE NOCASE)
"""
_COLUMNS = ", ".join(Field._fields)


def save(db: sqlite3.Connection, file_id: int, fields: Iterable[tuple[object, ...]]) -> None:
    """Each has the values of a `Field`."""
    db.executemany(
        f"INSERT OR IGNORE INTO fields (file_id, {_COLUMNS})"
        f" VALUES (?{', ?' * len(Field._fields)})",
        [(file_id, *each) for each in fields],
    )


def forget(db: sqlite3.Connection, file_id: int) -> None:
    db.execute("DELETE FROM fields WHERE file_id = ?", (file_id,))


def in_file(db: sqlite3.Connection, path: str) -> list[Field]:
    """In source order."""
    rows = db.execute(
        f"SELECT {_COLUMNS} FROM fields JOIN files ON id = file_id WHERE path = ?"
        " ORDER BY name_line, name_column",
        (path,),
    )
    return list(map(Field._make, rows))


def named(db: sqlite3.Connection, name: str) -> list[tuple[int, Field]]:
    """The fields with this name in any case, each after the ID of its file's entry."""
    rows = db.execute(
        f"SELECT entry_id, {_COLUMNS} FROM fields JOIN files ON id = file_id"
        " WHERE name = ? COLLATE NOCASE",
        (name,),
    )
    return [(row[0], Field._make(row[1:])) for row in rows]
