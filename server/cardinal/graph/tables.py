"""The stored edges, with those of edited buffers in place of their files'."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from cardinal.graph.answers import Target
from cardinal.linking.edges import Edges, Node, link_file
from cardinal.linking.evaluator import Evaluator
from cardinal.linking.owners import Owners
from cardinal.linking.project import Project
from cardinal.store import fields
from cardinal.store.links_edges import KIND_CODES, unpack_spans
from cardinal.syntax.links.facts import BufferFacts
from cardinal.syntax.links.well_known import STARTING
from cardinal.workspace.roles import role_of

if TYPE_CHECKING:
    from cardinal.store.records import Buffer

_ROWS = (
    "SELECT coalesce(t.path, ''), u.name, s.path, s.role = 'test', owner, kind, spans, guards"
    " FROM link_uses u JOIN files s ON s.id = source_id LEFT JOIN files t ON t.id = target_id"
)
# A file that the project's own code depends on is a library, whatever it is called.
_RUNNABLE = "(holds_tests AND coalesce(dependents, 0) = 0)"

# A match by a name that this many share is too weak to follow, so counting further is no use.
_MANY_NAMESAKES = 120
# Of several owners, a test says more than a helper.
_TEST_OWNER = "coalesce(min(iif('.' || owner GLOB '*.test*', owner, NULL)), max(owner))"


class Row(NamedTuple):
    """All uses of one kind that one definition makes of one target."""

    target_path: str
    target_name: str
    path: str
    is_test: bool
    owner: str
    kind: int
    spans: bytes
    guards: int


class User(NamedTuple):
    """A definition that names a target."""

    path: str
    owner: str
    kind: int
    guards: int
    # How many definitions of a runnable file it stands for. 0 in any other file.
    tests: int


class File(NamedTuple):
    file_id: int
    family: str
    checksum: int | None
    holds_tests: int
    todo: int
    dependents: int | None
    reach: int | None
    depth: int | None
    is_core: int


@dataclass(frozen=True, slots=True)
class LinkedBuffer:
    is_test: bool
    files: dict[str, int]
    rows: dict[Node, list[Row]]


class LinkTables:
    """Low-level reads for one state of the index and the buffers. It caches as it goes."""

    def __init__(self, db: sqlite3.Connection, root_name: str, buffers: Mapping[str, Buffer]):
        self.db = db
        self.root_name = root_name
        self.buffers = dict(buffers)
        self._files: dict[str, File | None] = {}
        self._overrides: dict[str, dict[str, list[Node]]] = {}
        self._namesakes: dict[str, int] = {}
        self._definitions: dict[str, list[Target]] = {}
        self._fields: dict[str, dict[str, Target]] = {}

    def file(self, path: str) -> File | None:
        if path not in self._files:
            query = f"SELECT {', '.join(File._fields)} FROM link_files WHERE path = ?"
            row = self.db.execute(query, (path,)).fetchone()
            self._files[path] = File._make(row) if row else None
        return self._files[path]

    def family(self, path: str) -> str:
        if path in self.edited:
            return self.edited[path].module.family
        file = self.file(path)
        return file.family if file else ""

    @cached_property
    def edited(self) -> dict[str, BufferFacts]:
        """The buffers that the stored edges do not describe."""
        edited = {}
        for path, buffer in self.buffers.items():
            file = self.file(path)
            if isinstance(buffer.links, BufferFacts) and (
                file is None or file.todo or file.checksum != buffer.links.module.checksum
            ):
                edited[path] = buffer.links
        return edited

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(Project(self.db, self.root_name, self.edited))

    @cached_property
    def linked(self) -> dict[str, LinkedBuffer]:
        linked = {}
        for path, facts in self.edited.items():
            imports = facts.module.surface.imports
            edges = link_file(self.evaluator, path, imports, facts.body.references)
            files = link_file(self.evaluator, path, imports).files
            for target, flags in edges.files.items():
                files[target] = files.get(target, 0) | flags
            linked[path] = LinkedBuffer(role_of(path) == "test", files, self.rows_of(path, edges))
        return linked

    def rows_of(self, path: str, edges: Edges) -> dict[Node, list[Row]]:
        """Edges that were worked out here, in the form of stored ones."""
        owners, is_test = self.owners(path), role_of(path) == "test"
        rows: dict[Node, list[Row]] = {}
        for (target, owner, code), places in edges.grouped(owners).items():
            row = Row(*target, path, is_test, owner, code, *places)
            rows.setdefault(target, []).append(row)
        return rows

    def definitions(self, path: str) -> list[Target]:
        """A file's definitions as its buffer has them, or else the index; parents first."""
        if path not in self._definitions:
            self._definitions[path] = (
                [
                    Target.of(path, each)
                    for each in self.buffers[path].outline.definitions
                    if each.kind != "window"
                ]
                if path in self.buffers
                else self.stored_definitions(path)
            )
        return self._definitions[path]

    def definition(self, path: str, name: str) -> Target | None:
        """The first with that qualified name, or else the field. It reads no more than it must."""
        is_known = path in self._definitions or path in self.buffers
        found = self.definitions(path) if is_known else self.stored_definitions(path, name)
        return next((each for each in found if each.name == name), None) or self.fields(path).get(
            name
        )

    def fields(self, path: str) -> dict[str, Target]:
        """A file's fields by qualified name, as its buffer has them, or else the index."""
        if path not in self._fields:
            buffer = self.buffers.get(path)
            found = buffer.outline.fields if buffer else fields.in_file(self.db, path)
            self._fields[path] = {e.qualified_name: Target.of_field(path, e) for e in found}
        return self._fields[path]

    def stored_definitions(self, path: str, name: str | None = None) -> list[Target]:
        rows = self.db.execute(
            "SELECT path, qualified_name, kind, name_line, name_column, lead_line, end_line"
            " FROM entries JOIN files ON files.id = file_id"
            " WHERE path = ?1 AND kind NOT IN ('file', 'window')"
            " AND (?2 IS NULL OR qualified_name = ?2)"
            " ORDER BY lead_line, end_line DESC, entries.id",
            (path, name),
        )
        return [Target(*row) for row in rows]

    def owners(self, path: str) -> Owners:
        return Owners((t.name, t.lead_line, t.end_line) for t in self.definitions(path))

    def uses_of(
        self,
        path: str,
        name: str | None,
        with_tests: bool = True,
        kind: int | None = None,
        within: Collection[str] | None = None,
    ) -> list[Row]:
        """The rows that name a target. A name of None stands for the file and all that it holds."""
        condition = (
            f"target_id = ?1 AND {'?2 IS NULL' if name is None else 'u.name = ?2'}"
            " AND (?3 IS NULL OR kind = ?3) AND (?4 OR s.role != 'test')"
        )
        if within is not None:
            ids = [str(file.file_id) for each in within if (file := self.file(each))]
            condition += f" AND +source_id IN ({', '.join(ids)})"
        return self._stored(condition, self._target_id(path), name, kind, with_tests) + [
            row
            for row in self._buffered(path, name)
            if kind in (None, row.kind)
            and (with_tests or not row.is_test)
            and (within is None or row.path in within)
        ]

    def users_of(self, path: str, name: str, kinds: Iterable[int]) -> list[tuple[str, bool, int]]:
        """Each file with such rows, whether it is a test, and their number. It reads no spans."""
        kinds = set(kinds)
        stored = self.db.execute(
            "SELECT path, role = 'test', uses FROM files JOIN (SELECT source_id, count(*) AS uses"
            " FROM link_uses WHERE target_id = ? AND name = ?"
            f" AND kind IN ({', '.join(map(str, kinds))}) GROUP BY source_id) ON id = source_id",
            (self._target_id(path), name),
        )
        return [row for row in stored if row[0] not in self.edited] + [
            (row.path, row.is_test, 1) for row in self._buffered(path, name) if row.kind in kinds
        ]

    def overrides_in(self, path: str) -> dict[str, list[Node]]:
        """For each member in a file that overrides others, those."""
        if path not in self._overrides:
            overrides = self._overrides[path] = {}
            rows = self.uses_in(path, kind=KIND_CODES["override"])
            # A field owns no lines, so only its place tells which rows are its own.
            declared = (
                {(f.line, f.column): name for name, f in self.fields(path).items()} if rows else {}
            )
            for row in rows:
                for member in {declared.get(at[:2], row.owner) for at in unpack_spans(row.spans)}:
                    overrides.setdefault(member, []).append((row.target_path, row.target_name))
        return self._overrides[path]

    @cached_property
    def patterns(self) -> list[str]:
        """The names, each with `STARTING` before it, that stand for any member that starts so."""
        query = "SELECT DISTINCT name FROM link_uses WHERE target_id = 0"
        query += " AND name > ?1 AND name < ?1 || char(1114111)"
        return [row[0] for row in self.db.execute(query, (STARTING,))]

    def uses_in(self, path: str, owner: str | None = None, kind: int | None = None) -> list[Row]:
        """The rows that a file makes, or only those of one owner or kind."""
        if path in self.edited:
            rows = (row for group in self.linked[path].rows.values() for row in group)
            return [row for row in rows if owner in (None, row.owner) and kind in (None, row.kind)]
        file = self.file(path)
        condition = "source_id = ?1 AND (?2 IS NULL OR owner = ?2) AND "
        condition += "?3 IS NULL" if kind is None else "kind = ?3"
        return self._stored(condition, file.file_id, owner, kind) if file else []

    def dependents_of(self, path: str) -> list[tuple[str, bool, int]]:
        """Each file with an edge to `path`, whether it is a test, and the edge's flags."""
        stored = self.db.execute(
            "SELECT path, role = 'test', flags FROM link_edges JOIN files ON id = source_id"
            " WHERE target_id = ?",
            (self._target_id(path),),
        )
        return [row for row in stored if row[0] not in self.edited] + [
            (source, buffer.is_test, buffer.files[path])
            for source, buffer in self.linked.items()
            if path in buffer.files
        ]

    def dependencies_of(self, path: str) -> list[str]:
        if path in self.edited:
            return sorted(self.linked[path].files)
        rows = self.db.execute(
            "SELECT path FROM link_edges JOIN files ON id = target_id WHERE source_id = ?",
            (self._target_id(path),),
        )
        return sorted(row[0] for row in rows)

    def owners_using(self, path: str, name: str, limit: int) -> list[User]:
        """The owners in a test file are many, so unless other files build on them they are one."""
        stored = []
        for source, kind, is_runnable, count, test, owners in self.db.execute(
            f"SELECT path, kind, {_RUNNABLE}, count(*), {_TEST_OWNER},"
            f" iif({_RUNNABLE} AND NOT EXISTS (SELECT 1 FROM link_edges e"
            "  WHERE e.target_id = file_id), '', group_concat(min(guards, 9) || owner, char(10)))"
            " FROM link_uses JOIN link_files ON file_id = source_id"
            " WHERE target_id = ? AND name = ? GROUP BY source_id, kind LIMIT ?",
            (self._target_id(path), name, limit),
        ):
            if source in self.edited:
                continue
            if is_runnable:
                stored.append(User(source, test, kind, 0, count))
            for each in owners.split("\n") if owners else ():
                stored.append(User(source, each[1:], kind, int(each[0]), 0))
        return stored + [
            User(row.path, row.owner, row.kind, row.guards, int(self.is_runnable(row.path)))
            for row in (self._buffered(path, name) if self.edited else ())
        ]

    def importers_of(self, path: str, limit: int) -> list[tuple[str, bool]]:
        """Each file with an edge to `path`, and whether it is runnable."""
        stored = self.db.execute(
            f"SELECT path, {_RUNNABLE} FROM link_edges JOIN link_files ON file_id = source_id"
            " WHERE target_id = ? LIMIT ?",
            (self._target_id(path), limit),
        )
        edited = [source for source, buffer in self.linked.items() if path in buffer.files]
        return [row for row in stored if row[0] not in self.edited] + [
            (source, self.is_runnable(source)) for source in edited
        ]

    def is_runnable(self, path: str) -> bool:
        """Whether the file holds tests that a runner can be given."""
        file = self.file(path)
        facts = self.edited[path].module if path in self.edited else file
        return bool(facts and facts.holds_tests and not (file and file.dependents))

    def tests_below(self, folder: str) -> list[str]:
        return self._tests("substr(path, 1, length(?1)) = ?1", folder + "/" if folder else "")

    def tests_matching(self, word: str) -> list[str]:
        """The runnable files whose path has `word`, which must be letters only."""
        return self._tests("path LIKE ?", f"%{word}%")

    def names_containing(self, paths: Iterable[str], word: str) -> list[tuple[str, str]]:
        """The saved definitions in `paths` whose qualified name has `word`, which is letters."""
        query = (
            "SELECT qualified_name FROM entries"
            " WHERE file_id = ? AND qualified_name LIKE ? AND kind NOT IN ('file', 'window')"
        )
        return [
            (path, row[0])
            for path in paths
            for row in self.db.execute(query, (self._target_id(path), f"%{word}%"))
        ]

    def count_named(self, name: str) -> int:
        """How many methods have this name; at least 1, and at most `_MANY_NAMESAKES`."""
        if name not in self._namesakes:
            query = (
                "SELECT count(*) FROM (SELECT 1 FROM entries WHERE name = ? COLLATE NOCASE"
                f" AND kind = 'method' LIMIT {_MANY_NAMESAKES})"
            )
            self._namesakes[name] = self.db.execute(query, (name,)).fetchone()[0] or 1
        return self._namesakes[name]

    def kind(self, path: str, name: str) -> str:
        """A saved definition's kind, or "". It is quicker than reading all of the file's."""
        query = (
            "SELECT kind FROM entries WHERE name = ? COLLATE NOCASE AND +file_id = ?"
            " AND qualified_name = ?"
        )
        arguments = name.rpartition(".")[2], self._target_id(path), name
        return str((self.db.execute(query, arguments).fetchone() or ("",))[0])

    def _tests(self, condition: str, argument: str) -> list[str]:
        query = f"SELECT path FROM link_files WHERE holds_tests AND {condition} AND {_RUNNABLE}"
        return [row[0] for row in self.db.execute(query, (argument,))]

    def _target_id(self, path: str) -> int | None:
        if not path:
            return 0
        file = self.file(path)
        return file.file_id if file else None

    def _stored(self, condition: str, *arguments: Any) -> list[Row]:
        rows = self.db.execute(f"{_ROWS} WHERE {condition}", arguments)
        edited = self.edited
        return [Row._make(row) for row in rows if row[2] not in edited]

    def _buffered(self, path: str, name: str | None) -> list[Row]:
        found: list[Row] = []
        for buffer in self.linked.values():
            if name is None:
                found += [r for node, rows in buffer.rows.items() if node[0] == path for r in rows]
            else:
                found += buffer.rows.get((path, name), ())
        return found
