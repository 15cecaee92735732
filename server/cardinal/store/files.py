"""Write and delete a file's rows. Callers hold a transaction."""

from __future__ import annotations

import dataclasses
import json
import sqlite3
from collections.abc import Iterable

from cardinal.store import links, vectors
from cardinal.store.database import get_meta, set_meta
from cardinal.store.records import Analysis, Entry

# Changes whenever searchable text does, so that readers know when their statistics are stale.
TEXT_REVISION = "text_revision"
# BM25 has all but saturated by this many repeats.
_MAX_REPEATS = 12
_INSERT_ENTRY = f"INSERT INTO entries VALUES (?, ?{', ?' * len(Entry._fields)})"


def save_file(
    db: sqlite3.Connection,
    path: str,
    digest: str,
    stamp: str,
    analysis: Analysis,
    failure: str | None = None,
) -> None:
    definitions = sum(entry.kind != "window" for entry in analysis.entries[1:])
    values = (analysis.language, analysis.role, digest, stamp, analysis.term_total, definitions)
    file_id = _file_id(db, path)
    old_keys = [] if file_id is None else _delete_content(db, file_id)
    file_id = db.execute(
        "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (file_id, path, *values, failure),
    ).lastrowid
    assert file_id is not None
    db.execute("DELETE FROM skipped WHERE path = ?", (path,))
    _insert_content(db, file_id, analysis)
    vectors.release(db, old_keys)
    links.save(db, file_id, path, analysis.links)


def delete_file(db: sqlite3.Connection, path: str) -> None:
    db.execute("DELETE FROM skipped WHERE path = ?", (path,))
    file_id = _file_id(db, path)
    if file_id is not None:
        links.forget(db, file_id, path)
        vectors.release(db, _delete_content(db, file_id))
        db.execute("DELETE FROM files WHERE id = ?", (file_id,))


def skip_file(db: sqlite3.Connection, path: str, reason: str, stamp: str = "") -> None:
    delete_file(db, path)
    db.execute("INSERT INTO skipped VALUES (?, ?, ?)", (path, reason, stamp))


def restamp_file(db: sqlite3.Connection, path: str, stamp: str) -> None:
    db.execute("UPDATE files SET stamp = ? WHERE path = ?", (stamp, path))


def add_words(db: sqlite3.Connection, words: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO words VALUES (?)", ((word,) for word in sorted(words)))


def note_text_change(db: sqlite3.Connection) -> None:
    set_meta(db, TEXT_REVISION, int(get_meta(db, TEXT_REVISION) or 0) + 1)


def _file_id(db: sqlite3.Connection, path: str) -> int | None:
    row = db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchone()
    return int(row[0]) if row else None


def _insert_content(db: sqlite3.Connection, file_id: int, analysis: Analysis) -> None:
    first = db.execute("SELECT coalesce(max(id), 0) + 1 FROM entries").fetchone()[0]
    db.executemany(
        _INSERT_ENTRY,
        [(number, file_id, *entry) for number, entry in enumerate(analysis.entries, first)],
    )
    texts = [(number, *text) for number, text in enumerate(analysis.texts, first)]
    db.executemany("INSERT INTO entry_texts VALUES (?, ?, ?, ?, ?, ?)", texts)
    db.executemany(
        "INSERT INTO entry_search (rowid, name, body, joined, card) VALUES (?, ?, ?, ?, ?)",
        [text[:5] for text in texts],
    )
    db.execute("INSERT INTO file_terms VALUES (?, ?)", (file_id, analysis.term_counts))
    db.execute(
        "INSERT INTO file_search (rowid, terms) VALUES (?, ?)",
        (file_id, _repeated(analysis.term_counts)),
    )
    db.executemany(
        "INSERT INTO cards VALUES (?, ?, ?, ?)",
        [
            (first + position, file_id, card.id, json.dumps(dataclasses.asdict(card)))
            for position, card in analysis.cards
        ],
    )
    vectors.request(db, analysis.entries, analysis.role)


def _delete_content(db: sqlite3.Connection, file_id: int) -> list[int]:
    """Returns the vector keys that the deleted entries held."""
    rows = db.execute(
        "SELECT id, t.name, body, joined, card, vector_key"
        " FROM entries JOIN entry_texts t USING (id) WHERE file_id = ? ORDER BY id",
        (file_id,),
    ).fetchall()
    db.executemany(
        "INSERT INTO entry_search (entry_search, rowid, name, body, joined, card)"
        " VALUES ('delete', ?, ?, ?, ?, ?)",
        [row[:5] for row in rows],
    )
    db.executemany("DELETE FROM entry_texts WHERE id = ?", [row[:1] for row in rows])
    (counts,) = db.execute("SELECT counts FROM file_terms WHERE id = ?", (file_id,)).fetchone()
    db.execute(
        "INSERT INTO file_search (file_search, rowid, terms) VALUES ('delete', ?, ?)",
        (file_id, _repeated(counts)),
    )
    db.execute("DELETE FROM file_terms WHERE id = ?", (file_id,))
    db.execute("DELETE FROM entries WHERE file_id = ?", (file_id,))
    db.execute("DELETE FROM cards WHERE file_id = ?", (file_id,))
    return [row[5] for row in rows if row[5] is not None]


def _repeated(term_counts: str) -> str:
    pairs = (pair.partition(":") for pair in term_counts.split())
    return "".join([f"{term} " * min(int(count), _MAX_REPEATS) for term, _, count in pairs])
