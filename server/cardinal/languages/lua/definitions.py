"""Definitions in Lua. A function in a table is named after the table, as `Cart.total`."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.syntax.definitions.walk import DefinitionRules, Nesting, Walk, child_of_type
from cardinal.syntax.doc_comments import CommentStyle
from cardinal.syntax.facts import Kind

_TEST_VERBS = frozenset({"describe", "context", "it", "test", "spec", "pending"})
_PATH = re.compile(r"[\w.:]{1,200}")


def _define(walk: Walk, node: Node, path: Node, value: Node | None, scope: Nesting) -> None:
    """Record what `node` gives the name `path`, if that is worth finding, and look inside it."""
    name = path.child_by_field_name("field") or path.child_by_field_name("method") or path
    written = walk.text(path)
    is_function = value is not None and value.type.startswith("function_de")
    is_table = value is not None and value.type == "table_constructor"
    # A table's other fields are found through it, and local variables through their function.
    is_variable = scope.place == "top" and node.type != "field"
    if not _PATH.fullmatch(written) or not (is_function or is_variable):
        if is_table and node.type == "field" and path.type == "identifier":
            walk.enter(value, scope._replace(prefix=f"{scope.prefix}{written}."))
        else:
            walk.search(value, scope)
        return
    owner = written.replace(":", ".").rpartition(".")[0]
    public = not walk.source.startswith(b"local ", node.start_byte)
    if value is not None and is_function:
        kind: Kind = "method" if ":" in written else "function"
        parameters = value.child_by_field_name("parameters")
        body = parameters.next_sibling if parameters else None
        inner = walk.define(node, name, kind, scope, body=body, public=public, owner=owner)
        walk.search(value.child_by_field_name("body"), inner)
        return
    kind = "constant" if walk.text(name).isupper() and not is_table else "variable"
    body = value if is_table else None
    inner = walk.define(node, name, kind, scope, body=body, public=public, owner=owner)
    # A local table is what a module returns, so its functions are public.
    walk.enter(value, inner._replace(public=True) if is_table else inner.local())


def _function(walk: Walk, node: Node, scope: Nesting) -> None:
    if path := node.child_by_field_name("name"):
        _define(walk, node, path, node, scope)


def _assignment(walk: Walk, node: Node, scope: Nesting) -> None:
    statement = child_of_type(node, "assignment_statement") or node
    names = child_of_type(statement, "variable_list")
    values = child_of_type(statement, "expression_list")
    if names is None or values is None:
        return
    paths, assigned = names.children_by_field_name("name"), values.children_by_field_name("value")
    for path, value in zip(paths, assigned, strict=False):
        if walk.source.startswith((b"require(", b"require ", b'require"'), value.start_byte):
            walk.skip_import(node)
        else:
            _define(walk, node, path, value, scope)


def _field(walk: Walk, node: Node, scope: Nesting) -> None:
    if name := node.child_by_field_name("name"):
        _define(walk, node, name, node.child_by_field_name("value"), scope)
    else:
        walk.search(node, scope)


def _call(walk: Walk, node: Node, scope: Nesting) -> None:
    verb, arguments = node.child_by_field_name("name"), node.child_by_field_name("arguments")
    if verb and arguments and walk.text(verb) in _TEST_VERBS:
        title = child_of_type(arguments, "string")
        block = child_of_type(arguments, "function_definition")
        if title and block:
            walk.define_test(node, walk.text(verb), title, block, scope)
            return
    walk.search(node, scope)


RULES = DefinitionRules(
    readers={
        "function_declaration": _function,
        "variable_declaration": _assignment,
        "assignment_statement": _assignment,
        "field": _field,
        "function_call": _call,
    },
    containers=frozenset(
        {"return_statement", "expression_list", "table_constructor", "do_statement", "block"}
        | {"if_statement", "elseif_statement", "else_statement"}
    ),
    nested=re.compile(rb"function\b"),
    keywords={"function": "function"},
    comments=CommentStyle(
        ("--",), False, re.compile(r"""(?<!\S)--[^"\n]*$""", re.M), re.compile(r"---(?!-)")
    ),
)
