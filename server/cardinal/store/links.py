"""Each file's link facts, and the bookkeeping that keeps the graph right as files change.

Everything that must be linked again is recorded in the transaction that made it so. The work is
done by `cardinal.linking.linker`, which can therefore be killed at any moment.
"""

from __future__ import annotations

import dataclasses
import sqlite3
from collections.abc import Sequence
from functools import cache
from itertools import starmap
from operator import attrgetter
from typing import Any, NamedTuple

from cardinal.store import links_edges, links_keys
from cardinal.store import links_questions as questions
from cardinal.store.links_codec import decode, encode
from cardinal.syntax.facts import Definition, Field, Outline, Span
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Body, Import, ModuleFacts, Surface, UseKind
from cardinal.syntax.links.keys import Key, Mount, Route

# The bits of `link_files.todo`. The last marks a body read from newer text than was indexed.
LINK_IMPORTS, READ_BODY, LINK_KEYS, LINK_USES, BODY_TOO_NEW = 1, 2, 4, 8, 16
# The parts of `link_facts`.
PARTS = [n << 32 for n in range(10)]
SURFACE, IMPORTS, SHAPES, REFERENCES, KEYS, MOUNTS = PARTS[:6]
# The questions that each stage asked.
IMPORT_WATCHES, KEY_WATCHES, USE_WATCHES = PARTS[6:9]
# Kept only until the body is read, which then need not outline the file again.
OUTLINE = PARTS[9]
FILE_MASK = (1 << 32) - 1

_WATCH_ROWS = 2000
_DEFINITION_VALUES = attrgetter(*(each.name for each in dataclasses.fields(Definition)))
IS_CODE = "kind NOT IN ('file', 'window', 'section')"
# The tables and the condition for the code whose own name is the first argument.
DEFINITIONS_NAMED = (
    "entries JOIN link_files USING (file_id) WHERE name = ?1 COLLATE NOCASE AND name = ?1"
    f" AND {IS_CODE}"
)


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


class UseTables(NamedTuple):
    """The part of a `Body` that says what the file uses. Its references stay plain tuples."""

    references: Sequence[tuple[Expression, Span, UseKind, int]]
    loose_names: dict[str, list[Span]]


class EncodedSurface(NamedTuple):
    """A file's `ModuleFacts`, as `save` takes them."""

    family: str
    checksum: int
    holds_tests: bool
    defines_tests: bool
    tables: SurfaceTables
    encoded_tables: bytes
    imports: bytes | None
    outline: bytes | None


class EncodedBody(NamedTuple):
    """The parts of a `Body`, as `save_body` takes them. Most files have no keys and no mounts."""

    shapes: bytes
    references: bytes
    keys: bytes | None
    mounts: bytes | None


NO_SURFACE = SurfaceTables({}, {}, {}, {}, {})
NO_SHAPES = ShapeTables({}, {})


def encode_surface(facts: ModuleFacts) -> EncodedSurface:
    tables = surface_tables(facts.surface)
    return EncodedSurface(
        facts.family,
        facts.checksum,
        facts.holds_tests,
        facts.defines_tests,
        tables,
        encode(tuple(tables)),
        encode(list(map(tuple, facts.surface.imports))) if facts.family else None,
        facts.encoded_outline,
    )


def save(
    db: sqlite3.Connection,
    file_id: int,
    path: str,
    facts: EncodedSurface | None,
    role: str,
    role_is_chosen: bool,
    was: str | None,
) -> None:
    """Store a file's facts. `was` is its role so far. Call it for every file, in a transaction."""
    family = facts.family if facts else ""
    # In a first index nothing has been linked yet, so no change needs to be made known.
    is_watched = _has_parts(db, IMPORT_WATCHES, USE_WATCHES)
    todo = (READ_BODY | LINK_USES if facts else 0) | (LINK_IMPORTS if family else 0)
    tests = (facts.holds_tests, facts.defines_tests) if facts else (False, False)
    state = (facts.checksum if facts else None, *tests, role, role_is_chosen, todo, file_id)
    stored = db.execute(
        "SELECT family, checksum IS NOT NULL, named_role, defines_tests FROM link_files"
        " WHERE file_id = ?",
        (file_id,),
    ).fetchone()
    if stored and stored[:2] != (family, facts is not None):
        forget(db, file_id, path)
        stored = None
    if stored:
        old, changes = load_surface(db, file_id), []
        db.execute(
            "UPDATE link_files SET checksum = ?, holds_tests = ?, defines_tests = ?,"
            " named_role = ?, role_is_chosen = ?, todo = ? WHERE file_id = ?",
            state,
        )
    else:
        old, changes = NO_SURFACE, presence_codes(db, path) if is_watched else []
        db.execute(
            "INSERT INTO link_files (path, basename, stem, family, checksum, holds_tests,"
            " defines_tests, named_role, role_is_chosen, todo, file_id)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (path, path.rpartition("/")[2], questions.stem_of(path), family, *state),
        )
    # Saving has put back the role that the file's importers may have changed.
    if family and (not stored or stored[2:] != (role, tests[1]) or was != role):
        db.execute("UPDATE link_summary SET stale = 1 WHERE NOT stale")
    if facts and (new := facts.tables) != old:
        put_part(db, SURFACE, file_id, facts.encoded_tables)
        _replace_providers(db, path, old, new)
        if is_watched:
            changes += listing_codes(db, file_id, old, new)
        if stored:
            changes += entry_codes(questions.SURFACE, path, old, new)
    if facts:
        put_part(db, OUTLINE, file_id, facts.outline)
        put_part(db, IMPORTS, file_id, facts.imports)
    record(db, changes)


def forget(db: sqlite3.Connection, file_id: int, path: str) -> None:
    """Remove a file and every edge that touches it. Call it inside a transaction."""
    old = load_surface(db, file_id)
    _replace_providers(db, path, old, NO_SURFACE)
    changes = links_keys.replace_keys(db, path, []) + _replace_mounts(db, file_id, None)
    db.execute("DELETE FROM link_files WHERE file_id = ?", (file_id,))
    db.executemany("DELETE FROM link_facts WHERE id = ?", [(part + file_id,) for part in PARTS])
    links_edges.forget(db, file_id)
    db.execute("UPDATE link_summary SET stale = 1")
    record(db, changes + presence_codes(db, path) + listing_codes(db, file_id, old, NO_SURFACE))


def chosen_roles(db: sqlite3.Connection) -> dict[str, str]:
    """The files that were analysed with a role from the settings."""
    return dict(db.execute("SELECT path, named_role FROM link_files WHERE role_is_chosen"))


@cache
def awaiting(stages: int) -> str:
    """The rows of the files that await any of the stages. Listing the values spares a scan."""
    values = ", ".join(str(todo) for todo in range(2 * BODY_TOO_NEW) if todo & stages)
    return f"link_files INDEXED BY link_files_todo WHERE todo != 0 AND todo IN ({values})"


def pending(db: sqlite3.Connection) -> tuple[bool, bool]:
    """Whether imports are still to be linked, and whether uses are."""
    imports, uses, changes, stale = db.execute(
        f"SELECT EXISTS (SELECT 1 FROM {awaiting(LINK_IMPORTS)}),"
        f" EXISTS (SELECT 1 FROM {awaiting(READ_BODY | LINK_USES)}),"
        " EXISTS (SELECT 1 FROM link_changes), (SELECT stale FROM link_summary)"
    ).fetchone()
    return bool(imports or changes), bool(uses or changes or stale)


def count_pending(db: sqlite3.Connection) -> int:
    """How many files await linking. Work whose extent is not known yet counts as one."""
    query = f"SELECT count(*) FROM {awaiting(LINK_IMPORTS | READ_BODY | LINK_USES)}"
    return int(db.execute(query).fetchone()[0] or any(pending(db)))


def encode_outline(outline: Outline, checksum: int) -> bytes:
    definitions = list(map(_DEFINITION_VALUES, outline.definitions))
    # It is kept only for moments, and the first search waits for it.
    fields = list(map(tuple, outline.fields))
    return encode((checksum, outline.doc, definitions, fields), compress=False)


def decode_outline(data: bytes, checksum: int) -> Outline | None:
    """None if it was made from another text than the one with this checksum."""
    outlined, doc, definitions, fields = decode(data)
    if outlined != checksum:
        return None
    return Outline(doc, tuple(starmap(Definition, definitions)), tuple(map(Field._make, fields)))


def encode_body(body: Body) -> EncodedBody:
    keys = [list(map(tuple, listed)) for listed in (body.keys, body.routes)]
    return EncodedBody(
        encode((body.values, body.bases)),
        encode((list(map(tuple, body.references)), body.loose_names)),
        encode(keys) if any(keys) else None,
        encode(list(map(tuple, body.mounts))) if body.mounts else None,
    )


def save_body(db: sqlite3.Connection, file_id: int, path: str, body: EncodedBody) -> None:
    old = get_part(db, SHAPES, file_id)
    # Uses are linked only when every body is read, so nothing has consulted a new file's shapes.
    if old is not None and old != body.shapes:
        record(db, entry_codes(questions.SHAPE, path, decode(old), decode(body.shapes)))
    put_part(db, OUTLINE, file_id, None)
    put_part(db, SHAPES, file_id, body.shapes)
    put_part(db, REFERENCES, file_id, body.references)
    record(db, _replace_mounts(db, file_id, body.mounts))
    if body.keys or get_part(db, KEYS, file_id):
        put_part(db, KEYS, file_id, body.keys)
        db.execute(f"UPDATE link_files SET todo = todo | {LINK_KEYS} WHERE file_id = ?", (file_id,))


def surface_tables(surface: Surface) -> SurfaceTables:
    provides = dict.fromkeys(surface.provides, True)
    return SurfaceTables(
        surface.definitions, surface.bindings, surface.exports, surface.traits, provides
    )


def load_surface(db: sqlite3.Connection, file_id: int) -> SurfaceTables:
    return decode_surface(get_part(db, SURFACE, file_id))


def decode_surface(data: bytes | None) -> SurfaceTables:
    return SurfaceTables(*decode(data)) if data else NO_SURFACE


def load_shapes(db: sqlite3.Connection, file_id: int) -> ShapeTables:
    data = get_part(db, SHAPES, file_id)
    return ShapeTables(*decode(data)) if data else NO_SHAPES


def load_imports(db: sqlite3.Connection, file_id: int) -> list[Import]:
    data = get_part(db, IMPORTS, file_id)
    return list(map(Import._make, decode(data))) if data else []


def load_references(db: sqlite3.Connection, file_id: int) -> UseTables:
    data = get_part(db, REFERENCES, file_id)
    return UseTables(*decode(data)) if data else UseTables((), {})


def load_keys(db: sqlite3.Connection, file_id: int) -> Body:
    """The part of a body that says which keys the file provides."""
    data = get_part(db, KEYS, file_id)
    keys, routes = decode(data) if data else ((), ())
    return Body(keys=list(map(Key._make, keys)), routes=list(map(Route._make, routes)))


def load_mounts(db: sqlite3.Connection) -> dict[str, list[Mount]]:
    """Every mount in the project, by the path of its file."""
    rows = db.execute(
        "SELECT path, data FROM link_facts JOIN link_files ON file_id = id - ?1"
        " WHERE id BETWEEN ?1 AND ?2",
        (MOUNTS, MOUNTS + FILE_MASK),
    )
    return {path: list(map(Mount._make, decode(data))) for path, data in rows}


def is_defined(db: sqlite3.Connection, name: str, apart_from: int = 0) -> bool:
    """Whether any file but the one with that ID has code of this name."""
    query = (
        f"SELECT 1 FROM {DEFINITIONS_NAMED} AND file_id != ?2 UNION ALL SELECT 1 FROM fields"
        " WHERE name = ?1 COLLATE NOCASE AND name = ?1 AND file_id != ?2 LIMIT 1"
    )
    return db.execute(query, (name, apart_from)).fetchone() is not None


def watchers(db: sqlite3.Connection, part: int, changes: set[int]) -> list[int]:
    """The files that consulted any of `changes` in the stage whose watches are `part`."""
    rows = db.execute(
        "SELECT id, data FROM link_facts WHERE id BETWEEN ? AND ?", (part, part + FILE_MASK)
    )
    found = []
    while chunk := rows.fetchmany(_WATCH_ROWS):
        found += [
            chunk[at][0] & FILE_MASK for at in questions.holding([r[1] for r in chunk], changes)
        ]
    return found


def has_folder(db: sqlite3.Connection, folder: str) -> bool:
    # "0" is the character after "/".
    query = "SELECT 1 FROM link_files WHERE path > ? AND path < ? LIMIT 1"
    return db.execute(query, (folder + "/", folder + "0")).fetchone() is not None


def entry_codes(
    question: int, path: str, old: questions.Tables, new: questions.Tables
) -> list[int]:
    return [
        questions.entry_code(question, path, name) for name in questions.changed_names(old, new)
    ]


def listing_codes(
    db: sqlite3.Connection, file_id: int, old: SurfaceTables, new: SurfaceTables
) -> list[int]:
    """The codes of the project-wide lists that a file joins or leaves."""
    provided = old.provides.keys() ^ new.provides.keys()
    names = {name.rpartition(".")[2] for name in old.definitions.keys() ^ new.definitions.keys()}
    with_kinds = old.definitions.items() ^ new.definitions.items()
    codes = [questions.code(questions.PROVIDERS, key) for key in provided]
    codes += {questions.code(questions.DEFINERS, name.rpartition(".")[2]) for name, _ in with_kinds}
    # Thousands of files spell a name such as `get`, so only its first and last definition count.
    if _has_parts(db, USE_WATCHES, USE_WATCHES):
        alone = (name for name in names if not is_defined(db, name, file_id))
        codes += [questions.code(questions.IS_DEFINED, name) for name in alone]
    return codes


def get_part(db: sqlite3.Connection, part: int, file_id: int) -> bytes | None:
    row = db.execute("SELECT data FROM link_facts WHERE id = ?", (part + file_id,)).fetchone()
    return row[0] if row else None


def put_part(db: sqlite3.Connection, part: int, file_id: int, data: bytes | None) -> None:
    if data is None:
        db.execute("DELETE FROM link_facts WHERE id = ?", (part + file_id,))
    else:
        db.execute("INSERT OR REPLACE INTO link_facts VALUES (?, ?)", (part + file_id, data))


def presence_codes(db: sqlite3.Connection, path: str) -> list[int]:
    """The codes that a file's coming or going changes. The file must not be in the table."""
    changes = questions.path_codes(path)
    folder = path.rpartition("/")[0]
    while folder and not has_folder(db, folder):
        changes.append(questions.code(questions.FOLDER, folder))
        folder = folder.rpartition("/")[0]
    return changes


def _has_parts(db: sqlite3.Connection, first: int, last: int) -> bool:
    query = "SELECT 1 FROM link_facts WHERE id BETWEEN ? AND ? LIMIT 1"
    return db.execute(query, (first, last + FILE_MASK)).fetchone() is not None


def _replace_providers(
    db: sqlite3.Connection, path: str, old: SurfaceTables, new: SurfaceTables
) -> None:
    for key in old.provides.keys() - new.provides.keys():
        db.execute("DELETE FROM link_providers WHERE key = ? AND path = ?", (key, path))
    for key in new.provides.keys() - old.provides.keys():
        db.execute("INSERT INTO link_providers VALUES (?, ?)", (key, path))


def _replace_mounts(db: sqlite3.Connection, file_id: int, mounts: bytes | None) -> list[int]:
    if get_part(db, MOUNTS, file_id) == mounts:
        return []
    put_part(db, MOUNTS, file_id, mounts)
    return [questions.code(questions.MOUNTS, "")]


def record(db: sqlite3.Connection, changes: list[int]) -> None:
    if changes:
        db.execute("INSERT INTO link_changes VALUES (?)", (questions.pack(changes),))
