"""TypeScript's types, as expressions for the values that they describe."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.languages.javascript.nodes import key_text, literal_text
from cardinal.languages.javascript.surface import read_surface
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import EXTERNAL, UNKNOWN, Expression
from cardinal.syntax.links.facts import SourceFile, UseKind
from cardinal.syntax.links.scopes import BodyReader, Local, Scope, operands

_SEQUENCES = frozenset(
    {"Array", "ReadonlyArray", "Set", "ReadonlySet", "ArrayLike", "Iterable", "IterableIterator"}
    | {"Generator", "AsyncIterable", "AsyncIterableIterator", "AsyncGenerator"}
)
_MAPS = frozenset({"Map", "ReadonlyMap", "WeakMap", "Record"})
# These stand for their first argument. A promise is not told apart from its result.
_WRAPPERS = frozenset(
    {"Promise", "PromiseLike", "Awaited", "Partial", "Required", "Readonly", "NonNullable"}
    | {"Omit", "Pick", "Exclude", "Extract", "NoInfer"}
)
_CALLED = frozenset({"ReturnType", "InstanceType"})
_BUILT_IN = _SEQUENCES | _MAPS | _WRAPPERS | _CALLED
# Types and values have separate names, so a type parameter is kept under this prefix.
_TYPE = "type "
PROVES = "is "


class ScriptAnnotationReader(BodyReader):
    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        surface = source.known_surface() if source.known_surface else read_surface(source)
        self.bindings = surface.bindings.keys()

    def use(self, node: Node | None, kind: UseKind) -> Expression:
        """Visit an expression whose last name is used in a particular way."""
        raise NotImplementedError

    def parameters(self, node: Node, expected: Expression = UNKNOWN) -> list[Expression]:
        """Bind a function's parameters in the present scope, and return what each holds."""
        raise NotImplementedError

    def is_global(self, name: str) -> bool:
        return not (name in self.bindings or name in self.outlined or self.scope.find(name))

    def type_name(self, node: Node, kind: UseKind = "reference") -> Expression:
        """An instance of the type that `node` names, with or without type arguments."""
        if node.type == "generic_type":
            return self.generic(node.children[0], node.child_by_field_name("type_arguments"), kind)
        if scope := self.scope.find(_TYPE + self.text(node)):
            return scope.names[_TYPE + self.text(node)].holds
        return x.instance(self.named(node, kind))

    def generic(self, head: Node, listed: Node | None, kind: UseKind) -> Expression:
        arguments = [self.visit(each) for each in operands(listed)] if listed else []
        name = self.text(head)
        if name not in _BUILT_IN or not self.is_global(name):
            known = any(each is not UNKNOWN for each in arguments)
            return x.instance(self.named(head, kind), arguments if known else ())
        first, last = (arguments[0], arguments[-1]) if arguments else (UNKNOWN, UNKNOWN)
        if name in _MAPS:
            # A loop over a map yields its entries.
            return x.mapping(x.record([("0", first), ("1", last)]), last)
        if name in _CALLED:
            return x.call(first)
        return x.items(first) if name in _SEQUENCES else first

    def named(self, node: Node, kind: UseKind) -> Expression:
        if node.type in ("nested_type_identifier", "nested_identifier"):
            owner = self.nested(lambda each: self.named(each, "reference"), node.children[0])
            return self.use_member(owner, node.children[-1], kind)
        if node.type != "type_identifier":
            return self.use(node, kind)
        name = self.text(node)
        scope = self.scope.find(name)
        while scope is not None and not scope.names[name].is_alias:
            scope = scope.parent.find(name) if scope.parent else None
        return self.refer(scope.names[name].holds if scope else x.name(name), node, kind)

    def type_parameters(self, node: Node, owner: str = "") -> None:
        """Bind the type parameters of `node`, which is the type `owner` or a function."""
        listed = node.child_by_field_name("type_parameters")
        declared = operands(listed) if listed else []
        keys = [_TYPE + self.text(each.child_by_field_name("name") or each) for each in declared]
        self.scope.names.update(dict.fromkeys(keys, Local(UNKNOWN)))
        for position, (key, each) in enumerate(zip(keys, declared, strict=True)):
            bound = x.bounded(x.first(self.field(each, "constraint"), self.field(each, "value")))
            given = x.type_argument(owner, position) if owner else UNKNOWN
            self.scope.names[key] = Local(x.first(given, bound))

    def type_variable(self, node: Node) -> None:
        """`infer T` and `[K in Keys]`."""
        name, *rest = operands(node)
        self.scope.names[_TYPE + self.text(name)] = Local(UNKNOWN)
        for each in rest:
            self.visit(each)

    def any_type(self, node: Node) -> Expression:
        """A union, or a mere wrapper around one type."""
        flat = [node]
        for part in flat:
            flat += operands(part) if part.type == node.type else ()
        return x.union([self.visit(each) for each in flat if each.type != node.type])

    def predefined_type(self, node: Node) -> Expression:
        return EXTERNAL if self.text(node) in ("string", "number", "boolean") else UNKNOWN

    def array_type(self, node: Node) -> Expression:
        return x.items(self.visit(node.children[0]))

    def tuple_type(self, node: Node) -> Expression:
        parts = [each.child_by_field_name("type") or each for each in operands(node)]
        return x.record([(str(position), self.visit(each)) for position, each in enumerate(parts)])

    def lookup_type(self, node: Node) -> Expression:
        owner, *keys = operands(node)
        holder = self.visit(owner)
        for key in keys:
            self.visit(key)
            if name := literal_text(self.parsed, key.child(0) if key.child_count else None):
                return x.member(holder, name)
        return x.index(holder)

    def conditional_type(self, node: Node) -> Expression:
        return x.union([self.visit(each) for each in operands(node)][2:])

    def predicate(self, node: Node) -> Expression:
        """`value is Type`. The result's one field tells a caller what the guard proves."""
        return x.record([(PROVES, self.field(node, "type"))])

    def signature(self, node: Node) -> Expression:
        """A function that has no body."""
        outer = self.scope
        self.scope = Scope(outer, outer.function)
        self.type_parameters(node)
        parameters = self.parameters(node)
        result = self.field(node, "return_type" if node.type != "constructor_type" else "type")
        if node.type == "construct_signature":
            result = self.field(node, "type")
        self.scope = outer
        return x.function(parameters, result)

    def object_type(self, node: Node) -> Expression:
        fields, others = self.signatures(node)
        return x.union([x.record(fields) if fields else UNKNOWN, *others])

    def signatures(self, body: Node) -> tuple[list[tuple[str, Expression]], list[Expression]]:
        """The named members of an object type, and what else it is: a function or a mapping."""
        fields, others = [], []
        for member in operands(body):
            name = member.child_by_field_name("name")
            if member.type == "index_signature":
                parts = [self.visit(each) for each in operands(member) if each != name]
                others.append(x.mapping(UNKNOWN, parts[-1] if parts else UNKNOWN))
            elif name is None:
                others.append(self.visit(member))
            else:
                is_property = member.type == "property_signature"
                holds = self.field(member, "type") if is_property else self.signature(member)
                fields.append((key_text(self.parsed, name), holds))
                self.visit(name)
        return fields, others
