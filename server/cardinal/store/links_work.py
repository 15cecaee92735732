"""The linker's queue: which files await which stage, and which stages failed."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from cardinal.store import links
from cardinal.store import links_questions as questions
from cardinal.store.links import BODY_TOO_NEW, LINK_IMPORTS, LINK_KEYS, LINK_USES, READ_BODY

_WATCHES = {
    LINK_IMPORTS: links.IMPORT_WATCHES,
    LINK_KEYS: links.KEY_WATCHES,
    LINK_USES: links.USE_WATCHES,
}


class WaitingFile(NamedTuple):
    file_id: int
    path: str
    family: str
    named_role: str
    checksum: int | None


_WAITING = ", ".join(WaitingFile._fields)


def waiting(db: sqlite3.Connection, stage: int, limit: int = -1) -> list[WaitingFile]:
    rows = db.execute(f"SELECT {_WAITING} FROM {links.awaiting(stage)} LIMIT ?", (limit,))
    return list(map(WaitingFile._make, rows))


def waiting_among(db: sqlite3.Connection, stage: int, paths: Iterable[str]) -> list[WaitingFile]:
    query = f"SELECT {_WAITING} FROM link_files WHERE path = ? AND todo & ?"
    return [WaitingFile._make(row) for path in paths for row in db.execute(query, (path, stage))]


def queue_watchers(db: sqlite3.Connection) -> bool:
    """Queue the files that consulted anything that has changed. Returns whether anything has."""
    changes: set[int] = set()
    for (data,) in db.execute("SELECT codes FROM link_changes"):
        changes.update(questions.unpack(data))
    for stage, part in _WATCHES.items() if changes else ():
        # A file's own keys are among its uses.
        todo = stage | LINK_USES if stage == LINK_KEYS else stage
        db.executemany(
            f"UPDATE link_files SET todo = todo | {todo} WHERE file_id = ?",
            [(file_id,) for file_id in links.watchers(db, part, changes)],
        )
    if changes:
        db.execute("DELETE FROM link_changes")
    return bool(changes)


def note_body_read(db: sqlite3.Connection, file_id: int, checksum: int | None) -> None:
    """`checksum` is that of the text that was read, or None if reading failed."""
    _mark_done(db, file_id, READ_BODY, failed=checksum is None)
    # The file may have changed since it was indexed, and may change back unnoticed.
    db.execute(
        f"UPDATE link_files SET todo = todo | {BODY_TOO_NEW} WHERE checksum != ? AND file_id = ?",
        (checksum, file_id),
    )


def queue_bodies_that_were_too_new(db: sqlite3.Connection) -> None:
    db.execute(
        f"UPDATE link_files SET todo = todo & ~{BODY_TOO_NEW} | {READ_BODY | LINK_USES}"
        f" WHERE todo != 0 AND todo & {BODY_TOO_NEW}"
    )


def note_linked(
    db: sqlite3.Connection, file_id: int, stage: int, consulted: bytes, failed: bool
) -> None:
    links.put_part(db, _WATCHES[stage], file_id, consulted)
    _mark_done(db, file_id, stage, failed)


def count_imports(db: sqlite3.Connection, file_id: int, imports: int, unresolved: int) -> None:
    query = "UPDATE link_files SET imports = ?, unresolved = ? WHERE file_id = ?"
    db.execute(query, (imports, unresolved, file_id))


def extents(db: sqlite3.Connection, file_id: int) -> Iterable[tuple[str, int, int, str]]:
    """Each definition's qualified name, lead line, end line and kind, parents first."""
    return db.execute(
        "SELECT qualified_name, lead_line, end_line, kind FROM entries WHERE file_id = ?"
        " AND kind NOT IN ('file', 'window') ORDER BY lead_line, end_line DESC, id",
        (file_id,),
    )


def _mark_done(db: sqlite3.Connection, file_id: int, stage: int, failed: bool) -> None:
    db.execute(
        "UPDATE link_files SET todo = todo & ~?1, failed = failed & ~?1 | ?2 WHERE file_id = ?3",
        (stage, stage * failed, file_id),
    )
