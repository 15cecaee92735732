"""Definitions in Kotlin. A companion object's members belong to its class."""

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


def _type(walk: Walk, node: Node, scope: Nesting) -> None:
    name = node.child_by_field_name("name") or child_of_type(node, "identifier")
    if name is None:
        return
    words = modifiers(walk, node, name)
    kind: Kind = "type" if node.type == "type_alias" else "class"
    kind = "interface" if b"interface" in words else "enum" if b"enum" in words else kind
    body = child_of_type(node, "class_body", "enum_class_body")
    inner = walk.define(node, name, kind, scope, body=body, public=b"private" not in words)
    constructor = child_of_type(node, "primary_constructor")
    parameters = child_of_type(constructor, "class_parameters") if constructor else None
    for parameter in parameters.named_children if parameters else ():
        if any(child.type in ("val", "var") for child in parameter.children):
            walk.define_field(parameter, child_of_type(parameter, "identifier"), inner, "property")
    walk.enter(body, inner)


def _enum_entry(walk: Walk, node: Node, scope: Nesting) -> None:
    walk.define_field(node, child_of_type(node, "identifier"), scope, "enum_member")
    walk.search(node, scope)


def _function(walk: Walk, node: Node, scope: Nesting) -> None:
    keyword = (child for child in node.children if child.type == "constructor")
    name = node.child_by_field_name("name") or next(keyword, None)
    if name is None:
        return
    body = child_of_type(node, "function_body", "block")
    public = b"private" not in modifiers(walk, node, name)
    label = walk.text(name).strip("`")
    kind = scope.function_kind
    walk.search(body, walk.define(node, name, kind, scope, body=body, public=public, label=label))


def _property(walk: Walk, node: Node, scope: Nesting) -> None:
    variable = child_of_type(node, "variable_declaration")
    name = child_of_type(variable, "identifier") if variable else None
    if name is not None and scope.place != "local":
        words = modifiers(walk, node, name)
        public = b"private" not in words
        if accessor := child_of_type(node, "getter", "setter"):
            kind: Kind = "method" if scope.place == "type" else "variable"
            scope = walk.define(node, name, kind, scope, body=accessor, public=public)
        elif scope.place == "top" or (b"const" in words and public):
            kind = "constant" if b"val" in words else "variable"
            scope = walk.define(node, name, kind, scope, public=public)
        else:
            walk.define_field(node, name, scope, "property")
    walk.search(node, scope)


RULES = DefinitionRules(
    readers={
        "class_declaration": _type,
        "object_declaration": _type,
        "type_alias": _type,
        "function_declaration": _function,
        "secondary_constructor": _function,
        "property_declaration": _property,
        "enum_entry": _enum_entry,
    },
    containers=frozenset({"companion_object", "class_body"}),
    nested=re.compile(rb"fun |class "),
    attributes=frozenset({"annotation"}),
    imports=frozenset({"import", "package_header", "file_annotation"}),
    keywords={"fun": "function", "class": "class", "interface": "interface", "object": "class"},
    keeps_fields_apart=True,
    comments=CommentStyle(between=re.compile(r"\s*@(?!file:)[\w.:]+(?:\(.*\))?\s*$")),
)
