"""Kotlin's nodes as the shapes that frameworks read."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.syntax.links import shapes
from cardinal.syntax.links.shapes import Shape, Shapes, Variable, parts_of
from cardinal.syntax.tree import Parsed

_VARIABLE = re.compile(r"\$([A-Za-z_]\w*)")
_STRING = shapes.string("interpolation")


def _child(node: Node | None, node_type: str) -> Node | None:
    return next((child for child in parts_of(node) if child.type == node_type), None)


def _call(parsed: Parsed, node: Node) -> Shape:
    """`f(a) { b }` is parsed as a call of a call, and read as one."""
    block = _child(_child(node, "annotated_lambda"), "lambda_literal")
    callee = node.named_child(0)
    if (
        block
        and callee
        and callee.type == "call_expression"
        and not _child(node, "value_arguments")
    ):
        node = callee
    arguments = parts_of(_child(node, "value_arguments"))
    return Shape("call", callee=node.named_child(0), parts=arguments, block=block)


def _annotation(parsed: Parsed, node: Node) -> Shape:
    invoked = _child(node, "constructor_invocation") or node
    arguments = parts_of(_child(invoked, "value_arguments"))
    return Shape("decorator", callee=_child(invoked, "user_type"), parts=arguments)


def _type(parsed: Parsed, node: Node) -> Shape:
    names = [child for child in parts_of(node) if child.type == "identifier"]
    return Shape("name", name=names[-1]) if names else shapes.OTHER


def _string(parsed: Parsed, node: Node) -> Shape:
    """The grammar leaves `$name` as text, with the sign in a piece of its own."""
    pieces: list[str | Node | Variable] = []
    after_sign = False
    children = node.named_children
    for child, piece in zip(children, _STRING(parsed, node).pieces, strict=True):
        found = _VARIABLE.match(f"${piece}") if after_sign and isinstance(piece, str) else None
        if found:
            pieces[-1:] = [Variable(found[1]), found.string[found.end() :]]
        else:
            pieces.append(piece)
        after_sign = piece == "$" and child.type == "string_content"
    return Shape("string", pieces=pieces)


def _property(parsed: Parsed, node: Node) -> Shape:
    name = _child(_child(node, "variable_declaration"), "identifier")
    assigned = shapes.assignment(parsed, node)
    return assigned._replace(name=name) if assigned.parts else assigned


def _function(parsed: Parsed, node: Node) -> Shape:
    declared = _child(node, "function_value_parameters") or _child(node, "lambda_parameters")
    return Shape("function", parts=parts_of(declared), block=node)


SHAPES: Shapes = {
    **dict.fromkeys(("identifier", "this_expression"), shapes.name),
    "user_type": _type,
    "navigation_expression": shapes.member,
    "call_expression": _call,
    "annotation": _annotation,
    "index_expression": shapes.index,
    **dict.fromkeys(("string_literal", "multiline_string_literal"), _string),
    "binary_expression": shapes.operator(),
    "collection_literal": shapes.listed,
    "value_argument": shapes.pair,
    "property_declaration": _property,
    "assignment": shapes.assignment,
    **dict.fromkeys(("function_declaration", "lambda_literal"), _function),
    **dict.fromkeys(("parenthesized_expression", "callable_reference"), shapes.last),
}
