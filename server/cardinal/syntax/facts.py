"""What Cardinal knows about one file's text.

Lines are 1-based and inclusive. Columns are 0-based and count code points. Only LF ends a line,
since `workspace.text.decode` has already turned CRLF and CR into it.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

# Line, column and length of a name.
Span = tuple[int, int, int]
Kind = Literal[
    "function",
    "method",
    "class",
    "interface",
    "struct",
    "enum",
    "trait",
    "type",
    "module",
    "constant",
    "variable",
    "macro",
    "table",
    "test",
    "section",
    "window",
]
# A field holds a value. A property is a field that code reaches as it does a method: it can be
# overridden, or called. A constant is listed among the fields if it is too private to search for.
FieldKind = Literal["field", "property", "enum_member", "constant"]
FIELD_KINDS = frozenset({"field", "property", "enum_member"})
# Ends the name of a field that a method could be mistaken for.
FIELD_MARK = "#"


@dataclass(frozen=True, slots=True)
class Definition:
    """A named piece of code, a document's section, or a window of other text."""

    name: str
    # Dotted path within the file, such as `Cart.total`. Overloads share one.
    qualified_name: str
    kind: Kind
    # The declaration up to its body, on one line.
    signature: str
    # The doc comment or docstring without its markers. Cards are not part of it.
    doc: str
    # The first line of the comments, decorators and attributes above the signature.
    lead_line: int
    # The line on which the signature opens, below any decorators.
    start_line: int
    end_line: int
    name_line: int
    name_column: int
    # Position of the enclosing definition in `Outline.definitions`.
    parent: int | None = None
    # Whether other files may use it, by the language's own rule or convention.
    public: bool = True

    @property
    def is_titled(self) -> bool:
        """Whether it is a test that has a title, as in `it("adds")`, and no name in the code."""
        return self.kind == "test" and " " in self.name


class Field(NamedTuple):
    """A member that holds a value. It has uses as a definition does, but its text is its type's.

    So it is not ranked or embedded, and the uses on its lines belong to the definition around it.
    """

    name: str
    # Ends in `FIELD_MARK` if a definition in the file has the same one.
    qualified_name: str
    kind: FieldKind
    signature: str
    start_line: int
    end_line: int
    name_line: int
    name_column: int


@dataclass(frozen=True, slots=True)
class Outline:
    """A file's definitions in source order, so that a parent precedes its members."""

    doc: str = ""
    definitions: tuple[Definition, ...] = ()
    fields: tuple[Field, ...] = ()
