"""A parsed file, shared by everything that reads its syntax."""

from __future__ import annotations

from dataclasses import dataclass

from tree_sitter import Node, Tree


@dataclass(frozen=True, slots=True)
class Parsed:
    """One syntax tree over `source`, the file's text in UTF-8.

    For Vue, Svelte and Astro the tree covers the script blocks, at their places in the file.
    """

    path: str
    # The file's language, and the grammar that parsed it: `vue` and `typescript`, for example.
    language: str
    grammar: str
    source: bytes
    tree: Tree

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def position(self, node: Node) -> tuple[int, int]:
        """The 1-based line and the code-point column at which `node` starts."""
        row, column = node.start_point
        before = self.source[node.start_byte - column : node.start_byte]
        return row + 1, column if before.isascii() else len(before.decode("utf-8", "replace"))
