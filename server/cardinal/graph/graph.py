"""The graph as front ends read it: the index, with unsaved buffers in place of their files."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cardinal.graph.affected import Ranker
from cardinal.graph.answers import (
    AffectedTest,
    Coverage,
    Dependents,
    FileStats,
    ImportCounts,
    Occurrence,
    Reached,
    Target,
    Use,
)
from cardinal.graph.members import (
    constructed_class,
    field_spellings,
    matches_by_name,
    name_patterns,
    overridden,
)
from cardinal.graph.removals import former_rows, withdrawn
from cardinal.graph.tables import LinkTables, Row
from cardinal.graph.transitive import DependentsWalk
from cardinal.languages import DOCS
from cardinal.languages.docs.resolver import HISTORY
from cardinal.linking.resolver import resolver_class
from cardinal.store import links
from cardinal.store.links_edges import BINDING, IMPORTED, KIND_CODES, KINDS, USED, unpack_spans
from cardinal.syntax.links.facts import BufferFacts

if TYPE_CHECKING:
    from cardinal.store.records import Buffer

_MENTION = KIND_CODES["mention"]
_OVERRIDES = frozenset({KIND_CODES["override"]})
_CALLS = frozenset({KIND_CODES["call"]})
_CALLS_AND_READS = _CALLS | {KIND_CODES["reference"]}
# Edges that a count for a hover may follow: a few milliseconds' worth.
_COUNT_BUDGET = 700


class Graph:
    """Valid for one state of the index and the buffers, and for one thread at a time."""

    def __init__(self, db: sqlite3.Connection, root: Path, buffers: Mapping[str, Buffer]) -> None:
        self._db = db
        self._tables = LinkTables(db, root.name, buffers)
        self._ranker = Ranker(self._tables)

    def coverage(self, path: str) -> Coverage:
        """How far to trust answers about `path`. The caller must add files not yet indexed."""
        if self._tables.family(path) in ("", DOCS):
            return "unsupported"
        return "complete" if self.is_complete else "indexing"

    @cached_property
    def is_complete(self) -> bool:
        return links.pending(self._db) == (0, 0)

    def import_counts(self) -> ImportCounts:
        query = (
            "SELECT total(imports), total(unresolved) FROM link_files JOIN files ON id = file_id"
            " WHERE role NOT IN ('vendored', 'generated')"
        )
        return ImportCounts(*map(int, self._db.execute(query).fetchone()))

    def definitions(self, path: str) -> list[Target]:
        """A file's definitions, parents first. Each overload is listed."""
        return list(self._tables.definitions(path))

    def target(self, path: str, name: str = "") -> Target | None:
        """The definition with that qualified name, or the file. None if there is no such thing."""
        if not name:
            return Target(path) if self._tables.file(path) or self._tables.family(path) else None
        return self._tables.definition(path, name)

    def enclosing(self, path: str, line: int) -> Target:
        """The innermost definition around a line, or else the file."""
        return self.target(path, self._tables.owners(path).at(line)) or Target(path)

    def at_line(self, path: str, line: int) -> Target:
        """What a line declares, be it a field, or else the innermost definition around it."""
        around = self.enclosing(path, line)
        here = (f for f in self._tables.fields(path).values() if f.lead_line <= line <= f.end_line)
        field = next(here, None)
        is_inner = field is not None and (not around.name or around.line < field.lead_line)
        return field if field and is_inner else around

    def occurrence_at(self, path: str, line: int, column: int) -> Occurrence | None:
        """A definition's name, a certain use or an import; elsewhere on line 1, the file."""
        for each in (*self._tables.definitions(path), *self._tables.fields(path).values()):
            end = each.column + len(each.short_name)
            if each.line == line and each.column <= column <= end and each.kind != "test":
                return Occurrence(each, "definition", each.column, end)
        rows = self._tables.uses_in(path, self._tables.owners(path).at(line))
        here = [u for u in _uses(rows) if u.line == line and u.column <= column <= u.end_column]
        for use in sorted(here, key=lambda use: (not use.target_name, use.target_path)):
            if use.target_path and (target := self.target(use.target_path, use.target_name)):
                via = "import" if use.kind == "import" else "use"
                return Occurrence(target, via, use.column, use.end_column)  # type: ignore[arg-type]
        return Occurrence(Target(path), "file", 0, 0) if line == 1 and self.target(path) else None

    def uses(
        self, target: Target, possible: bool = True, within: Collection[str] | None = None
    ) -> list[Use]:
        """Where code uses a definition, in its own file too, or where other files use a file.

        `within` keeps to the uses in those files.
        """
        found: dict[tuple[str, int, int], Use] = {}
        for path, name, kinds, certain in self._routes(target, possible):
            rows = self._tables.uses_of(path, name or None, within=within)
            rows = [
                row
                for row in rows
                if row.kind in kinds
                and (name or row.path != path)
                and (path or self._same_family(row.path, target.path))
            ]
            # Where an import names both a file and a definition, the definition says more.
            for use in _uses(sorted(rows, key=lambda row: not row.target_name), certain):
                found.setdefault((use.path, use.line, use.column), use)
        if target.is_field:
            # An assignment such as `self.total = 0` may be what declares it.
            found.pop((target.path, target.line, target.column), None)
        return [found[place] for place in sorted(found)]

    def outgoing(self, target: Target) -> list[Use]:
        """The uses that a file, or a definition with its members, makes of anything."""
        prefix = target.name + "."
        rows = self._tables.uses_in(target.path)
        if target.is_field:
            lines, own = range(target.lead_line, target.end_line + 1), (target.line, target.column)
            uses = (use for use in _uses(rows) if use.line in lines)
            return sorted((use for use in uses if (use.line, use.column) != own), key=_place)
        rows = [row for row in rows if not target.name or (row.owner + ".").startswith(prefix)]
        return sorted(_uses(rows), key=_place)

    def dependents(self, target: Target, possible: bool = True) -> Dependents:
        """The files behind `uses`, at a fraction of its cost."""
        tables = self._tables
        files: Counter[str] = Counter()
        tests: Counter[str] = Counter()
        maybe: Counter[str] = Counter()
        if not target.name:
            for source, is_test, flags in tables.dependents_of(target.path):
                (tests if is_test else files)[source] += bool(flags & USED)
        for path, name, kinds, certain in self._routes(target, possible) if target.name else ():
            for source, is_test, count in tables.users_of(path, name, kinds):
                if certain:
                    (tests if is_test else files)[source] += count
                elif source not in files and source not in tests:
                    maybe[source] += count if self._same_family(source, target.path) else 0
        ranked = (
            sorted(counts.keys() - {target.path}, key=lambda path: (-counts[path], path))
            for counts in (files, tests, +maybe)
        )
        return Dependents(*map(tuple, ranked))

    def dependencies(self, target: Target) -> list[str]:
        """The other files that a target certainly uses."""
        if not target.name:
            return self._tables.dependencies_of(target.path)
        used = {use.target_path for use in self.outgoing(target) if use.certain}
        return sorted(used - {target.path})

    def transitive(self, target: Target, depth: int | None = None) -> list[Reached]:
        """The non-test files within `depth` certain steps, direct ones included, nearest first."""
        return list(DependentsWalk(self._tables, target).run(depth))

    def transitive_count(self, target: Target) -> tuple[int, bool]:
        """`len(transitive(target))`, quickly, and whether it is exact or only a lower bound."""
        file = self._tables.file(target.path)
        if not target.name and file and file.reach is not None:
            return file.reach, True
        walk = DependentsWalk(self._tables, target, _COUNT_BUDGET)
        return sum(1 for _ in walk.run()), not walk.cut_short

    def tests(
        self, target: Target, quick: bool = False, thorough: bool = False
    ) -> list[AffectedTest]:
        """Test files, likeliest first.

        In a large project the search is cut short. `quick` finds only the nearest, for a hover;
        `thorough` goes on to the end, for a list that a test runner will rely on.
        """
        return self._ranker.rank(target, "quick" if quick else "thorough" if thorough else "normal")

    def docs(self, target: Target) -> list[Use]:
        """Where documents mention a definition, or a file or anything in it.

        The document with the most mentions comes first, and release notes and their like last.
        """
        rows = self._tables.uses_of(target.path, target.name or None, kind=_MENTION)
        uses = sorted(_uses(rows), key=_place)
        counts = Counter(use.path for use in uses)
        ranks = {path: (bool(HISTORY.search(path)), -count) for path, count in counts.items()}
        return sorted(uses, key=lambda use: ranks[use.path])

    def has_namesake(self, path: str) -> bool:
        """Whether a file in another folder has the same name."""
        query = "SELECT 1 FROM link_files WHERE basename = ? AND path != ?"
        return self._db.execute(query, (path.rpartition("/")[2], path)).fetchone() is not None

    def file_stats(self, paths: Iterable[str]) -> dict[str, FileStats]:
        return {path: self._stats(path) for path in paths}

    def core_reason(self, path: str) -> str | None:
        """Why a file is a core module, as a phrase. None if it is not one."""
        stats = self._stats(path)
        if not stats.is_core:
            return None
        sources, threshold = self._summary
        units = "source files" if self._unit(path, path) == path else "packages"
        return (
            f"{stats.dependents} files outside the tests depend on it;"
            f" {threshold} or more make a core module among {sources} {units}"
        )

    def core_modules(self) -> list[str]:
        """Core files as they are on disk, the most depended on first."""
        query = "SELECT path FROM link_files WHERE is_core ORDER BY dependents DESC, path"
        return [row[0] for row in self._db.execute(query)]

    def imports(self) -> dict[str, list[str]]:
        """For every linked source file, the files that it names directly."""
        query = "SELECT file_id, path FROM link_files WHERE family NOT IN ('', ?) ORDER BY path"
        found: dict[str, list[str]] = {path: [] for _, path in self._db.execute(query, (DOCS,))}
        for source, target in self._db.execute(
            "SELECT s.path, t.path FROM link_edges JOIN files s ON s.id = source_id"
            " JOIN files t ON t.id = target_id WHERE flags & ?",
            (IMPORTED,),
        ):
            found.setdefault(source, []).append(target)
        for path, buffer in self._tables.linked.items():
            if self.coverage(path) != "unsupported":
                found[path] = [target for target, flags in buffer.files.items() if flags & IMPORTED]
        return {path: sorted(targets) for path, targets in found.items()}

    def most_used(self, minimum: int, path: str | None = None) -> list[tuple[Target, int]]:
        """Definitions that at least `minimum` other non-test files certainly use, most first.

        With `path` it lists one file's. The counts are those on disk.
        """
        rows = self._db.execute(
            "SELECT t.path, name, count(DISTINCT source_id) AS users FROM files t"
            " CROSS JOIN link_uses ON target_id = t.id JOIN files s ON s.id = source_id"
            f" WHERE name != '' AND kind IN {tuple(BINDING)} AND source_id != target_id"
            f" AND s.role != 'test' AND {'t.path = ?2' if path else '?2 IS NULL'}"
            " GROUP BY t.path, name HAVING users >= ?1 ORDER BY users DESC, t.path, name",
            (minimum, path),
        ).fetchall()
        return [(t, users) for file, name, users in rows if (t := self.target(file, name))]

    def removed(self, path: str) -> list[tuple[Target, list[Use]]]:
        """Saved definitions that the buffer no longer offers, with other files' certain uses.

        Targets have their saved positions. Members of a removed type are not listed beside it.
        """
        found = []
        for target in withdrawn(self._tables, path):
            rows = self._tables.uses_of(path, target.name)
            if rows := [row for row in rows if row.path != path and row.kind in BINDING]:
                found.append((target, sorted(_uses(rows), key=_place)))
        return found

    def former_uses(self, former: Mapping[str, BufferFacts]) -> list[Use]:
        """What still names things that are gone from the index: deleted files and definitions.

        `former` gives each path's facts as they were, from `buffer_facts`. Mentions are included.
        """
        rows = former_rows(self._tables, former)
        lost = [row for row in rows if not self.target(row.target_path, row.target_name)]
        return sorted(_uses(lost), key=_place)

    def _routes(
        self, target: Target, possible: bool
    ) -> Iterator[tuple[str, str, frozenset[int], bool]]:
        """The rows that count as uses of a target, and whether they are certain."""
        node = (target.path, target.name)
        yield *node, BINDING, True
        if not target.is_field and (built := constructed_class(target.path, target.name)):
            yield target.path, built, _CALLS, True
        elif possible:
            yield *node, _OVERRIDES, False
            for base in overridden(self._tables, node):
                yield *base, _CALLS_AND_READS, False
            if matches_by_name(self._tables, node):
                name = target.short_name
                spellings = field_spellings(self._tables, target) if target.is_field else [name]
                for pattern in (*spellings, *name_patterns(self._tables, name)):
                    yield "", pattern, BINDING, False

    def _same_family(self, path: str, other: str) -> bool:
        return self._tables.family(path) == self._tables.family(other)

    def _stats(self, path: str) -> FileStats:
        tables = self._tables
        file = tables.file(path)
        if file is None or file.dependents is None:
            return FileStats()
        if not tables.edited:
            return FileStats(file.dependents, file.depth, bool(file.is_core))
        edges = [(s, flags) for s, is_test, flags in tables.dependents_of(path) if not is_test]
        users = {self._unit(path, source) for source, flags in edges if flags & USED}
        is_core = len(users - {self._unit(path, path)}) >= self._summary[1]
        return FileStats(len(edges), file.depth, is_core)

    def _unit(self, family_member: str, path: str) -> str:
        return resolver_class(self._tables.family(family_member)).unit(path)

    @cached_property
    def _summary(self) -> tuple[int, int]:
        query = "SELECT sources, core_threshold FROM link_summary"
        sources, threshold = self._db.execute(query).fetchone()
        return sources, threshold


def _uses(rows: Iterable[Row], certain: bool = True) -> Iterator[Use]:
    for row in rows:
        for line, column, length in unpack_spans(row.spans):
            yield Use(
                row.path,
                line,
                column,
                column + length,
                row.owner,
                KINDS[row.kind],
                certain and bool(row.target_path) and row.kind not in _OVERRIDES,
                bool(row.is_test),
                row.target_path,
                row.target_name,
            )


def _place(use: Use) -> tuple[str, int, int, str, str]:
    return use.path, use.line, use.column, use.target_path, use.target_name
