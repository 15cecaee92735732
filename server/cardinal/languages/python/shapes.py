"""Python's nodes as the shapes that frameworks read."""

from __future__ import annotations

from functools import reduce

from tree_sitter import Node

from cardinal.syntax.links import expressions as x
from cardinal.syntax.links import shapes
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.shapes import Shape, Shapes, field_parts, parts_of
from cardinal.syntax.tree import Parsed


def dotted_name(text: str) -> Expression:
    """What `package.module.name` or `package.module:name` stands for."""
    head, *rest = text.replace(":", ".").split(".")
    return reduce(x.member, rest, x.module(head))


def _call(parsed: Parsed, node: Node) -> Shape:
    callee = node.child_by_field_name("function")
    return Shape("call", callee=callee, parts=field_parts(node, "arguments"))


def _decorator(parsed: Parsed, node: Node) -> Shape:
    applied = next(iter(parts_of(node)), None)
    is_called = applied is not None and applied.type == "call"
    called = _call(parsed, applied) if applied and is_called else Shape("call", callee=applied)
    return called._replace(form="decorator")


def _assignment(parsed: Parsed, node: Node) -> Shape:
    has_value = node.child_by_field_name("right") is not None
    return shapes.assignment(parsed, node) if has_value else shapes.OTHER


def _as(parsed: Parsed, node: Node) -> Shape:
    """`with Client() as client` assigns, for all that frameworks care."""
    value, *rest = parts_of(node)
    target = next(iter(parts_of(rest[-1])), None) if rest else None
    return Shape("assignment", name=target, parts=[value])


SHAPES: Shapes = {
    "identifier": shapes.name,
    "attribute": shapes.member,
    "call": _call,
    "decorator": _decorator,
    "subscript": shapes.index,
    "string": shapes.string("interpolation", marks=("string_start", "string_end")),
    "concatenated_string": shapes.joined,
    "binary_operator": shapes.operator(),
    "dictionary": shapes.mapped,
    "as_pattern": _as,
    "for_statement": shapes.loop,
    **dict.fromkeys(("list_splat", "dictionary_splat"), shapes.spread),
    **dict.fromkeys(("list", "tuple", "set", "expression_list"), shapes.listed),
    **dict.fromkeys(("pair", "keyword_argument"), shapes.pair),
    **dict.fromkeys(("assignment", "augmented_assignment"), _assignment),
    **dict.fromkeys(("function_definition", "lambda"), shapes.function()),
    **dict.fromkeys(("parenthesized_expression", "await", "type"), shapes.last),
}
