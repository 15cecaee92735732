"""The graph's tables, and the bookkeeping that keeps them right as files change.

Everything that must be linked again is recorded in the transaction that made it so. The work is
done by `cardinal.linking.linker`, which can therefore be killed at any moment.
"""

from __future__ import annotations

import marshal
import sqlite3
import zlib
from typing import Any, NamedTuple

from cardinal.store import links_keys as keys
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Body, Import, ModuleFacts, Reference, Surface

SCHEMA = """
CREATE TABLE link_files (
    file_id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    basename TEXT NOT NULL,
    family TEXT NOT NULL,  -- '' for a file that has no links of its own.
    checksum INTEGER,
    holds_tests INTEGER NOT NULL,
    todo INTEGER NOT NULL,
    imports INTEGER NOT NULL DEFAULT 0,
    unresolved INTEGER NOT NULL DEFAULT 0,
    dependents INTEGER,
    reach INTEGER,  -- Dependents at any distance.
    depth INTEGER,
    is_core INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX link_files_basename ON link_files (basename);
CREATE INDEX link_files_tests ON link_files (path) WHERE holds_tests;
CREATE INDEX link_files_core ON link_files (is_core) WHERE is_core;
CREATE INDEX link_files_todo ON link_files (todo) WHERE todo != 0;

CREATE TABLE link_facts (
    id INTEGER PRIMARY KEY,  -- The part in the high bits and the file in the low ones.
    data BLOB NOT NULL
);

CREATE TABLE link_providers (
    key TEXT NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (key, path)
) WITHOUT ROWID;

CREATE TABLE link_changes (keys BLOB NOT NULL);

CREATE TABLE link_edges (
    target_id INTEGER NOT NULL,
    source_id INTEGER NOT NULL,
    flags INTEGER NOT NULL,
    PRIMARY KEY (target_id, source_id)
) WITHOUT ROWID;
CREATE INDEX link_edges_source ON link_edges (source_id, flags);

-- Targets are named, not numbered, so that these rows survive edits to the target's file.
CREATE TABLE link_uses (
    target_id INTEGER NOT NULL,  -- 0 when only the name is known.
    name TEXT NOT NULL,  -- '' for the file itself.
    source_id INTEGER NOT NULL,
    owner TEXT NOT NULL,  -- The definition that holds the use; '' at the top level.
    kind INTEGER NOT NULL,
    spans BLOB NOT NULL,
    guards INTEGER NOT NULL  -- As in `Reference`; the fewest of any span.
);
CREATE INDEX link_uses_target ON link_uses (target_id, name, source_id, kind);
CREATE INDEX link_uses_source ON link_uses (source_id, kind);

CREATE TABLE link_summary (
    stale INTEGER NOT NULL,  -- Whether edges changed since the files' statistics were computed.
    sources INTEGER NOT NULL,
    core_threshold INTEGER NOT NULL,
    chosen_threshold INTEGER  -- The workspace's own, if it has set one.
);
INSERT INTO link_summary VALUES (0, 0, 10, NULL);
"""

# The bits of `link_files.todo`. The last marks a body read from newer text than was indexed.
LINK_IMPORTS, READ_BODY, LINK_USES, BODY_IN_DOUBT = 1, 2, 4, 8
# The parts of `link_facts`. The last two hold the keys that each stage consulted.
SURFACE, IMPORTS, SHAPES, REFERENCES, IMPORT_WATCHES, USE_WATCHES = (n << 32 for n in range(6))
FILE_MASK = (1 << 32) - 1

# Marshal is the fastest codec for plain tuples. This version is the same in every Python 3.
_MARSHAL_VERSION = 4
_WATCH_ROWS = 2000


class SurfaceTables(NamedTuple):
    """The part of a `Surface` that other files consult."""

    definitions: dict[str, str]
    bindings: dict[str, Expression]
    exports: dict[str, Expression]
    traits: dict[str, Any]
    provides: dict[str, bool]


class ShapeTables(NamedTuple):
    """The part of a `Body` that other files consult."""

    values: dict[str, Expression]
    bases: dict[str, tuple[Expression, ...]]


NO_SURFACE = SurfaceTables({}, {}, {}, {}, {})
NO_SHAPES = ShapeTables({}, {})


def save(db: sqlite3.Connection, file_id: int, path: str, facts: ModuleFacts | None) -> None:
    """Store a new or changed file's facts. Call it for every file, inside a transaction."""
    family = facts.family if facts else ""
    todo = LINK_IMPORTS | READ_BODY | LINK_USES if family else 0
    state = (facts.checksum, facts.holds_tests, todo) if facts else (None, False, todo)
    stored = db.execute("SELECT family FROM link_files WHERE file_id = ?", (file_id,)).fetchone()
    if stored and stored[0] != family:
        forget(db, file_id, path)
        stored = None
    if stored:
        old, changes = load_surface(db, file_id), []
        db.execute(
            "UPDATE link_files SET checksum = ?, holds_tests = ?, todo = ? WHERE file_id = ?",
            (*state, file_id),
        )
    else:
        old, changes = NO_SURFACE, presence_keys(db, path)
        db.execute(
            "INSERT INTO link_files (file_id, path, basename, family, checksum, holds_tests, todo)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            (file_id, path, path.rpartition("/")[2], family, *state),
        )
        if family:
            db.execute("UPDATE link_summary SET stale = 1 WHERE NOT stale")
    new = surface_tables(facts.surface) if facts else NO_SURFACE
    if new != old:
        put_part(db, SURFACE, file_id, _encode(tuple(new)))
        _replace_providers(db, path, old, new)
        changes += listing_keys(old, new)
        if stored:
            changes += entry_keys(keys.SURFACE, path, old, new)
    if facts and family:
        put_part(db, IMPORTS, file_id, _encode([tuple(each) for each in facts.surface.imports]))
    _record(db, changes)


def forget(db: sqlite3.Connection, file_id: int, path: str) -> None:
    """Remove a file and every edge that touches it. Call it inside a transaction."""
    old = load_surface(db, file_id)
    _replace_providers(db, path, old, NO_SURFACE)
    db.execute("DELETE FROM link_files WHERE file_id = ?", (file_id,))
    parts = (SURFACE, IMPORTS, SHAPES, REFERENCES, IMPORT_WATCHES, USE_WATCHES)
    db.executemany("DELETE FROM link_facts WHERE id = ?", [(part + file_id,) for part in parts])
    for table in ("link_edges", "link_uses"):
        db.execute(f"DELETE FROM {table} WHERE source_id = ?1 OR target_id = ?1", (file_id,))
    db.execute("UPDATE link_summary SET stale = 1")
    _record(db, presence_keys(db, path) + listing_keys(old, NO_SURFACE))


def pending(db: sqlite3.Connection) -> tuple[int, int]:
    """How many files await each stage. Work whose extent is not known yet counts as one."""
    imports, uses, changes, stale = db.execute(
        f"SELECT total(todo & {LINK_IMPORTS} != 0), total(todo & {READ_BODY | LINK_USES} != 0),"
        " EXISTS (SELECT 1 FROM link_changes), (SELECT stale FROM link_summary)"
        " FROM link_files WHERE todo != 0"
    ).fetchone()
    return max(int(imports), changes), max(int(uses), changes, stale)


def encode_body(body: Body) -> tuple[bytes, bytes]:
    """A body's shapes and references as `save_body` takes them."""
    references = [tuple(reference) for reference in body.references]
    return _encode((body.values, body.bases)), _encode(references)


def save_body(
    db: sqlite3.Connection, file_id: int, path: str, shapes: bytes, references: bytes
) -> None:
    old = get_part(db, SHAPES, file_id)
    # Uses are linked only when every body is read, so nothing has consulted a new file's shapes.
    if old is not None and old != shapes:
        _record(db, entry_keys(keys.SHAPE, path, _decode(old), _decode(shapes)))
    put_part(db, SHAPES, file_id, shapes)
    put_part(db, REFERENCES, file_id, references)


def surface_tables(surface: Surface) -> SurfaceTables:
    provides = dict.fromkeys(surface.provides, True)
    return SurfaceTables(
        surface.definitions, surface.bindings, surface.exports, surface.traits, provides
    )


def load_surface(db: sqlite3.Connection, file_id: int) -> SurfaceTables:
    data = get_part(db, SURFACE, file_id)
    return SurfaceTables(*_decode(data)) if data else NO_SURFACE


def load_shapes(db: sqlite3.Connection, file_id: int) -> ShapeTables:
    data = get_part(db, SHAPES, file_id)
    return ShapeTables(*_decode(data)) if data else NO_SHAPES


def load_imports(db: sqlite3.Connection, file_id: int) -> list[Import]:
    data = get_part(db, IMPORTS, file_id)
    return list(map(Import._make, _decode(data))) if data else []


def load_references(db: sqlite3.Connection, file_id: int) -> list[Reference]:
    data = get_part(db, REFERENCES, file_id)
    return list(map(Reference._make, _decode(data))) if data else []


def watchers(db: sqlite3.Connection, part: int, changes: set[int]) -> list[int]:
    """The files that consulted any of `changes` in the stage whose watches are `part`."""
    rows = db.execute(
        "SELECT id, data FROM link_facts WHERE id BETWEEN ? AND ?", (part, part + FILE_MASK)
    )
    found = []
    while chunk := rows.fetchmany(_WATCH_ROWS):
        found += [chunk[at][0] & FILE_MASK for at in keys.holding([r[1] for r in chunk], changes)]
    return found


def has_folder(db: sqlite3.Connection, folder: str) -> bool:
    # "0" is the character after "/".
    query = "SELECT 1 FROM link_files WHERE path > ? AND path < ? LIMIT 1"
    return db.execute(query, (folder + "/", folder + "0")).fetchone() is not None


def entry_keys(question: int, path: str, old: keys.Tables, new: keys.Tables) -> list[int]:
    return [keys.entry_key(question, path, name) for name in keys.changed_names(old, new)]


def listing_keys(old: SurfaceTables, new: SurfaceTables) -> list[int]:
    """The keys of the project-wide lists that a file joins or leaves."""
    provided = old.provides.keys() ^ new.provides.keys()
    defined = old.definitions.keys() ^ new.definitions.keys()
    return [keys.key(keys.PROVIDERS, key) for key in provided] + [
        keys.key(keys.DEFINERS, name.rpartition(".")[2]) for name in defined
    ]


def get_part(db: sqlite3.Connection, part: int, file_id: int) -> bytes | None:
    row = db.execute("SELECT data FROM link_facts WHERE id = ?", (part + file_id,)).fetchone()
    return row[0] if row else None


def put_part(db: sqlite3.Connection, part: int, file_id: int, data: bytes) -> None:
    db.execute("INSERT OR REPLACE INTO link_facts VALUES (?, ?)", (part + file_id, data))


def presence_keys(db: sqlite3.Connection, path: str) -> list[int]:
    """The keys that a file's coming or going changes. The file must not be in the table."""
    changes = keys.path_keys(path)
    folder = path.rpartition("/")[0]
    while folder and not has_folder(db, folder):
        changes.append(keys.key(keys.FOLDER, folder))
        folder = folder.rpartition("/")[0]
    return changes


def _replace_providers(
    db: sqlite3.Connection, path: str, old: SurfaceTables, new: SurfaceTables
) -> None:
    for key in old.provides.keys() - new.provides.keys():
        db.execute("DELETE FROM link_providers WHERE key = ? AND path = ?", (key, path))
    for key in new.provides.keys() - old.provides.keys():
        db.execute("INSERT INTO link_providers VALUES (?, ?)", (key, path))


def _record(db: sqlite3.Connection, changes: list[int]) -> None:
    if changes:
        db.execute("INSERT INTO link_changes VALUES (?)", (keys.pack(changes),))


def _encode(value: Any) -> bytes:
    data = marshal.dumps(value, _MARSHAL_VERSION)
    # Setting up the compressor costs more than tiny values would save, and a small window less.
    window = 15 if len(data) > 4096 else 12
    return b"z" + zlib.compress(data, 1, window) if len(data) > 256 else b"m" + data


def _decode(data: bytes) -> Any:
    return marshal.loads(zlib.decompress(data[1:]) if data[:1] == b"z" else data[1:])
