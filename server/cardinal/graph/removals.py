"""Who relied on definitions and files that are gone."""

from __future__ import annotations

import re
from collections.abc import Mapping

from cardinal.graph.answers import Target
from cardinal.graph.tables import LinkTables, Row
from cardinal.linking import values
from cardinal.linking.edges import link_file
from cardinal.linking.evaluator import Evaluator
from cardinal.linking.project import Project
from cardinal.store import links
from cardinal.store import links_keys as keys
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import BufferFacts


def withdrawn(tables: LinkTables, path: str) -> list[Target]:
    """The saved definitions that other files can no longer reach in the file's buffer."""
    file, facts = tables.file(path), tables.edited.get(path)
    if file is None or facts is None:
        return []
    exported: dict[str, list[str]] = {}
    for name, holds in links.load_surface(tables.db, file.file_id).exports.items():
        if holds[0] in (x.NAME, x.DEFINITION):
            exported.setdefault(holds[1], []).append(name)
    present = facts.module.surface
    # Half-typed code can hide every definition below it from the parser.
    text = tables.buffers[path].text if facts.has_syntax_errors else ""
    doubtful = set(re.findall(r"[\w$]+", text))
    gone: dict[str, Target] = {}
    for target in tables.stored_definitions(path):
        if target.name in exported:
            # Importers know it by these names, whatever it is called here.
            missing = [name for name in exported[target.name] if name not in present.exports]
        elif target.name in present.definitions or target.name.rpartition(".")[0] in gone:
            continue
        else:
            missing = [target.name]
        if target.short_name not in doubtful and not all(
            _is_offered(tables, path, name) for name in missing
        ):
            gone.setdefault(target.name, target)
    return list(gone.values())


def _is_offered(tables: LinkTables, path: str, qualified_name: str) -> bool:
    """Whether a name still reaches something: an import, an alias or an inherited member."""
    tables.evaluator.memo.begin_file()
    owner, _, name = qualified_name.rpartition(".")
    holder = values.definition(path, owner) if owner else values.module(path)
    found = tables.evaluator.member((holder,), name)
    is_itself = found == (values.module(path),)
    return bool(found) and not is_itself and (not owner or found != values.EXTERNAL)


def former_rows(tables: LinkTables, former: Mapping[str, BufferFacts]) -> list[Row]:
    """The uses that other files would make of the `former` files, if those were as they once were.

    Only files whose links would differ are linked, so uses of what has not changed may be missing.
    """
    db = tables.db
    changes: set[int] = set()
    for path, facts in former.items():
        changes.update(_differences(tables, path, facts))
    sources = set(tables.edited)
    for part in (links.IMPORT_WATCHES, links.USE_WATCHES):
        for file_id in links.watchers(db, part, changes):
            sources.add(db.execute("SELECT path FROM files WHERE id = ?", (file_id,)).fetchone()[0])
    evaluator = Evaluator(Project(db, tables.root_name, {**tables.edited, **former}))
    rows: list[Row] = []
    for source in sorted(sources):
        if buffer := tables.edited.get(source):
            imports, references = buffer.module.surface.imports, buffer.body.references
        elif file := tables.file(source):
            imports = links.load_imports(db, file.file_id)
            references = links.load_references(db, file.file_id)
        edges = link_file(evaluator, source, imports, references)
        for (path, _), group in tables.rows_of(source, edges).items():
            rows += group if path in former and path != source else ()
    return rows


def _differences(tables: LinkTables, path: str, facts: BufferFacts) -> list[int]:
    old = links.surface_tables(facts.module.surface)
    file = tables.file(path)
    if file is None:
        return links.presence_keys(tables.db, path) + links.listing_keys(old, links.NO_SURFACE)
    new = links.load_surface(tables.db, file.file_id)
    return links.listing_keys(old, new) + links.entry_keys(keys.SURFACE, path, old, new)
