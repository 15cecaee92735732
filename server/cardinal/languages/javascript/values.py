"""JavaScript's expressions."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.languages.javascript import nodes
from cardinal.languages.javascript.annotations import PROVES, ScriptAnnotationReader
from cardinal.languages.javascript.nodes import FUNCTIONS, key_text, literal_text
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import EXTERNAL, UNKNOWN, Expression
from cardinal.syntax.links.facts import UseKind
from cardinal.syntax.links.scopes import Local, Scope, operands
from cardinal.syntax.links.well_known import STARTING

_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_GUARD = re.compile(r"(is|assert)[A-Z]")
# Vue's functions that stand for the options that they are given.
_OPTIONS_WRAPPERS = (
    x.name("defineComponent"),
    x.name("defineNuxtComponent"),
    x.member(x.name("Vue"), "extend"),
)
_MAX_FIELDS = 64
_OWN_EXPORTS = (x.name("exports"), x.member(x.name("module"), "exports"))


class ScriptValueReader(ScriptAnnotationReader):
    def function(self, node: Node, expected: Expression = UNKNOWN, name: str = "") -> Expression:
        """Read a function, which is the outline's definition `name` if one is given."""
        raise NotImplementedError

    def class_(self, node: Node, name: str = "") -> Expression:
        raise NotImplementedError

    def use(self, node: Node | None, kind: UseKind) -> Expression:
        if node is not None and node.type == "identifier":
            return self.use_name(node, kind)
        if node is not None and node.type == "member_expression":
            return self.nested(lambda each: self.member(each, kind), node)
        return self.visit(node)

    def expect(self, node: Node | None, expected: Expression, name: str = "") -> Expression:
        """Visit a value whose type is known from its place, or that the outline calls `name`."""
        while node is not None and node.type == "parenthesized_expression" and operands(node):
            node = operands(node)[0]
        if node is not None and node.type in (*FUNCTIONS, "method_definition"):
            return self.nested(lambda each: self.function(each, x.bounded(expected), name), node)
        if node is not None and node.type == "class":
            return self.nested(lambda each: self.class_(each, name), node)
        if node is not None and node.type == "object":
            return self.nested(lambda each: self.object(each, x.bounded(expected)), node)
        if node is not None and node.type == "array" and expected is not UNKNOWN:
            return self.nested(lambda each: self.array(each, x.bounded(expected)), node)
        return self.visit(node)

    def bind(self, pattern: Node | None, holds: Expression, scope: Scope | None) -> None:
        """Declare a pattern's names in `scope`. Without a scope, assign to them."""
        self.nested(lambda node: self._bind(node, holds, scope), pattern)

    def _bind(self, pattern: Node, holds: Expression, scope: Scope | None) -> None:
        if pattern.type in _NAMES:
            self.bind_name(pattern, holds, scope)
        elif pattern.type == "object_pattern":
            for part in operands(pattern):
                key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
                self.bind(part.child_by_field_name("value") or part, self._taken(holds, key), scope)
        elif pattern.type == "array_pattern":
            position = 0
            for part in pattern.children:
                position += part.type == ","
                if part.is_named and not part.is_extra:
                    item = x.first(x.field(holds, position), x.element(holds))
                    self.bind(part, holds if part.type == "rest_pattern" else item, scope)
        elif pattern.type in ("assignment_pattern", "object_assignment_pattern"):
            default = self.field(pattern, "right")
            self.bind(pattern.child_by_field_name("left"), x.first(holds, default), scope)
        elif pattern.type == "rest_pattern":
            self.bind(pattern.children[-1], holds, scope)
        else:
            self.visit(pattern)

    def _taken(self, holder: Expression, key: Node) -> Expression:
        if key.type == "rest_pattern":
            return UNKNOWN if nodes.is_imported(holder) else holder
        if key.type in ("computed_property_name", "string"):
            self.visit(key)
            return x.index(holder)
        return self.use_member(holder, key, "import" if nodes.is_imported(holder) else "reference")

    def bind_name(
        self, node: Node, holds: Expression, scope: Scope | None, is_declared: bool = False
    ) -> None:
        name = self.text(node)
        if scope is None:
            if found := self.scope.find(name):
                self.assign(found, name, holds)
            elif name in self.outlined:
                self.hold(name, holds)
                self.use_name(node)
        elif scope is self.top:
            if name not in self.bindings:
                self.hold(name, holds, is_declared)
        elif qualified := self.defined_at(node):
            self.hold(qualified, holds, is_declared)
            scope.names[name] = Local(x.definition(qualified), is_alias=True)
        else:
            scope.names[name] = Local(x.bounded(holds), nodes.is_imported(holds), is_declared)

    def this(self, node: Node) -> Expression:
        return self.scope.function.receiver

    def literal(self, node: Node) -> Expression:
        if node.type == "template_string":
            self.descend(node)
        return EXTERNAL

    def member(self, node: Node, kind: UseKind = "reference") -> Expression:
        owner, name = node.child_by_field_name("object"), node.child_by_field_name("property")
        if owner is None or name is None:
            return UNKNOWN
        if owner.type == "super":
            return self._inherited(self.text(name), name, kind)
        holder = self.visit(owner)
        if holder in _OWN_EXPORTS and self.is_global(
            holder[1] if holder[0] == x.NAME else "module"
        ):
            holder = x.THIS_FILE
        if self.text(name) == "prototype":
            return x.instance(holder)
        is_taken = owner.type == "call_expression" and nodes.is_imported(holder)
        return self.use_member(holder, name, "import" if is_taken else kind)

    def _inherited(self, name: str, node: Node, kind: UseKind) -> Expression:
        class_name = self.scope.function.class_name
        return self.refer(x.inherited(class_name, name), node, kind) if class_name else UNKNOWN

    def subscript(self, node: Node) -> Expression:
        holder, key = self.field(node, "object"), node.child_by_field_name("index")
        self.visit(key)
        name = literal_text(self.parsed, key)
        if key is not None and name and key.named_child_count == 1:
            return self.use_member(holder, key.named_children[0])
        if key is not None and key.type == "number":
            return x.first(x.field(holder, self.text(key)), x.index(holder))
        if key is not None and (prefix := self._fixed_start(key)):
            self.refer(x.member(UNKNOWN, STARTING + prefix), key)
        return x.index(holder)

    def _fixed_start(self, key: Node) -> str:
        """`visit` in `this["visit" + kind]`, which may be any member that begins so."""
        text = self.text(key) if key.type in ("binary_expression", "template_string") else " "
        start = text[1:].replace("${", text[0]).partition(text[0])[0]
        return start if text[0] in "\"'`" and start.isidentifier() else ""

    def call(self, node: Node) -> Expression:
        if holds := nodes.loaded(self.parsed, node):
            return holds
        function = node.child_by_field_name("function")
        if function is not None and function.type == "super":
            callee = self._inherited("constructor", function, "call")
        else:
            callee = self.use(function, "call")
        self.field(node, "type_arguments")
        method = callee[2] if callee[0] == x.MEMBER else ""
        if method == "then":
            self._arguments(node, x.function([x.function([callee[1]], UNKNOWN)], UNKNOWN))
            return UNKNOWN
        arguments = self._arguments(node, callee)
        if callee[0] in (x.NAME, x.MEMBER) and _GUARD.match(callee[-1]):
            self.narrow(nodes.first_argument(node) or node, x.field(x.call(callee), PROVES))
        if callee == x.name("inject") and arguments:
            # Angular's injector gives an object of the class that it is asked for.
            return x.first(x.call(callee), x.instance(arguments[0]))
        if arguments and callee in _OPTIONS_WRAPPERS:
            return x.first(x.call(callee), arguments[0])
        if method == "bind":
            return x.first(x.call(callee), callee[1])
        if method in ("call", "apply"):
            return x.first(x.call(callee), x.call(callee[1]))
        if method and arguments and callee[1][0] == x.NAME:
            return self._library_call(f"{callee[1][1]}.{method}", arguments) or x.call(callee)
        return x.call(callee)

    def _library_call(self, name: str, arguments: list[Expression]) -> Expression | None:
        if name in ("Object.assign", "Object.freeze", "Object.create", "Promise.resolve"):
            return x.union(arguments)
        if name == "Object.values":
            return x.items(x.index(arguments[0]))
        if name == "Array.from" and len(arguments) == 1:
            return x.items(x.element(arguments[0]))
        if name == "util.inherits" and arguments[0][0] == x.NAME:
            self.body.bases[arguments[0][1]] = (x.instance(arguments[-1]),)
        return None

    def _arguments(self, node: Node, callee: Expression) -> list[Expression]:
        listed = node.child_by_field_name("arguments")
        if listed is None or listed.type != "arguments":
            return [self.visit(listed)]
        return [self.expect(e, x.parameter(callee, i)) for i, e in enumerate(operands(listed))]

    def new(self, node: Node) -> Expression:
        head = node.child_by_field_name("constructor")
        if head is None:
            return UNKNOWN
        made = self.generic(head, node.child_by_field_name("type_arguments"), "call")
        callee = made[1] if made[0] == x.INSTANCE else UNKNOWN
        self._arguments(node, callee)
        if callee is UNKNOWN or made[2]:
            return made
        # Calling finds a class or a constructor's type; an instance is left for `function Thing`.
        return x.first(x.call(callee), made)

    def cast(self, node: Node) -> Expression:
        """`value as Type`, `value satisfies Type` and `<Type>value`."""
        parts = operands(node)[:: -1 if node.type == "type_assertion" else 1]
        typed = self.visit(parts[1]) if len(parts) > 1 else UNKNOWN
        value = self.expect(parts[0], typed)
        return typed if len(parts) > 1 and node.type != "satisfies_expression" else value

    def last(self, node: Node) -> Expression:
        """Parentheses, `await`, `value!` and the comma."""
        return ([UNKNOWN] + [self.visit(each) for each in operands(node)])[-1]

    def ternary(self, node: Node) -> Expression:
        return x.union([self.visit(each) for each in operands(node)][1:])

    def binary(self, node: Node) -> Expression:
        chain = [node]
        while (left := chain[-1].children[0]).type == "binary_expression":
            chain.append(left)
        held = self.visit(left)
        for link in reversed(chain):
            right = self.field(link, "right")
            operator = link.child_by_field_name("operator")
            match operator.type if operator else "":
                case "||" | "??":
                    held = x.union((held, right))
                case "&&":
                    held = right
                case "instanceof":
                    self.narrow(link.children[0], x.instance(right))
                    held = UNKNOWN
                case _:
                    held = UNKNOWN
        return held

    def array(self, node: Node, expected: Expression = UNKNOWN) -> Expression:
        return x.items(x.union([self.expect(e, x.element(expected)) for e in operands(node)]))

    def spread(self, node: Node) -> Expression:
        return x.element(self.visit(node.children[-1]))

    def object(self, node: Node, expected: Expression = UNKNOWN) -> Expression:
        fields = []
        for part in operands(node):
            key = part.child_by_field_name("key") or part.child_by_field_name("name")
            if part.type == "spread_element":
                fields.append(("", self.visit(part.children[-1])))
            elif key is None:
                self.use_label(expected, part)
                fields.append((self.text(part), self.visit(part)))
            else:
                fields.append((key_text(self.parsed, key), self._property(part, key, expected)))
        known = [field for field in fields if field[1] is not EXTERNAL]
        return x.record(known[:_MAX_FIELDS]) if known else UNKNOWN

    def _property(self, part: Node, key: Node, expected: Expression) -> Expression:
        self.visit(key)
        value = part.child_by_field_name("value") or part
        declared = x.field(expected, key_text(self.parsed, key))
        if value.type in (*FUNCTIONS, "method_definition"):
            self.refer(declared, key, "override")
        if key.type == "property_identifier":
            self.use_label(expected, key)
        return self.expect(value, declared, self.defined_at(key) or "")

    def element(self, node: Node) -> None:
        """An opening JSX tag. A name in lower case is HTML's."""
        name = node.child_by_field_name("name")
        props = UNKNOWN
        for part in operands(node):
            if part != name:
                if part.type == "jsx_attribute":
                    self.use_label(props, part.child(0))
                self.visit(part)
            elif part.type != "identifier" or not self.text(part)[:1].islower():
                props = x.parameter(self.use(part, "call"), 0)
