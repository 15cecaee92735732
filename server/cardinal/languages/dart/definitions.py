"""Definitions in Dart. A constructor without a name of its own has that of its class."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.languages.dart import nodes
from cardinal.syntax.definitions.walk import DefinitionRules, Nesting, Walk, child_of_type
from cardinal.syntax.doc_comments import CommentStyle
from cardinal.syntax.facts import Kind

_TYPES: dict[str, Kind] = {
    "class_definition": "class",
    "mixin_declaration": "trait",
    "enum_declaration": "enum",
    "extension_declaration": "type",
    "extension_type_declaration": "type",
    "type_alias": "type",
}
_MODIFIERS = frozenset({"final_builtin", "const_builtin", "late", "external"})
_TEST_VERB = re.compile(r"group|test(?:[A-Z]\w*)?|[a-z]\w*Test")


def _is_public(walk: Walk, name: Node) -> bool:
    return not walk.text(name).startswith("_")


def _type(walk: Walk, node: Node, scope: Nesting) -> None:
    name, body = nodes.type_name(node), nodes.type_body(node)
    if name is None:
        # An extension without a name is private, and its members go by the type that it extends.
        walk.enter(body, Nesting(None, f"{nodes.extended_type(node)}.", "type", False))
        return
    inner = walk.define(
        node, name, _TYPES[node.type], scope, body=body, public=_is_public(walk, name)
    )
    if held := node.child_by_field_name("representation"):
        walk.define_field(held, held.child_by_field_name("name"), inner)
    walk.enter(body, inner)


def _member(walk: Walk, node: Node, scope: Nesting) -> None:
    signature = node if node.type in nodes.SIGNATURES else child_of_type(node, *nodes.SIGNATURES)
    if signature is not None:
        _function(walk, node, signature, scope)
    elif variables := child_of_type(node, *nodes.VARIABLE_LISTS):
        _variables(walk, node, variables, scope)


def _function(walk: Walk, node: Node, signature: Node, scope: Nesting) -> None:
    name = nodes.function_name(signature)
    if name is None:
        return
    body = node.next_named_sibling
    while body is not None and body.is_extra:
        body = body.next_named_sibling
    body = body if body is not None and body.type == "function_body" else None
    if body is None and scope.place == "top" and name.start_byte == node.start_byte:
        # A stray call, such as `print(a);`.
        return
    label = f"operator {walk.text(name)}" if signature.type == "operator_signature" else ""
    head_end, public = child_of_type(node, "initializers", "redirection"), _is_public(walk, name)
    kind = scope.function_kind
    inner = walk.define(node, name, kind, scope, body=head_end, public=public, label=label)
    _extend(inner, scope, body)
    walk.search(body, inner)


def _top_variables(walk: Walk, node: Node, scope: Nesting) -> None:
    first = node
    while (before := first.prev_sibling) and (
        before.type in nodes.TYPE_PARTS or before.type in _MODIFIERS or before.type == "."
    ):
        first = before
    _variables(walk, first, node, scope)


def _variables(walk: Walk, first: Node, variables: Node, scope: Nesting) -> None:
    words = walk.source[first.start_byte : variables.start_byte].split()
    is_fixed = b"const" in words or b"final" in words
    for variable in variables.named_children:
        name = variable if variable.type == "identifier" else child_of_type(variable, "identifier")
        if name is None or scope.place == "local":
            continue
        public = _is_public(walk, name)
        if scope.place == "top" or (b"static" in words and is_fixed and public):
            kind: Kind = "constant" if is_fixed else "variable"
            end = variables.next_sibling
            inner = walk.define(first, name, kind, scope, body=end, public=public)
            _extend(inner, scope, variable)
        else:
            walk.define_field(first, name, scope, "property")


def _extend(inner: Nesting, outer: Nesting, last: Node | None) -> None:
    """Let the definition that was just made reach to the end of a sibling."""
    if last is not None and inner.parent is not None and inner.parent is not outer.parent:
        row, column = last.end_point
        inner.parent.end_line = max(inner.parent.end_line, row + bool(column))


def _enum_constant(walk: Walk, node: Node, scope: Nesting) -> None:
    walk.define_field(node, node.child_by_field_name("name"), scope, "enum_member")


def _statement(walk: Walk, node: Node, scope: Nesting) -> None:
    """`test('adds', () { ... })`, and its kin such as `testWidgets` and `blocTest`."""
    verb, *rest = node.named_children or [node]
    part = child_of_type(rest[-1], "argument_part") if rest else None
    arguments = child_of_type(part, "arguments") if part else None
    if arguments and verb.type == "identifier" and _TEST_VERB.fullmatch(walk.text(verb)):
        first, *others = arguments.named_children or [arguments]
        if others and (title := child_of_type(first, "string_literal")):
            walk.define_test(node, walk.text(verb), title, others[0], scope)
            return
    walk.search(node, scope)


RULES = DefinitionRules(
    readers={
        **dict.fromkeys(_TYPES, _type),
        **dict.fromkeys(("declaration", "method_signature"), _member),
        **dict.fromkeys(("function_signature", *nodes.ACCESSORS), _member),
        **dict.fromkeys(nodes.VARIABLE_LISTS, _top_variables),
        "enum_constant": _enum_constant,
        "expression_statement": _statement,
        # A body is searched with its signature. Local functions are found through it.
        **dict.fromkeys(("function_body", "local_function_declaration"), lambda *_: None),
    },
    nested=re.compile(rb"\b(?:group|test\w*+|\w+Test)[(<]"),
    attributes=frozenset({"annotation"}),
    imports=frozenset({"import_or_export", "part_directive", "part_of_directive", "library_name"}),
    keywords={"class": "class", "mixin": "trait", "enum": "enum"},
    comments=CommentStyle(between=re.compile(r"\s*@[\w.]+(?:\(.*\))?\s*$")),
)
