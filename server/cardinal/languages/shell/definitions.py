"""Definitions in shell scripts."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.syntax.definitions.walk import DefinitionRules, Nesting, Walk
from cardinal.syntax.doc_comments import HASH_STYLE


def _function(walk: Walk, node: Node, scope: Nesting) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is not None:
        # The shell has one namespace for functions, wherever they are defined.
        where = scope if scope.parent else Nesting()
        public = not walk.text(name).startswith("_")
        walk.search(body, walk.define(node, name, "function", where, body=body, public=public))


def _assignment(walk: Walk, node: Node, scope: Nesting) -> None:
    is_declared = node.type == "declaration_command"
    for assignment in node.named_children if is_declared else [node]:
        name = assignment.child_by_field_name("name")
        if name and scope.place == "top" and walk.text(name).isupper():
            walk.define(node, name, "constant", scope)


RULES = DefinitionRules(
    readers={
        "function_definition": _function,
        "variable_assignment": _assignment,
        "declaration_command": _assignment,
    },
    nested=re.compile(rb"\(\)|function "),
    comments=HASH_STYLE,
)
