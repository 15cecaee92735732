"""Definitions in Python."""

from __future__ import annotations

import re
from inspect import cleandoc

from tree_sitter import Node

from cardinal.syntax.definitions.walk import DefinitionRules, Nesting, Walk
from cardinal.syntax.doc_comments import HASH_STYLE, without_cards
from cardinal.syntax.facts import FieldKind, Kind

_ENUM = re.compile(r"\(.*(?:Enum|Flag|Choices)\b")
_TUPLES = ("pattern_list", "tuple_pattern")
# It only finds candidates, and the tree decides.
_ASSIGNED = re.compile(rb"self\.(\w++)(?= ?: ?\S| *+=[^=]|,[\w., *]{1,200}+\)? ?= )")


def _definition(walk: Walk, outer: Node, scope: Nesting) -> None:
    node = outer.child_by_field_name("definition") or outer
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None:
        return
    is_class = node.type == "class_definition"
    label = walk.text(name)
    inner = walk.define(
        outer,
        name,
        "class" if is_class else scope.function_kind,
        scope,
        body=body,
        public=not label.startswith("_") or label.endswith("__"),
        doc=_docstring(walk, body.named_child(0)) if body and body.named_child_count else "",
    )
    if is_class:
        walk.enter(body, inner, _class_body)
    else:
        walk.search(body, inner)


def _class_body(walk: Walk, body: Node, scope: Nesting) -> None:
    """Read a class's members, and then the attributes that only its methods assign."""
    members = body.named_children
    walk.read(members, scope)
    if not _ASSIGNED.search(walk.source, body.start_byte, body.end_byte):
        return
    constructors = [
        each for each in members if walk.source.startswith(b"def __init__", each.start_byte)
    ]
    seen: set[bytes] = set()
    for part in (*constructors, body):
        for match in _ASSIGNED.finditer(walk.source, part.start_byte, part.end_byte):
            if match[1] in seen:
                continue
            name = body.descendant_for_byte_range(*match.span(1))
            if statement := _assignment_to(name, match.start(), body):
                seen.add(match[1])
                walk.define_field(statement, name, scope)


def _assignment_to(name: Node | None, start: int, class_body: Node) -> Node | None:
    """The assignment to the attribute that begins at `start`, if it is in this very class."""
    target = name.parent if name else None
    if target is None or target.type != "attribute" or target.start_byte != start:
        return None
    statement = target.parent
    if statement is not None and statement.type in _TUPLES:
        target, statement = statement, statement.parent
    if statement is None or statement.type != "assignment" or statement.child(0) != target:
        return None
    node = class_body.child_with_descendant(statement)
    while node is not None and node != statement:
        if node.type == "class_definition":
            return None
        node = node.child_with_descendant(statement)
    return statement


def _field_kind(scope: Nesting, statement: Node) -> FieldKind:
    has_value = statement.child(0).child_by_field_name("right") is not None
    is_member = has_value and scope.parent and _ENUM.search(scope.parent.signature)
    return "enum_member" if is_member else "field"


def _assignment(walk: Walk, statement: Node, scope: Nesting) -> None:
    if scope.place == "local":
        return
    node: Node | None = statement.child(0)
    while node is not None and node.type == "assignment":
        left, node = node.child_by_field_name("left"), node.child_by_field_name("right")
        is_tuple = left is not None and left.type in _TUPLES
        for name in left.named_children if left and is_tuple else [left]:
            if name is None or name.type != "identifier":
                continue
            label = walk.text(name)
            public = not label.startswith("_")
            if scope.place == "type":
                if not label.endswith("__"):
                    walk.define_field(statement, name, scope, _field_kind(scope, statement))
            elif public or label.isupper():
                kind: Kind = "constant" if label.isupper() else "variable"
                doc = _docstring(walk, statement.next_named_sibling)
                walk.define(statement, name, kind, scope, public=public, doc=doc)


def _type_alias(walk: Walk, node: Node, scope: Nesting) -> None:
    name = node.child_by_field_name("left")
    while name is not None and name.named_child_count:
        name = name.named_child(0)
    if name is not None and scope.place == "top":
        walk.define(node, name, "type", scope, public=not walk.text(name).startswith("_"))


def _if(walk: Walk, node: Node, scope: Nesting) -> None:
    # What a script does when it is run defines nothing for its importers.
    if walk.source.startswith(b"if __name__", node.start_byte) or scope.place == "local":
        walk.search(node, scope)
    else:
        walk.enter(node, scope)


def _docstring(walk: Walk, statement: Node | None) -> str:
    if statement is None or statement.type != "expression_statement":
        return ""
    string = statement.child(0)
    if string.type != "string" or string.child_count != 3:
        return ""
    return without_cards(cleandoc(walk.text(string.child(1))).strip())


def _module_docstring(walk: Walk) -> None:
    statements = (node for node in walk.parsed.tree.root_node.children if not node.is_extra)
    walk.file_doc = _docstring(walk, next(statements, None))


RULES = DefinitionRules(
    readers={
        "function_definition": _definition,
        "class_definition": _definition,
        "decorated_definition": _definition,
        "expression_statement": _assignment,
        "type_alias_statement": _type_alias,
        "if_statement": _if,
    },
    containers=frozenset(
        {"block", "elif_clause", "else_clause", "try_statement", "except_clause", "finally_clause"}
        | {"with_statement"}
    ),
    nested=re.compile(rb"def |class "),
    attributes=frozenset({"decorator"}),
    imports=frozenset({"import_statement", "import_from_statement", "future_import_statement"}),
    keywords={"def": "function", "class": "class"},
    comments=HASH_STYLE,
    finish=_module_docstring,
)
