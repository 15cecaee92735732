"""Definitions in PHP."""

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

_DECLARATIONS: dict[str, Kind] = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "trait_declaration": "trait",
    "enum_declaration": "enum",
    "function_definition": "function",
    "method_declaration": "method",
}
_CALL = re.compile(rb"""(define|describe|it|test)\(\s*["']""")


def _declaration(walk: Walk, node: Node, scope: Nesting) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None:
        return
    kind = _DECLARATIONS[node.type]
    public = b"private" not in modifiers(walk, node, name)
    inner = walk.define(node, name, kind, scope, body=body, public=public)
    if kind in ("function", "method"):
        walk.search(body, inner)
        parameters = node.child_by_field_name("parameters")
        for each in parameters.named_children if parameters else ():
            if each.type == "property_promotion_parameter":
                walk.define_field(each, each.child_by_field_name("name"), scope, skip=len("$"))
    else:
        walk.enter(body, inner)


def _constants(walk: Walk, node: Node, scope: Nesting) -> None:
    for element in node.named_children:
        if element.type != "const_element":
            continue
        if b"private" in modifiers(walk, node, element):
            walk.define_field(node, element.child(0), scope, "constant")
        else:
            walk.define(node, element.child(0), "constant", scope)


def _properties(walk: Walk, node: Node, scope: Nesting) -> None:
    for element in node.named_children:
        if element.type == "property_element":
            walk.define_field(node, element.child(0), scope, skip=len("$"))
    walk.search(node, scope)


def _enum_case(walk: Walk, node: Node, scope: Nesting) -> None:
    walk.define_field(node, node.child_by_field_name("name"), scope, "enum_member")


def _statement(walk: Walk, node: Node, scope: Nesting) -> None:
    """Read `define("X", ...)`, and the test blocks of Pest."""
    call = _CALL.match(walk.source, node.start_byte)
    arguments = node.child(0).child_by_field_name("arguments") if call else None
    if call is None or arguments is None or arguments.named_child_count < 2:
        walk.search(node, scope)
        return
    title = arguments.named_child(0)
    if call[1] == b"define":
        if name := child_of_type(title.child(0), "string_content"):
            walk.define(node, name, "constant", scope)
    elif body := arguments.named_child(1).child(0).child_by_field_name("body"):
        walk.define_test(node, call[1].decode(), title, body, scope)


RULES = DefinitionRules(
    readers={
        **dict.fromkeys(_DECLARATIONS, _declaration),
        "const_declaration": _constants,
        "property_declaration": _properties,
        "enum_case": _enum_case,
        "expression_statement": _statement,
    },
    containers=frozenset(
        {"namespace_definition", "compound_statement", "if_statement", "else_clause", "colon_block"}
    ),
    nested=re.compile(rb"function &?\w|it\(['\"]|test\(['\"]"),
    function_head=r"(?:[a-z]++ ){0,3}function &?\w++ ?\([^{};]{0,1000}+",
    attributes=frozenset({"attribute_list"}),
    imports=frozenset({"namespace_use_declaration"}),
    openers=frozenset({"php_tag"}),
    keywords={"function": "function", "class": "class", "interface": "interface", "trait": "trait"},
    keeps_fields_apart=True,
)
