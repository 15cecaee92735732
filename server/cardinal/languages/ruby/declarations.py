"""Calls in a class's body that declare members, such as `attr_reader` and `has_many`."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.syntax.tree import Parsed

ATTRIBUTES = frozenset(
    f"{prefix}attr_{access}"
    for prefix in ("", "c", "m")
    for access in ("reader", "writer", "accessor")
) | {"class_attribute"}
TO_ONE = frozenset({"belongs_to", "has_one"})
TO_MANY = frozenset({"has_many", "has_and_belongs_to_many"})
# Only their first symbol names a member.
_ONE_NAME = TO_ONE | TO_MANY | {"scope", "attribute", "alias_method"}
_MANY_NAMES = ATTRIBUTES | {"delegate"}


def symbols(call: Node) -> list[Node]:
    arguments = call.child_by_field_name("arguments")
    return [e for e in arguments.named_children if e.type == "simple_symbol"] if arguments else []


def options(parsed: Parsed, call: Node) -> dict[str, str]:
    """The keyword arguments, with symbols and strings as their bare text."""
    arguments = call.child_by_field_name("arguments")
    pairs = [e for e in arguments.named_children if e.type == "pair"] if arguments else []
    return {
        parsed.text(pair.children[0]).strip(":"): parsed.text(pair.children[-1]).strip(":\"'")
        for pair in pairs
    }


def declared_members(parsed: Parsed, call: Node, verb: str) -> list[Node]:
    """The symbols that become members of the class under their own names."""
    if verb in _ONE_NAME:
        return symbols(call)[:1]
    if verb not in _MANY_NAMES or (verb == "delegate" and "prefix" in options(parsed, call)):
        return []
    return symbols(call)
