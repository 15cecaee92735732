"""Read members in a language that has extensions. See `linking.extensions`."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.edge_kinds import UseKind
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.typed import TypedReader


class ExtensionReader(TypedReader):
    # The built-in list's properties that hold one of its items.
    ITEM_PROPERTIES: tuple[str, ...] = ("first", "last")

    def use_member(self, owner: Expression, name: Node, kind: UseKind = "reference") -> Expression:
        owner, text = x.bounded(owner, 160), self.text(name)
        if owner is UNKNOWN:
            self.refer(x.member(owner, text), name, kind)
            return UNKNOWN
        self.refer(x.special("member", owner, text), name, kind)
        held = x.special("held", owner, text)
        return x.first(held, x.element(owner)) if text in self.ITEM_PROPERTIES else held

    def follows_dot(self, node: Node) -> bool:
        """Whether one dot, and not those of a range or a spread, stands directly before `node`."""
        before = self.parsed.source[max(node.start_byte - 2, 0) : node.start_byte]
        return before.endswith(b".") and before != b".."
