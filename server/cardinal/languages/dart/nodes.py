"""The grammar's flat shapes: a type, or a signature and its body, are siblings without a parent."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.syntax.definitions.walk import child_of_type

CONSTRUCTORS = (
    "constructor_signature",
    "constant_constructor_signature",
    "factory_constructor_signature",
    "redirecting_factory_constructor_signature",
)
ACCESSORS = ("getter_signature", "setter_signature")
SIGNATURES = ("function_signature", "operator_signature", *ACCESSORS, *CONSTRUCTORS)
VARIABLE_LISTS = ("static_final_declaration_list", "initialized_identifier_list", "identifier_list")
TYPE_PARTS = frozenset(
    {"type_identifier", "type_arguments", "nullable_type", "function_type", "record_type"}
    | {"void_type", "inferred_type"}
)


def function_name(signature: Node) -> Node | None:
    """For a constructor, its own name or else its class's."""
    names = []
    for child in signature.named_children:
        if child.type == "formal_parameter_list":
            break
        if child.type == "identifier":
            names.append(child)
    if names or signature.type != "operator_signature":
        return names[-1] if names else None
    return next((each.next_sibling for each in signature.children if each.type == "operator"), None)


def type_name(declaration: Node) -> Node | None:
    if declaration.type != "type_alias":
        named = child_of_type(declaration, "mixin_application_class") or declaration
        return child_of_type(named, "identifier")
    # `typedef Result Name(int a)` has its name last, and `typedef Name = Type` first.
    names = [child for child in declaration.children if child.type == "type_identifier"]
    is_old = child_of_type(declaration, "formal_parameter_list") is not None
    return names[-1 if is_old else 0] if names else None


def type_body(declaration: Node) -> Node | None:
    return child_of_type(declaration, "class_body", "enum_body", "extension_body")


def extended_type(extension: Node) -> str:
    parts = extension.children_by_field_name("class")
    return ".".join((e.text or b"").decode() for e in parts if e.type == "type_identifier")
