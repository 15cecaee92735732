"""Which rows count as uses of a target, and how firmly: certain, possible or only a mention."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from cardinal.graph.answers import Dependents, Grade, Target, Use
from cardinal.graph.keys import key_nodes
from cardinal.graph.members import (
    can_call,
    constructed_class,
    field_spellings,
    matches_by_name,
    name_patterns,
    overridden,
)
from cardinal.graph.stored import Row, UsingFile
from cardinal.graph.tables import LinkTables
from cardinal.lazy import lazy
from cardinal.store.links_edges import USED, unpack_spans
from cardinal.syntax.links.edge_kinds import DEPENDENCY_CODES, KIND_CODES, KINDS
from cardinal.syntax.links.well_known import QUOTED, is_distinctive

_MENTION, _OVERRIDE = KIND_CODES["mention"], KIND_CODES["override"]
_MENTIONS = frozenset({_MENTION})
_ANY = DEPENDENCY_CODES | _MENTIONS
_CALLS = frozenset({KIND_CODES["call"]})
# The uses of a method that may end in one that overrides it.
_DISPATCHED = DEPENDENCY_CODES - {KIND_CODES["import"]}
# In more files than this, a plain word's mentions, or any name's, are not listed.
_MAX_FILES_FOR_WORD, _MAX_FILES_FOR_NAME = 12, 200
# Edges enough to tell whether a file has a dependent.
_FEW = 50
_STRONGEST_FIRST: tuple[Grade, ...] = ("certain", "possible", "mention")


class _Lookup(NamedTuple):
    """Rows to read, and the best grade that they can have."""

    path: str
    name: str | None
    kinds: frozenset[int]
    grade: Grade


class Evidence:
    """What is known of one target's uses."""

    def __init__(self, tables: LinkTables, target: Target, certain_only: bool = False) -> None:
        self._tables = tables
        self._target = target
        self._certain_only = certain_only

    @lazy
    def too_common(self) -> tuple[str, ...]:
        """Names of the target that stand in too many files to list."""
        return tuple(filter(self._is_too_common, self._mentioned_names()))

    def uses(self, within: Collection[str] | None = None) -> list[Use]:
        found: dict[tuple[str, int, int], Use] = {}
        graded = [
            (grade, row)
            for lookup in self._each_lookup(self.too_common)
            for row in self._tables.uses_of(lookup.path, lookup.name, within=within)
            if (grade := self._grade(lookup, row))
        ]
        # Where an import names both a file and a definition, the definition says more.
        graded.sort(key=lambda each: (_STRONGEST_FIRST.index(each[0]), not each[1].target_name))
        for grade, row in graded:
            for use in uses_in_row(row, grade):
                found.setdefault((use.path, use.line, use.column), use)
        if self._target.is_field:
            # An assignment such as `self.total = 0` may be what declares it.
            found.pop((self._target.path, self._target.line, self._target.column), None)
        return [found[place] for place in sorted(found)]

    def dependents(self) -> Dependents:
        """The other files behind `uses`, at a fraction of its cost."""
        path = self._target.path
        files, tests, possible, mentions = counts = [Counter[str]() for _ in range(4)]
        for source, role, flags in () if self._target.name else self._tables.edges_to(path):
            (tests if role == "test" else files)[source] += bool(flags & USED)
        # A file's edges stand for its certain uses.
        has_rows = self._target.name or not self._certain_only
        for lookup in self._each_lookup(self.too_common) if has_rows else ():
            for user in self._tables.files_using(lookup.path, lookup.name):
                if grade := self._grade(lookup, user):
                    firm = tests if user.is_test else files
                    lists = {"certain": firm, "possible": possible, "mention": mentions}
                    lists[grade][user.path] += user.owners
        listed, ranked = {path}, []
        for count in counts:
            ranked.append(tuple(sorted(count.keys() - listed, key=lambda p: (-count[p], p))))
            listed.update(count)
        return Dependents(ranked[0], ranked[1], ranked[2], ranked[3], self.too_common)

    def certain_users(self) -> set[str]:
        """The `files` of a definition's `dependents`, in no order."""
        return {
            user.path
            for lookup in self._firm_lookups()
            for user in self._tables.files_using(lookup.path, lookup.name)
            if not user.is_test and self._grade(lookup, user) == "certain"
        } - {self._target.path}

    def has_dependents(self) -> bool:
        """Whether another file outside the tests uses or mentions it. The first sign settles it."""
        tables, path = self._tables, self._target.path
        if not self._target.name and any(role != "test" for _, role, _ in tables.edges_to(path)):
            return True
        others = 0
        for lookup in self._each_lookup(without=()):
            for user in tables.each_using(lookup.path, lookup.name):
                if grade := self._grade(lookup, user):
                    is_test = (
                        user.is_test if grade == "certain" else tables.role(user.path) == "test"
                    )
                    if user.path != path and not is_test:
                        return True
                    others += 1
        return others > _MAX_FILES_FOR_WORD and bool(self.too_common)

    def is_used_nearby(self) -> bool:
        """Whether the rest of a definition's own file uses it."""
        path, name = self._target.path, self._target.name
        if not name:
            return False
        if self._target.is_field:
            # Its declaration can be a use too, which only `uses` leaves out.
            owners: Iterable[str] = (use.owner for use in self.uses(within=[path]))
        else:
            owners = (
                row.owner
                for lookup in self._each_lookup(self.too_common)
                for row in self._tables.uses_of(lookup.path, lookup.name, within=[path])
                if self._grade(lookup, row)
            )
        return any(not f"{owner}.".startswith(f"{name}.") for owner in owners)

    def _each_lookup(self, without: Collection[str]) -> Iterator[_Lookup]:
        """`without` the mentions of those names."""
        yield from self._firm_lookups()
        yield from self._possible_lookups()
        for name in self._mentioned_names():
            yield from () if name in without else _mentions_of(name)

    def _firm_lookups(self) -> Iterator[_Lookup]:
        path, name = self._target.path, self._target.name
        if self._target.is_key:
            for node in key_nodes(self._tables, self._target):
                yield _Lookup(*node, DEPENDENCY_CODES, "certain")
            return
        yield _Lookup(path, name or None, _ANY | {_OVERRIDE}, "certain")
        if not self._target.is_field and (built := constructed_class(path, name)):
            yield _Lookup(path, built, _CALLS, "certain")

    @property
    def _has_weak_uses(self) -> bool:
        target = self._target
        if self._certain_only or target.is_key:
            return False
        is_named = target.kind not in ("test", "section")
        return target.is_field or (is_named and not constructed_class(target.path, target.name))

    def _possible_lookups(self) -> Iterator[_Lookup]:
        tables, target = self._tables, self._target
        node = (target.path, target.name)
        if not target.name or not self._has_weak_uses:
            return
        if matches_by_name(tables, node):
            spellings = field_spellings(tables, target) if target.is_field else [target.short_name]
            for name in (*spellings, *name_patterns(tables, target.short_name)):
                yield _Lookup("", name, DEPENDENCY_CODES, "possible")
        # Last, since they cost the most to find.
        for base in overridden(tables, node):
            yield _Lookup(*base, _DISPATCHED, "possible")

    def _mentioned_names(self) -> Iterable[str]:
        if not self._has_weak_uses:
            return ()
        return [self._target.short_name] if self._target.name else self._telling_names()

    def _telling_names(self) -> Iterator[str]:
        """The names in a file whose mention is a reason to think that the file is used."""
        tables, path = self._tables, self._target.path
        defined = [
            each for each in tables.definitions(path) if each.kind not in ("test", "section")
        ]
        own = Counter(each.short_name for each in defined)
        # A plain word is weak evidence, and only worth a look where there is no better.
        takes_plain_words = not any(role != "test" for _, role, _ in tables.edges_to(path, _FEW))
        seen: set[str] = set()
        for each in defined:
            name = each.short_name
            if name in seen or not (takes_plain_words or is_distinctive(name)):
                continue
            if "." not in each.name or tables.stored.count_named(name) <= own[name]:
                seen.add(name)
                yield name

    def _is_too_common(self, name: str) -> bool:
        is_possible = matches_by_name(self._tables, (self._target.path, self._target.name))
        most = _MAX_FILES_FOR_NAME if is_distinctive(name) else _MAX_FILES_FOR_WORD
        files: set[str] = set()
        for lookup in _mentions_of(name):
            for user in self._tables.files_using(lookup.path, lookup.name):
                if (user.kind == _MENTION or not is_possible) and self._grade(lookup, user):
                    files.add(user.path)
                    if len(files) > most:
                        return True
        return False

    def _grade(self, lookup: _Lookup, row: Row | UsingFile) -> Grade | None:
        target = self._target
        if row.kind not in lookup.kinds or (not target.name and row.path == target.path):
            return None
        is_by_name = not lookup.path and not target.is_key
        # Only a mention may cross to another language.
        name = (lookup.name or "") if lookup.grade == "mention" else ""
        if is_by_name and not can_call(self._tables, row.path, target.path, name):
            return None
        own = _own_grade(row)
        grade = own if lookup.grade == "certain" or own == "mention" else lookup.grade
        return None if self._certain_only and grade != "certain" else grade


def _mentions_of(name: str) -> tuple[_Lookup, ...]:
    return _Lookup("", name, _ANY, "mention"), _Lookup("", QUOTED + name, _MENTIONS, "mention")


def uses_in_row(row: Row, grade: Grade | None = None) -> Iterator[Use]:
    grade = grade or _own_grade(row)
    for line, column, length in unpack_spans(row.spans):
        yield Use(
            row.path,
            line,
            column,
            column + length,
            row.owner,
            "mention" if grade == "mention" else KINDS[row.kind],
            grade == "certain",
            bool(row.is_test),
            row.target_path,
            row.target_name.removeprefix(QUOTED),
        )


def _own_grade(row: Row | UsingFile) -> Grade:
    if row.kind == _MENTION:
        return "mention"
    return "certain" if row.certain and row.kind != _OVERRIDE else "possible"
