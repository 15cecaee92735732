"""Write and decode edges: those between files, and the uses of definitions."""

from __future__ import annotations

import sqlite3
import struct
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Final, NamedTuple

from cardinal.store.links_codec import decode, encode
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

# A row of `link_uses`. The driver would look for an adapter for each `bool` and `bytes`.
UseRow = tuple[int, str, int, int, int, int, str, int, bytearray]
AT_USE_KEY = "target_id = ? AND name = ? AND source_id = ? AND kind = ?"
# How many of a row's columns are its primary key.
_KEY: Final = 7
_TARGET_AND_KIND = itemgetter(0, 1, 3)
_SPAN = struct.Struct("<IHB")


class EncodedUses(NamedTuple):
    """A file's uses, as `replace_uses` takes them."""

    rows: list[UseRow]
    # Their targets' names, by kind and by file.
    targets: bytes | None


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


def encode_uses(rows: list[UseRow]) -> EncodedUses:
    targets: dict[int, dict[int, list[str]]] = {}
    for target_id, name, kind in dict.fromkeys(map(_TARGET_AND_KIND, rows)):
        targets.setdefault(kind, {}).setdefault(target_id, []).append(name)
    return EncodedUses(rows, encode(targets) if rows else None)


def replace_uses(db: sqlite3.Connection, source_id: int, uses: EncodedUses) -> None:
    """Make `uses` the file's uses, touching only the rows that differ."""
    query, rows = f"SELECT * FROM link_uses WHERE {AT_USE_KEY}", uses.rows
    old = {row[:_KEY]: row for key in use_keys(db, source_id) for row in db.execute(query, key)}
    if old:
        rows = [row for row in rows if old.pop(row[:_KEY], None) != row]
        gone = f"{AT_USE_KEY} AND certain = ? AND in_test = ? AND owner = ?"
        db.executemany(f"DELETE FROM link_uses WHERE {gone}", old)
    db.executemany("REPLACE INTO link_uses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    if uses.targets is None:
        db.execute("DELETE FROM link_targets WHERE source_id = ?", (source_id,))
    else:
        db.execute("REPLACE INTO link_targets VALUES (?, ?)", (source_id, uses.targets))


def use_keys(
    db: sqlite3.Connection, source_id: int, only_kind: int | None = None
) -> list[tuple[int, str, int, int]]:
    """The values for `AT_USE_KEY` that find a file's uses. Those of a deleted target find none."""
    query = "SELECT targets FROM link_targets WHERE source_id = ?"
    return [
        (target_id, name, source_id, kind)
        for (data,) in db.execute(query, (source_id,)).fetchall()
        for kind, targets in decode(data).items()
        if only_kind in (None, kind)
        for target_id, names in targets.items()
        for name in names
    ]


def owners_with(db: sqlite3.Connection, source_id: int, kind: int) -> set[str]:
    """The definitions in a file that make a use of this kind."""
    query = f"SELECT owner FROM link_uses WHERE {AT_USE_KEY}"
    return {row[0] for key in use_keys(db, source_id, kind) for row in db.execute(query, key)}


def forget(db: sqlite3.Connection, file_id: int) -> None:
    """Remove every edge that begins or ends in a file."""
    replace_uses(db, file_id, encode_uses([]))
    db.execute("DELETE FROM link_uses WHERE target_id = ?", (file_id,))
    db.execute("DELETE FROM link_edges WHERE source_id = ?1 OR target_id = ?1", (file_id,))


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
