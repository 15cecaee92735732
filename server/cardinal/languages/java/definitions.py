"""Definitions in Java. Whatever is not private counts as public, since its package can use it."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.syntax.definitions.walk import DefinitionRules, Nesting, Walk, modifiers
from cardinal.syntax.facts import Kind

_DECLARATIONS: dict[str, Kind] = {
    "class_declaration": "class",
    "record_declaration": "class",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
    "method_declaration": "method",
    "constructor_declaration": "method",
    "compact_constructor_declaration": "method",
    "annotation_type_element_declaration": "method",
}


def _declaration(walk: Walk, node: Node, scope: Nesting) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None:
        return
    kind = _DECLARATIONS[node.type]
    public = b"private" not in modifiers(walk, node, name)
    inner = walk.define(node, name, kind, scope, body=body, public=public)
    components = node.child_by_field_name("parameters") if kind == "class" else None
    for component in components.named_children if components else ():
        walk.define_field(component, component.child_by_field_name("name"), inner, "property")
    if kind == "method":
        walk.search(body, inner)
    else:
        walk.enter(body, inner)


def _field(walk: Walk, node: Node, scope: Nesting) -> None:
    for declarator in node.children_by_field_name("declarator"):
        name = declarator.child_by_field_name("name")
        words = modifiers(walk, node, declarator)
        is_constant = node.type == "constant_declaration" or (
            b"static" in words and b"final" in words
        )
        inner = scope
        if name and is_constant and b"private" not in words:
            inner = walk.define(node, name, "constant", scope)
        else:
            walk.define_field(node, name, scope, "constant" if is_constant else "field")
        walk.search(declarator, inner)


def _enum_constant(walk: Walk, node: Node, scope: Nesting) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name and body:
        walk.enter(body, walk.define(node, name, "constant", scope, body=body))
    else:
        walk.define_field(node, name, scope, "enum_member")


RULES = DefinitionRules(
    readers={
        **dict.fromkeys(_DECLARATIONS, _declaration),
        "field_declaration": _field,
        "constant_declaration": _field,
        "enum_constant": _enum_constant,
    },
    containers=frozenset({"enum_body_declarations"}),
    # A method of an anonymous or local class.
    nested=re.compile(rb"public |protected |void |class "),
    function_head=r"(?:public|protected|private) (?![^(]{0,200}\b(?:record|class|enum|interface) )"
    r"[^(){};=@]{1,200}+\([^{};]{0,1000}+",
    attributes=frozenset({"annotation", "marker_annotation"}),
    imports=frozenset({"import_declaration", "package_declaration"}),
    keywords={"class": "class", "interface": "interface", "enum": "enum"},
    keeps_fields_apart=True,
)
