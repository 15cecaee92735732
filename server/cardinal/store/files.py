"""Write and delete a file's rows. Callers hold a transaction, and save the text changes in it."""

from __future__ import annotations

import sqlite3

from cardinal.store import fields, gist_queue, links, listings, vectors
from cardinal.store.database import get_meta, set_meta
from cardinal.store.file_rows import (
    FileRows,
    Rows,
    parse_counts,
    rows_of,
    unpack_texts,
)
from cardinal.store.records import Analysis, Entry, EntryText
from cardinal.store.text_index import TextChanges
from cardinal.workspace.identity import as_unverified

# Changes whenever entries do, so that readers know when what they have kept is stale.
TEXT_REVISION = "text_revision"
_INSERT_ENTRY = f"INSERT INTO entries VALUES (?, ?{', ?' * len(Entry._fields)})"


def save_file(
    db: sqlite3.Connection,
    changes: TextChanges,
    path: str,
    digest: str,
    stamp: str,
    analysis: Analysis,
) -> None:
    save_rows(db, changes, path, digest, stamp, rows_of(analysis))


def save_rows(
    db: sqlite3.Connection,
    changes: TextChanges,
    path: str,
    digest: str,
    stamp: str,
    rows: FileRows,
    failure: str | None = None,
) -> None:
    values = (rows.language, rows.role, rows.char_bytes, digest, stamp)
    stored = db.execute("SELECT id, role FROM files WHERE path = ?", (path,)).fetchone()
    file_id, role = stored or (None, None)
    old_keys = [] if file_id is None else _delete_content(db, changes, file_id)
    first = db.execute("SELECT coalesce(max(id), 0) + 1 FROM entries").fetchone()[0]
    file_id = db.execute(
        "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (file_id, path, *values, rows.term_total, rows.definitions, first, failure),
    ).lastrowid
    assert file_id is not None
    db.execute("DELETE FROM skipped WHERE path = ?", (path,))
    _insert_content(db, changes, file_id, first, rows)
    vectors.release(db, old_keys)
    links.save(db, file_id, path, rows.links, rows.role, rows.role_is_chosen, role)


def delete_file(db: sqlite3.Connection, changes: TextChanges, path: str) -> None:
    db.execute("DELETE FROM skipped WHERE path = ?", (path,))
    file_id = _file_id(db, path)
    if file_id is not None:
        links.forget(db, file_id, path)
        vectors.release(db, _delete_content(db, changes, file_id))
        db.execute("DELETE FROM files WHERE id = ?", (file_id,))


def skip_file(
    db: sqlite3.Connection, changes: TextChanges, path: str, reason: str, stamp: str = ""
) -> None:
    delete_file(db, changes, path)
    db.execute("INSERT INTO skipped VALUES (?, ?, ?)", (path, reason, stamp))


def restamp_file(db: sqlite3.Connection, path: str, stamp: str) -> None:
    db.execute("UPDATE files SET stamp = ? WHERE path = ?", (stamp, path))


def doubt_file(db: sqlite3.Connection, path: str) -> None:
    """Have the file parsed again when it is next looked at, whatever it holds by then."""
    stamp = as_unverified(listings.stamp(db, path))
    db.execute("UPDATE files SET digest = '', stamp = ? WHERE path = ?", (stamp, path))


def load_texts(db: sqlite3.Connection, file_id: int) -> list[EntryText]:
    """In the order of the file's entries, whose IDs follow each other."""
    (packed,) = db.execute("SELECT texts FROM file_texts WHERE id = ?", (file_id,)).fetchone()
    return unpack_texts(packed)


def note_text_change(db: sqlite3.Connection) -> None:
    set_meta(db, TEXT_REVISION, int(get_meta(db, TEXT_REVISION) or 0) + 1)


def _file_id(db: sqlite3.Connection, path: str) -> int | None:
    row = db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchone()
    return int(row[0]) if row else None


def _insert_content(
    db: sqlite3.Connection, changes: TextChanges, file_id: int, first: int, rows: FileRows
) -> None:
    db.executemany(_INSERT_ENTRY, _numbered(rows.entries, first, file_id))
    db.executemany(
        "INSERT INTO profiles VALUES (?, ?, ?, ?, ?, ?)", _numbered(rows.profiles, first)
    )
    db.execute("INSERT INTO file_texts VALUES (?, ?)", (file_id, rows.packed_texts))
    db.execute("INSERT INTO file_terms VALUES (?, ?)", (file_id, rows.term_counts))
    changes.add(file_id, first, rows)
    if rows.cards:
        cards = [(first + position, file_id, *card) for position, *card in rows.cards]
        db.executemany("INSERT INTO cards VALUES (?, ?, ?, ?)", cards)
    fields.save(db, file_id, rows.fields)
    vectors.enqueue(db, rows.wanted_vectors)
    if rows.awaited_gists:
        gist_queue.add(db, file_id, rows.awaited_gists)


def _numbered(rows: Rows, first: int, *shared: int) -> Rows:
    return [(number, *shared, *row) for number, row in enumerate(rows, first)]


def _delete_content(db: sqlite3.Connection, changes: TextChanges, file_id: int) -> list[int]:
    """Returns the vector keys that the deleted entries held."""
    query = "SELECT id, vector_key FROM entries WHERE file_id = ? ORDER BY id"
    rows = db.execute(query, (file_id,)).fetchall()
    (counts,) = db.execute("SELECT counts FROM file_terms WHERE id = ?", (file_id,)).fetchone()
    changes.remove(file_id, rows[0][0], load_texts(db, file_id), parse_counts(counts))
    db.executemany("DELETE FROM profiles WHERE id = ?", [row[:1] for row in rows])
    db.execute("DELETE FROM file_texts WHERE id = ?", (file_id,))
    db.execute("DELETE FROM file_terms WHERE id = ?", (file_id,))
    db.execute("DELETE FROM entries WHERE file_id = ?", (file_id,))
    db.execute("DELETE FROM cards WHERE file_id = ?", (file_id,))
    fields.forget(db, file_id)
    gist_queue.remove(db, file_id)
    return [key for _, key in rows if key is not None]
