"""Fields of classes, and the members of TypeScript's enums, interfaces and object types."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.syntax.definitions.walk import Nesting, Walk

# A constructor's parameter with one of these is also a field.
FIELD_MODIFIERS = ("accessibility_modifier", "readonly", "override_modifier")

_ASSIGNED = re.compile(rb"this\.(#?[\w$]++) *+=[^=]")
_COMBINED = ("intersection_type", "union_type", "parenthesized_type")
# Inside these, `this` is another object.
_OWN_THIS = ("class", "class_declaration", "function_expression", "function_declaration", "object")


def define_property(walk: Walk, node: Node, scope: Nesting) -> None:
    name = node.child_by_field_name("name") or node.child_by_field_name("property")
    if name is not None and name.type != "computed_property_name":
        walk.define_field(node, name, scope, "property", skip=name.type == "string")


def define_members(walk: Walk, declaration: Node, scope: Nesting) -> None:
    """The members of an enum, or of the object types that an alias combines."""
    if body := declaration.child_by_field_name("body"):
        for member in body.named_children:
            if not member.is_extra:
                name = member.child_by_field_name("name") or member
                walk.define_field(member, name, scope, "enum_member", skip=name.type == "string")
    for shape in object_types(declaration.child_by_field_name("value")):
        for member in shape.named_children:
            if member.type != "index_signature":
                define_property(walk, member, scope)


def object_types(aliased: Node | None) -> list[Node]:
    parts = [aliased] if aliased else []
    for part in parts:
        parts += part.named_children if part.type in _COMBINED else ()
    return [part for part in parts if part.type == "object_type"]


def define_implied_fields(walk: Walk, body: Node, scope: Nesting) -> None:
    """The fields that a constructor's parameters make or, in JavaScript, assignments."""
    if walk.parsed.grammar == "javascript":
        seen: set[bytes] = set()
        for match in _ASSIGNED.finditer(walk.source, body.start_byte, body.end_byte):
            name = None if match[1] in seen else body.descendant_for_byte_range(*match.span(1))
            if name is not None and (assignment := _assignment_to(name, body)):
                seen.add(match[1])
                walk.define_field(assignment, name, scope, "property")
        return
    for member in body.named_children:
        name, listed = member.child_by_field_name("name"), member.child_by_field_name("parameters")
        if name is None or listed is None or walk.text(name) != "constructor":
            continue
        for each in listed.named_children:
            if any(child.type in FIELD_MODIFIERS for child in each.children):
                walk.define_field(each, each.child_by_field_name("pattern"), scope, "property")


def _assignment_to(name: Node, class_body: Node) -> Node | None:
    node = class_body.child_with_descendant(name)
    assignment = None
    while node is not None and node != name:
        if node.type in _OWN_THIS:
            return None
        assignment = node if node.type == "assignment_expression" else assignment
        node = node.child_with_descendant(name)
    return assignment if name.type.endswith("property_identifier") else None
