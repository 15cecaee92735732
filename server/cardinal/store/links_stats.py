"""Read and write what is worked out from all edges at once: roles, dependents and core modules."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from cardinal.languages import DOCS
from cardinal.store.links_edges import IMPORTED, USED
from cardinal.syntax.links.well_known import TEST_MODULE


class CodeFile(NamedTuple):
    file_id: int
    path: str
    family: str
    role: str
    language: str
    dependents: int | None
    reach: int | None
    depth: int | None
    is_core: bool


class Importer(NamedTuple):
    file_id: int
    path: str
    named_role: str


def is_stale(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT stale FROM link_summary").fetchone()[0])


def mark_stale(db: sqlite3.Connection) -> None:
    db.execute("UPDATE link_summary SET stale = 1 WHERE NOT stale")


def chosen_threshold(db: sqlite3.Connection) -> int | None:
    chosen: int | None = db.execute("SELECT chosen_threshold FROM link_summary").fetchone()[0]
    return chosen


def choose_threshold(db: sqlite3.Connection, dependents: int | None) -> None:
    db.execute("UPDATE link_summary SET chosen_threshold = ?, stale = 1", (dependents,))


def code_files(db: sqlite3.Connection) -> list[CodeFile]:
    rows = db.execute(
        f"SELECT {', '.join(CodeFile._fields)} FROM link_files JOIN files USING (path)"
        " WHERE family NOT IN ('', ?)",
        (DOCS,),
    )
    return list(map(CodeFile._make, rows))


def edges(db: sqlite3.Connection) -> Iterable[tuple[int, int, int]]:
    """Each edge's target, source and flags."""
    return db.execute("SELECT target_id, source_id, flags FROM link_edges")


def save_stats(
    db: sqlite3.Connection, files: Iterable[CodeFile], sources: int, threshold: int, stale: bool
) -> None:
    db.executemany(
        "UPDATE link_files SET dependents = ?, reach = ?, depth = ?, is_core = ? WHERE file_id = ?",
        [(f.dependents, f.reach, f.depth, f.is_core, f.file_id) for f in files],
    )
    query = "UPDATE link_summary SET stale = ?, sources = ?, core_threshold = ?"
    db.execute(query, (stale, sources, threshold))


def importers_of_unshipped(db: sqlite3.Connection) -> dict[int, list[Importer]]:
    """For each file that is only named like a test or an example, the files that import it."""
    found: dict[int, list[Importer]] = {}
    for target, *importer in db.execute(
        "SELECT t.file_id, s.file_id, s.path, s.named_role FROM link_files t"
        " CROSS JOIN link_edges ON target_id = t.file_id JOIN link_files s ON s.file_id = source_id"
        " WHERE t.named_role IN ('test', 'example') AND NOT t.role_is_chosen"
        f" AND NOT t.defines_tests AND flags & {IMPORTED} AND flags & {USED}"
    ):
        found.setdefault(target, []).append(Importer._make(importer))
    return found


def test_modules(db: sqlite3.Connection) -> list[int]:
    """The files that are named like source, but that the code builds only for its tests."""
    stem = f"substr(key, {len(TEST_MODULE) + 1})"
    rows = db.execute(
        "SELECT f.file_id FROM link_providers CROSS JOIN link_files f"
        # "." and "/" follow each other, and "0" follows them.
        f" ON f.path > {stem} || '.' AND f.path < {stem} || '0'"
        " WHERE key > ?1 AND key < ?1 || char(1114111)"
        " AND f.named_role = 'source' AND NOT f.role_is_chosen",
        (TEST_MODULE,),
    )
    return [row[0] for row in rows]


def set_roles(db: sqlite3.Connection, roles: dict[int, str]) -> bool:
    """Give these roles, and to all other files their named ones. Returns whether any changed."""
    before = dict(
        db.execute(
            "SELECT file_id, named_role FROM link_files JOIN files ON id = file_id"
            " WHERE role != named_role"
        )
    )
    changes = [(role, each) for each, role in roles.items() if each not in before]
    changes += [(role, each) for each, role in before.items() if each not in roles]
    db.executemany("UPDATE files SET role = ? WHERE id = ?", changes)
    return bool(changes)
