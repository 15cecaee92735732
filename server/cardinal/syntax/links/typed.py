"""What the readers of languages with declarations share: blocks, variables, functions and types.

A type's name evaluates to the type, and `value_of_type` gives an object of it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

from tree_sitter import Node

from cardinal.syntax.facts import FIELD_MARK
from cardinal.syntax.links import containers
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import EXTERNAL, UNKNOWN, Expression
from cardinal.syntax.links.facts import Reference, SourceFile, UseKind
from cardinal.syntax.links.scopes import BodyReader, Local, Scope, operands

# Which members a name can mean. Java keeps fields apart from methods, and all keep types apart.
Sort = Literal["any", "field", "type"]
_MAX_OWNERS = 4
# These stand for an object already, and not for its type.
_OBJECTS = (x.ITEMS, x.RECEIVER, x.INSTANCE, x.TYPE_ARGUMENT)


def scoped(
    sort: Sort, owners: tuple[Expression, ...], name: str, otherwise: Expression = UNKNOWN
) -> Expression:
    """The member `name` of the first owner that has one in this project, or else `otherwise`."""
    return x.special("scoped", sort, owners, name, otherwise) if owners else otherwise


class TypedReader(BodyReader):
    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        # The objects whose members are in scope, innermost first, and the type around this code.
        self.owners: tuple[Expression, ...] = ()
        self.type_name = ""
        # What each closure that is a call's argument is declared to be, by its first byte.
        self._callbacks: dict[int, Expression] = {}

    def ignore(self, node: Node) -> None:
        return None

    def literal(self, node: Node) -> Expression:
        return EXTERNAL

    def this(self, node: Node | None = None) -> Expression:
        return self.owners[0] if self.owners else UNKNOWN

    def base(self, node: Node | None = None) -> Expression:
        """An object of the first supertype, which `super` stands for."""
        return next(iter(self.body.bases.get(self.type_name, ())), UNKNOWN)

    def block(self, node: Node) -> None:
        with self.inside():
            self.descend(node)

    def last(self, node: Node) -> Expression:
        """Read a node that stands for its last part, as parentheses and pointers do."""
        results = [self.visit(child) for child in node.named_children if not child.is_extra]
        return results[-1] if results else UNKNOWN

    def first(self, node: Node) -> Expression:
        results = [self.visit(child) for child in node.named_children if not child.is_extra]
        return results[0] if results else UNKNOWN

    def visit_others(self, node: Node, *read: Node | None) -> None:
        """Visit the children of `node` apart from those that were `read` already."""
        for child in node.named_children:
            if child not in read:
                self.visit(child)

    @contextmanager
    def inside(self, owner: Expression | None = None, type_name: str = "") -> Iterator[None]:
        """Open a scope, in which the members of `owner` need no qualifier."""
        before = self.scope, self.owners, self.type_name
        self.scope = Scope(self.scope, class_name=type_name)
        self.type_name = type_name or self.type_name
        if owner is not None:
            self.owners = (owner, *self.owners[:_MAX_OWNERS])
        try:
            yield
        finally:
            self.scope, self.owners, self.type_name = before

    def refer(self, expression: Expression, node: Node, kind: UseKind = "reference") -> Expression:
        is_parameter = expression[0] == x.TYPE_ARGUMENT
        return expression if is_parameter else super().refer(expression, node, kind)

    def free_name(self, name: str) -> Expression:
        return scoped("any", self.owners, name, self.global_name(name))

    def global_name(self, name: str) -> Expression:
        return x.name(name)

    def use_as(self, sort: Sort, node: Node, name: str = "") -> Expression:
        """Report a name that can only mean this `sort` of thing."""
        name = name or self.text(node)
        scope = self.scope.find(name)
        if scope is not None:
            local = scope.names[name]
            if local.is_alias:
                return self.refer(local.holds, node)
            if sort == "field":
                return local.holds
        return self.refer(scoped(sort, self.owners, name, self.global_name(name)), node)

    def mark(self, expression: Expression, kind: UseKind) -> Expression:
        """Change the kind of the reference that was just reported for `expression`."""
        references = self.body.references
        named = expression[-1] if expression[0] == x.UNION else expression
        named = named[1] if named[0] == x.INSTANCE else expression
        if references and references[-1].expression is named:
            _, span, _, guards = references[-1]
            references[-1] = Reference(named, span, kind, guards)
        return expression

    def call(self, node: Node, callee: Node | None) -> Expression:
        """Read a call, or the making of an object, and return its result."""
        called = self.mark(self.visit(callee), "call")
        self.visit_others(node, callee)
        return x.call(called)

    def value_of_type(self, node: Node | None, kind: UseKind = "reference") -> Expression:
        return self.instance(self.mark(self.type_of(node), kind))

    def type_of(self, node: Node | None) -> Expression:
        return self.visit(node)

    @staticmethod
    def instance(named: Expression) -> Expression:
        return named if named is EXTERNAL or named[0] in _OBJECTS else x.instance(named)

    def generic_object(
        self, named: Expression, name: str, arguments: list[Expression]
    ) -> Expression:
        """An object of a type that is written with arguments, each given as an object."""
        known = [x.bounded(each, 40) for each in arguments]
        own = x.instance(named, known if any(each is not UNKNOWN for each in known) else ())
        if not known or name in self.outlined:
            return own
        if name in containers.AWAITED:
            return known[0]
        if name in containers.SEQUENCES:
            return x.union((x.items(known[0]), own))
        return x.union((x.mapping(known[0], known[-1]), own)) if name in containers.MAPS else own

    def pass_callback(self, closure: Node | None, callee: Expression) -> None:
        """Note that a call's first argument may be a closure, before that is read."""
        if closure is not None:
            self._callbacks[closure.start_byte] = x.parameter(x.bounded(callee), 0)

    def callback_parameter(self, closure: Node, position: int) -> Expression:
        return x.parameter(self._callbacks.get(closure.start_byte, UNKNOWN), position)

    def declare(self, name: Node | None, holds: Expression = UNKNOWN) -> None:
        """Note a variable: a definition, a field or a local, as its place makes it."""
        if name is None:
            return
        if qualified_name := self.defined_at(name) or self.field_at(name):
            self.hold(qualified_name, holds)
            is_virtual = self.fields.get(qualified_name, "property") == "property"
            if is_virtual and self.scope.class_name in self.body.bases:
                self.override(name)
        elif self.scope.class_name:
            self.hold(self.field_name(f"{self.scope.class_name}.{self.text(name)}"), holds)
        else:
            self.scope.names[self.text(name)] = Local(x.bounded(holds))

    def use_field(self, owner: Expression, name: Node, kind: UseKind = "reference") -> Expression:
        """Report a member that can only be a field, though a method may have the same name."""
        found = x.member(x.bounded(owner, 160), self.text(name) + FIELD_MARK)
        return self.refer(found, name, kind)

    def hold_field(self, type_name: str, name: str, holds: Expression) -> None:
        """Note what a field holds, where only `use_field` finds it if the outline lacks it."""
        qualified_name = f"{type_name}.{name}"
        self.hold(qualified_name + FIELD_MARK * (qualified_name not in self.fields), holds)

    def field_name(self, qualified_name: str) -> str:
        return qualified_name + FIELD_MARK * (qualified_name in self.outlined)

    def type_parameter(self, node: Node) -> None:
        name = node.child_by_field_name("name") or next(
            (child for child in node.named_children if child.type.endswith("identifier")), None
        )
        if name is not None:
            holds, listed = UNKNOWN, node.parent
            if listed is not None and self.scope.class_name:
                holds = x.type_argument(self.scope.class_name, operands(listed).index(node))
            self.scope.names[self.text(name)] = Local(holds, is_alias=True)
        self.visit_others(node, name)

    def define(self, name: Node | None) -> str:
        """The qualified name of a function or type. A nested one becomes visible as a local."""
        qualified_name = self.defined_at(name) if name else None
        if name and qualified_name and self.scope is not self.top and not self.scope.class_name:
            self.scope.names[self.text(name)] = Local(x.definition(qualified_name), is_alias=True)
        return qualified_name or ""

    def function(
        self, node: Node, name: Node | None, result: Node | None, *read: Node | None
    ) -> None:
        """Read a function, but for the children that were `read` already."""
        qualified_name = self.define(name)
        if name and self.scope.class_name in self.body.bases:
            self.override(name)
        with self.inside():
            self.visit_others(node, name, result, *read)
            returned = self.value_of_type(result)
        if qualified_name:
            self.hold(qualified_name, x.function((), returned))

    def override(self, name: Node) -> None:
        self.refer(x.inherited(self.scope.class_name, self.text(name)), name, "override")

    @contextmanager
    def type_body(self, name: Node | None, bases: Iterable[tuple[Node, UseKind]]) -> Iterator[None]:
        """Read a type's supertypes, and open the scope of its members."""
        qualified_name = self.define(name)
        supertypes = tuple(self.value_of_type(base, kind) for base, kind in bases)
        if qualified_name and supertypes:
            self.body.bases[qualified_name] = supertypes
        owner = x.receiver(qualified_name) if qualified_name else x.union(supertypes)
        with self.inside(owner, qualified_name):
            yield
