"""The walk that reads a body: it tracks local names, so that only free ones are reported."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from tree_sitter import Node

from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, Reference, SourceFile, Span, UseKind, span_of

# Each level costs a few of Python's stack frames. Long chains of operators are not levels.
_MAX_DEPTH = 120


class Local(NamedTuple):
    holds: Expression
    # Whether naming it names what it holds, as with a local import or a nested function.
    is_alias: bool = False
    # Whether its type is written down, and so outlasts assignments.
    is_declared: bool = False


@dataclass(slots=True, eq=False)
class Function:
    """What the walk learns about the function that it is in."""

    # The class whose instance `self` or `this` is.
    class_name: str = ""
    receiver: Expression = UNKNOWN
    declared_result: Expression = UNKNOWN
    returned: list[Expression] = field(default_factory=list)
    yielded: list[Expression] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Scope:
    parent: Scope | None = None
    function: Function = field(default_factory=Function)
    # Set in a class's body, to its qualified name.
    class_name: str = ""
    names: dict[str, Local] = field(default_factory=dict)

    def find(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope is not None and name not in scope.names:
            scope = scope.parent
        return scope


class BodyReader:
    """A language's reader lists in `READERS` the node types that need more than a descent.

    A reader reports the references below its node, and returns what the node evaluates to.
    """

    READERS: ClassVar[Mapping[str, Callable[[Any, Node], Expression | None]]]

    def __init__(self, source: SourceFile) -> None:
        assert source.parsed is not None
        self.parsed = source.parsed
        self.body = Body()
        self.top = self.scope = Scope()
        self.outlined = {each.qualified_name for each in source.outline.definitions}
        self._defined_at = {
            (each.name_line, each.name_column): each.qualified_name
            for each in source.outline.definitions
            if each.kind != "window" and not each.is_titled
        }
        self.fields = {each.qualified_name: each.kind for each in source.outline.fields}
        self._field_at = {
            (each.name_line, each.name_column): each.qualified_name
            for each in source.outline.fields
        }
        self._points_are_positions = source.parsed.source.isascii() and not source.parsed.origins
        self.text: Callable[[Node], str] = source.parsed.text
        if self._points_are_positions:
            # Offsets in bytes are then offsets in the text, which spares decoding each name.
            whole = source.parsed.source.decode()
            self.text = lambda node: whole[node.start_byte : node.end_byte]
        self._depth = 0
        self._guards = 0
        self._later: deque[tuple[Scope, Callable[[], object]]] = deque()
        self._declared: set[str] = set()
        # What the variables assigned in the present branch held before it.
        self._before: dict[tuple[Scope, str], Local] | None = None
        # One object for each distinct expression, which makes the stored form much smaller.
        self._shared: dict[Expression, Expression] = {}

    def read(self) -> Body:
        self.descend(self.parsed.tree.root_node)
        while self._later:
            self.scope, action = self._later.popleft()
            action()
        return self.body

    def visit(self, node: Node | None) -> Expression:
        if node is None or self._depth > _MAX_DEPTH:
            return UNKNOWN
        reader = self.READERS.get(node.type)
        if reader is None:
            self.descend(node)
            return UNKNOWN
        self._depth += 1
        result = reader(self, node)
        self._depth -= 1
        return result or UNKNOWN

    def descend(self, node: Node) -> None:
        if self._depth > _MAX_DEPTH:
            return
        readers = self.READERS
        pending = node.named_children[::-1]
        self._depth += 1
        while pending:
            child = pending.pop()
            if reader := readers.get(child.type):
                reader(self, child)
            else:
                pending += child.named_children[::-1]
        self._depth -= 1

    def nested(self, reader: Callable[[Node], Expression | None], node: Node | None) -> Expression:
        """Call a reader that is not in `READERS`, within the limit on depth."""
        if node is None or self._depth > _MAX_DEPTH:
            return UNKNOWN
        self._depth += 1
        result = reader(node)
        self._depth -= 1
        return result or UNKNOWN

    def field(self, node: Node, name: str) -> Expression:
        return self.visit(node.child_by_field_name(name))

    def later(self, scope: Scope, action: Callable[[], object]) -> None:
        """Read a function's body once the scopes around it have all their names."""
        self._later.append((scope, action))

    def span(self, node: Node) -> Span:
        if self._points_are_positions:
            row, column = node.start_point
            return row + 1, column, node.end_byte - node.start_byte
        return span_of(self.parsed, node)

    def defined_at(self, name: Node) -> str | None:
        """The qualified name of the outline's definition that `name` names, if there is one."""
        return self._defined_at.get(self.span(name)[:2])

    def field_at(self, name: Node) -> str | None:
        """The qualified name of the outline's field that `name` declares, if there is one."""
        return self._field_at.get(self.span(name)[:2])

    def refer(self, expression: Expression, node: Node, kind: UseKind = "reference") -> Expression:
        if expression is not UNKNOWN and expression is not x.EXTERNAL:
            expression = self._shared.setdefault(expression, expression)
            self.body.references.append(Reference(expression, self.span(node), kind, self._guards))
        elif expression is x.EXTERNAL:
            self.body.settled.add(self.text(node))
        return expression

    def use_name(self, node: Node, kind: UseKind = "reference") -> Expression:
        name = self.text(node)
        scope = self.scope.find(name)
        if scope is None:
            return self.refer(self.free_name(name), node, kind)
        local = scope.names[name]
        self.body.settled.add(name)
        return self.refer(local.holds, node, kind) if local.is_alias else local.holds

    def free_name(self, name: str) -> Expression:
        return x.name(name)

    def use_member(self, owner: Expression, name: Node, kind: UseKind = "reference") -> Expression:
        return self.refer(x.member(x.bounded(owner, 160), self.text(name)), name, kind)

    def use_label(self, owner: Expression, name: Node | None) -> None:
        """Report a key or a named argument, which is a use if `owner` has a field of that name."""
        if name is not None:
            self.refer(x.label(x.bounded(owner, 160), self.text(name)), name)

    def assign(self, scope: Scope, name: str, holds: Expression) -> None:
        """Give a variable a value from here on. Within `branches` it may also keep its old one."""
        old = scope.names.get(name)
        if old is not None and old.is_declared:
            return
        if self._before is not None:
            self._before.setdefault((scope, name), old or Local(UNKNOWN))
        scope.names[name] = Local(x.bounded(holds))

    def narrow(self, variable: Node, to: Expression) -> None:
        """Note that a variable was tested for a type, and so may have it from here on."""
        name = self.text(variable)
        if (scope := self.scope.find(name)) and not scope.names[name].is_alias:
            old = scope.names[name]
            scope.names[name] = old._replace(holds=x.bounded(x.union((to, old.holds))))

    def guarded(self, node: Node | None, guards: int = 1) -> Expression:
        """Visit code that runs only under some condition."""
        self._guards += guards
        result = self.visit(node)
        self._guards -= guards
        return result

    def throw(self, node: Node) -> None:
        for part in operands(node):
            self.guarded(part)

    def branches(self, nodes: Iterable[Node | None], guards: int = 1) -> list[Expression]:
        """Visit alternatives, each of which may or may not run, and return their values."""
        results = []
        outer = self._before
        outcomes: dict[tuple[Scope, str], list[Expression]] = {}
        for node in nodes:
            before = self._before = {}
            results.append(self.guarded(node, guards))
            for (scope, name), old in before.items():
                if not scope.names[name].is_alias:
                    outcomes.setdefault((scope, name), [old.holds]).append(scope.names[name].holds)
                    scope.names[name] = old
        self._before = outer
        for (scope, name), held in outcomes.items():
            if not scope.names[name].is_alias:
                self.assign(scope, name, x.union(held))
        return results

    def hold(self, qualified_name: str, holds: Expression, is_declared: bool = False) -> None:
        """Add to what a definition or a field holds. A declared type displaces inferred ones."""
        values = self.body.values
        if is_declared and qualified_name not in self._declared:
            self._declared.add(qualified_name)
            values.pop(qualified_name, None)
        if is_declared or qualified_name not in self._declared:
            old = values.get(qualified_name, UNKNOWN)
            merged = x.bounded(x.union((old, holds)), 400)
            values[qualified_name] = old if merged is UNKNOWN else merged


def operands(node: Node) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]
