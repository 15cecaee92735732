"""Definitions in Scala 2 and 3. A companion object has the name of its class."""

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
    "class_definition": "class",
    "object_definition": "class",
    "given_definition": "class",
    "package_object": "module",
    "trait_definition": "trait",
    "enum_definition": "enum",
    "type_definition": "type",
}
_TEST_CALLS = frozenset({"test", "it", "describe", "property", "suite", "Feature", "Scenario"})
_TEST_OPERATORS = frozenset({"in", "should", "must", "can", "when", "-", ">>"})
_BLOCKS = ("block", "indented_block", "colon_argument")


def _is_public(walk: Walk, node: Node, name: Node) -> bool:
    """`private[shop]` still shows it to other files."""
    return b"private" not in modifiers(walk, node, name)


def _type(walk: Walk, node: Node, scope: Nesting) -> None:
    body = node.child_by_field_name("body")
    # A given may have no name but its type's.
    name = node.child_by_field_name("name") or node.child_by_field_name("return_type")
    if name is None:
        return
    kind = _TYPES[node.type]
    if body is not None and not body.type.endswith("_body"):
        kind = "constant"
    label = "" if node.child_by_field_name("name") else f"given {walk.text(name)}"
    public = _is_public(walk, node, name)
    inner = walk.define(node, name, kind, scope, body=body, public=public, label=label)
    if kind != "constant":
        walk.enter(body, inner)


def _function(walk: Walk, node: Node, scope: Nesting) -> None:
    if name := node.child_by_field_name("name"):
        body, label = node.child_by_field_name("body"), walk.text(name).strip("`")
        public, kind = _is_public(walk, node, name), scope.function_kind
        inner = walk.define(node, name, kind, scope, body=body, public=public, label=label)
        walk.search(body, inner)


def _value(walk: Walk, node: Node, scope: Nesting) -> None:
    name = node.child_by_field_name("pattern") or node.child_by_field_name("name")
    if name is not None and name.type == "identifier" and scope.place != "local":
        public, is_fixed = _is_public(walk, node, name), node.type.startswith("val")
        if scope.place == "top" or (is_fixed and public and walk.text(name)[:1].isupper()):
            kind: Kind = "constant" if is_fixed else "variable"
            scope = walk.define(node, name, kind, scope, public=public)
        else:
            walk.define_field(node, name, scope)
    walk.search(node, scope)


def _enum_case(walk: Walk, node: Node, scope: Nesting) -> None:
    walk.define_field(node, node.child_by_field_name("name"), scope, "enum_member")


def _package(walk: Walk, node: Node, scope: Nesting) -> None:
    if body := node.child_by_field_name("body"):
        walk.enter(body, scope)
    else:
        walk.skip_import(node)


def _call(walk: Walk, node: Node, scope: Nesting) -> None:
    """`test("adds") { ... }`"""
    head, block = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if head and block and head.type == "call_expression" and block.type in _BLOCKS:
        verb, arguments = head.named_children[0], head.named_children[-1]
        if walk.text(verb) in _TEST_CALLS and (title := child_of_type(arguments, "string")):
            walk.define_test(node, walk.text(verb), title, block, scope)
            return
    walk.search(node, scope)


def _infix(walk: Walk, node: Node, scope: Nesting) -> None:
    """`"A cart" should { ... }`, or `it should "add" in { ... }`"""
    title, block = node.child_by_field_name("left"), node.child_by_field_name("right")
    operator = node.child_by_field_name("operator")
    if title and title.type == "infix_expression":
        title = title.child_by_field_name("right")
    is_test = operator is not None and walk.text(operator) in _TEST_OPERATORS
    if is_test and title and block and title.type == "string" and block.type in _BLOCKS:
        walk.define_test(node, "test", title, block, scope)
    else:
        walk.search(node, scope)


RULES = DefinitionRules(
    readers={
        **dict.fromkeys(_TYPES, _type),
        **dict.fromkeys(("function_definition", "function_declaration"), _function),
        **dict.fromkeys(("val_definition", "var_definition"), _value),
        **dict.fromkeys(("val_declaration", "var_declaration"), _value),
        **dict.fromkeys(("simple_enum_case", "full_enum_case"), _enum_case),
        "package_clause": _package,
        "call_expression": _call,
        "infix_expression": _infix,
    },
    containers=frozenset({"extension_definition", "enum_case_definitions"}),
    nested=re.compile(rb'def |class |object |trait |"\)? ?(?:[{:]|[a-z>-]{1,6} ?[{:])'),
    attributes=frozenset({"annotation"}),
    imports=frozenset({"import_declaration", "export_declaration"}),
    keywords={"def": "function", "class": "class", "object": "class", "trait": "trait"},
    comments=CommentStyle(between=re.compile(r"\s*@[\w.]+(?:\(.*\))?\s*$")),
)
