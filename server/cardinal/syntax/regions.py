# llmnav/1 module
# id=syntax.comments
# role=Tell real comments from strings, by the syntax tree where there is one.
# invariant=Importing it does not load tree-sitter.
# stability=contract
# /llmnav
"""Whether an offset lies in a comment or a string.

Grammars name these nodes alike, so they are known by their names, and a new one needs no table.
"""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Literal

from cardinal.syntax.lexer import Lexer, Region

if TYPE_CHECKING:
    from tree_sitter import Node

    from cardinal.syntax.tree import Parsed

_NODE_NAMES = re.compile(
    # Code inside a string, where comments are real again, and strings that stand side by side.
    r"(?P<code>substitution$|^interpolation$|^interpolated_expression$|^(?:concatenated|chained)_)"
    r"|(?P<comment>comment|^uninterpreted$)"
    r"|(?P<string>string|doc_body$|regex|^template_literal|^symbol_array$|^shell_command|^sigil$"
    r"|^charlist$)"
)


class Regions:
    """Offsets count code points in `text`, which has LF line ends."""

    def __init__(self, path: str, text: str, parsed: Parsed | None) -> None:
        self._lexer = Lexer(path, text)
        self._text = text
        self._parsed = parsed if self._lexer.language.notation.has_sound_grammar else None
        # One known pair of offset and byte, since look-ups move through the file in small steps.
        self._known = (0, 0)

    def at(self, offset: int) -> Region | None:
        node = self.token_at(offset)
        if node is None:
            return self._lexer.region_at(offset)
        found: tuple[Literal["comment", "string"], Node] | None = None
        while node is not None and (kind := _kind(node.type) if node.is_named else None) != "code":
            # The outermost counts: the Swift grammar finds comments in the text of a long string.
            if kind in ("comment", "string"):
                found = kind, node
            node = node.parent
        if found is None:
            return None
        kind, node = found
        # A here-document's body has no quote of its own: the line end before it opens it.
        start = node.start_byte - node.type.endswith("doc_body")
        return Region(kind, *self.extent(start, node.end_byte))

    def token_at(self, offset: int) -> Node | None:
        """The smallest node there, or None where the grammar was not shown the text.

        It is not shown a template's markup, and does not look into C's directives.
        """
        if self._parsed is None:
            return None
        origins = self._parsed.origins
        byte = origins.byte_of(offset) if origins else self._byte_of(offset)
        if byte is None:
            return None
        root = self._parsed.tree.root_node
        node = root.descendant_for_byte_range(byte, byte + 1)
        if node is None or node == root or node.type == "preproc_arg":
            return None
        return node if not node.child_count or _kind(node.type) in ("comment", "string") else None

    def extent(self, start: int, end: int) -> tuple[int, int]:
        """The offsets in the text of a range of the tree's bytes."""
        if self._parsed and (origins := self._parsed.origins):
            return origins.start_of(start), origins.end_of(end)
        return self._offset_of(start), self._offset_of(end)

    def _byte_of(self, offset: int) -> int:
        if self._text.isascii():
            return offset
        known, byte = self._known
        step = len(self._text[min(known, offset) : max(known, offset)].encode("utf-8", "replace"))
        self._known = (offset, byte + step if offset > known else byte - step)
        return self._known[1]

    def _offset_of(self, byte: int) -> int:
        if self._parsed is None or self._text.isascii():
            return byte
        offset, known = self._known
        between = self._parsed.source[min(known, byte) : max(known, byte)]
        step = len(between.decode("utf-8", "replace"))
        return offset + step if byte > known else offset - step


@cache
def _kind(node_type: str) -> Literal["code", "comment", "string"] | None:
    found = _NODE_NAMES.search(node_type)
    return found and ("code" if found["code"] else "comment" if found["comment"] else "string")
