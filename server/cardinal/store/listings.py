"""Plain reads of the stored files and their cards."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class PlacedCard:
    """What a card asks of whoever changes its code, and where that code is."""

    path: str
    # The first and last line of its comment.
    line: int
    end_line: int
    id: str
    role: str
    invariants: tuple[str, ...]
    risks: tuple[str, ...]
    # The qualified name of what it describes, which is "" for the file, and the lines of that.
    owner: str
    owner_lines: range
    # Each as `type>id`.
    relations: tuple[str, ...] = ()
    scope: str = ""

    def covers(self, name: str) -> bool:
        """Whether a qualified name of its file is what it describes, or lies within that."""
        return not self.owner or f"{name}.".startswith(f"{self.owner}.")


def digest(db: sqlite3.Connection, path: str) -> str | None:
    """None for a file that is not stored."""
    row = db.execute("SELECT digest FROM files WHERE path = ?", (path,)).fetchone()
    return row[0] if row else None


def version(db: sqlite3.Connection, path: str) -> tuple[str, str, str | None] | None:
    """A stored file's digest and stamp, and why it could not be parsed."""
    row = db.execute("SELECT digest, stamp, failure FROM files WHERE path = ?", (path,)).fetchone()
    return (row[0], row[1], row[2]) if row else None


def totals(db: sqlite3.Connection) -> tuple[int, int, int]:
    """How many files and definitions there are, and how many files could not be parsed."""
    # Apart, each reads a small index and not the table.
    files, definitions, failed = db.execute(
        "SELECT (SELECT count(*) FROM files), (SELECT coalesce(sum(definitions), 0) FROM files),"
        " (SELECT count(*) FROM files WHERE failure IS NOT NULL)"
    ).fetchone()
    return files, definitions, failed


def stamps(db: sqlite3.Connection) -> dict[str, str]:
    """Those of the stored files, and of the skipped ones."""
    query = "SELECT path, stamp FROM files UNION ALL SELECT path, stamp FROM skipped"
    return dict(db.execute(query))


def stamp(db: sqlite3.Connection, path: str) -> str:
    """Empty for a path that is neither stored nor skipped."""
    query = (
        "SELECT stamp FROM files WHERE path = ?1 UNION SELECT stamp FROM skipped WHERE path = ?1"
    )
    row = db.execute(query, (path,)).fetchone()
    return row[0] if row else ""


def is_known(db: sqlite3.Connection, path: str) -> bool:
    """Whether the path is stored or skipped."""
    query = "SELECT 1 FROM files WHERE path = ?1 UNION SELECT 1 FROM skipped WHERE path = ?1"
    return db.execute(query, (path,)).fetchone() is not None


def is_stored_in_any_case(db: sqlite3.Connection, path: str) -> bool:
    query = "SELECT 1 FROM files WHERE path = ? COLLATE NOCASE"
    return db.execute(query, (path,)).fetchone() is not None


def is_skipped_as(db: sqlite3.Connection, path: str, reason: str, stamp: str) -> bool:
    query = "SELECT 1 FROM skipped WHERE path = ? AND reason = ? AND stamp = ?"
    return db.execute(query, (path, reason, stamp)).fetchone() is not None


def digests(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT path, digest FROM files"))


def failures(db: sqlite3.Connection) -> dict[str, str]:
    """Why each file that is stored as plain text could not be parsed, in order of path."""
    return dict(db.execute("SELECT path, failure FROM files WHERE failure NOT NULL ORDER BY path"))


def skipped(db: sqlite3.Connection) -> dict[str, str]:
    """Why each path was left out, in order of path."""
    return dict(db.execute("SELECT path, reason FROM skipped ORDER BY path"))


def paths(db: sqlite3.Connection, docs: bool = True) -> list[str]:
    query = "SELECT path FROM files WHERE ? OR role != 'docs' ORDER BY path"
    return [row[0] for row in db.execute(query, (docs,))]


def paths_holding(db: sqlite3.Connection, terms: Sequence[str], limit: int) -> list[str]:
    """The files that say most about any of the terms, which hold no quotes."""
    rows = db.execute(
        "SELECT path FROM (SELECT rowid, rank FROM file_search WHERE file_search MATCH ?"
        " ORDER BY rank LIMIT ?) s CROSS JOIN files f ON f.id = s.rowid ORDER BY s.rank",
        (" OR ".join(f'"{term}"' for term in terms) or '""', limit),
    )
    return [row[0] for row in rows]


def paths_ending_in(db: sqlite3.Connection, end: str) -> list[str]:
    query = "SELECT path FROM files WHERE substr(path, -length(?1)) = ?1 ORDER BY path"
    return [row[0] for row in db.execute(query, (end,))]


def wide_paths(db: sqlite3.Connection, char_bytes: int) -> frozenset[str]:
    """The files that have a character of more than so many bytes in UTF-8."""
    query = "SELECT path FROM files WHERE char_bytes > 1 AND char_bytes > ?"
    return frozenset(row[0] for row in db.execute(query, (char_bytes,)))


def definition_names(db: sqlite3.Connection) -> dict[str, list[tuple[str, str, bool]]]:
    """By path, the name and kind of each definition, and whether it is public."""
    found: dict[str, list[tuple[str, str, bool]]] = {}
    for path, name, kind, public in db.execute(
        "SELECT path, name, kind, public FROM files f JOIN entries e ON e.file_id = f.id"
        " WHERE kind NOT IN ('file', 'window')"
    ):
        found.setdefault(path, []).append((name, kind, bool(public)))
    return found


def card_ids(db: sqlite3.Connection) -> list[str]:
    return [row[0] for row in db.execute("SELECT DISTINCT card_id FROM cards ORDER BY card_id")]


def all_cards(db: sqlite3.Connection) -> list[PlacedCard]:
    return _cards(db, "card_id != ?", "")


def cards_in(db: sqlite3.Connection, path: str) -> list[PlacedCard]:
    return _cards(db, "path = ?", path)


def cards_below(db: sqlite3.Connection, prefix: str) -> list[PlacedCard]:
    return _cards(db, "instr(path, ?) = 1", prefix)


def cards_named(db: sqlite3.Connection, card_id: str) -> list[PlacedCard]:
    return _cards(db, "card_id = ?", card_id)


def _cards(db: sqlite3.Connection, condition: str, value: str) -> list[PlacedCard]:
    rows = db.execute(
        "SELECT path, summary, kind, qualified_name, e.lead_line, e.end_line FROM files f"
        " JOIN cards c ON c.file_id = f.id JOIN entries e ON e.id = c.entry_id"
        f" WHERE {condition} ORDER BY path, c.rowid",
        (value,),
    )
    found = []
    for path, summary, kind, name, first, last in rows:
        card = json.loads(summary)
        found.append(
            PlacedCard(
                path=path,
                line=card["start_line"],
                end_line=card["end_line"],
                id=card["id"],
                role=card["role"],
                invariants=tuple(card["invariants"]),
                risks=tuple(card["risks"]),
                owner="" if kind == "file" else name,
                owner_lines=range(first, last + 1),
                relations=tuple(card["relations"]),
                scope=card["scope"],
            )
        )
    return found
