"""Definitions in Ruby."""

from __future__ import annotations

import re
from dataclasses import replace

from tree_sitter import Node

from cardinal.languages.ruby.declarations import ATTRIBUTES, declared_members, symbols
from cardinal.syntax.definitions.walk import DefinitionRules, Nesting, Walk, child_of_type
from cardinal.syntax.doc_comments import HASH_STYLE
from cardinal.syntax.facts import FieldKind, Kind

_TEST_VERBS = frozenset(
    {"describe", "context", "it", "specify", "test", "feature", "scenario", "shared_examples"}
)
_IMPORTS = frozenset({"require", "require_relative", "autoload"})
_CLASS_MAKERS = (b"Struct.new", b"Class.new", b"Data.define")


def _namespace(walk: Walk, node: Node, scope: Nesting) -> None:
    path, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if path is None:
        return
    name = path.child_by_field_name("name") or path
    outer = path.child_by_field_name("scope")
    owner = walk.text(outer).strip(":").replace("::", ".") if outer else ""
    kind: Kind = "class" if node.type == "class" else "module"
    head = node.child_by_field_name("superclass") or path
    inner = walk.define(node, name, kind, scope, body=head.next_sibling, owner=owner)
    _members(walk, body, inner._replace(place="type"))


def _singleton_class(walk: Walk, node: Node, scope: Nesting) -> None:
    _members(walk, node.child_by_field_name("body"), scope._replace(place="type"))


def _members(walk: Walk, body: Node | None, scope: Nesting) -> None:
    """Enter a class's body, and note the methods that a bare `private` hides."""
    is_private = False
    for member in body.named_children if body else []:
        if member.type == "identifier" and walk.text(member) in ("private", "protected", "public"):
            is_private = walk.text(member) == "private"
        elif is_private and member.type == "method":
            name = member.child_by_field_name("name") or member
            walk.visibility[scope.prefix + walk.text(name)] = False
    walk.enter(body, scope)


def _method(walk: Walk, node: Node, scope: Nesting) -> None:
    if name := node.child_by_field_name("name"):
        head = node.child_by_field_name("parameters") or name
        owner = node.child_by_field_name("object")
        if owner is not None and owner.type == "constant":
            scope = _class_named(walk.text(owner), scope)
        inner = walk.define(node, name, scope.function_kind, scope, body=head.next_sibling)
        walk.search(node.child_by_field_name("body"), inner)


def _class_named(name: str, scope: Nesting) -> Nesting:
    """Where `def Cart.empty` defines its method: in that class, whatever lies around it."""
    is_own = f".{scope.prefix}".endswith(f".{name}.")
    return scope if is_own else scope._replace(prefix=f"{name}.", place="type")


def _assignment(walk: Walk, node: Node, scope: Nesting) -> None:
    name, value = node.child_by_field_name("left"), node.child_by_field_name("right")
    if name is None or value is None or name.type != "constant":
        walk.search(node, scope)
    elif walk.source.startswith(_CLASS_MAKERS, value.start_byte):
        block = value.child_by_field_name("block")
        inner = walk.define(node, name, "class", scope, body=block)
        for symbol in symbols(value):
            walk.define_field(symbol, symbol, inner, skip=len(":"))
        _members(walk, block.child_by_field_name("body") if block else None, inner)
    else:
        walk.define(node, name, "constant", scope)


def _call(walk: Walk, node: Node, scope: Nesting) -> None:
    method, block = node.child_by_field_name("method"), node.child_by_field_name("block")
    arguments = node.child_by_field_name("arguments")
    first = arguments.named_child(0) if arguments and arguments.named_child_count else None
    verb = walk.text(method) if method else ""
    if scope.place == "type" and node.child_by_field_name("receiver") is None:
        for symbol in declared_members(walk.parsed, node, verb):
            kind: FieldKind = "field" if verb in ATTRIBUTES else "property"
            walk.define_field(node, symbol, scope, kind, skip=len(":"))
    if verb in _IMPORTS:
        walk.skip_import(node)
    elif verb in _TEST_VERBS and block and first:
        walk.define_test(node, verb, first, block, scope)
    elif verb == "define_method" and block and first and first.type == "simple_symbol":
        walk.define(node, first, "method", scope, body=block, label=walk.text(first)[1:])
    elif arguments and child_of_type(arguments, "method", "singleton_method"):
        walk.enter(arguments, scope._replace(public=scope.public and "private" not in verb))
    elif verb in ("private", "private_class_method", "private_constant") and arguments:
        for symbol in arguments.named_children:
            walk.visibility[scope.prefix + walk.text(symbol).lstrip(":")] = False
    elif block and scope.place == "type":
        # As in `included do ... end`, whose methods belong to the class.
        walk.enter(block, scope)
    else:
        walk.search(node, scope)


def _hide_private(walk: Walk) -> None:
    for draft in walk.drafts:
        draft.public = draft.public and draft.qualified_name not in walk.visibility


RULES = DefinitionRules(
    readers={
        "class": _namespace,
        "module": _namespace,
        "singleton_class": _singleton_class,
        "method": _method,
        "singleton_method": _method,
        "assignment": _assignment,
        "call": _call,
    },
    containers=frozenset(
        {"body_statement", "if", "unless", "then", "else", "elsif", "begin", "rescue"}
        | {"if_modifier", "unless_modifier"}
    ),
    nested=re.compile(rb"def |class |\bdo\b"),
    keywords={"def": "function", "class": "class", "module": "module"},
    # RDoc reads past a blank line.
    comments=replace(HASH_STYLE, set_off=re.compile("#")),
    finish=_hide_private,
)
