"""Definitions in Go."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.syntax.definitions.walk import DefinitionRules, Nesting, Walk
from cardinal.syntax.doc_comments import C_STYLE, comment_above
from cardinal.syntax.facts import Kind

_SHAPES: dict[str, Kind] = {"struct_type": "struct", "interface_type": "interface"}


def receiver_type(method: Node) -> Node | None:
    """The `T` of `func (t *T[K]) f()`."""
    receiver = method.child_by_field_name("receiver")
    parameters = receiver.named_children if receiver else []
    node = parameters[0].child_by_field_name("type") if parameters else None
    while node is not None and node.named_child_count:
        node = node.named_child(0)
    return node


def _function(walk: Walk, node: Node, scope: Nesting) -> None:
    if name := node.child_by_field_name("name"):
        receiver = receiver_type(node)
        walk.define(
            node,
            name,
            "method" if receiver else scope.function_kind,
            scope,
            body=node.child_by_field_name("body"),
            public=walk.text(name)[:1].isupper(),
            owner=walk.text(receiver) if receiver else "",
        )


def specs(declaration: Node) -> list[tuple[Node, Node]]:
    """Each spec with its span, which takes in the keyword unless the specs are in parentheses."""
    first = declaration.child(min(1, declaration.child_count - 1))
    if first.type in ("(", "var_spec_list", "import_spec_list"):
        group = first if first.is_named else declaration
        return [(spec, spec) for spec in group.named_children if not spec.is_extra]
    return [(first, declaration)]


def _types(walk: Walk, node: Node, scope: Nesting) -> None:
    for spec, span in specs(node):
        name, shape = spec.child_by_field_name("name"), spec.child_by_field_name("type")
        if name is None or shape is None:
            continue
        kind = _SHAPES.get(shape.type, "type")
        body = shape.child(1) if kind != "type" else None
        inner = walk.define(
            span, name, kind, scope, body=body, public=walk.text(name)[:1].isupper()
        )
        if kind == "interface":
            walk.enter(shape, inner)
        elif kind == "struct" and body is not None:
            for field in body.named_children:
                for field_name in field.children_by_field_name("name"):
                    if field_name.is_named and walk.text(field_name) != "_":
                        walk.define_field(field, field_name, inner)


def _values(walk: Walk, node: Node, scope: Nesting) -> None:
    kind: Kind = "constant" if node.type == "const_declaration" else "variable"
    for spec, span in specs(node):
        for name in spec.children_by_field_name("name"):
            label = walk.text(name)
            if label != "_" and name.is_named:
                walk.define(span, name, kind, scope, public=label[:1].isupper())


def _package(walk: Walk, node: Node, scope: Nesting) -> None:
    walk.skip_import(node)
    walk.file_doc = comment_above(walk.lines, node.start_point[0], C_STYLE)[1]


RULES = DefinitionRules(
    readers={
        "function_declaration": _function,
        "method_declaration": _function,
        "method_elem": _function,
        "type_declaration": _types,
        "const_declaration": _values,
        "var_declaration": _values,
        "package_clause": _package,
    },
    function_head=r"func [^\n]{1,1000}",
    imports=frozenset({"import_declaration"}),
    keywords={"func": "function", "type": "type"},
)
