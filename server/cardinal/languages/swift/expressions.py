"""References in Swift's types and expressions."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.edge_kinds import UseKind
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.extensions import ExtensionReader
from cardinal.syntax.links.facts import SourceFile
from cardinal.syntax.links.scopes import Local, operands

# The grammar reads `a + b.c()` as a call of `a + b.c`.
_OPERATIONS = frozenset(
    f"{name}_expression"
    for name in (
        *("additive", "multiplicative", "comparison", "equality", "conjunction", "disjunction"),
        *("prefix", "try", "await", "range", "infix", "nil_coalescing", "ternary"),
    )
)
# Methods of an array that pass each item to a closure.
_ITERATING = frozenset(
    {"map", "compactMap", "flatMap", "filter", "forEach", "first", "last", "firstIndex", "sorted"}
    | {"contains", "allSatisfy", "removeAll"}
)


class ExpressionReader(ExtensionReader):
    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        # What the next closure gets as its first argument.
        self._passed = UNKNOWN

    def name(self, node: Node, kind: UseKind = "reference") -> Expression:
        text = self.text(node)
        if text == "Self":
            return self.this()
        # `$count` and `_count` are the wrappers of the property `count`.
        plain = text[1:]
        is_wrapper = text[0] == "$" or (text[0] == "_" and self._has_field(plain, but_not=text))
        if is_wrapper and plain.isidentifier() and not self.scope.find(text):
            local = self.scope.find(plain)
            return local.names[plain].holds if local else self.refer(self.free_name(plain), node)
        return self.use_name(node, kind)

    def _has_field(self, name: str, but_not: str) -> bool:
        owner = self.type_name
        return f"{owner}.{name}" in self.fields and f"{owner}.{but_not}" not in self.fields

    def user_type(self, node: Node) -> Expression:
        names = [child for child in node.named_children if child.type == "type_identifier"]
        self.visit_others(node, *names)
        if not names:
            return UNKNOWN
        found = self.this() if self.text(names[0]) == "Self" else self.use_as("type", names[0])
        for name in names[1:]:
            if self.text(name) not in ("Type", "Protocol"):
                found = self.use_member(found, name)
        return found

    def type_parameter(self, node: Node) -> None:
        """The grammar calls its constraint the `name`."""
        name = child_of_type(node, "type_identifier")
        if name is not None:
            self.scope.names[self.text(name)] = Local(UNKNOWN, is_alias=True)
        self.visit_others(node, name)

    def array_type(self, node: Node) -> Expression:
        return x.items(self.instance(self.last(node)))

    def dictionary_type(self, node: Node) -> Expression:
        parts = [self.value_of_type(part) for part in operands(node)]
        return x.mapping(*parts) if len(parts) == 2 else UNKNOWN

    def composition(self, node: Node) -> Expression:
        return x.union([self.visit(part) for part in operands(node)])

    def unnamed_parts(self, node: Node) -> Expression:
        """A part of a tuple's type or of an enum's case, whose labels name nothing."""
        found = [self.visit(each) for each in operands(node) if each.type != "simple_identifier"]
        return found[0] if len(found) == 1 else UNKNOWN

    def navigation(self, node: Node, kind: UseKind = "reference") -> Expression:
        target, suffix = node.child_by_field_name("target"), node.child_by_field_name("suffix")
        owner = self._operand(target, "reference")
        name = child_of_type(suffix, "simple_identifier") if suffix else None
        if name is None:
            return UNKNOWN
        if self.text(name) == "self":
            return owner
        if self.text(name) == "init":
            # The type is named, or the call would be a possible use of every initializer.
            self.refer(x.special("held", x.bounded(owner), "init"), name, kind)
            return x.function((), self.instance(owner))
        found = self.use_member(owner, name, kind)
        if kind == "call" and self.text(name) in _ITERATING:
            self._passed = x.bounded(x.element(owner))
        return found

    def _operand(self, node: Node | None, kind: UseKind) -> Expression:
        """Read what a call or a member applies to."""
        while node and node.type in _OPERATIONS and operands(node) and not self._is_implicit(node):
            *others, last = operands(node)
            for other in others:
                self.visit(other)
            node = last
        if node is not None and node.type == "navigation_expression":
            return self.nested(lambda inner: self.navigation(inner, kind), node)
        if node is not None and node.type == "simple_identifier":
            return self.name(node, kind)
        return self.visit(node)

    def _is_implicit(self, node: Node) -> bool:
        return node.type == "prefix_expression" and node.children[0].type == "."

    def prefix(self, node: Node, expected: Expression = UNKNOWN) -> Expression:
        """`.red` is a member of whichever type is expected there."""
        name = child_of_type(node, "simple_identifier")
        if not self._is_implicit(node) or name is None:
            return self.last(node)
        return UNKNOWN if self.text(name) == "init" else self.use_member(expected, name)

    def expecting(self, node: Node | None, expected: Expression) -> Expression:
        if node is not None and self._is_implicit(node):
            return self.prefix(node, expected)
        return self.visit(node)

    def comparison(self, node: Node) -> None:
        left, *rest = operands(node)
        expected = self.visit(left)
        for right in rest:
            self.expecting(right, expected)

    def invocation(self, node: Node) -> Expression:
        callee, *suffixes = operands(node)
        is_subscript = bool(suffixes) and self.parsed.source.startswith(
            b"[", suffixes[0].start_byte
        )
        self._passed = UNKNOWN
        called = self._operand(callee, "reference" if is_subscript else "call")
        if callee.type == "user_type":
            self.mark(called, "call")
        for suffix in suffixes:
            for part in operands(suffix):
                if part.type == "value_arguments":
                    for argument in operands(part):
                        self.argument(argument, called)
                elif part.type != "simple_identifier":
                    self.visit(part)
        self._passed = UNKNOWN
        return x.index(called) if is_subscript else x.call(called)

    def argument(self, node: Node, callee: Expression = UNKNOWN) -> None:
        label = node.child_by_field_name("name")
        self.use_label(callee, label)
        self.visit(node.child_by_field_name("value"))

    def parentheses(self, node: Node) -> Expression:
        values = [self.visit(each) for each in node.children_by_field_name("value")]
        return values[0] if len(values) == 1 else UNKNOWN

    def key_path(self, node: Node) -> Expression:
        root = child_of_type(node, "type_identifier")
        return self.use_as("type", root) if root else UNKNOWN

    def cast(self, node: Node) -> Expression:
        return self.instance(self.last(node))

    def string(self, node: Node) -> Expression:
        self.descend(node)
        return x.name("String")

    def closure(self, node: Node) -> None:
        passed, self._passed = self._passed, UNKNOWN
        head = node.child_by_field_name("type")
        captures = node.child_by_field_name("captures")
        with self.inside():
            self.visit(head)
            for name, local in list(self.scope.names.items())[:1]:
                self.scope.names[name] = Local(x.bounded(x.first(local.holds, passed)))
            self.scope.names["$0"] = Local(passed)
            self.visit(captures)
            self.visit_others(node, head, captures)

    def capture(self, node: Node) -> None:
        value, name = node.child_by_field_name("value"), node.child_by_field_name("name")
        if value is not None:
            self.declare(name, self.visit(value))
        elif name is not None and self.text(name) != "self":
            self.visit(name)
