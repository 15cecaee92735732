"""The index's tables. Any change here needs a new `INDEX_FORMAT`."""

from __future__ import annotations

import sqlite3

from cardinal.store import fields, links_schema
from cardinal.store.location import INDEX_FORMAT

_SCHEMA = """
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,
    language TEXT NOT NULL,
    role TEXT NOT NULL,
    char_bytes INTEGER NOT NULL,
    digest TEXT NOT NULL,
    -- Size and times when it was read. Marked while a second save could still share them.
    stamp TEXT NOT NULL,
    term_total INTEGER NOT NULL,
    definitions INTEGER NOT NULL,
    -- The file's own entry.
    entry_id INTEGER NOT NULL,
    -- Why the file is indexed as plain text although it has a grammar.
    failure TEXT
);
CREATE INDEX failed_files ON files (path) WHERE failure IS NOT NULL;
CREATE INDEX file_definitions ON files (definitions);
CREATE INDEX wide_files ON files (char_bytes) WHERE char_bytes > 1;
CREATE TABLE file_terms (id INTEGER PRIMARY KEY, counts TEXT NOT NULL);
CREATE TABLE skipped (
    path TEXT PRIMARY KEY,
    reason TEXT NOT NULL,
    stamp TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    file_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    qualified_name TEXT NOT NULL,
    signature TEXT NOT NULL,
    doc TEXT NOT NULL,
    card_role TEXT NOT NULL,
    lead_line INTEGER NOT NULL,
    start_line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    name_line INTEGER NOT NULL,
    name_column INTEGER NOT NULL,
    start_column INTEGER NOT NULL,
    end_column INTEGER NOT NULL,
    name_end_column INTEGER NOT NULL,
    public INTEGER NOT NULL,
    vector_key INTEGER
);
CREATE INDEX entries_by_file ON entries (file_id);
CREATE INDEX entries_by_name ON entries (name COLLATE NOCASE);
CREATE INDEX entries_by_vector ON entries (vector_key);
CREATE TABLE profiles (
    id INTEGER PRIMARY KEY,
    own_name TEXT NOT NULL,
    card TEXT NOT NULL,
    hashes BLOB NOT NULL,
    uses BLOB NOT NULL,
    length INTEGER NOT NULL
);
-- The texts of each file's entries, compressed.
CREATE TABLE file_texts (id INTEGER PRIMARY KEY, texts BLOB NOT NULL);

-- Contentless: a row is deleted by replaying its terms, which also works before SQLite 3.43.
CREATE VIRTUAL TABLE entry_search USING fts5 (name, body, joined, card, content='', tokenize=ascii);
CREATE VIRTUAL TABLE file_search USING fts5 (terms, content='', tokenize=ascii);
CREATE TABLE terms (
    term TEXT PRIMARY KEY,
    entries INTEGER NOT NULL,
    files INTEGER NOT NULL
) WITHOUT ROWID;
-- Words stay after their last use is gone; `terms` tells which still occur.
CREATE TABLE words (word TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE cards (
    entry_id INTEGER NOT NULL,
    file_id INTEGER NOT NULL,
    card_id TEXT NOT NULL,
    summary TEXT NOT NULL
);
CREATE INDEX cards_by_file ON cards (file_id);
CREATE INDEX cards_by_id ON cards (card_id);

-- Rows are appended. In the order of their keys, each write would touch another page.
CREATE TABLE vectors (key INTEGER NOT NULL UNIQUE, vector BLOB NOT NULL);
-- The files whose gists are still to be made, and how many each will have.
CREATE TABLE gist_queue (file_id INTEGER PRIMARY KEY, gists INTEGER NOT NULL);
CREATE TABLE vector_queue (key INTEGER PRIMARY KEY, priority INTEGER NOT NULL, gist TEXT NOT NULL);
CREATE INDEX vector_queue_order ON vector_queue (priority);
-- Keys on which Chroma and `vectors` may differ.
CREATE TABLE chroma_queue (key INTEGER PRIMARY KEY);
"""


def create_schema(db: sqlite3.Connection) -> None:
    db.executescript(
        f"BEGIN; {_SCHEMA} {fields.SCHEMA}; {links_schema.SCHEMA};"
        f" PRAGMA user_version = {INDEX_FORMAT}; COMMIT;"
    )


def empty_index() -> sqlite3.Connection:
    """An index in memory."""
    db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    create_schema(db)
    return db


def has_schema(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA user_version").fetchone()[0] == INDEX_FORMAT)
