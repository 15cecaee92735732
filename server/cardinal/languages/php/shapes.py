"""PHP's nodes as the shapes that frameworks read."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.syntax.links import expressions as x
from cardinal.syntax.links import shapes
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.shapes import Shape, Shapes, field_parts, parts_of
from cardinal.syntax.tree import Parsed


def class_named(text: str) -> Expression:
    """What a class's full name stands for."""
    return x.module(text.strip("\\").replace("\\", "."))


def _call(parsed: Parsed, node: Node) -> Shape:
    callee = node.child_by_field_name("function")
    return Shape("call", callee=callee, parts=field_parts(node, "arguments"))


def _method_call(parsed: Parsed, node: Node) -> Shape:
    name = node.child_by_field_name("name")
    return Shape("call", node.child(0), name, field_parts(node, "arguments"))


def _creation(parsed: Parsed, node: Node) -> Shape:
    """`new Name(arguments)`, and an attribute, which is written in the same way."""
    parts = parts_of(node)
    arguments = parts_of(parts[-1]) if parts and parts[-1].type == "arguments" else []
    made = Shape("call", callee=next(iter(parts), None), parts=arguments)
    return made._replace(form="decorator") if node.type == "attribute" else made


def _qualified(parsed: Parsed, node: Node) -> Shape:
    return Shape("name", name=node.child(node.child_count - 1))


def _array(parsed: Parsed, node: Node) -> Shape:
    parts = parts_of(node)
    has_keys = any(len(parts_of(part)) > 1 for part in parts)
    return Shape("map" if has_keys else "list", parts=parts)


SHAPES: Shapes = {
    **dict.fromkeys(("name", "variable_name", "relative_scope"), shapes.name),
    "qualified_name": _qualified,
    **dict.fromkeys(
        ("member_access_expression", "class_constant_access_expression"), shapes.member
    ),
    "scoped_property_access_expression": shapes.member,
    "function_call_expression": _call,
    **dict.fromkeys(("member_call_expression", "scoped_call_expression"), _method_call),
    "nullsafe_member_call_expression": _method_call,
    **dict.fromkeys(("object_creation_expression", "attribute"), _creation),
    "subscript_expression": shapes.index,
    **dict.fromkeys(("string", "encapsed_string"), shapes.string()),
    "binary_expression": shapes.operator("."),
    "array_creation_expression": _array,
    **dict.fromkeys(("array_element_initializer", "argument"), shapes.pair),
    **dict.fromkeys(
        ("assignment_expression", "augmented_assignment_expression"), shapes.assignment
    ),
    **dict.fromkeys(("const_element", "property_element"), shapes.assignment),
    **dict.fromkeys(("function_definition", "method_declaration"), shapes.function()),
    **dict.fromkeys(("anonymous_function", "arrow_function"), shapes.function()),
    "parenthesized_expression": shapes.last,
}
