"""What linking looks up about files other than the one that it is at."""

from __future__ import annotations

import sqlite3

from cardinal.store.links import DEFINITIONS_NAMED, IS_CODE


def id_and_family(db: sqlite3.Connection, path: str) -> tuple[int, str] | None:
    row = db.execute("SELECT file_id, family FROM link_files WHERE path = ?", (path,)).fetchone()
    return (row[0], row[1]) if row else None


def files_in(db: sqlite3.Connection, folder: str) -> set[str]:
    source = "link_files WHERE path > ?1 AND path < ?1 || char(1114111) AND path = ?1 || basename"
    return _paths(db, source, folder + "/" if folder else "")


def files_below(db: sqlite3.Connection, prefix: str) -> set[str]:
    return _paths(db, "link_files WHERE path > ?1 AND path < ?1 || char(1114111)", prefix)


def files_named(db: sqlite3.Connection, basename: str) -> set[str]:
    return _paths(db, "link_files WHERE basename = ?", basename)


def files_with_stem(db: sqlite3.Connection, stem: str) -> set[str]:
    return _paths(db, "link_files WHERE stem = ?", stem)


def providers(db: sqlite3.Connection, key: str) -> set[str]:
    return _paths(db, "link_providers WHERE key = ?", key)


def definitions_named(db: sqlite3.Connection, name: str, kind: str | None) -> list[tuple[str, str]]:
    """Paths and qualified names, in the languages that are linked."""
    query = f"SELECT path, qualified_name FROM {DEFINITIONS_NAMED} AND family != ''"
    return db.execute(f"{query} AND kind = coalesce(?2, kind)", (name, kind)).fetchall()


def defined_names(db: sqlite3.Connection, limit: int) -> set[str] | None:
    """Every name that `links.is_defined` would find, or None if there are over `limit` rows."""
    query = f"SELECT name FROM entries WHERE {IS_CODE} UNION ALL SELECT name FROM fields LIMIT ?"
    names = [name for (name,) in db.execute(query, (limit + 1,))]
    return set(names) if len(names) <= limit else None


def _paths(db: sqlite3.Connection, source: str, argument: str) -> set[str]:
    return {row[0] for row in db.execute(f"SELECT path FROM {source}", (argument,))}
