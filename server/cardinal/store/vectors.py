"""The vectors in SQLite, and the queues of work that keep them and Chroma complete.

A vector is a blob of signed bytes, scaled so that its largest component is 127. Only its direction
matters, and rounding moves a cosine by about 0.001.
"""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from cardinal.store import gist_queue
from cardinal.store.database import get_meta, set_meta, transaction
from cardinal.store.records import Gist

# Its key, its priority and its gist.
WantedVector = tuple[int, int, str]

# Names in the `meta` table.
MODEL = "model_fingerprint"
CHROMA_FOLDER = "chroma_folder"

_OPEN_FILE, _FILE, _DEFINITION, _OTHER, _TEST = range(5)
# Within a class the longest come first, since a batch of equal lengths needs no padding.
_LENGTHS = 1000


def wanted(gists: Iterable[Gist], role: str) -> list[WantedVector]:
    return [
        (key, _priority(position, role) * _LENGTHS - min(len(text), _LENGTHS - 1), text)
        for position, key, text in gists
    ]


def enqueue(db: sqlite3.Connection, wanted: Iterable[WantedVector]) -> None:
    """Queue those of the vectors that are not stored yet."""
    db.executemany(
        "INSERT OR IGNORE INTO vector_queue SELECT ?1, ?2, ?3"
        " WHERE NOT EXISTS (SELECT 1 FROM vectors WHERE key = ?1)",
        wanted,
    )


def release(db: sqlite3.Connection, keys: Iterable[int]) -> None:
    """Drop those of the vectors that no entry uses any more."""
    for key in keys:
        if not db.execute("SELECT 1 FROM entries WHERE vector_key = ?", (key,)).fetchone():
            db.execute("DELETE FROM vector_queue WHERE key = ?", (key,))
            if db.execute("DELETE FROM vectors WHERE key = ?", (key,)).rowcount:
                db.execute("INSERT OR IGNORE INTO chroma_queue VALUES (?)", (key,))


def hurry(db: sqlite3.Connection, paths: Iterable[str], ahead_by: int = 0) -> None:
    """Move the files' vectors to the front of the queue, or that far beyond those of open files."""
    db.executemany(
        "UPDATE vector_queue SET priority = min(priority, ?) WHERE key IN (SELECT vector_key"
        " FROM entries JOIN files ON files.id = file_id WHERE path = ?)",
        [(_OPEN_FILE - ahead_by, path) for path in paths],
    )


def next_queued(db: sqlite3.Connection, limit: int, taken: Iterable[int]) -> dict[int, str]:
    """The most urgent gists by key, but for those that are `taken`."""
    rows = db.execute(
        "SELECT key, gist FROM vector_queue WHERE key NOT IN (SELECT value FROM json_each(?))"
        " ORDER BY priority LIMIT ?",
        (json.dumps(list(taken)), limit),
    )
    return dict(rows)


def save(db: sqlite3.Connection, vectors: Mapping[int, bytes]) -> None:
    for key, vector in vectors.items():
        # A key that has left the queue belongs to text that was edited in the meantime.
        if db.execute("DELETE FROM vector_queue WHERE key = ?", (key,)).rowcount:
            db.execute("INSERT OR REPLACE INTO vectors VALUES (?, ?)", (key, vector))
            db.execute("INSERT OR IGNORE INTO chroma_queue VALUES (?)", (key,))


def load(db: sqlite3.Connection, keys: Sequence[int]) -> dict[int, bytes]:
    return dict(read(db, keys))


def read(db: sqlite3.Connection, keys: Iterable[int]) -> sqlite3.Cursor:
    """Each of the keys that is stored, with its vector."""
    query = "SELECT v.key, vector FROM json_each(?) CROSS JOIN vectors v ON v.key = value"
    return db.execute(query, (json.dumps(list(set(keys))),))


def read_all(db: sqlite3.Connection) -> sqlite3.Cursor:
    """Each key with its vector."""
    return db.execute("SELECT key, vector FROM vectors")


def sample(db: sqlite3.Connection, limit: int) -> list[bytes]:
    # Keys are hashes, so the first ones are a fair sample.
    query = "SELECT vector FROM vectors ORDER BY key LIMIT ?"
    return [row[0] for row in db.execute(query, (limit,))]


def copy_queued(db: sqlite3.Connection, other: Path) -> int:
    """Take the queued vectors that the index in `other` holds, and return their number."""
    db.execute("ATTACH ? AS other", (str(other),))
    try:
        with transaction(db):
            db.execute("REPLACE INTO meta SELECT * FROM other.meta WHERE name = ?", (MODEL,))
            copied = db.execute(
                "INSERT INTO vectors SELECT * FROM other.vectors"
                " WHERE key IN (SELECT key FROM main.vector_queue)"
            ).rowcount
            db.execute("DELETE FROM vector_queue WHERE key IN (SELECT key FROM vectors)")
    finally:
        db.execute("DETACH other")
    return copied


def adopt_model(db: sqlite3.Connection, fingerprint: str) -> None:
    """Record whose vectors these are, dropping another model's."""
    stored = get_meta(db, MODEL)
    if stored not in (None, fingerprint):
        drop_vectors(db)
    if stored != fingerprint:
        set_meta(db, MODEL, fingerprint)


def drop_vectors(db: sqlite3.Connection) -> None:
    """Forget the model, its vectors and its collection, and queue every entry again."""
    db.execute("DELETE FROM meta WHERE name IN (?, ?)", (MODEL, CHROMA_FOLDER))
    db.execute("DELETE FROM vectors")
    db.execute("DELETE FROM chroma_queue")
    db.execute("DELETE FROM vector_queue")
    gist_queue.add_all(db)


def count(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM vectors").fetchone()[0])


def count_queued(db: sqlite3.Connection) -> int:
    """Including those that still await their gists."""
    queued = db.execute("SELECT count(*) FROM vector_queue").fetchone()[0]
    return int(queued) + gist_queue.count_gists(db)


def any_stored(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM vectors").fetchone() is not None


def any_queued(db: sqlite3.Connection) -> bool:
    return (
        db.execute("SELECT 1 FROM vector_queue UNION ALL SELECT 1 FROM gist_queue").fetchone()
        is not None
    )


def _priority(position: int, role: str) -> int:
    if role == "source":
        return _DEFINITION if position else _FILE
    return _TEST if role == "test" else _OTHER
