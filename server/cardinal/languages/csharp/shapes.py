"""C#'s nodes as the shapes that frameworks read."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.syntax.links import shapes
from cardinal.syntax.links.shapes import Shape, Shapes, field_parts, parts_of
from cardinal.syntax.tree import Parsed


def _call(parsed: Parsed, node: Node) -> Shape:
    callee, arguments = node.child_by_field_name("function"), field_parts(node, "arguments")
    if callee is not None and arguments and parsed.text(callee) == "nameof":
        return Shape("string", pieces=[parsed.text(arguments[0]).rpartition(".")[2]])
    return Shape("call", callee=callee, parts=arguments)


def _creation(parsed: Parsed, node: Node) -> Shape:
    made = node.child_by_field_name("type")
    return Shape("call", callee=made, parts=field_parts(node, "arguments"))


def _attribute(parsed: Parsed, node: Node) -> Shape:
    arguments = [each for listed in parts_of(node)[1:] for each in parts_of(listed)]
    return Shape("decorator", callee=node.child_by_field_name("name"), parts=arguments)


def _index(parsed: Parsed, node: Node) -> Shape:
    owner = node.child_by_field_name("expression")
    return Shape("index", owner, parts=field_parts(node, "subscript"))


def _array(parsed: Parsed, node: Node) -> Shape:
    return Shape("list", parts=parts_of(next(reversed(parts_of(node)), None)))


def _binding(parsed: Parsed, node: Node) -> Shape:
    """The `.name` of `owner?.name`."""
    around = node.parent
    while around is not None and around.type != "conditional_access_expression":
        around = around.parent
    owner = around.child_by_field_name("condition") if around else None
    return Shape("member", owner, node.child_by_field_name("name"))


_MARKS = ("interpolation_start", "interpolation_brace", "interpolation_quote")
_STRING = shapes.string("interpolation", marks=(*_MARKS, "raw_string_start", "raw_string_end"))

SHAPES: Shapes = {
    **dict.fromkeys(("identifier", "this"), shapes.name),
    **dict.fromkeys(("member_access_expression", "qualified_name"), shapes.member),
    "member_binding_expression": _binding,
    "invocation_expression": _call,
    "object_creation_expression": _creation,
    "attribute": _attribute,
    "element_access_expression": _index,
    **dict.fromkeys(("string_literal", "verbatim_string_literal", "raw_string_literal"), _STRING),
    "interpolated_string_expression": _STRING,
    "binary_expression": shapes.operator(),
    **dict.fromkeys(("array_creation_expression", "implicit_array_creation_expression"), _array),
    "collection_expression": shapes.listed,
    **dict.fromkeys(("argument", "attribute_argument"), shapes.pair),
    **dict.fromkeys(("variable_declarator", "assignment_expression"), shapes.assignment),
    **dict.fromkeys(("method_declaration", "constructor_declaration"), shapes.function()),
    **dict.fromkeys(("lambda_expression", "local_function_statement"), shapes.function()),
    **dict.fromkeys(("parenthesized_expression", "await_expression"), shapes.last),
    **dict.fromkeys(("collection_element", "expression_element", "cast_expression"), shapes.last),
    **dict.fromkeys(("typeof_expression", "conditional_access_expression"), shapes.last),
    **dict.fromkeys(("generic_name", "postfix_unary_expression"), shapes.first),
}
