"""The stored links, with those of unsaved buffers, and of the files that they affect, in place."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from cardinal.graph.answers import Target
from cardinal.graph.stored import Row, StoredLinks, User, UsingFile
from cardinal.languages import LANGUAGES
from cardinal.lazy import lazy
from cardinal.linking.owners import Owners
from cardinal.linking.paths import shared_depth
from cardinal.linking.values import INSTANCE, Node, Value, Values
from cardinal.store import fields, links_keys
from cardinal.store.links_edges import unpack_spans
from cardinal.store.links_keys import KeyRow
from cardinal.syntax.links.edge_kinds import DEPENDENCY_CODES, KIND_CODES
from cardinal.syntax.links.facts import BufferFacts
from cardinal.workspace.roles import Role, role_of

if TYPE_CHECKING:
    from cardinal.graph.relinking import Relinked, Relinker
    from cardinal.store.records import Buffer

# Each costs a few milliseconds, at every pause in typing. The others wait for the save.
_MAX_RELINKED = 80


class LinkTables:
    """Low-level reads for one state of the index and the buffers. It caches as it goes."""

    def __init__(self, db: sqlite3.Connection, root_name: str, buffers: Mapping[str, Buffer]):
        self.stored = StoredLinks(db)
        self.root_name = root_name
        self.buffers = buffers
        # The buffers that can name code.
        self.edited: dict[str, BufferFacts] = {
            path: buffer.links for path, buffer in buffers.items() if buffer.links
        }
        self._overrides: dict[str, dict[str, list[Node]]] = {}
        self._fields: dict[str, dict[str, Target]] = {}
        self._keys_to: dict[str, dict[str, list[KeyRow]]] = {}
        self._held: dict[str, list[KeyRow]] = {}
        self._definitions: dict[str, list[Target]] = {}

    def exists(self, path: str) -> bool:
        return path in self.buffers or self.stored.file(path) is not None

    def family(self, path: str) -> str:
        facts = self.edited[path].module if path in self.edited else self.stored.file(path)
        return facts.family if facts else ""

    def role(self, path: str) -> Role:
        file = self.stored.file(path) or (path in self.buffers and self.buffers[path].analysis)
        return file.role if file else role_of(path)

    def is_embedded(self, path: str) -> bool:
        """Whether its code lies within other text. An ending such as `.html` does not tell."""
        file = self.buffers[path].analysis if path in self.buffers else self.stored.file(path)
        return file is not None and LANGUAGES[file.language].is_embedded

    def is_runnable(self, path: str) -> bool:
        """Whether the file holds tests that a runner can be given."""
        facts = self.edited[path].module if path in self.edited else self.stored.file(path)
        return bool(facts and facts.holds_tests) and self.role(path) == "test"

    @lazy
    def relinker(self) -> Relinker:
        # Loading the linker would slow the start of every command, and most have no buffers.
        from cardinal.graph.relinking import Relinker

        return Relinker(self.stored, self.root_name, self.edited)

    @lazy
    def _affected(self) -> list[str]:
        """The saved files whose links the buffers may change, the nearest first."""
        found = self.relinker.affected(self.edited) if self.edited else []
        found = [path for path in found if path not in self.edited]
        return sorted(found, key=lambda p: -max(shared_depth(p, other) for other in self.edited))

    @property
    def awaits_save(self) -> bool:
        """Whether the buffers affect more saved files than are linked again here."""
        return len(self._affected) > _MAX_RELINKED

    @lazy
    def relinked(self) -> dict[str, Relinked]:
        paths = (*self.edited, *self._affected[:_MAX_RELINKED])
        return {path: self.link(self.relinker, path) for path in paths}

    def link(self, relinker: Relinker, path: str) -> Relinked:
        return relinker.link(
            path, self.edited.get(path), self.owners(path), self.role(path) == "test"
        )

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
                else self.stored.definitions(path)
            )
        return self._definitions[path]

    def definition(self, path: str, name: str) -> Target | None:
        """The first with that qualified name, or else the field. It reads no more than it must."""
        is_known = path in self._definitions or path in self.buffers
        found = self.definitions(path) if is_known else self.stored.definitions(path, name)
        first = next((each for each in found if each.name == name), None)
        return first or self.fields(path).get(name)

    def fields(self, path: str) -> dict[str, Target]:
        """A file's fields by qualified name, as its buffer has them, or else the index."""
        if path not in self._fields:
            buffer = self.buffers.get(path)
            found = buffer.outline.fields if buffer else fields.in_file(self.stored.db, path)
            self._fields[path] = {e.qualified_name: Target.of_field(path, e) for e in found}
        return self._fields[path]

    def kind(self, path: str, name: str) -> str:
        if path in self.edited:
            return self.edited[path].module.surface.definitions.get(name, "")
        return self.stored.kind(path, name)

    def lineage(self, path: str, name: str) -> Values:
        """An object of a type, then the same object as each of its supertypes."""
        evaluator = self.relinker.evaluator
        evaluator.memo.begin_file()
        return evaluator.lineage(Value(INSTANCE, path, name, ()))

    def extends_library(self, path: str, name: str) -> bool:
        return any(each.form != INSTANCE for each in self.lineage(path, name))

    def owners(self, path: str) -> Owners:
        spans = ((t.name, t.lead_line, t.end_line, t.kind) for t in self.definitions(path))
        return Owners(spans, is_shipped=self.role(path) != "test")

    def uses_of(
        self,
        path: str,
        name: str | None,
        with_tests: bool = True,
        kind: int | None = None,
        within: Collection[str] | None = None,
    ) -> list[Row]:
        """The rows that name a target. A name of None stands for the file and all that it holds."""
        stored = self.stored.uses_of(path, name, with_tests, kind, within)
        return [row for row in stored if row.path not in self.relinked] + [
            row
            for row in self._relinked_uses(path, name)
            if kind in (None, row.kind)
            and (with_tests or not row.is_test)
            and (within is None or row.path in within)
        ]

    def depending_on(self, path: str, name: str) -> list[Node]:
        """The owners outside the tests of the certain uses that make a dependency. Some repeat."""
        stored = self.stored.depending_on(path, name)
        if not self.relinked:
            return stored
        return [user for user in stored if user[0] not in self.relinked] + [
            (row.path, row.owner)
            for row in self._relinked_uses(path, name)
            if row.certain and not row.is_test and row.kind in DEPENDENCY_CODES
        ]

    def uses_in(self, path: str, owner: str | None = None, kind: int | None = None) -> list[Row]:
        """The rows that a file makes, or only those of one owner or kind."""
        if path not in self.relinked:
            return self.stored.uses_in(path, owner, kind)
        rows = (row for group in self.relinked[path].rows.values() for row in group)
        return [row for row in rows if owner in (None, row.owner) and kind in (None, row.kind)]

    def files_using(self, path: str, name: str | None, limit: int = -1) -> list[UsingFile]:
        """As `uses_of`, but it reads no spans."""
        stored = self.stored.files_using(path, name, limit)
        return [each for each in stored if each.path not in self.relinked] + [
            UsingFile(row.path, row.is_test, row.kind, row.certain, 1)
            for row in self._relinked_uses(path, name)
        ]

    def each_using(self, path: str, name: str | None) -> Iterator[UsingFile]:
        """As `files_using`, but row by row, for a caller that may stop at the first."""
        yield from (e for e in self.stored.each_using(path, name) if e.path not in self.relinked)
        for row in self._relinked_uses(path, name):
            yield UsingFile(row.path, row.is_test, row.kind, row.certain, 1)

    def owners_using(self, path: str, name: str, limit: int) -> list[User]:
        found = [
            u for u in self.stored.owners_using(path, name, limit) if u.path not in self.relinked
        ]
        for row in self._relinked_uses(path, name):
            user = User(row.path, row.owner, row.kind, row.certain, row.guards, 0)
            is_runnable = self.is_runnable(row.path)
            if is_runnable or (row.is_test and self.role(row.path) != "test"):
                found.append(user._replace(guards=0, tests=1))
            if not is_runnable or self.edges_to(row.path, 1):
                found.append(user)
        return found

    def overrides_in(self, path: str) -> dict[str, list[Node]]:
        """For each member in a file that overrides others, those."""
        if path not in self._overrides:
            overrides = self._overrides[path] = {}
            rows = self.uses_in(path, kind=KIND_CODES["override"])
            # A field owns no lines, so only its place tells which rows are its own.
            declared = {(f.line, f.column): n for n, f in self.fields(path).items()} if rows else {}
            for row in rows:
                for member in {declared.get(at[:2], row.owner) for at in unpack_spans(row.spans)}:
                    overrides.setdefault(member, []).append((row.target_path, row.target_name))
        return self._overrides[path]

    def edges_to(self, path: str, limit: int = -1) -> list[tuple[str, Role, int]]:
        """Each file with an edge to `path`, its role, and the edge's flags."""
        stored = self.stored.edges_to(path, limit)
        return [edge for edge in stored if edge[0] not in self.relinked] + [
            (source, self.role(source), linked.files[path])
            for source, linked in self.relinked.items()
            if path in linked.files
        ]

    def edges_from(self, path: str) -> list[str]:
        linked = self.relinked.get(path)
        return sorted(linked.files) if linked else self.stored.edges_from(path)

    def keys(self, namespace: str, text: str | None = None) -> list[KeyRow]:
        """The providers of a key, or of all in a namespace."""
        return self.relinker.evaluator.project.keys(namespace, text)

    def keys_in(self, path: str) -> list[KeyRow]:
        """The keys that a file provides."""
        if path in self.edited:
            return self.relinker.keys[path]
        return links_keys.provided_by(self.stored.db, path)

    def keys_held_in(self, path: str) -> list[KeyRow]:
        """The keys that lead to a file or to its definitions, whichever file provides them."""
        if path not in self._held:
            rows = [
                r for r in links_keys.held_in(self.stored.db, path) if r.path not in self.edited
            ]
            rows += [r for p in self.edited for r in self.keys_in(p) if r.holder_path == path]
            self._held[path] = rows
        return self._held[path]

    def keys_to(self, node: Node) -> list[KeyRow]:
        """The keys outside the tests that lead to a file, or to the owner of some uses."""
        path, name = node
        if path not in self._keys_to:
            found = self._keys_to[path] = {}
            rows = [row for row in self.keys_held_in(path) if self.role(row.path) != "test"]
            owners = self.owners(path) if rows else Owners(())
            for row in rows:
                # In `main = start = App.run`, one of the names owns the line for both.
                holder = self.definition(*row.holder) if row.holder_name else None
                is_variable = holder is not None and holder.kind in ("variable", "constant")
                owner = owners.at(holder.line) if holder and is_variable else row.holder_name
                found.setdefault(owner, []).append(row)
        return self._keys_to[path].get(name, [])

    def _relinked_uses(self, path: str, name: str | None) -> Iterable[Row]:
        for linked in self.relinked.values():
            if name is None:
                yield from (
                    r for node, rows in linked.rows.items() if node[0] == path for r in rows
                )
            else:
                yield from linked.rows.get((path, name), ())
