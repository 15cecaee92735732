"""Definitions in Elixir, where each is a call of a macro such as `def`.

A function's clauses are one definition, which starts at its `@doc` or `@spec`.
"""

from __future__ import annotations

import re
from textwrap import dedent

from tree_sitter import Node

from cardinal.syntax.definitions.walk import DefinitionRules, Draft, Nesting, Walk, child_of_type
from cardinal.syntax.doc_comments import HASH_STYLE, comment_above, without_cards
from cardinal.syntax.facts import Kind

_MODULES: dict[str, Kind] = {"defmodule": "module", "defprotocol": "interface", "defimpl": "module"}
_FUNCTIONS: dict[str, Kind] = {
    **dict.fromkeys(("def", "defp", "defdelegate", "defguard", "defguardp"), "function"),
    **dict.fromkeys(("defmacro", "defmacrop"), "macro"),
}
_SPECIFICATIONS: dict[str, Kind] = {
    **dict.fromkeys(("type", "typep", "opaque"), "type"),
    **dict.fromkeys(("callback", "macrocallback"), "function"),
}
# Attributes that describe the definition below them. `attr` and `slot` are Phoenix's.
_LEADING = frozenset(
    {"@doc", "@typedoc", "@spec", "@impl", "@deprecated", "@tag", "@dialyzer", "attr", "slot"}
)
_NOT_CONSTANTS = frozenset(
    {"behaviour", "compile", "derive", "enforce_keys", "moduletag", "describetag", "before_compile"}
    | {"after_compile", "optional_callbacks", "external_resource", "shortdoc", "on_load"}
)
_IMPORTS = frozenset({"alias", "import", "require", "use"})
_TESTS = frozenset({"test", "describe", "property"})


def _call_of(walk: Walk, node: Node) -> tuple[str, Node, list[Node]]:
    """The macro or `@attribute` that a statement applies, its name's node, and its arguments."""
    is_attribute = node.type == "unary_operator" and walk.source.startswith(b"@", node.start_byte)
    call = (node.child_by_field_name("operand") if is_attribute else node) or node
    target = call.child_by_field_name("target")
    if target is None or target.type != "identifier":
        return "", node, []
    arguments = child_of_type(call, "arguments")
    listed = [each for each in arguments.named_children if not each.is_extra] if arguments else []
    return "@" * is_attribute + walk.text(target), target, listed


def _block(walk: Walk, block: Node, scope: Nesting) -> None:
    lead: list[Node] = []
    previous: Draft | None = None
    for node in block.named_children:
        verb = _call_of(walk, node)[0]
        if verb in _LEADING:
            lead.append(node)
        elif not node.is_extra:
            count = len(walk.drafts)
            _statement(walk, node, scope)
            draft = walk.drafts[count] if len(walk.drafts) > count else None
            if draft and lead:
                _take_lead(walk, draft, lead)
            if draft and previous and not lead and _is_next_clause(previous, draft):
                previous.end_line = walk.drafts.pop().end_line
            else:
                previous = draft
            lead = []


def _is_next_clause(previous: Draft, draft: Draft) -> bool:
    return draft.kind in ("function", "macro") and draft.name == previous.name


def _take_lead(walk: Walk, draft: Draft, lead: list[Node]) -> None:
    row, comment = comment_above(walk.lines, lead[0].start_point[0], HASH_STYLE)
    calls = (_call_of(walk, node) for node in lead)
    docs = (_prose(walk, arguments) for verb, _, arguments in calls if verb.endswith("doc"))
    draft.lead_line = min(row + 1, draft.lead_line)
    draft.doc = next(filter(None, docs), "") or draft.doc or comment


def _prose(walk: Walk, arguments: list[Node]) -> str:
    if not arguments or arguments[0].type not in ("string", "sigil"):
        return ""
    parts = (each for each in arguments[0].named_children if not each.type.startswith("sigil"))
    return without_cards(dedent("".join(map(walk.text, parts))).strip())


def _statement(walk: Walk, node: Node, scope: Nesting) -> None:
    verb, target, arguments = _call_of(walk, node)
    block = child_of_type(node, "do_block")
    if node.type == "else_block":
        walk.enter(node, scope, _block)
    elif not arguments:
        walk.enter(block, scope, _block)
    elif verb in _MODULES:
        _module(walk, node, verb, arguments, scope)
    elif verb in _FUNCTIONS or (verb[:1] == "@" and verb[1:] in _SPECIFICATIONS):
        _function(walk, node, verb, arguments, scope)
    elif verb in _IMPORTS:
        walk.skip_import(node)
    elif verb in _TESTS and block and arguments[0].type == "string":
        walk.define_test(node, verb, arguments[0], block, scope)
    elif verb == "@moduledoc":
        if scope.parent:
            scope.parent.doc = _prose(walk, arguments) or scope.parent.doc
            walk.file_doc = walk.file_doc or scope.parent.doc
    elif verb.startswith("@") and verb[1:] not in _NOT_CONSTANTS:
        walk.define(node, target, "constant", scope, public=False)
    else:
        # As `if` and `for` do, which may define functions while the module compiles.
        walk.enter(block, scope, _block)


def _module(walk: Walk, node: Node, verb: str, arguments: list[Node], scope: Nesting) -> None:
    block, name = child_of_type(node, "do_block"), arguments[0]
    full_name = walk.text(name)
    options = arguments[-1].named_children if verb == "defimpl" else []
    for option in options:
        if walk.text(option).startswith("for: ") and (value := child_of_type(option, "alias")):
            name, full_name = value, f"{full_name}.{walk.text(value)}"
    owner, _, label = " ".join(full_name.split()).rpartition(".")
    inner = walk.define(node, name, _MODULES[verb], scope, body=block, label=label, owner=owner)
    if label and inner.parent:
        # The grammar has one node for all of `Shop.Cart`.
        inner.parent.name_column += max(walk.text(name).rfind(label), 0)
    walk.enter(block, inner, _block)


def _function(walk: Walk, node: Node, verb: str, arguments: list[Node], scope: Nesting) -> None:
    head = arguments[0]
    while (operator := head.child_by_field_name("operator")) and operator.type in ("when", "::"):
        head = head.child_by_field_name("left") or operator
    name = operator or head.child_by_field_name("target") or head
    # `def unquote(name)(conn)` has no name until it is compiled.
    if name.named_child_count or walk.text(name) == "unquote":
        return
    body = child_of_type(node, "do_block") or (arguments[0].next_sibling if arguments[1:] else None)
    kind = _FUNCTIONS.get(verb) or _SPECIFICATIONS[verb[1:]]
    walk.define(node, name, kind, scope, body=body, public=not verb.endswith("p"))


RULES = DefinitionRules(
    readers={"call": _statement},
    nested=re.compile(rb"\b(?:test|describe|property|defmodule) "),
    keywords={"def": "function", "defp": "function", "defmacro": "macro", "defmodule": "module"},
    comments=HASH_STYLE,
)
