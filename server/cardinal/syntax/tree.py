"""A parsed file, shared by everything that reads its syntax."""

from __future__ import annotations

from dataclasses import dataclass

from tree_sitter import Node, Tree

from cardinal.syntax.cutout import Origins


@dataclass(frozen=True, slots=True)
class Parsed:
    """One syntax tree over `source`, the file's text in UTF-8.

    For a template or a notebook, `source` is the program that was cut out of it. A node's own
    offsets and points are then that program's, and only `position` and `span_of` the file's.
    """

    path: str
    # The file's language, and the grammar that parsed it: `vue` and `typescript`, for example.
    language: str
    grammar: str
    source: bytes
    tree: Tree
    origins: Origins | None = None

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def position(self, node: Node) -> tuple[int, int]:
        """The 1-based line and the code-point column at which `node` starts."""
        if self.origins:
            return self.origins.cutout.position(self.origins.start_of(node.start_byte))
        row, column = node.start_point
        before = self.source[node.start_byte - column : node.start_byte]
        return row + 1, column if before.isascii() else len(before.decode("utf-8", "replace"))
