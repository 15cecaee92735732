"""Definitions in Rust."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.languages.rust.testing import is_test_attribute
from cardinal.syntax.definitions.walk import DefinitionRules, Nesting, Walk
from cardinal.syntax.doc_comments import CommentStyle, leading_comment
from cardinal.syntax.facts import FieldKind, Kind

_ITEMS: dict[str, Kind] = {
    "function_item": "function",
    "function_signature_item": "function",
    "struct_item": "struct",
    "union_item": "struct",
    "enum_item": "enum",
    "trait_item": "trait",
    "type_item": "type",
    "mod_item": "module",
    "const_item": "constant",
    "static_item": "constant",
    "macro_definition": "macro",
}


def implemented_type(implementation: Node) -> Node | None:
    """The `Foo` of `impl Trait for &a::Foo<T>`."""
    node = implementation.child_by_field_name("type")
    while node and (
        inner := node.child_by_field_name("type")
        or node.child_by_field_name("name")
        or node.child_by_field_name("trait")
    ):
        node = inner
    return node


def _item(walk: Walk, node: Node, scope: Nesting) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    kind = _ITEMS[node.type]
    if name is None or walk.text(name) == "_":
        return
    if kind == "module" and body is None:
        walk.skip_import(node)
        return
    if (kind == "constant" and scope.place == "local") or (
        kind == "type" and scope.place == "type"
    ):
        return
    public = walk.source.startswith(b"pub", node.start_byte) or scope.all_public or kind == "macro"
    if kind == "macro":
        body = name.next_sibling
    kind = scope.function_kind if kind == "function" else kind
    is_test = kind in ("function", "method", "module") and _is_marked_as_test(walk)
    inner = walk.define(node, name, kind, scope, body=body, public=public and not is_test)
    if is_test and inner.parent:
        inner.parent.kind = "test"
    if kind == "trait":
        walk.enter(body, inner._replace(all_public=True))
    elif kind == "module":
        # What a private module marks `pub` is still there for its parent to export.
        walk.enter(body, inner._replace(public=scope.public))
    elif kind in ("function", "method"):
        walk.search(body, inner)
    elif kind in ("struct", "enum") and body is not None:
        for member in body.named_children:
            member_kind: FieldKind = "enum_member" if kind == "enum" else "field"
            walk.define_field(member, member.child_by_field_name("name"), inner, member_kind)


def _implementation(walk: Walk, node: Node, scope: Nesting) -> None:
    if owner := implemented_type(node):
        members = scope._replace(
            prefix=f"{scope.prefix}{' '.join(walk.text(owner).split())}.",
            place="type",
            all_public=node.child_by_field_name("trait") is not None,
        )
        reader = _test_members if _is_marked_as_test(walk) else None
        walk.enter(node.child_by_field_name("body"), members, reader)


def _test_members(walk: Walk, body: Node, scope: Nesting) -> None:
    known = len(walk.drafts)
    walk.read(body.named_children, scope._replace(public=False))
    for draft in walk.drafts[known:]:
        draft.kind = "test" if draft.kind == "method" else draft.kind


def _is_marked_as_test(walk: Walk) -> bool:
    return any(is_test_attribute(walk.parsed, each) for each in walk.attributes)


def _inner_doc(walk: Walk) -> None:
    for row, line in enumerate(walk.lines[:60]):
        if line.startswith(("//!", "/*!")):
            lines = walk.lines[row:]
            walk.file_doc = leading_comment(lines, len(lines), CommentStyle(("//!",)))
            return


RULES = DefinitionRules(
    readers={**dict.fromkeys(_ITEMS, _item), "impl_item": _implementation},
    containers=frozenset({"foreign_mod_item", "declaration_list"}),
    nested=re.compile(rb"fn |struct |enum "),
    attributes=frozenset({"attribute_item"}),
    imports=frozenset({"use_declaration", "extern_crate_declaration", "inner_attribute_item"}),
    keywords={"fn": "function", "struct": "struct", "enum": "enum", "trait": "trait"},
    keeps_fields_apart=True,
    finish=_inner_doc,
)
