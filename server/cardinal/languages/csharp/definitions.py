"""Definitions in C#. A property counts as a method if it has code."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.syntax.definitions.walk import (
    DefinitionRules,
    Nesting,
    Walk,
    child_of_type,
    modifiers,
)
from cardinal.syntax.doc_comments import CommentStyle
from cardinal.syntax.facts import Kind

_TYPES: dict[str, Kind] = {
    "class_declaration": "class",
    "record_declaration": "class",
    "struct_declaration": "struct",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "delegate_declaration": "type",
}
_METHODS = (
    "method_declaration",
    "constructor_declaration",
    "destructor_declaration",
    "local_function_statement",
)
_VISIBLE = frozenset({b"public", b"protected", b"internal"})
_ACCESSOR_CODE = re.compile(rb"=>|[gs]et\s*\{")


def _is_public(walk: Walk, node: Node, name: Node, scope: Nesting) -> bool:
    if scope.place == "top" or scope.all_public:
        return b"private" not in modifiers(walk, node, name)
    return not _VISIBLE.isdisjoint(modifiers(walk, node, name))


def _type(walk: Walk, node: Node, scope: Nesting) -> None:
    if name := node.child_by_field_name("name"):
        kind, body = _TYPES[node.type], node.child_by_field_name("body")
        public = _is_public(walk, node, name, scope)
        inner = walk.define(node, name, kind, scope, body=body, public=public)
        walk.enter(body, inner._replace(all_public=kind == "interface"))
        parameters = child_of_type(node, "parameter_list")
        if parameters is not None and node.type == "record_declaration":
            for each in parameters.named_children:
                walk.define_field(each, each.child_by_field_name("name"), inner, "property")


def _enum_member(walk: Walk, node: Node, scope: Nesting) -> None:
    walk.define_field(node, node.child_by_field_name("name"), scope, "enum_member")


def _method(walk: Walk, node: Node, scope: Nesting) -> None:
    if name := node.child_by_field_name("name"):
        label = "~" + walk.text(name) if node.type == "destructor_declaration" else ""
        _member(walk, node, name, scope, label)


def _operator(walk: Walk, node: Node, scope: Nesting) -> None:
    subject = node.child_by_field_name("operator") or node.child_by_field_name("type")
    keyword = next((child for child in node.children if child.type == "operator"), None)
    if subject and keyword:
        _member(walk, node, keyword, scope, f"operator {walk.text(subject)}")


def _property(walk: Walk, node: Node, scope: Nesting) -> None:
    indexer = (child for child in node.children if child.type == "this")
    name = node.child_by_field_name("name") or next(indexer, None)
    if name and _ACCESSOR_CODE.search(walk.source, name.end_byte, node.end_byte):
        _member(walk, node, name, scope)
    else:
        walk.define_field(node, node.child_by_field_name("name"), scope, "property")


def _member(walk: Walk, node: Node, name: Node, scope: Nesting, label: str = "") -> None:
    body = child_of_type(node, "block", "arrow_expression_clause", "accessor_list")
    public = _is_public(walk, node, name, scope)
    kind = scope.function_kind
    walk.search(body, walk.define(node, name, kind, scope, body=body, public=public, label=label))


def _field(walk: Walk, node: Node, scope: Nesting) -> None:
    variables = child_of_type(node, "variable_declaration")
    if variables is None:
        return
    words = modifiers(walk, node, variables)
    is_constant = b"const" in words or (b"static" in words and b"readonly" in words)
    for declarator in variables.named_children[1:]:
        name = declarator.child_by_field_name("name")
        if name and is_constant and _is_public(walk, node, variables, scope):
            walk.define(node, name, "constant", scope)
        else:
            walk.define_field(node, name, scope, "constant" if is_constant else "field")


RULES = DefinitionRules(
    readers={
        **dict.fromkeys(_TYPES, _type),
        **dict.fromkeys(_METHODS, _method),
        "operator_declaration": _operator,
        "conversion_operator_declaration": _operator,
        "property_declaration": _property,
        "indexer_declaration": _property,
        "field_declaration": _field,
        "event_field_declaration": _field,
        "enum_member_declaration": _enum_member,
    },
    containers=frozenset(
        {"namespace_declaration", "file_scoped_namespace_declaration", "declaration_list"}
        | {"global_statement", "extension_declaration", "extension_body"}
    ),
    # A local function: a type, a name and parameters at the start of a line.
    nested=re.compile(
        rb"\n[ \t]++(?:static |async )*+(?!return|throw|await|else|new|yield)"
        rb"[\w.<>?\[\]]++ \w++[(<]"
    ),
    attributes=frozenset({"attribute_list"}),
    imports=frozenset({"using_directive"}),
    keywords={"class": "class", "struct": "struct", "interface": "interface", "enum": "enum"},
    comments=CommentStyle(between=re.compile(r"\s*(?:#(?:if|else|endif|pragma)\b|\[.*\]\s*$)")),
)
