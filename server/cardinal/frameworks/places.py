"""Where things are in a file: its definitions, its references, and ranges of its text."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from cardinal.lazy import lazy
from cardinal.syntax.facts import Definition, Field, Span
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.workspace.roles import role_of

# The references that say what a name is. A framework's own do not.
_NAMING_KINDS = ("call", "reference", "import", "inherit", "implement")


class FileLayout:
    """One file, parsed or not, with the body that is being made for it."""

    def __init__(self, source: SourceFile, body: Body) -> None:
        self.source = source
        self.path = source.path
        self.body = body
        self._mentioned: dict[str, bool] = {}

    def mentions(self, *words: str) -> bool:
        """Whether any of `words` stands anywhere in the text. It is the cheapest test."""
        for word in words:
            if word not in self._mentioned:
                self._mentioned[word] = word in self.source.text
            if self._mentioned[word]:
                return True
        return False

    def place(self, definition: Definition | Field) -> Site:
        """The name of a definition."""
        return Site(self, definition_span(definition))

    def place_at(self, start: int, end: int) -> Site:
        """A range of the text, by its offsets in characters."""
        line = bisect_right(self._line_starts, start)
        length = len(self.source.text[start:end].partition("\n")[0])
        return Site(self, (line, start - self._line_starts[line - 1], length))

    def members(self, owner: Definition | None) -> list[Definition]:
        """The definitions directly in `owner`, or at the top level."""
        return self._members.get(owner, [])

    def owner(self, definition: Definition | None) -> Definition | None:
        if definition is None or definition.parent is None:
            return None
        return self.source.outline.definitions[definition.parent]

    def definition_below(self, line: int, column: int) -> Definition | None:
        """The definition whose decorators hold this position."""
        ordered = self._by_name_position
        at = bisect_left(ordered, (line, column), key=_name_position)
        return ordered[at] if at < len(ordered) and ordered[at].lead_line <= line else None

    @lazy
    def is_test(self) -> bool:
        return role_of(self.path) == "test"

    @lazy
    def definitions(self) -> list[Definition]:
        return [each for each in self.source.outline.definitions if each.kind != "window"]

    @lazy
    def references(self) -> dict[tuple[int, int], Expression]:
        """By line and column."""
        uses = reversed(self.body.references)
        return {each.span[:2]: each.expression for each in uses if each.kind in _NAMING_KINDS}

    @lazy
    def by_line(self) -> dict[int, Definition]:
        """The innermost definition around each line."""
        return {
            line: each
            for each in self.definitions
            for line in range(each.lead_line, each.end_line + 1)
        }

    @lazy
    def _by_name_position(self) -> list[Definition]:
        return sorted(self.definitions, key=_name_position)

    @lazy
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.source.text))]

    @lazy
    def _members(self) -> dict[Definition | None, list[Definition]]:
        found: dict[Definition | None, list[Definition]] = {}
        for each in self.definitions:
            found.setdefault(self.owner(each), []).append(each)
        return found


class Site(NamedTuple):
    code: FileLayout
    span: Span


def definition_span(definition: Definition | Field) -> Span:
    return definition.name_line, definition.name_column, len(definition.name)


def _name_position(definition: Definition) -> tuple[int, int]:
    return definition.name_line, definition.name_column
