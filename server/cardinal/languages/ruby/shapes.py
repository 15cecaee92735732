"""Ruby's nodes as the shapes that frameworks read."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.syntax.links import expressions as x
from cardinal.syntax.links import shapes
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.shapes import Shape, Shapes, field_parts, parts_of
from cardinal.syntax.tree import Parsed


def constant_named(text: str) -> Expression:
    """What `Admin::User` stands for at the top level."""
    return x.special("constant", (), text.replace("::", "."))


def autoloaded(text: str) -> Expression:
    """The same for a name that is made from a path, where `Api` may be spelled `API`."""
    return x.special("autoloaded", text.replace("::", "."))


def _call(parsed: Parsed, node: Node) -> Shape:
    return Shape(
        "call",
        node.child_by_field_name("receiver"),
        node.child_by_field_name("method"),
        field_parts(node, "arguments"),
        node.child_by_field_name("block"),
    )


def _symbol(parsed: Parsed, node: Node) -> Shape:
    return Shape("string", pieces=[parsed.text(node).removeprefix(":")])


def _constant(parsed: Parsed, node: Node) -> Shape:
    return Shape("member", node.child_by_field_name("scope"), node.child_by_field_name("name"))


def _block(parsed: Parsed, node: Node) -> Shape:
    return Shape("function", parts=field_parts(node, "parameters"), block=node)


def _pair(parsed: Parsed, node: Node) -> Shape:
    """In `f(name:)`, the key is its own value."""
    parts = parts_of(node)
    return Shape("pair", name=parts[0], parts=parts[-1:]) if parts else shapes.OTHER


_STRING = shapes.string("interpolation")

SHAPES: Shapes = {
    **dict.fromkeys(("identifier", "constant", "instance_variable", "self"), shapes.name),
    "scope_resolution": _constant,
    "call": _call,
    "element_reference": shapes.index,
    **dict.fromkeys(("string", "delimited_symbol", "bare_string", "bare_symbol"), _STRING),
    **dict.fromkeys(("simple_symbol", "hash_key_symbol"), _symbol),
    "chained_string": shapes.joined,
    "binary": shapes.operator(),
    **dict.fromkeys(("array", "string_array", "symbol_array"), shapes.listed),
    "hash": shapes.mapped,
    "pair": _pair,
    **dict.fromkeys(("assignment", "operator_assignment"), shapes.assignment),
    **dict.fromkeys(("method", "singleton_method", "lambda"), shapes.function()),
    **dict.fromkeys(("block", "do_block"), _block),
    "parenthesized_statements": shapes.last,
}
