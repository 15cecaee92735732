"""Parse Kotlin that is valid but derails its grammar. Every node keeps its position."""

from __future__ import annotations

import re
from itertools import pairwise

from tree_sitter import Point, Range, Tree

from cardinal.syntax.blanking import blank
from cardinal.syntax.grammars import parser_for

# Formatters put a primary constructor on a line of its own, where it passes for a call.
_LATE_CONSTRUCTOR = re.compile(
    rb"(?m)^[\w@ \t]*\bclass [^\n{(/]*+"
    rb"((?:\n[ \t]*+@[^\n/]*+)*\n[ \t]*+(?:\w+ )?constructor\()"
)


def parse(path: str, source: bytes) -> tuple[str, Tree]:
    parser = parser_for("kotlin")
    tree, visible = parser.parse(source), bytearray(source)
    if tree.root_node.has_error and (breaks := _breaks_before_constructors(source)):
        for at in breaks:
            visible[at] = ord(" ")
        # Each range states its own row, so the hidden line ends still count.
        starts = pairwise([0, *(at + 1 for at in breaks), len(source)])
        parser.included_ranges = [
            Range(_point(source, start), _point(source, end), start, end) for start, end in starts
        ]
        tree = parser.parse(bytes(visible))
    # Annotations can make it take a class for an expression.
    annotations = _annotations_on_expressions(tree)
    for span in annotations:
        visible[span] = blank(bytes(visible[span]))
    return "kotlin", parser.parse(bytes(visible)) if annotations else tree


def _breaks_before_constructors(source: bytes) -> list[int]:
    spans = (range(*found.span(1)) for found in _LATE_CONSTRUCTOR.finditer(source))
    return [at for span in spans for at in span if source[at] == ord("\n")]


def _annotations_on_expressions(tree: Tree) -> list[slice]:
    spans = []
    for node in tree.root_node.children:
        subject = node
        while subject.type == "annotated_expression":
            subject = subject.children[-1]
        if subject is not node:
            spans.append(slice(node.start_byte, subject.start_byte))
    return spans


def _point(source: bytes, at: int) -> Point:
    return Point(source.count(b"\n", 0, at), at - source.rfind(b"\n", 0, at) - 1)
