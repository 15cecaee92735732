"""The vectors that Chroma has yet to take in or to drop."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable

_WRITTEN = "FROM vectors WHERE key NOT IN (SELECT key FROM chroma_queue)"


def count(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM chroma_queue").fetchone()[0])


def is_empty(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM chroma_queue").fetchone() is None


def waiting_vectors(db: sqlite3.Connection) -> sqlite3.Cursor:
    """The key and the vector of each that Chroma lacks."""
    return db.execute("SELECT key, vector FROM chroma_queue CROSS JOIN vectors USING (key)")


def next_batch(db: sqlite3.Connection, limit: int) -> list[tuple[int, bytes | None]]:
    """A key without a vector is to be dropped."""
    query = "SELECT key, vector FROM chroma_queue LEFT JOIN vectors USING (key) LIMIT ?"
    return db.execute(query, (limit,)).fetchall()


def mark_written(db: sqlite3.Connection, upserts: Iterable[int], deletions: Iterable[int]) -> None:
    """A key whose vector came or went during the write stays queued."""
    db.executemany(
        "DELETE FROM chroma_queue WHERE key = :key"
        " AND :held = EXISTS (SELECT 1 FROM vectors WHERE key = :key)",
        [{"key": key, "held": True} for key in upserts]
        + [{"key": key, "held": False} for key in deletions],
    )


def queue_all(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM chroma_queue")
    db.execute("INSERT INTO chroma_queue SELECT key FROM vectors")


def count_written(db: sqlite3.Connection) -> int:
    return int(db.execute(f"SELECT count(*) {_WRITTEN}").fetchone()[0])


def sample_written(db: sqlite3.Connection, limit: int) -> list[bytes]:
    # Keys are hashes, so the first ones are a fair sample.
    query = f"SELECT vector {_WRITTEN} ORDER BY key LIMIT ?"
    return [row[0] for row in db.execute(query, (limit,))]
