"""Who relied on definitions and files that are gone."""

from __future__ import annotations

import re
from collections.abc import Mapping

from cardinal.graph.answers import Target
from cardinal.graph.stored import Row
from cardinal.graph.tables import LinkTables
from cardinal.linking import values
from cardinal.store import fields, links
from cardinal.syntax.facts import FIELD_KINDS, FIELD_MARK
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import BufferFacts


def withdrawn(tables: LinkTables, path: str) -> list[Target]:
    """The saved definitions and fields that other files cannot reach in the file's buffer."""
    file, facts = tables.stored.file(path), tables.edited.get(path)
    if file is None or facts is None:
        return []
    exported: dict[str, list[str]] = {}
    for name, holds in links.load_surface(tables.stored.db, file.file_id).exports.items():
        if holds[0] in (x.NAME, x.DEFINITION):
            exported.setdefault(holds[1], []).append(name)
    present = facts.module.surface
    # Half-typed code can hide every definition below it from the parser.
    text = tables.buffers[path].text if facts.has_syntax_errors else ""
    doubtful = set(re.findall(r"[\w$]+", text))
    gone: dict[str, Target] = {}
    for target in tables.stored.definitions(path):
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
    for target in (Target.of_field(path, each) for each in fields.in_file(tables.stored.db, path)):
        name = target.name.removesuffix(FIELD_MARK)
        is_kept = {target.name, name + FIELD_MARK} & present.definitions.keys() or (
            present.definitions.get(name) in FIELD_KINDS
        )
        is_excused = name.rpartition(".")[0] in gone or target.short_name in doubtful
        # A base class may have the field now, and some languages seek it by its marked name.
        spellings = (target.name, name + FIELD_MARK)
        if not (is_kept or is_excused or any(_is_offered(tables, path, e) for e in spellings)):
            gone[target.name] = target
    return list(gone.values())


def _is_offered(tables: LinkTables, path: str, qualified_name: str) -> bool:
    """Whether a name still reaches something: an import, an alias or an inherited member."""
    tables.relinker.evaluator.memo.begin_file()
    owner, _, name = qualified_name.rpartition(".")
    holder = values.definition(path, owner) if owner else values.module(path)
    found = tables.relinker.evaluator.member((holder,), name)
    is_itself = found == (values.module(path),)
    return bool(found) and not is_itself and (not owner or found != values.EXTERNAL)


def former_rows(tables: LinkTables, former: Mapping[str, BufferFacts]) -> list[Row]:
    """The uses that other files would make of the `former` files, if those were as they once were.

    Only files whose links would differ are linked, so uses of what has not changed may be missing.
    """
    from cardinal.graph.relinking import Relinker

    relinker = Relinker(tables.stored, tables.root_name, {**tables.edited, **former})
    # Until a removal is saved, the index has its users linked as they were, and so not affected.
    users = {
        row.path
        for path in former.keys() & tables.edited.keys()
        for name in former[path].module.surface.definitions
        if not tables.definition(path, name)
        for row in tables.stored.uses_of(path, name)
    }
    return [
        row
        for source in sorted({*relinker.affected(former), *tables.edited, *users})
        for (path, _), rows in tables.link(relinker, source).rows.items()
        if path in former and path != source
        for row in rows
    ]
