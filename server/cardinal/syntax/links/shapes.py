"""The few shapes of code that frameworks read, which are the same in every language.

`cardinal.languages.FAMILY.shapes` maps its node types to functions in `SHAPES`, each of which says
what one node is. `cardinal.frameworks.calls` is the way to use them.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from tree_sitter import Node

from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.scopes import operands
from cardinal.syntax.tree import Parsed

Form = Literal[
    "name",  # `name`
    "member",  # `owner.name`
    "call",  # `owner.name(parts) block`, or `callee(parts) block`
    "decorator",  # The same, as a decorator, an annotation or an attribute
    "index",  # `owner[parts]`
    "string",  # Its `parts` in a row
    "sum",  # Its `parts`, which make a string if any is one
    "format",  # `owner % parts`
    "list",  # `[parts]`
    "map",  # `{parts}`, where each is a pair. In a struct's literal, `callee` is the type
    "pair",  # `name: parts[0]`
    "assignment",  # `name = parts[0]`
    "addition",  # `name += parts[0]`
    "function",  # `(parts) block`
    "loop",  # `for name in parts[0]`
    "spread",  # `*parts[0]`
    "wrapper",  # Stands for `parts[0]`, as parentheses and `await` do
    "other",
]


class Variable(NamedTuple):
    """A name within a string, where the grammar gives it no node."""

    name: str


class Shape(NamedTuple):
    form: Form
    owner: Node | None = None
    name: Node | None = None
    parts: Sequence[Node] = ()
    block: Node | None = None
    callee: Node | None = None
    # A string's text, and what is put into it.
    pieces: Sequence[str | Node | Variable] = ()
    # What the node evaluates to, where no reference tells.
    expression: Expression = UNKNOWN


ShapeReader = Callable[[Parsed, Node], Shape]
Shapes = Mapping[str, ShapeReader]

OTHER = Shape("other")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}


def parts_of(node: Node | None) -> list[Node]:
    return operands(node) if node is not None else []


def field_parts(node: Node, field: str) -> list[Node]:
    return parts_of(node.child_by_field_name(field))


def name(parsed: Parsed, node: Node) -> Shape:
    return Shape("name", name=node)


def listed(parsed: Parsed, node: Node) -> Shape:
    return Shape("list", parts=operands(node))


def mapped(parsed: Parsed, node: Node) -> Shape:
    return Shape("map", parts=operands(node))


def loop(parsed: Parsed, node: Node) -> Shape:
    listed = node.child_by_field_name("right")
    return Shape("loop", name=node.child_by_field_name("left"), parts=[listed] if listed else ())


def spread(parsed: Parsed, node: Node) -> Shape:
    return Shape("spread", parts=operands(node))


def first(parsed: Parsed, node: Node) -> Shape:
    return Shape("wrapper", parts=parts[:1]) if (parts := operands(node)) else OTHER


def last(parsed: Parsed, node: Node) -> Shape:
    return Shape("wrapper", parts=parts[-1:]) if (parts := operands(node)) else OTHER


def member(parsed: Parsed, node: Node) -> Shape:
    parts = operands(node)
    return Shape("member", parts[0], parts[-1]) if len(parts) > 1 else OTHER


def index(parsed: Parsed, node: Node) -> Shape:
    return Shape("index", parts[0], parts=parts[1:]) if (parts := operands(node)) else OTHER


def pair(parsed: Parsed, node: Node) -> Shape:
    """A key and its value, or an argument that may have a name."""
    parts = operands(node)
    return Shape("pair", name=parts[0], parts=parts[-1:]) if len(parts) > 1 else last(parsed, node)


def joined(parsed: Parsed, node: Node) -> Shape:
    return Shape("string", pieces=operands(node))


def assignment(parsed: Parsed, node: Node) -> Shape:
    """A target, perhaps its type, and a value, after one of the operators that assign."""
    operators = {child.type for child in node.children if not child.is_named}
    parts = operands(node)
    if len(parts) < 2 or not operators & {"=", ":=", "||=", "??=", "+=", ".="}:
        return OTHER
    form: Form = "addition" if operators & {"+=", ".="} else "assignment"
    return Shape(form, name=node.child_by_field_name("name") or parts[0], parts=parts[-1:])


def operator(concatenation: str = "+") -> ShapeReader:
    def read(parsed: Parsed, node: Node) -> Shape:
        parts = operands(node)
        sign = next((child.type for child in node.children if not child.is_named), "")
        if len(parts) == 2 and sign == concatenation:
            return Shape("sum", parts=parts)
        if len(parts) == 2 and sign == "%":
            return Shape("format", parts[0], parts=parts[1:])
        return OTHER

    return read


def function(parameters: str = "parameters") -> ShapeReader:
    def read(parsed: Parsed, node: Node) -> Shape:
        single = node.child_by_field_name("parameter")
        declared = node.child_by_field_name(parameters)
        if declared is not None and not declared.child_count:
            single = declared
        return Shape(
            "function",
            name=node.child_by_field_name("name"),
            parts=[single] if single else parts_of(declared),
            block=node.child_by_field_name("body") or node,
        )

    return read


def string(*interpolations: str, marks: Collection[str] = ()) -> ShapeReader:
    """Read a literal, whose children are text, escapes, `interpolations` and quoting `marks`."""

    def read(parsed: Parsed, node: Node) -> Shape:
        pieces: list[str | Node] = []
        for child in node.named_children:
            if child.type in interpolations:
                inner = [each for each in operands(child) if each.type not in marks]
                pieces.append(inner[0] if inner else child)
            elif child.type.endswith(("content", "fragment", "escape_sequence")):
                pieces.append(_unescaped(parsed, child))
            elif child.type not in marks:
                pieces.append(child)
        return Shape("string", pieces=pieces)

    return read


def _unescaped(parsed: Parsed, node: Node) -> str:
    written = parsed.text(node)
    if node.type == "escape_sequence":
        escaped = written[1:]
        return _ESCAPES.get(escaped, written if escaped[:1].isalnum() else escaped)
    if node.type == "escape_interpolation":
        return written[:1]
    text, at = "", node.start_byte
    for escape in node.named_children:
        text += parsed.source[at : escape.start_byte].decode("utf-8", "replace")
        text += _unescaped(parsed, escape)
        at = escape.end_byte
    return text + parsed.source[at : node.end_byte].decode("utf-8", "replace")
