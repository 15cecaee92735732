"""Find definitions that nothing uses, and tell those that something unseen may still call."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from cardinal.graph.answers import Target
from cardinal.graph.evidence import Evidence
from cardinal.graph.keys import leading_to
from cardinal.graph.members import constructed_class, enclosing_function, overridden
from cardinal.graph.tables import LinkTables
from cardinal.graph.unseen import TYPE_KINDS, unseen_use
from cardinal.lazy import lazy
from cardinal.syntax.links.edge_kinds import KIND_CODES
from cardinal.syntax.links.keys import COMMAND, ENTRY_POINT, ROUTE
from cardinal.syntax.links.well_known import is_distinctive

_WORD = re.compile(r"\w+")
_COMMENT_LINE = re.compile(r"^[ \t]*+(?:#(?![\[{])|//|/?\*).*", re.M)
# The fixed start or end of a name that a string puts together, as in `"validate_#{kind}"`.
_BUILT_START = re.compile(r"""["'`](\w{2,60}+)(?:[#$]?\{|%s|["']\s?[+.]\s?[\w$])""")
_BUILT_END = re.compile(r"""(?:\}|%s|[+.]\s?["'])(_\w{2,60}+|[A-Z]\w{2,60}+)[?!=]?["'`]""")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_NOT_RUN = ("test", "section", "module", "table")


@dataclass(frozen=True, slots=True)
class UnusedDefinition:
    target: Target
    # Why it may be in use all the same, as a phrase. "" if Cardinal sees no such reason.
    caveat: str


class UnusedFinder:
    def __init__(self, tables: LinkTables, text_of: Callable[[str], str | None]) -> None:
        self._tables = tables
        self._text_of = text_of

    def in_file(self, path: str) -> Iterator[UnusedDefinition]:
        """Members are not listed beside a type that is itself unused."""
        seen: set[str] = set()
        gone: set[str] = set()
        for target in self._tables.definitions(path):
            if target.name in seen or target.name.rpartition(".")[0] in gone:
                continue
            seen.add(target.name)
            if target.kind not in _NOT_RUN and not self._is_used(target):
                caveat = self._caveat(target)
                gone.update(() if caveat else (target.name,))
                yield UnusedDefinition(target, caveat)

    def _is_used(self, target: Target) -> bool:
        tables, node = self._tables, (target.path, target.name)
        if constructed_class(*node) or re.fullmatch(r"__\w+|\W+", target.short_name):
            return True
        if target.line in tables.owners(target.path).test_lines:
            return True
        inside = f"{target.name}."
        rows = tables.uses_of(*node)
        if any(row.path != target.path or not f"{row.owner}.".startswith(inside) for row in rows):
            return True
        evidence = Evidence(tables, target)
        return bool(
            evidence.too_common
            or any(
                u.path != target.path or not f"{u.owner}.".startswith(inside)
                for u in evidence.uses()
            )
            or leading_to(tables, target)
            or overridden(tables, node)
            or self._has_used_member(target)
        )

    def _has_used_member(self, target: Target) -> bool:
        """As a class of extension methods has, which nothing names."""
        return target.kind in TYPE_KINDS and any(
            row.path != target.path and row.kind != KIND_CODES["citation"]
            for row in self._tables.uses_of(target.path, None)
            if row.target_name.startswith(f"{target.name}.")
        )

    def _caveat(self, target: Target) -> str:
        tables, path, name = self._tables, target.path, target.short_name
        owner = target.name.rpartition(".")[0]
        lines = (self._text_of(path) or "").split("\n")
        if unseen := unseen_use(tables, target, lines):
            return unseen
        if target.kind in TYPE_KINDS and (owner or tables.lineage(path, target.name)[1:]):
            return "a framework may find it by its base or its place"
        if (
            owner
            and not is_distinctive(name)
            and not enclosing_function(tables, (path, target.name))
        ):
            return "a library may call it by its name"
        if owner and any(
            row.holder_name.startswith(owner)
            for row in tables.keys_held_in(path)
            if row.namespace == ENTRY_POINT
        ):
            return "a framework runs its class, and may call it by its name"
        starts, ends = self._built_names
        # `camel("filter_" . $key)` changes the case as well.
        snake = _WORD_START.sub("_", name).lower()
        if name.startswith(starts) or snake.startswith(starts) or name.rstrip("?!=").endswith(ends):
            return "a name that is built at run time may be its own"
        own = lines[target.line - 1 : target.end_line]
        word = name.strip("$?!=")
        if self._spellings[word] > _WORD.findall(_COMMENT_LINE.sub("", "\n".join(own))).count(word):
            return "its name stands elsewhere, for what seems to be something else"
        if tables.stored.is_public(path, target.name):
            if target.kind == "variable" or not self._is_loaded(path):
                return "whatever loads its file may read it"
            if not self._is_application:
                return "it is public, and this may be a library"
        return ""

    def _is_loaded(self, path: str) -> bool:
        """Whether the project's own code takes something from the file."""
        rows = self._tables.uses_of(path, None)
        return any(row.certain and row.target_name and row.path != path for row in rows)

    @lazy
    def _is_application(self) -> bool:
        rows = (row for name in (ROUTE, COMMAND, ENTRY_POINT) for row in self._tables.keys(name))
        return any(self._tables.role(row.path) == "source" for row in rows)

    @lazy
    def _texts(self) -> list[str]:
        paths = (path for path in self._tables.stored.files() if self._tables.role(path) != "docs")
        return [_COMMENT_LINE.sub("", self._text_of(path) or "") for path in paths]

    @lazy
    def _spellings(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for text in self._texts:
            counts.update(_WORD.findall(text))
        return counts

    @lazy
    def _built_names(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        starts, ends = (
            {part for text in self._texts for part in pattern.findall(text)}
            for pattern in (_BUILT_START, _BUILT_END)
        )
        return tuple(starts), tuple(ends)
