"""Definitions in Swift. An extension's members belong to the type that it extends."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.syntax.definitions.walk import Rules, Scope, Walk, child_of_type, modifiers
from cardinal.syntax.facts import Kind

_TYPES: dict[str, Kind] = {
    "class": "class",
    "actor": "class",
    "struct": "struct",
    "enum": "enum",
    "protocol": "interface",
}
_PRIVATE = frozenset({b"private", b"fileprivate"})
_FUNCTIONS = (
    "function_declaration",
    "protocol_function_declaration",
    "init_declaration",
    "deinit_declaration",
    "subscript_declaration",
)


def _type(walk: Walk, node: Node, scope: Scope) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    keyword = node.child_by_field_name("declaration_kind")
    if name is None:
        return
    public = _PRIVATE.isdisjoint(modifiers(walk, node, name))
    if keyword and keyword.type == "extension":
        prefix = f"{scope.prefix}{walk.text(name).partition('<')[0]}."
        walk.enter(body, Scope(scope.parent, prefix, "type", public))
    else:
        kind = _TYPES.get(keyword.type if keyword else "", "type")
        walk.enter(body, walk.define(node, name, kind, scope, body=body, public=public))


def _function(walk: Walk, node: Node, scope: Scope) -> None:
    keywords = (child for child in node.children if child.type in ("init", "deinit", "subscript"))
    if name := next(keywords, None) or node.child_by_field_name("name"):
        body = child_of_type(node, "function_body", "computed_property")
        public = _PRIVATE.isdisjoint(modifiers(walk, node, name))
        kind = scope.function_kind
        walk.search(body, walk.define(node, name, kind, scope, body=body, public=public))


def _property(walk: Walk, node: Node, scope: Scope) -> None:
    pattern = node.child_by_field_name("name")
    name = pattern.child_by_field_name("bound_identifier") if pattern else None
    if name is not None and scope.place != "local":
        words = modifiers(walk, node, name)
        public = _PRIVATE.isdisjoint(words)
        if body := node.child_by_field_name("computed_value"):
            kind: Kind = "method" if scope.place == "type" else "variable"
            scope = walk.define(node, name, kind, scope, body=body, public=public)
        elif scope.place == "top" or (b"static" in words and b"let" in words and public):
            kind = "constant" if b"let" in words else "variable"
            scope = walk.define(node, name, kind, scope, public=public)
    walk.search(node, scope)


RULES = Rules(
    readers={
        **dict.fromkeys(_FUNCTIONS, _function),
        "class_declaration": _type,
        "protocol_declaration": _type,
        "typealias_declaration": _type,
        "property_declaration": _property,
    },
    nested=re.compile(rb"func |struct |class "),
    attributes=frozenset({"attribute"}),
    imports=frozenset({"import_declaration"}),
    keywords={"func": "function", **_TYPES},
)
