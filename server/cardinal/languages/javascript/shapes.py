"""JavaScript's nodes as the shapes that frameworks read."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.languages.javascript import nodes
from cardinal.syntax.links import shapes
from cardinal.syntax.links.expressions import UNKNOWN
from cardinal.syntax.links.shapes import Shape, Shapes, field_parts, parts_of
from cardinal.syntax.tree import Parsed


def _call(parsed: Parsed, node: Node) -> Shape:
    callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
    loaded = nodes.loaded(parsed, node) or UNKNOWN
    return Shape("call", callee=callee, parts=field_parts(node, "arguments"), expression=loaded)


def _decorator(parsed: Parsed, node: Node) -> Shape:
    applied = next(iter(parts_of(node)), None)
    is_called = applied is not None and applied.type == "call_expression"
    called = _call(parsed, applied) if applied and is_called else Shape("call", callee=applied)
    return called._replace(form="decorator")


SHAPES: Shapes = {
    **dict.fromkeys(("identifier", "property_identifier", "this"), shapes.name),
    **dict.fromkeys(("shorthand_property_identifier", "private_property_identifier"), shapes.name),
    "member_expression": shapes.member,
    **dict.fromkeys(("call_expression", "new_expression"), _call),
    "decorator": _decorator,
    "subscript_expression": shapes.index,
    **dict.fromkeys(("string", "template_string"), shapes.string("template_substitution")),
    "binary_expression": shapes.operator(),
    "array": shapes.listed,
    "for_in_statement": shapes.loop,
    "spread_element": shapes.spread,
    "object": shapes.mapped,
    **dict.fromkeys(("pair", "jsx_attribute"), shapes.pair),
    **dict.fromkeys(("variable_declarator", "assignment_expression"), shapes.assignment),
    **dict.fromkeys(("public_field_definition", "field_definition"), shapes.assignment),
    **dict.fromkeys(("augmented_assignment_expression", "enum_assignment"), shapes.assignment),
    **dict.fromkeys((*nodes.FUNCTIONS, "method_definition"), shapes.function()),
    "function_declaration": shapes.function(),
    **dict.fromkeys(("parenthesized_expression", "await_expression"), shapes.last),
    **dict.fromkeys(("as_expression", "satisfies_expression"), shapes.first),
    **dict.fromkeys(("non_null_expression", "jsx_expression"), shapes.first),
}
