"""Fields as the results of a look-up by name. Ranked search finds the types that hold them."""

from __future__ import annotations

from typing import NamedTuple

from cardinal.search.candidates import IndexedFile
from cardinal.search.corpus import EntryIndex, Where, among
from cardinal.store import fields
from cardinal.store.records import Entry
from cardinal.syntax.facts import Field


class FieldMatch(NamedTuple):
    """It offers as much of a `Candidate` as a hit is made from."""

    file: IndexedFile
    name: str
    start_line: int
    field: Field

    def entry(self) -> Entry:
        field = self.field
        end = field.name_column + len(field.name)
        return Entry(
            kind=field.kind,
            name=field.name,
            qualified_name=field.qualified_name,
            signature=field.signature,
            doc="",
            card_role="",
            lead_line=field.start_line,
            start_line=field.start_line,
            end_line=field.name_line,
            name_line=field.name_line,
            name_column=field.name_column,
            start_column=0,
            end_column=end,
            name_end_column=end,
            public=True,
            vector_key=None,
        )


def fields_named(index: EntryIndex, name: str, scope: Where) -> list[FieldMatch]:
    """The fields that have this name in any case, in the files that `scope` admits."""
    found = fields.named(index.db, name)
    admitted = index.ids(among("e.id", {entry for entry, _ in found}) & scope) if found else []
    files = {each.id: each.file for each in index.load(admitted)}
    return [
        FieldMatch(files[entry], field.name, field.start_line, field)
        for entry, field in found
        if entry in files
    ]
