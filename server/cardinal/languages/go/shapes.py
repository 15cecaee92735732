"""Go's nodes as the shapes that frameworks read."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.syntax.links import shapes
from cardinal.syntax.links.shapes import Shape, Shapes, field_parts, parts_of
from cardinal.syntax.tree import Parsed


def _call(parsed: Parsed, node: Node) -> Shape:
    callee = node.child_by_field_name("function")
    return Shape("call", callee=callee, parts=field_parts(node, "arguments"))


def _composite(parsed: Parsed, node: Node) -> Shape:
    parts = parts_of(node.child_by_field_name("body") or node)
    has_keys = not parts or parts[0].type == "keyed_element"
    return Shape(
        "map" if has_keys else "list", callee=node.child_by_field_name("type"), parts=parts
    )


def _assignment(parsed: Parsed, node: Node) -> Shape:
    """Of several names, only the first is followed."""
    assigned = shapes.assignment(parsed, node)
    target = assigned.name
    if target is not None and target.type == "expression_list":
        return assigned._replace(name=target.named_child(0))
    return assigned


SHAPES: Shapes = {
    **dict.fromkeys(("identifier", "field_identifier", "type_identifier"), shapes.name),
    "package_identifier": shapes.name,
    **dict.fromkeys(("selector_expression", "qualified_type"), shapes.member),
    "call_expression": _call,
    "index_expression": shapes.index,
    **dict.fromkeys(("interpreted_string_literal", "raw_string_literal"), shapes.string()),
    "binary_expression": shapes.operator(),
    **dict.fromkeys(("composite_literal", "literal_value"), _composite),
    "keyed_element": shapes.pair,
    **dict.fromkeys(("short_var_declaration", "assignment_statement"), _assignment),
    **dict.fromkeys(("const_spec", "var_spec"), _assignment),
    **dict.fromkeys(("function_declaration", "method_declaration"), shapes.function()),
    "func_literal": shapes.function(),
    **dict.fromkeys(("parenthesized_expression", "unary_expression"), shapes.last),
    **dict.fromkeys(("literal_element", "expression_list"), shapes.first),
}
