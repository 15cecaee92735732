"""Write and decode edges: those between files, and the uses of definitions."""

from __future__ import annotations

import sqlite3
import struct
from collections.abc import Iterator, Mapping, Sequence

from cardinal.syntax.facts import Span

# Each stage owns three bits of `link_edges.flags`, so that either can be redone alone.
BY_IMPORTS, BY_USES = 0o07, 0o70
# The source names the target, or its package, in an import.
IMPORTED = 0o11
# The source depends on this very file, and not merely on its package, in a way that counts toward
# core.
USED = 0o22
# It depends on this very file in another way, as by requesting one of its routes.
REACHED = 0o44

# Target file, target name, owner, kind, whether they are certain and whether a test makes them.
UseGroup = tuple[int, str, str, int, bool, bool]
# Where the uses of one group are, and the fewest guards on any of them.
Places = tuple[bytes, int]

_SPAN = struct.Struct("<IHB")


def replace_edges(
    db: sqlite3.Connection, source_id: int, stage: int, flags: Mapping[int, int]
) -> bool:
    """Set one stage's flags on a file's edges. Returns whether any file's statistics change."""
    query = "SELECT target_id, flags FROM link_edges WHERE source_id = ?"
    old: dict[int, int] = dict(db.execute(query, (source_id,)))
    changed = False
    for target_id in old.keys() | flags.keys():
        before = old.get(target_id, 0)
        after = before & ~stage | flags.get(target_id, 0)
        changed |= not before or not after or bool(before & USED) != bool(after & USED)
        if not after:
            query = "DELETE FROM link_edges WHERE target_id = ? AND source_id = ?"
            db.execute(query, (target_id, source_id))
        elif after != before:
            query = "INSERT OR REPLACE INTO link_edges VALUES (?, ?, ?)"
            db.execute(query, (target_id, source_id, after))
    return changed


def replace_uses(db: sqlite3.Connection, source_id: int, uses: Mapping[UseGroup, Places]) -> None:
    """Make `uses` the file's uses, touching only the rows that differ."""
    new = dict(uses)
    old = db.execute(
        "SELECT rowid, spans, guards, target_id, name, owner, kind, certain, in_test"
        " FROM link_uses WHERE source_id = ?",
        (source_id,),
    ).fetchall()
    for row in old:
        row_id, before, after = row[0], row[1:3], new.pop(row[3:], None)
        if after is None:
            db.execute("DELETE FROM link_uses WHERE rowid = ?", (row_id,))
        elif after != before:
            query = "UPDATE link_uses SET spans = ?, guards = ? WHERE rowid = ?"
            db.execute(query, (*after, row_id))
    db.executemany(
        "INSERT INTO link_uses (target_id, name, owner, kind, certain, in_test, source_id, spans,"
        " guards) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        # The driver looks for an adapter for each `bool` and `bytes`, but not for these types.
        [
            (
                target,
                name,
                owner,
                kind,
                int(certain),
                int(in_test),
                source_id,
                bytearray(spans),
                guards,
            )
            for (target, name, owner, kind, certain, in_test), (spans, guards) in new.items()
        ],
    )


def unpack_spans(data: bytes) -> Iterator[Span]:
    return _SPAN.iter_unpack(data)


def pack_spans(spans: Sequence[Span]) -> bytes:
    """In order, and without repeats."""
    if len(spans) == 1:
        return _pack_span(spans[0])
    return b"".join(map(_pack_span, sorted(set(spans))))


def _pack_span(span: Span) -> bytes:
    line, column, length = span
    return _SPAN.pack(
        line, column if column < 0xFFFF else 0xFFFF, length if length < 0xFF else 0xFF
    )
