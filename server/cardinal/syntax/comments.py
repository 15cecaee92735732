# llmnav/1 module
# id=syntax.comments
# role=Tell real comments from strings, and name the declaration at an offset.
# invariant=Importing it does not load tree-sitter.
# stability=contract
# /llmnav
"""What surrounds a comment: whether it is real, and which declaration follows it.

Offsets count code points in text with LF line ends. Front ends import this module for its types,
so tree-sitter is only loaded by `surroundings`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

if TYPE_CHECKING:
    from cardinal.syntax.tree import Parsed

# Above this, a tree costs more memory and time than its precision is worth.
_MAX_TREE_CHARACTERS = 2_000_000


class Region(NamedTuple):
    """A comment or a string, with its delimiters."""

    kind: Literal["comment", "string"]
    start: int
    end: int


class Declaration(NamedTuple):
    name: str
    kind: str
    # From below the decorators up to the body, on one line.
    signature: str
    # The 1-based lines on which the signature opens and the body closes.
    line: int
    end_line: int
    exported: bool
    # The type that a Go method belongs to.
    receiver: str | None = None


class Surroundings(Protocol):
    def region_at(self, offset: int) -> Region | None:
        """The comment or string that holds `offset`."""

    def declaration_at(self, offset: int) -> Declaration | None:
        """The declaration that begins at `offset`, or whose modifiers do."""

    def preamble_end(self, offset: int) -> int | None:
        """Where the decorator, attribute or comment that begins at `offset` ends."""


def surroundings(
    path: str, text: str, parsed: Parsed | None = None, *, use_tree: bool = True
) -> Surroundings:
    """Read `text` with its grammar, or with a lexer where that is the better guide."""
    from cardinal.syntax.comments_lexer import Lexed

    lexed = Lexed(path, text)
    # The SQL grammar knows one dialect, and loses track of strings in the others.
    if not use_tree or lexed.language == "sql" or len(text) > _MAX_TREE_CHARACTERS:
        return lexed

    from cardinal.syntax.comments_tree import Treed
    from cardinal.syntax.parse import parse

    parsed = parsed or parse(path, text)
    return lexed if parsed is None else Treed(parsed, text, lexed)
