"""Cards as they stand in a file.

Lines are 1-based. Columns are 0-based and count code points, after any byte-order mark.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cardinal.cards.vocabulary import LIST_KEYS, SCALAR_KEYS

CLOSERS = {"/*": "*/", "<!--": "-->"}


class Span(NamedTuple):
    """A stretch of text. The end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int

    @classmethod
    def of(cls, line: int, column: int, text: str) -> Span:
        return cls(line, column, line, column + len(text))

    def holds(self, line: int, column: int) -> bool:
        """Whether a cursor there is inside the span or touches it."""
        return (self.line, self.column) <= (line, column) <= (self.end_line, self.end_column)


FILE_START = Span(1, 0, 1, 0)


class Edit(NamedTuple):
    """Put `text`, whose line ends are LF, in place of `span`."""

    span: Span
    text: str


class Word(NamedTuple):
    """A piece of one line."""

    text: str
    line: int
    column: int

    @property
    def span(self) -> Span:
        return Span.of(self.line, self.column, self.text)


class CardField(NamedTuple):
    """A `key=value` line."""

    key: str
    value: str
    line: int
    column: int
    value_column: int

    @property
    def span(self) -> Span:
        return Span(self.line, self.column, self.line, self.value_column + len(self.value))

    @property
    def key_span(self) -> Span:
        return Span.of(self.line, self.column, self.key)

    @property
    def value_span(self) -> Span:
        return Span.of(self.line, self.value_column, self.value)

    def words(self) -> Iterator[Word]:
        """The value, or each item of a pipe list, empty ones too."""
        column = self.value_column
        for item in self.value.split("|") if self.key in LIST_KEYS else (self.value,):
            yield Word(item.strip(), self.line, column + len(item) - len(item.lstrip()))
            column += len(item) + 1


class Relation(NamedTuple):
    type: Word
    target: Word


class Declaration(NamedTuple):
    """What a symbol card belongs to."""

    name: str
    kind: str
    # From below the decorators up to the body, on one line.
    signature: str
    # The lines on which the signature opens and the body closes.
    line: int
    end_line: int
    exported: bool
    # The type of a method that is declared outside it, as in Go.
    receiver: str | None = None
    # What precedes the name in the outline, such as its class, with the final dot.
    prefix: str = ""

    @property
    def qualified_name(self) -> str:
        """Overloads share it."""
        return self.prefix + self.name


@dataclass(frozen=True, slots=True)
class Card:
    path: str
    scope: str
    # `/*` or `<!--`, or the prefix of a line card.
    opener: str
    # As stored, with its own line ends; from the start of the line, if it is alone there.
    text: str
    # Where `text` begins in the file's stored text, and what it covers.
    offset: int
    span: Span
    header: Span
    # The line of the terminator, or the last line of a card without one.
    end_line: int
    indent: str
    newline: str
    is_closed: bool
    # Whether it opens inside the card before it.
    overlaps: bool
    fields: tuple[CardField, ...]
    # Lines that are not `key=value`.
    strays: tuple[Word, ...]
    # By known key: the last line of a scalar, and every item of the others.
    values: Mapping[str, tuple[str, ...]]
    declaration: Declaration | None

    @property
    def id(self) -> str:
        return self.values.get("id", ("",))[0]

    @property
    def role(self) -> str:
        return self.values.get("role", ("",))[0]

    @property
    def stability(self) -> str:
        return self.values.get("stability", ("",))[0]

    @property
    def start_line(self) -> int:
        return self.span.line

    @property
    def size(self) -> int:
        return len(self.text.encode("utf-8", "replace"))

    @property
    def lines(self) -> list[str]:
        text = self.text.replace("\r" if self.newline == "\r" else "\r\n", "\n")
        return text.removesuffix("\n").split("\n")

    @property
    def is_line_card(self) -> bool:
        return self.opener not in CLOSERS

    @property
    def margin(self) -> str:
        """What stands before each field in canonical form."""
        return f"{self.indent}{self.opener} " if self.is_line_card else self.indent

    @property
    def terminator(self) -> str:
        return CLOSERS.get(self.opener) or f"{self.opener} /llmnav"

    @property
    def id_span(self) -> Span:
        return next((word.span for word in self.words("id")), self.header)

    def get(self, key: str) -> tuple[str, ...]:
        return self.values.get(key, ())

    def lines_of(self, key: str) -> list[CardField]:
        return [field for field in self.fields if field.key == key]

    def words(self, key: str) -> list[Word]:
        """The same values as `get`, with their places."""
        words = [word for field in self.lines_of(key) for word in field.words()]
        if key in SCALAR_KEYS:
            return words[-1:]
        return [word for word in words if word.text] if key in LIST_KEYS else words

    def relations(self) -> list[Relation]:
        """Each `rel` that has a type and a `>`."""
        found = []
        for text, line, column in self.words("rel"):
            kind, arrow, target = text.partition(">")
            if kind and arrow:
                after = column + len(kind) + 1
                found.append(Relation(Word(kind, line, column), Word(target, line, after)))
        return found
