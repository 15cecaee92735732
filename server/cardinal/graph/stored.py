"""Every query that reads the graph's tables. Nothing here knows of unsaved buffers."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from cardinal.graph.answers import ImportCounts, Target
from cardinal.languages import DOCS
from cardinal.lazy import lazy
from cardinal.linking.values import Node
from cardinal.store.links_edges import AT_USE_KEY, IMPORTED, use_keys
from cardinal.syntax.links.edge_kinds import DEPENDENCY_CODES
from cardinal.syntax.links.well_known import STARTING
from cardinal.workspace.roles import Role


def _listed(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, numbers))


_IS_TEST = "(s.role = 'test' OR in_test)"
_ROWS = (
    f"SELECT coalesce(t.path, ''), u.name, s.path, {_IS_TEST}, owner, kind, certain, spans, guards"
    " FROM link_uses u JOIN files s ON s.id = source_id LEFT JOIN files t ON t.id = target_id"
)
# A file that the project's own code imports is a library, whatever it is called.
_RUNNABLE = "(holds_tests AND role = 'test')"
_LINKED_FILES = "link_files JOIN files USING (path)"
_CODE = f"family NOT IN ('', '{DOCS}')"
_DEPENDING = (
    "SELECT path, owner FROM link_uses JOIN files s ON s.id = source_id"
    f" WHERE target_id = ? AND name = ? AND certain AND NOT {_IS_TEST}"
    f" AND +kind IN ({_listed(DEPENDENCY_CODES)})"
)

# A match by a name that this many share is too weak to follow, so counting further is no use.
_MANY_NAMESAKES = 120
# Of several owners, a test says more than a helper.
_TEST_OWNER = "coalesce(min(CASE WHEN '.' || owner GLOB '*.test*' THEN owner END), max(owner))"


class Row(NamedTuple):
    """All uses of one kind that one definition makes of one target."""

    target_path: str
    target_name: str
    path: str
    is_test: bool
    owner: str
    kind: int
    certain: bool
    spans: bytes
    guards: int


class UsingFile(NamedTuple):
    """All uses of one kind that one file makes of one target."""

    path: str
    is_test: bool
    kind: int
    certain: bool
    owners: int


class User(NamedTuple):
    """A definition that names a target."""

    path: str
    owner: str
    kind: int
    certain: bool
    guards: int
    # How many tests it stands for. 0 if it is not a test that can be run.
    tests: int


class LinkedFile(NamedTuple):
    file_id: int
    language: str
    family: str
    role: Role
    checksum: int | None
    holds_tests: int
    todo: int
    dependents: int | None
    reach: int | None
    depth: int | None
    is_core: int


class StoredLinks:
    """Valid for one state of the index. It caches as it goes."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._files: dict[str, LinkedFile | None] = {}
        self._kinds: dict[Node, str] = {}
        self._namesakes: dict[str, int] = {}
        self._widespread: dict[str, bool] = {}

    def file(self, path: str) -> LinkedFile | None:
        if path not in self._files:
            query = f"SELECT {', '.join(LinkedFile._fields)} FROM {_LINKED_FILES} WHERE path = ?"
            row = self.db.execute(query, (path,)).fetchone()
            self._files[path] = LinkedFile._make(row) if row else None
        return self._files[path]

    def paths_of(self, file_ids: Iterable[int]) -> list[str]:
        return self._paths(f"link_files WHERE file_id IN ({_listed(file_ids)}) ORDER BY path")

    def files_with_stem(self, stem: str) -> list[str]:
        return self._paths("link_files WHERE stem = ?", stem)

    def files(self) -> list[str]:
        return self._paths("link_files ORDER BY path")

    def code_files(self) -> list[str]:
        return self._paths(f"link_files WHERE {_CODE} ORDER BY path")

    def core_files(self) -> list[str]:
        return self._paths("link_files WHERE is_core ORDER BY dependents DESC, path")

    def failed_files(self) -> list[tuple[str, str]]:
        """The project's own files that could not be parsed or linked, with their languages."""
        return self.db.execute(
            "SELECT path, language FROM files WHERE failure IS NOT NULL AND role != 'vendored'"
            f" UNION SELECT path, language FROM {_LINKED_FILES}"
            " WHERE failed != 0 AND role != 'vendored'"
        ).fetchall()

    def import_counts(self) -> ImportCounts:
        query = (
            f"SELECT total(imports), total(unresolved) FROM {_LINKED_FILES}"
            " WHERE role NOT IN ('vendored', 'generated')"
        )
        return ImportCounts(*map(int, self.db.execute(query).fetchone()))

    @lazy
    def core_rule(self) -> tuple[int, int]:
        """The number of source files, and how many dependents make a core module."""
        query = "SELECT sources, core_threshold FROM link_summary"
        sources, threshold = self.db.execute(query).fetchone()
        return sources, threshold

    def definitions(self, path: str, name: str | None = None) -> list[Target]:
        rows = self.db.execute(
            "SELECT path, qualified_name, kind, name_line, name_column, lead_line, end_line"
            " FROM entries JOIN files ON files.id = file_id"
            " WHERE path = ?1 AND kind NOT IN ('file', 'window')"
            " AND (?2 IS NULL OR qualified_name = ?2)"
            " ORDER BY lead_line, end_line DESC, entries.id",
            (path, name),
        )
        return [Target(*row) for row in rows]

    def kind(self, path: str, name: str) -> str:
        """A definition's kind, or "". It is quicker than reading all of the file's."""
        if (kind := self._kinds.get((path, name))) is None:
            kind = self._kinds[path, name] = self._read_kind(path, name)
        return kind

    def _read_kind(self, path: str, name: str) -> str:
        own = name.rpartition(".")[2]
        # A plus rules an index out. Thousands are called `__init__`, and a file may hold thousands.
        by_file, by_name = ("", "+") if self._is_widespread(own) else ("+", "")
        query = (
            f"SELECT kind FROM entries WHERE {by_name}name = ? COLLATE NOCASE"
            f" AND {by_file}file_id = ? AND qualified_name = ?"
        )
        arguments = own, self._id(path), name
        return str((self.db.execute(query, arguments).fetchone() or ("",))[0])

    def is_public(self, path: str, name: str) -> bool:
        query = "SELECT 1 FROM entries WHERE file_id = ? AND qualified_name = ? AND NOT public"
        return self.db.execute(query, (self._id(path), name)).fetchone() is None

    def count_named(self, name: str) -> int:
        """How many functions and types have this name; at least 1, at most `_MANY_NAMESAKES`."""
        if name not in self._namesakes:
            query = (
                "SELECT count(*) FROM (SELECT 1 FROM entries WHERE name = ? COLLATE NOCASE"
                f" AND kind IN ('method', 'function', 'class') LIMIT {_MANY_NAMESAKES})"
            )
            self._namesakes[name] = self.db.execute(query, (name,)).fetchone()[0] or 1
        return self._namesakes[name]

    def names_containing(self, paths: Iterable[str], word: str) -> list[Node]:
        """The definitions in `paths` whose qualified name has `word`, which is letters only."""
        query = (
            "SELECT qualified_name FROM entries"
            " WHERE file_id = ? AND qualified_name LIKE ? AND kind NOT IN ('file', 'window')"
        )
        return [
            (path, row[0])
            for path in paths
            for row in self.db.execute(query, (self._id(path), f"%{word}%"))
        ]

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
            f" AND (?3 IS NULL OR kind = ?3) AND (?4 OR NOT {_IS_TEST})"
        )
        arguments: tuple[object, ...] = self._id(path), name, kind, with_tests
        if within is not None:
            # As a parameter, since preparing a new statement takes longer than running it.
            condition += " AND source_id IN (SELECT value FROM json_each(?5))"
            arguments += (f"[{_listed(filter(None, map(self._id, within)))}]",)
        return list(map(Row._make, self.db.execute(f"{_ROWS} WHERE {condition}", arguments)))

    def depending_on(self, path: str, name: str) -> list[Node]:
        """The owners outside the tests of the certain uses that make a dependency. Some repeat."""
        return self.db.execute(_DEPENDING, (self._id(path), name)).fetchall()

    def uses_in(self, path: str, owner: str | None, kind: int | None) -> list[Row]:
        keys = use_keys(self.db, self._id(path) or 0, kind)
        query = f"{_ROWS} WHERE {AT_USE_KEY} AND owner = coalesce(?, owner)"
        return [Row._make(row) for key in keys for row in self.db.execute(query, (*key, owner))]

    def files_using(self, path: str, name: str | None, limit: int) -> list[UsingFile]:
        rows = self.db.execute(
            f"SELECT path, {_IS_TEST}, kind, certain, count(*) FROM link_uses"
            " JOIN files s ON s.id = source_id"
            f" WHERE target_id = ?1 AND {'?2 IS NULL' if name is None else 'name = ?2'}"
            " GROUP BY source_id, kind, certain, in_test LIMIT ?3",
            (self._id(path), name, limit),
        )
        return list(map(UsingFile._make, rows))

    def each_using(self, path: str, name: str | None) -> Iterator[UsingFile]:
        rows = self.db.execute(
            f"SELECT path, {_IS_TEST}, kind, certain, 1 FROM link_uses"
            " JOIN files s ON s.id = source_id"
            f" WHERE target_id = ?1 AND {'?2 IS NULL' if name is None else 'name = ?2'}",
            (self._id(path), name),
        )
        return map(UsingFile._make, rows)

    def owners_using(self, path: str, name: str, limit: int) -> list[User]:
        """The owners in a test file are many, so unless other files build on them they are one."""
        found = []
        for source, kind, certain, is_test, count, test, owners in self.db.execute(
            f"SELECT f.path, kind, certain, {_RUNNABLE} OR in_test, count(*), {_TEST_OWNER},"
            f" CASE WHEN {_RUNNABLE} AND NOT EXISTS"
            "  (SELECT 1 FROM link_edges e WHERE e.target_id = file_id)"
            "  THEN '' ELSE group_concat(min(guards, 9) || owner, char(10)) END"
            " FROM link_uses JOIN link_files ON file_id = source_id JOIN files f ON f.id = file_id"
            " WHERE target_id = ? AND name = ? GROUP BY source_id, kind, certain, in_test LIMIT ?",
            (self._id(path), name, limit),
        ):
            if is_test:
                found.append(User(source, test, kind, certain, 0, count))
            for each in owners.split("\n") if owners else ():
                found.append(User(source, each[1:], kind, certain, int(each[0]), 0))
        return found

    def has_keys(self, namespace: str) -> bool:
        """Whether any source file provides a key in the namespace."""
        query = "SELECT 1 FROM link_keys JOIN files USING (path)"
        query += " WHERE namespace = ? AND role = 'source'"
        return self.db.execute(query, (namespace,)).fetchone() is not None

    def names_starting(self, start: str) -> list[str]:
        """The names that begin so, among those that are used without a known file."""
        query = "SELECT DISTINCT name FROM link_uses WHERE target_id = 0"
        query += " AND name > ?1 AND name < ?1 || char(1114111)"
        return [row[0] for row in self.db.execute(query, (start,))]

    @lazy
    def patterns(self) -> list[str]:
        """The names, each with `STARTING` before it, that stand for any member that starts so."""
        return self.names_starting(STARTING)

    def most_used(self, minimum: int, path: str | None) -> list[tuple[str, str, int]]:
        return self.db.execute(
            "SELECT t.path, name, count(DISTINCT source_id) AS users FROM files t"
            " CROSS JOIN link_uses ON target_id = t.id JOIN files s ON s.id = source_id"
            f" WHERE name != '' AND certain AND kind IN ({_listed(DEPENDENCY_CODES)})"
            f" AND source_id != target_id AND NOT {_IS_TEST}"
            f" AND {'t.path = ?2' if path else '?2 IS NULL'}"
            " GROUP BY t.path, name HAVING users >= ?1 ORDER BY users DESC, t.path, name",
            (minimum, path),
        ).fetchall()

    def edges_to(self, path: str, limit: int) -> list[tuple[str, Role, int]]:
        """Each file with an edge to `path`, its role, and the edge's flags."""
        return self.db.execute(
            "SELECT path, role, flags FROM link_edges JOIN files ON id = source_id"
            " WHERE target_id = ? LIMIT ?",
            (self._id(path), limit),
        ).fetchall()

    def edges_from(self, path: str) -> list[str]:
        source = "link_edges JOIN files ON id = target_id WHERE source_id = ? ORDER BY path"
        return self._paths(source, self._id(path))

    def edges(self, are_imports: bool) -> list[tuple[str, str]]:
        return self.db.execute(
            "SELECT s.path, t.path FROM link_edges JOIN files s ON s.id = source_id"
            " JOIN files t ON t.id = target_id WHERE (flags & ? != 0) = ?",
            (IMPORTED, are_imports),
        ).fetchall()

    def tests_below(self, folder: str) -> list[str]:
        return self._tests("substr(path, 1, length(?1)) = ?1", folder + "/" if folder else "")

    @lazy
    def has_tests(self) -> bool:
        # Apart, since the first has an index and mostly settles it.
        sources = f"{_LINKED_FILES} WHERE {_RUNNABLE}", "link_files WHERE defines_tests"
        return any(self.db.execute(f"SELECT 1 FROM {each}").fetchone() for each in sources)

    def all_tests(self) -> list[str]:
        """The runnable files, and the source files that have tests in them."""
        condition = f"{_RUNNABLE} OR (defines_tests AND role = 'source')"
        return sorted(self._paths(f"{_LINKED_FILES} WHERE {condition}"))

    def tests_matching(self, word: str) -> list[str]:
        """The runnable files whose path has `word`, which must be letters only."""
        return self._tests("path LIKE ?", f"%{word}%")

    def _is_widespread(self, name: str) -> bool:
        if name not in self._widespread:
            query = "SELECT 1 FROM entries WHERE name = ? COLLATE NOCASE LIMIT 1 OFFSET ?"
            self._widespread[name] = bool(
                self.db.execute(query, (name, _MANY_NAMESAKES)).fetchone()
            )
        return self._widespread[name]

    def _tests(self, condition: str, argument: str) -> list[str]:
        return self._paths(f"{_LINKED_FILES} WHERE {_RUNNABLE} AND {condition}", argument)

    def _paths(self, source: str, *arguments: Any) -> list[str]:
        return [row[0] for row in self.db.execute(f"SELECT path FROM {source}", arguments)]

    def _id(self, path: str) -> int | None:
        if not path:
            return 0
        file = self.file(path)
        return file.file_id if file else None
