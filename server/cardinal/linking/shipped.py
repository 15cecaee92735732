"""A file that shipped code imports is source, although it is named like a test or an example."""

from __future__ import annotations

import re
import sqlite3

from cardinal.store.files import note_text_change
from cardinal.store.links_edges import IMPORTED, USED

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
    changes = [("source", each) for each in shipped - before.keys()]
    changes += [(role, each) for each, role in before.items() if each not in shipped]
    if changes:
        db.executemany("UPDATE files SET role = ? WHERE id = ?", changes)
        note_text_change(db)
