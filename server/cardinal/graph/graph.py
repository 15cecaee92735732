"""Questions about the finished links: the index, with unsaved buffers in place of their files."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cardinal.graph import keys
from cardinal.graph.answers import (
    Coverage,
    Dependents,
    FileStats,
    FoundTests,
    ImportCounts,
    Occurrence,
    ProvidedKey,
    Reached,
    Target,
    Use,
)
from cardinal.graph.chains import FoundChain, find_chain
from cardinal.graph.evidence import Evidence, uses_in_row
from cardinal.graph.removals import former_rows, withdrawn
from cardinal.graph.stored import Row
from cardinal.graph.tables import LinkTables
from cardinal.graph.transitive import DependentsWalk
from cardinal.graph.unseen import unseen_use
from cardinal.graph.unused import UnusedDefinition, UnusedFinder
from cardinal.languages import DOCS, family_of
from cardinal.lazy import lazy
from cardinal.linking.file_stats import CORE_ROLES
from cardinal.linking.paths import shared_depth
from cardinal.linking.resolver import resolver_class
from cardinal.store import links
from cardinal.store.links_edges import IMPORTED, USED
from cardinal.store.links_questions import stem_of
from cardinal.syntax.links.edge_kinds import DEPENDENCY_CODES, KIND_CODES
from cardinal.syntax.links.facts import BufferFacts
from cardinal.syntax.links.keys import NAMESPACES, ROUTE
from cardinal.syntax.links.well_known import split_key_name
from cardinal.workspace.roles import Role

if TYPE_CHECKING:
    from cardinal.graph.affected import Ranker
    from cardinal.store.records import Buffer

_CITATION, _MENTION = KIND_CODES["citation"], KIND_CODES["mention"]
# Edges that a count for a hover may follow: a few milliseconds' worth.
_COUNT_BUDGET = 700


class Graph:
    """Valid for one state of the index and the buffers, and for one thread at a time."""

    def __init__(self, db: sqlite3.Connection, root: Path, buffers: Mapping[str, Buffer]) -> None:
        self._tables = LinkTables(db, root.name, buffers)
        self._stored = self._tables.stored

    def coverage(self, path: str) -> Coverage:
        """How far to trust answers about `path`. The caller must add files not yet indexed."""
        if self._tables.family(path) in ("", DOCS):
            return "unsupported"
        return "complete" if self.is_complete else "indexing"

    @lazy
    def is_complete(self) -> bool:
        return not any(links.pending(self._stored.db))

    @property
    def awaits_save(self) -> bool:
        """Whether unsaved changes affect so many files that some show them only after a save."""
        return self._tables.awaits_save

    def link_failures(self) -> list[str]:
        """The code whose uses are missing, because its parser or its resolver failed."""
        relinked = self._tables.relinked
        failed = {
            path
            for path, language in self._stored.failed_files()
            if path not in relinked and family_of(language) != DOCS
        }
        return sorted(failed | {path for path, linked in relinked.items() if linked.failed})

    def import_counts(self) -> ImportCounts:
        return self._stored.import_counts()

    def role(self, path: str) -> Role:
        """What a file is for, by the settings, its importers, its header and its name."""
        return self._tables.role(path)

    def definitions(self, path: str) -> list[Target]:
        """A file's definitions, parents first. Each overload is listed."""
        return list(self._tables.definitions(path))

    def fields(self, path: str) -> list[Target]:
        """A file's fields, in source order."""
        return list(self._tables.fields(path).values())

    def target(self, path: str, name: str = "") -> Target | None:
        """The definition with that qualified name, or the file. None if there is no such thing."""
        if not name:
            return Target(path) if self._tables.exists(path) else None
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
        """A definition's name, a use, an import or a key; elsewhere on line 1, the file."""
        for each in (*self._tables.definitions(path), *self._tables.fields(path).values()):
            end = each.column + len(each.short_name)
            if each.line == line and each.column <= column <= end and each.kind != "test":
                return Occurrence(each, "definition", each.column, end)
        rows = self._tables.uses_in(path, self._tables.owners(path).at(line))
        uses = _uses(row for row in rows if row.kind != _MENTION)
        here = [use for use in uses if use.line == line and use.column <= column <= use.end_column]
        # A key says more than what holds it, and a definition more than its file.
        for use in sorted(here, key=lambda u: (not u.target_name, u.target_path, u.target_name)):
            if target := self._used(use):
                via = "import" if use.kind == "import" else "use"
                is_sure = use.certain or not target.is_key
                return Occurrence(target, via, use.column, use.end_column, is_sure)  # type: ignore[arg-type]
        for row in self._tables.keys_in(path):
            is_here = row.line == line and row.column <= column <= row.column + row.length
            if is_here and NAMESPACES[row.namespace].is_target:
                end = row.column + row.length
                return Occurrence(keys.key_target(row), "definition", row.column, end)
        return Occurrence(Target(path), "file", 0, 0) if line == 1 and self.target(path) else None

    def uses(
        self, target: Target, possible: bool = True, within: Collection[str] | None = None
    ) -> list[Use]:
        """Where code uses a definition, in its own file too, or where other files use a file.

        `possible` adds the possible uses and the mentions. `within` keeps to those files.
        """
        return Evidence(self._tables, target, not possible).uses(within)

    def dependents(self, target: Target, possible: bool = True) -> Dependents:
        """The files behind `uses`, at a fraction of its cost."""
        return Evidence(self._tables, target, not possible).dependents()

    def dependent_count(self, definition: Target) -> int:
        """How many other files outside the tests certainly use it."""
        return len(Evidence(self._tables, definition, certain_only=True).certain_users())

    def too_common(self, target: Target) -> tuple[str, ...]:
        """The target's names whose mentions are left out, because too many files have them."""
        return Evidence(self._tables, target).too_common

    def outgoing(self, target: Target) -> list[Use]:
        """The uses that a file, or a definition with its members, makes of code."""
        prefix = target.name + "." if target.name else ""
        rows = (
            row
            for row in self._tables.uses_in(target.path)
            if (target.is_field or (row.owner + ".").startswith(prefix))
            and row.kind != _MENTION
            and not split_key_name(row.target_name)
        )
        if not target.is_field:
            return _uses(rows)
        lines, own = range(target.lead_line, target.end_line + 1), (target.line, target.column)
        return [use for use in _uses(rows) if use.line in lines and (use.line, use.column) != own]

    def dependencies(self, target: Target) -> list[str]:
        """The other files that a target certainly uses."""
        if target.is_key:
            holders = (each.holder for each in self.providers(target))
            return sorted({each.path for each in holders if each} - {target.path})
        if not target.name:
            return self._tables.edges_from(target.path)
        used = {use.target_path for use in self.outgoing(target) if use.certain}
        return sorted(used - {target.path})

    def transitive(self, target: Target, depth: int | None = None) -> list[Reached]:
        """The non-test files within `depth` certain steps, direct ones included, nearest first."""
        return list(DependentsWalk(self._tables, target).run(depth))

    def steps_from(self, target: Target, depth: int | None = None) -> dict[tuple[str, str], int]:
        """How far away each path and qualified name is that `transitive` passes."""
        walk = DependentsWalk(self._tables, target)
        list(walk.run(depth))
        return {node: len(chain) - 1 for node, chain in walk.chains.items() if len(chain) > 1}

    def transitive_count(self, target: Target) -> tuple[int, bool]:
        """`len(transitive(target))`, quickly, and whether it is exact or only a lower bound."""
        file = self._stored.file(target.path)
        if not target.name and file and file.reach is not None:
            return file.reach, True
        walk = DependentsWalk(self._tables, target, _COUNT_BUDGET)
        return sum(1 for _ in walk.run()), not walk.cut_short

    def tests(self, targets: Iterable[Target], quick: bool = False) -> FoundTests:
        """The test files that may run any target. `quick` finds only the nearest, for a hover."""
        return self._ranker.rank(targets, quick)

    def all_tests(self) -> list[str]:
        """Every saved file that holds tests."""
        return self._tables.stored.all_tests()

    def docs(self, target: Target) -> list[Use]:
        """Where documents cite a definition, or a file or anything in it.

        The document with the most citations comes first, and release notes and their like last.
        """
        from cardinal.languages.docs.resolver import HISTORY

        uses = _uses(self._tables.uses_of(target.path, target.name or None, kind=_CITATION))
        counts = Counter(use.path for use in uses)
        ranks = {path: (bool(HISTORY.search(path)), -count) for path, count in counts.items()}
        return sorted(uses, key=lambda use: ranks[use.path])

    def keys(self, namespace: str, text: str | None = None) -> list[ProvidedKey]:
        """The providers of a key, or of all in a namespace, by path and line."""
        rows = sorted(self._tables.keys(namespace, text), key=lambda r: (r.path, r.line, r.text))
        return keys.provided(self._tables, rows)

    def providers(self, target: Target) -> list[ProvidedKey]:
        """Where a target that is a key is provided. Another file's route is another route."""
        found = self.keys(target.kind, target.name) if target.is_key else []
        is_shared = found and NAMESPACES[target.kind].is_shared
        return [each for each in found if is_shared or each.key.path == target.path]

    def keys_named(self, text: str) -> list[Target]:
        """The settings, environment variables, commands and other keys that have this text."""
        return keys.keys_named(self._tables, text)

    def routes_matching(self, method: str, url: str) -> list[ProvidedKey]:
        """The routes that best fit a URL or a whole address. `method` is "" for any."""
        return keys.provided(self._tables, keys.routes_matching(self._tables, method, url))

    def entry_points(self, target: Target) -> list[ProvidedKey]:
        """How the outside reaches a target or its members: as a route, a command and so on."""
        rows = keys.leading_to(self._tables, target)
        entering = (row for row in rows if NAMESPACES[row.namespace].makes_entry_point)
        found = keys.provided(self._tables, (row._replace(is_main=True) for row in entering))
        once = {each.key: each for each in reversed(found)}
        return sorted(once.values(), key=lambda each: (each.key.kind != ROUTE, each.key.name))

    def chain(self, start: Target, end: Target) -> FoundChain:
        """How `start` comes to run `end`. A key, such as a route, starts at what holds it."""
        starts = [each.holder for each in self.providers(start) if each.holder] or [start]
        return find_chain(self._tables, starts, end)

    def is_known_to_be_used(self, target: Target) -> bool:
        """Whether it is an entry point, or code outside the tests certainly uses it."""
        evidence = Evidence(self._tables, target, certain_only=True)
        is_used = evidence.is_used_nearby() or evidence.has_dependents()
        return is_used or bool(self.entry_points(target))

    def unseen_use(self, target: Target, lines: Sequence[str]) -> str:
        """Why code outside the project may use it without naming it here, or ""."""
        return unseen_use(self._tables, target, lines)

    def unused(
        self, paths: Iterable[str], text_of: Callable[[str], str | None]
    ) -> list[UnusedDefinition]:
        finder = UnusedFinder(self._tables, text_of)
        return [each for path in paths for each in finder.in_file(path)]

    def files(self) -> list[str]:
        return sorted({*self._stored.files(), *self._tables.buffers})

    def has_namesake(self, path: str) -> bool:
        """Whether a file in another folder has the same name."""
        name = "/" + path.rpartition("/")[2]
        others = self._stored.files_with_stem(stem_of(path))
        return any(other != path and f"/{other}".endswith(name) for other in others)

    def file_stats(self, paths: Iterable[str]) -> dict[str, FileStats]:
        return {path: self._stats(path) for path in paths}

    def is_leaf(self, target: Target) -> bool:
        """Whether nothing outside the tests and its own file uses, mentions or registers it."""
        if self.coverage(target.path) != "complete" or keys.leading_to(self._tables, target):
            return False
        return not Evidence(self._tables, target).has_dependents()

    def core_reason(self, path: str) -> str | None:
        """Why a file is a core module, as a phrase. None if it is not one."""
        stats = self._stats(path)
        if not stats.is_core:
            return None
        sources, threshold = self._stored.core_rule
        units = "source files" if self._unit(path, path) == path else "packages"
        return (
            f"{stats.dependents} files outside the tests depend on it;"
            f" {threshold} or more make a core module among {sources} {units}"
        )

    def core_modules(self) -> list[str]:
        """Core files as they are on disk, the most depended on first."""
        return self._stored.core_files()

    def imports(self) -> dict[str, list[str]]:
        """For every linked source file, the files that it names directly."""
        return self._edges(are_imports=True)

    def other_dependencies(self) -> dict[str, list[str]]:
        """Likewise, those that it uses without an import, as by rendering or requesting them."""
        return self._edges(are_imports=False)

    def most_used(self, minimum: int, path: str | None = None) -> list[tuple[Target, int]]:
        """Definitions that at least `minimum` other non-test files certainly use, most first.

        With `path` it lists one file's. The counts are those on disk.
        """
        rows = self._stored.most_used(minimum, path)
        return [(t, users) for file, name, users in rows if (t := self.target(file, name))]

    def removed(self, path: str) -> list[tuple[Target, list[Use]]]:
        """Saved definitions that the buffer no longer offers, with other files' certain uses.

        Targets have their saved positions. Members of a removed type are not listed beside it.
        """
        found = []
        for target in withdrawn(self._tables, path):
            rows = [
                row
                for row in self._stored.uses_of(path, target.name)
                if row.path not in self._tables.edited and row.certain
                if row.kind in DEPENDENCY_CODES
            ]
            if rows:
                found.append((target, _uses(rows)))
        return found

    def former_uses(self, former: Mapping[str, BufferFacts]) -> list[Use]:
        """What still names things that are gone from the index: deleted files and definitions.

        `former` gives each path's facts as they were, from `buffer_facts`. Citations are included.
        """
        rows = (row for row in former_rows(self._tables, former) if row.kind != _MENTION)
        return _uses(row for row in rows if not self.target(row.target_path, row.target_name))

    def _edges(self, are_imports: bool) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {path: [] for path in self._stored.code_files()}
        for source, target in self._stored.edges(are_imports):
            found.setdefault(source, []).append(target)
        for path, linked in self._tables.relinked.items():
            if self.coverage(path) != "unsupported":
                edges = linked.files.items()
                found[path] = [to for to, flags in edges if bool(flags & IMPORTED) == are_imports]
        return {path: sorted(targets) for path, targets in found.items()}

    def _used(self, use: Use) -> Target | None:
        if use.target_path:
            is_resolved = use.certain or use.kind == "override"
            return self.target(use.target_path, use.target_name) if is_resolved else None
        key = split_key_name(use.target_name)
        found = keys.find_key(self._tables, *key) if key and NAMESPACES[key[0]].is_target else []
        return max(found, key=lambda each: shared_depth(each.path, use.path), default=None)

    @lazy
    def _ranker(self) -> Ranker:
        from cardinal.graph.affected import Ranker

        return Ranker(self._tables)

    def _stats(self, path: str) -> FileStats:
        file = self._stored.file(path)
        if file is None or file.dependents is None:
            return FileStats()
        if not self._tables.edited:
            return FileStats(file.dependents, file.depth, bool(file.is_core))
        edges = [edge for edge in self._tables.edges_to(path) if edge[1] != "test"]
        users = {
            self._unit(path, p) for p, role, flags in edges if flags & USED and role in CORE_ROLES
        }
        is_core = len(users - {self._unit(path, path)}) >= self._stored.core_rule[1]
        return FileStats(len(edges), file.depth, is_core)

    def _unit(self, family_member: str, path: str) -> str:
        return resolver_class(self._tables.family(family_member)).unit(path)


def _uses(rows: Iterable[Row]) -> list[Use]:
    found = (use for row in rows for use in uses_in_row(row))
    return sorted(found, key=lambda u: (u.path, u.line, u.column, u.target_path, u.target_name))
