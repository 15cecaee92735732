"""Write and decode edges: those between files, and the uses of definitions."""

from __future__ import annotations

import sqlite3
import struct
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, get_args

from cardinal.syntax.links.facts import Span, UseKind

# Each stage owns two bits of `link_edges.flags`, so that either can be redone alone.
BY_IMPORTS, BY_USES = 0b0011, 0b1100
# The source names the target, or its package, in an import.
IMPORTED = 0b0101
# The source depends on this very file, and not merely on its package.
USED = 0b1010

KINDS: tuple[UseKind, ...] = get_args(UseKind)
KIND_CODES = {kind: code for code, kind in enumerate(KINDS)}
# The kinds that rely on their target. An override or a mention outlives the target's removal.
BINDING = frozenset(KIND_CODES.values()) - {KIND_CODES["override"], KIND_CODES["mention"]}

# Target file, target name, owner and kind.
UseKey = tuple[int, str, str, int]

_SPAN = struct.Struct("<IHB")


class Places(NamedTuple):
    """Where the uses with one key are, and the fewest guards on any of them."""

    spans: bytes
    guards: int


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


def replace_uses(db: sqlite3.Connection, source_id: int, uses: Mapping[UseKey, Places]) -> None:
    """Make `uses` the file's uses, touching only the rows that differ."""
    new = dict(uses)
    old = db.execute(
        "SELECT rowid, target_id, name, owner, kind, spans, guards FROM link_uses"
        " WHERE source_id = ?",
        (source_id,),
    ).fetchall()
    for row_id, target_id, name, owner, kind, *before in old:
        after = new.pop((target_id, name, owner, kind), None)
        if after is None:
            db.execute("DELETE FROM link_uses WHERE rowid = ?", (row_id,))
        elif list(after) != before:
            query = "UPDATE link_uses SET spans = ?, guards = ? WHERE rowid = ?"
            db.execute(query, (*after, row_id))
    db.executemany(
        "INSERT INTO link_uses (target_id, name, owner, kind, source_id, spans, guards)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(*key, source_id, *places) for key, places in new.items()],
    )


def unpack_spans(data: bytes) -> Iterator[Span]:
    return _SPAN.iter_unpack(data)


def pack_spans(spans: Iterable[Span]) -> bytes:
    return b"".join(
        _SPAN.pack(line, min(column, 0xFFFF), min(length, 0xFF))
        for line, column, length in sorted(set(spans))
    )
