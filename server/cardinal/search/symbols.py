"""Find definitions by name: exact, qualified, half-typed or with one slip."""

from __future__ import annotations

import re
from enum import IntEnum
from string import ascii_lowercase, digits

from cardinal.errors import UsageError
from cardinal.search.candidates import Candidate
from cardinal.search.corpus import Corpus, EntryIndex, Where, among
from cardinal.search.fields import FieldMatch, fields_named
from cardinal.search.hits import Ranked, hits_of
from cardinal.search.limits import check_options
from cardinal.search.results import Hit
from cardinal.search.scope import under
from cardinal.search.spelling import slips
from cardinal.syntax.facts import FIELD_MARK

_SEPARATOR = re.compile(r"\.|::|#|->|\\|/")
_IS_DEFINITION = Where("e.kind NOT IN ('file', 'window', 'section')")
_SOURCE_FIRST = "f.role != 'source', length(e.name), f.path, e.start_line"
_SLIP_CHARS = range(4, 61)
_PER_NAME = 60


class NameMatch(IntEnum):
    """How closely a definition answers to a name. Higher is closer."""

    INSIDE = 1
    SLIP = 2
    START = 3
    OTHER_CASE = 4
    EXACT = 5


def named(
    index: EntryIndex, name: str, scope: Where, limit: int = _PER_NAME
) -> dict[int, NameMatch]:
    """The entries with this name. A qualifier must be the end of their type's or module's name."""
    qualifiers, last = _split(name)
    return _matches(
        index, qualifiers, last, Where("e.name = ? COLLATE NOCASE", (last,)) & scope, limit
    )


def files_named(index: EntryIndex, text: str, scope: Where) -> dict[int, NameMatch]:
    """The files whose paths end in `text`, as in `utils/html.py` or `utils/html.py:12`."""
    path = re.sub(r"(:\d{1,9}+){1,2}$", "", text).replace("\\", "/").removeprefix("./")
    if " " in path:
        return {}
    has_name = Where("e.name = ? COLLATE NOCASE AND e.kind = 'file'", (path.rpartition("/")[2],))
    rows = index.select("e.id, f.path", has_name & scope, _SOURCE_FIRST)
    ends = ((row, f"/{found}".lower().endswith(f"/{path}".lower())) for row, found in rows)
    return dict.fromkeys([row for row, fits in ends if fits][:_PER_NAME], NameMatch.EXACT)


def nearly_named(index: EntryIndex, name: str, scope: Where, is_open: bool) -> dict[int, NameMatch]:
    qualifiers, last = _split(name)
    found: dict[int, NameMatch] = {}
    if len(last) in _SLIP_CHARS:
        spellings = among(
            "e.name COLLATE NOCASE", slips(last.lower(), f"{ascii_lowercase}{digits}_")
        )
        found |= _matches(index, qualifiers, last, spellings & scope, _PER_NAME)
    if is_open and len(last) > 1:
        bounds = (last, f"{last}\U0010ffff")
        starts = Where("e.name COLLATE NOCASE BETWEEN ? AND ?", bounds)
        found |= _matches(index, qualifiers, last, starts & scope, _PER_NAME)
    return found


def look_up(corpus: Corpus, name: str, limit: int, folder: str, partial: bool) -> tuple[Hit, ...]:
    check_options(limit)
    name = name.encode("utf-8", "replace").decode().strip().removesuffix("()")
    if not name:
        raise UsageError("The name is empty. Give one such as `total` or `Cart.total`.")
    ranked: list[tuple[NameMatch, Candidate | FieldMatch]] = []
    for index in corpus.indexes:
        found = {}
        if partial:
            qualifiers, last = _split(name)
            holds = Where(
                "e.id IN (SELECT id FROM entries INDEXED BY entries_by_name"
                " WHERE instr(lower(name), lower(?)))",
                (last,),
            )
            found = _matches(index, qualifiers, last, holds & under(folder), limit)
            found |= nearly_named(index, name, under(folder), is_open=True)
        found |= named(index, name, under(folder), limit)
        ranked += [(found[each.id], each) for each in index.load(found)]
        ranked += _fields(index, name, under(folder))
    if not partial and any(match is NameMatch.EXACT for match, _ in ranked):
        ranked = [(match, each) for match, each in ranked if match is NameMatch.EXACT]
    ranked.sort(
        key=lambda pair: (
            -pair[0],
            isinstance(pair[1], FieldMatch),
            pair[1].file.role != "source",
            len(pair[1].name),
            pair[1].file.path,
            pair[1].start_line,
        )
    )
    return hits_of(corpus, (Ranked(each, float(match)) for match, each in ranked), limit)


def _fields(index: EntryIndex, name: str, scope: Where) -> list[tuple[NameMatch, FieldMatch]]:
    """Only a whole name finds a field, since a project has so many."""
    qualifiers, last = _split(name.removesuffix(FIELD_MARK))
    return [
        (_match(spelling, each.name), each)
        # PHP and Ruby put a sign before a field's name, and JavaScript may start one with it.
        for spelling in dict.fromkeys((last, last.lstrip("$@"), "#" + last))
        for each in fields_named(index, spelling, scope)
        if _qualifies(qualifiers, each.field.qualified_name, each.file.path)
    ]


def _split(name: str) -> tuple[list[str], str]:
    *qualifiers, last = _SEPARATOR.split(name)
    return [qualifier.lower() for qualifier in qualifiers if qualifier], last


def _matches(
    index: EntryIndex, qualifiers: list[str], last: str, where: Where, limit: int
) -> dict[int, NameMatch]:
    # A qualifier is checked here, so the cut must wait until then.
    rows = index.select(
        "e.id, e.name, e.qualified_name, f.path",
        where & _IS_DEFINITION,
        _SOURCE_FIRST,
        -1 if qualifiers else limit,
    )
    fitting = [row for row in rows if _qualifies(qualifiers, row[2], row[3])]
    return {row[0]: _match(last, row[1]) for row in fitting[:limit]}


def _qualifies(qualifiers: list[str], qualified_name: str, path: str) -> bool:
    """Each qualifier must occur, in order, among the folders, the file and the enclosing types."""
    owners = qualified_name.lower().split(".")[:-1]
    if owners and qualifiers and qualifiers[-1] != owners[-1]:
        return False
    place = iter([*re.split(r"[/.]", path.lower()), *owners])
    return all(qualifier in place for qualifier in qualifiers)


def _match(typed: str, name: str) -> NameMatch:
    if typed.lower() == name.lower():
        return NameMatch.EXACT if typed == name else NameMatch.OTHER_CASE
    if name.lower().startswith(typed.lower()):
        return NameMatch.START
    is_inside = typed.lower() in name.lower() and len(name) > len(typed) + 1
    return NameMatch.INSIDE if is_inside else NameMatch.SLIP
