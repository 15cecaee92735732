"""Definitions in Swift. An extension's members belong to the type that it extends."""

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
from cardinal.syntax.facts import Kind
from cardinal.syntax.tree import Parsed

_TYPES: dict[str, Kind] = {
    "class": "class",
    "actor": "class",
    "struct": "struct",
    "enum": "enum",
    "protocol": "interface",
}
_SHORTHANDS = {"array_type": "Array", "dictionary_type": "Dictionary", "optional_type": "Optional"}
_PRIVATE = frozenset({b"private", b"fileprivate"})
_FUNCTIONS = (
    "function_declaration",
    "protocol_function_declaration",
    "init_declaration",
    "deinit_declaration",
    "subscript_declaration",
    "macro_declaration",
)


def is_extension(node: Node) -> bool:
    keyword = node.child_by_field_name("declaration_kind")
    return keyword is not None and keyword.type == "extension"


def extended_type(parsed: Parsed, extension: Node) -> str:
    """Its dotted name, without type arguments."""
    name = extension.child_by_field_name("name") or extension
    if name.type in _SHORTHANDS:
        return _SHORTHANDS[name.type]
    return ".".join(parsed.text(e) for e in name.named_children if e.type == "type_identifier")


def function_name(node: Node) -> Node | None:
    keywords = (child for child in node.children if child.type in ("init", "deinit", "subscript"))
    name = next(keywords, None) or node.child_by_field_name("name")
    return name or child_of_type(node, "simple_identifier")


def _type(walk: Walk, node: Node, scope: Nesting) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    keyword = node.child_by_field_name("declaration_kind")
    if name is None:
        return
    public = _PRIVATE.isdisjoint(modifiers(walk, node, name))
    if is_extension(node):
        prefix = f"{scope.prefix}{extended_type(walk.parsed, node)}."
        walk.enter(body, Nesting(scope.parent, prefix, "type", public))
    else:
        kind = _TYPES.get(keyword.type if keyword else "", "type")
        walk.enter(body, walk.define(node, name, kind, scope, body=body, public=public))


def _function(walk: Walk, node: Node, scope: Nesting) -> None:
    if name := function_name(node):
        body = child_of_type(node, "function_body", "computed_property")
        words = modifiers(walk, node, name)
        kind: Kind = "macro" if node.type == "macro_declaration" else scope.function_kind
        kind = "test" if any(word.partition(b"(")[0] == b"@Test" for word in words) else kind
        public = _PRIVATE.isdisjoint(words)
        walk.search(body, walk.define(node, name, kind, scope, body=body, public=public))


def _property(walk: Walk, node: Node, scope: Nesting) -> None:
    inner = scope
    for pattern in node.children_by_field_name("name") if scope.place != "local" else ():
        if name := pattern.child_by_field_name("bound_identifier"):
            inner = _define_property(walk, node, name, scope)
    walk.search(node, inner)


def _define_property(walk: Walk, node: Node, name: Node, scope: Nesting) -> Nesting:
    words = modifiers(walk, node, name)
    public = _PRIVATE.isdisjoint(words)
    if body := node.child_by_field_name("computed_value"):
        kind: Kind = "method" if scope.place == "type" else "variable"
        return walk.define(node, name, kind, scope, body=body, public=public)
    if scope.place == "top" or (b"static" in words and b"let" in words and public):
        kind = "constant" if b"let" in words else "variable"
        return walk.define(node, name, kind, scope, public=public)
    walk.define_field(node, name, scope, "property")
    return scope


def _enum_entry(walk: Walk, node: Node, scope: Nesting) -> None:
    for name in node.children_by_field_name("name"):
        walk.define_field(node, name, scope, "enum_member")


RULES = DefinitionRules(
    readers={
        **dict.fromkeys(_FUNCTIONS, _function),
        "class_declaration": _type,
        "protocol_declaration": _type,
        "typealias_declaration": _type,
        "associatedtype_declaration": _type,
        "property_declaration": _property,
        "protocol_property_declaration": _property,
        "enum_entry": _enum_entry,
    },
    nested=re.compile(rb"func |struct |class "),
    attributes=frozenset({"attribute"}),
    imports=frozenset({"import_declaration"}),
    keywords={"func": "function", **_TYPES},
)
