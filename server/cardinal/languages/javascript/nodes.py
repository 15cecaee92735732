"""Small questions about JavaScript's syntax that both stages ask."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.languages.javascript.keys import WHOLE
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.scopes import operands
from cardinal.syntax.tree import Parsed

FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
VARIABLES = ("lexical_declaration", "variable_declaration", "using_declaration")

_WRAPPERS = (
    "parenthesized_expression",
    "await_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
)


def literal_text(parsed: Parsed, node: Node | None) -> str | None:
    """The text of a string, or of a template with nothing to fill in."""
    if node is None or node.type not in ("string", "template_string"):
        return None
    is_fixed = all(part.type != "template_substitution" for part in node.named_children)
    return parsed.text(node)[1:-1] if is_fixed else None


def key_text(parsed: Parsed, node: Node) -> str:
    return parsed.text(node).strip("\"'")


def first_argument(call: Node) -> Node | None:
    listed = call.child_by_field_name("arguments")
    return next(iter(operands(listed)), None) if listed else None


def loaded(parsed: Parsed, call: Node) -> Expression | None:
    """What a call gives if it is `require("...")` or `import("...")`."""
    function = call.child_by_field_name("function")
    if function is None or function.end_byte - function.start_byte > len("require"):
        return None
    name = parsed.text(function)
    specifier = (
        literal_text(parsed, first_argument(call)) if name in ("require", "import") else None
    )
    if specifier is None:
        return None
    return x.member(x.module(specifier), WHOLE) if name == "require" else x.module(specifier)


def is_imported(holds: Expression) -> bool:
    """Whether it is a module, or something taken straight from one."""
    while holds[0] == x.MEMBER:
        holds = holds[1]
    return bool(holds[0] == x.MODULE)


def unwrap(node: Node) -> Node:
    """The value inside parentheses and casts, or at the end of a chain of assignments."""
    while True:
        if node.type == "assignment_expression":
            inner = node.child_by_field_name("right")
        else:
            inner = next(iter(operands(node)), None) if node.type in _WRAPPERS else None
        if inner is None:
            return node
        node = inner


def outermost(node: Node) -> Node:
    """The last of the parentheses, casts and `await`s around a value."""
    while (parent := node.parent) is not None and parent.type in _WRAPPERS:
        node = parent
    return node


def bound_names(pattern: Node | None) -> list[Node]:
    """The names that a declaration's pattern binds."""
    names = []
    pending = [pattern]
    for node in pending:
        if node is None:
            continue
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            names.append(node)
        elif node.type == "pair_pattern":
            pending.append(node.child_by_field_name("value"))
        elif node.type in ("assignment_pattern", "object_assignment_pattern"):
            pending.append(node.child_by_field_name("left"))
        else:
            pending += node.named_children
    return names


def declared_names(declaration: Node) -> list[Node]:
    """The names that a statement declares, whatever its kind."""
    if declaration.type == "ambient_declaration" and declaration.named_child_count:
        declaration = declaration.named_children[0]
    if declaration.type in VARIABLES:
        patterns = (each.child_by_field_name("name") for each in declaration.named_children)
        return [name for pattern in patterns for name in bound_names(pattern)]
    name = declaration.child_by_field_name("name")
    return [name] if name is not None else []
