"""Who relied on definitions and files that are gone."""

from __future__ import annotations

from collections.abc import Mapping

from cardinal.graph.edges import link_file
from cardinal.graph.evaluator import Evaluator
from cardinal.graph.project import Project
from cardinal.graph.snapshot import Row, Snapshot
from cardinal.store import links
from cardinal.store import links_keys as keys
from cardinal.syntax.links.facts import BufferFacts


def former_rows(snapshot: Snapshot, former: Mapping[str, BufferFacts]) -> list[Row]:
    """The uses that other files would make of the `former` files, if those were as they once were.

    Only files whose links would differ are linked, so uses of what has not changed may be missing.
    """
    db = snapshot.db
    changes: set[int] = set()
    for path, facts in former.items():
        changes.update(_differences(snapshot, path, facts))
    sources = set(snapshot.edited)
    for part in (links.IMPORT_WATCHES, links.USE_WATCHES):
        for file_id in links.watchers(db, part, changes):
            sources.add(db.execute("SELECT path FROM files WHERE id = ?", (file_id,)).fetchone()[0])
    evaluator = Evaluator(Project(db, snapshot.root_name, {**snapshot.edited, **former}))
    rows: list[Row] = []
    for source in sorted(sources):
        if buffer := snapshot.edited.get(source):
            imports, references = buffer.module.surface.imports, buffer.body.references
        elif file := snapshot.file(source):
            imports = links.load_imports(db, file.file_id)
            references = links.load_references(db, file.file_id)
        edges = link_file(evaluator, source, imports, references)
        for (path, _), group in snapshot.rows_of(source, edges).items():
            rows += group if path in former and path != source else ()
    return rows


def _differences(snapshot: Snapshot, path: str, facts: BufferFacts) -> list[int]:
    old = links.surface_tables(facts.module.surface)
    file = snapshot.file(path)
    if file is None:
        return links.presence_keys(snapshot.db, path) + links.listing_keys(old, links.NO_SURFACE)
    new = links.load_surface(snapshot.db, file.file_id)
    return links.listing_keys(old, new) + links.entry_keys(keys.SURFACE, path, old, new)
