"""A file that shipped code imports is source, although it is named like a test or an example."""

from __future__ import annotations

import re
import sqlite3

from cardinal.store.files import note_text_change
from cardinal.store.links_edges import IMPORTED, USED
from cardinal.syntax.links.well_known import TEST_MODULE

# These lie among the sources, and import tests only to run or to configure them.
_RUNS_TESTS = re.compile(
    r"(^|/)(scripts?|tools?|ci)/|(test|spec|bench|config|conf\b|setup|karma|gulp|grunt|rake)[^/]*$",
    re.I,
)


def update_roles(db: sqlite3.Connection) -> None:
    """Set each file's role from its name and its importers."""
    importers: dict[int, list[tuple[int, bool]]] = {}
    for target, source, path, role in db.execute(
        "SELECT t.file_id, s.file_id, s.path, s.named_role FROM link_files t"
        " CROSS JOIN link_edges ON target_id = t.file_id JOIN link_files s ON s.file_id = source_id"
        " WHERE t.named_role IN ('test', 'example') AND NOT t.role_is_chosen"
        f" AND NOT t.defines_tests AND flags & {IMPORTED} AND flags & {USED}"
    ):
        ships = role == "source" and not _RUNS_TESTS.search(path)
        importers.setdefault(target, []).append((source, ships))
    shipped: set[int] = set()
    while more := {
        target
        for target, sources in importers.items()
        if target not in shipped and any(ships or each in shipped for each, ships in sources)
    }:
        shipped |= more
    before = dict(
        db.execute(
            "SELECT file_id, named_role FROM link_files JOIN files ON id = file_id"
            " WHERE role != named_role"
        )
    )
    roles = dict.fromkeys(shipped, "source") | dict.fromkeys(_test_modules(db), "test")
    changes = [(role, each) for each, role in roles.items() if each not in before]
    changes += [(role, each) for each, role in before.items() if each not in roles]
    if changes:
        db.executemany("UPDATE files SET role = ? WHERE id = ?", changes)
        note_text_change(db)


def _test_modules(db: sqlite3.Connection) -> list[int]:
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
