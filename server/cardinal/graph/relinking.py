"""Link files against facts that are not the stored ones: a buffer's, or a file's earlier text's."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from cardinal.graph.stored import Row, StoredLinks
from cardinal.linking.edges import EdgeFinder
from cardinal.linking.evaluator import Evaluator
from cardinal.linking.owners import Owners
from cardinal.linking.project import Project
from cardinal.linking.values import Node
from cardinal.store import links, links_keys
from cardinal.store import links_questions as questions
from cardinal.syntax.links.facts import Body, BufferFacts


@dataclass(frozen=True, slots=True)
class Relinked:
    """One file's edges, in the form of stored ones."""

    files: dict[str, int]
    rows: dict[Node, list[Row]]
    failed: bool


class Relinker:
    def __init__(self, stored: StoredLinks, root_name: str, facts: Mapping[str, BufferFacts]):
        self._stored = stored
        project = Project(stored.db, root_name, facts)
        # Keys are resolved apart, so that no remembered answer predates them.
        resolving = EdgeFinder(Evaluator(project))
        self.keys = {path: resolving.link_keys(path, each.body)[0] for path, each in facts.items()}
        project.overlay_keys = self.keys
        self.evaluator = Evaluator(project)
        self._finder = EdgeFinder(self.evaluator)

    def affected(self, changed: Mapping[str, BufferFacts]) -> list[str]:
        """The saved files that asked something to which `changed` has another answer."""
        db = self._stored.db
        codes = {code for path, facts in changed.items() for code in self._differences(path, facts)}
        parts = (links.IMPORT_WATCHES, links.USE_WATCHES) if codes else ()
        found = {file_id for part in parts for file_id in links.watchers(db, part, codes)}
        return self._stored.paths_of(found)

    def link(
        self, path: str, buffer: BufferFacts | None, owners: Owners, is_test: bool
    ) -> Relinked:
        """Link a file as its buffer has it or, without one, as it is saved."""
        db, file = self._stored.db, self._stored.file(path)
        body: Body | links.UseTables
        if buffer:
            imports, body, keys = buffer.module.surface.imports, buffer.body, self.keys[path]
        else:
            assert file is not None
            imports = links.load_imports(db, file.file_id)
            body, keys = links.load_references(db, file.file_id), links_keys.provided_by(db, path)
        files = self._finder.link_imports(path, imports).files
        edges = self._finder.link_uses(path, imports, body, keys, owners.test_lines)
        for target, flags in edges.files.items():
            files[target] = files.get(target, 0) | flags
        rows: dict[Node, list[Row]] = {}
        for (node, owner, kind, certain, in_test), spans, guards in edges.grouped(owners):
            row = Row(*node, path, is_test or in_test, owner, kind, certain, spans, guards)
            rows.setdefault(node, []).append(row)
        return Relinked(files, rows, edges.failed)

    def _differences(self, path: str, facts: BufferFacts) -> list[int]:
        db, file = self._stored.db, self._stored.file(path)
        surface = links.surface_tables(facts.module.surface)
        codes = links_keys.changed_codes(links_keys.provided_by(db, path), self.keys[path])
        if file is None:
            codes += links.presence_codes(db, path)
            return codes + links.listing_codes(db, 0, surface, links.NO_SURFACE)
        saved = links.load_surface(db, file.file_id)
        shapes = (facts.body.values, facts.body.bases)
        codes += links.listing_codes(db, file.file_id, surface, saved)
        codes += links.entry_codes(questions.SURFACE, path, surface, saved)
        saved_shapes = links.load_shapes(db, file.file_id)
        return codes + links.entry_codes(questions.SHAPE, path, shapes, saved_shapes)
