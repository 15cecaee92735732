"""Java's nodes as the shapes that frameworks read."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.syntax.links import shapes
from cardinal.syntax.links.shapes import Shape, Shapes, field_parts, parts_of
from cardinal.syntax.tree import Parsed


def _call(parsed: Parsed, node: Node) -> Shape:
    owner, name = node.child_by_field_name("object"), node.child_by_field_name("name")
    return Shape("call", owner, name, field_parts(node, "arguments"))


def _creation(parsed: Parsed, node: Node) -> Shape:
    made = node.child_by_field_name("type")
    return Shape("call", callee=made, parts=field_parts(node, "arguments"))


def _annotation(parsed: Parsed, node: Node) -> Shape:
    name = node.child_by_field_name("name")
    return Shape("decorator", callee=name, parts=field_parts(node, "arguments"))


def _array(parsed: Parsed, node: Node) -> Shape:
    return Shape("list", parts=parts_of(node.child_by_field_name("value") or node))


SHAPES: Shapes = {
    **dict.fromkeys(("identifier", "type_identifier", "this"), shapes.name),
    **dict.fromkeys(("field_access", "method_reference", "scoped_identifier"), shapes.member),
    "scoped_type_identifier": shapes.member,
    "method_invocation": _call,
    "object_creation_expression": _creation,
    **dict.fromkeys(("annotation", "marker_annotation"), _annotation),
    "array_access": shapes.index,
    "string_literal": shapes.string(),
    "binary_expression": shapes.operator(),
    **dict.fromkeys(("array_initializer", "array_creation_expression"), _array),
    "element_value_array_initializer": _array,
    "element_value_pair": shapes.pair,
    **dict.fromkeys(("variable_declarator", "assignment_expression"), shapes.assignment),
    **dict.fromkeys(("method_declaration", "constructor_declaration"), shapes.function()),
    "lambda_expression": shapes.function(),
    **dict.fromkeys(("parenthesized_expression", "cast_expression"), shapes.last),
    **dict.fromkeys(("class_literal", "generic_type"), shapes.first),
}
