"""Ruby's expressions. Nothing declares a type, so each is inferred from its value's origin."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.languages.ruby.conventions import class_name, is_helper, model_name, served_by
from cardinal.languages.ruby.declarations import symbols
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import EXTERNAL, UNKNOWN, Expression
from cardinal.syntax.links.facts import Reference, SourceFile, UseKind
from cardinal.syntax.links.scopes import Local, Scope, operands
from cardinal.syntax.links.typed import TypedReader

# Methods that read like keywords.
_KERNEL = frozenset(
    {"require", "require_relative", "autoload", "private", "protected", "public", "module_function"}
    | {"attr_reader", "attr_writer", "attr_accessor", "alias_method", "raise", "lambda", "proc"}
    | {"loop", "block_given?", "puts"}
)
_SAME_OBJECT = frozenset({"class", "dup", "clone", "freeze", "reload", "tap", "presence", "itself"})
# Their first argument names the method to call.
_SENDERS = frozenset({"send", "public_send", "__send__", "try", "try!", "method"})
_MAPPERS = frozenset({"map", "collect", "filter_map"})
_TYPE_TESTS = frozenset({"is_a?", "kind_of?", "instance_of?"})
_FACTORIES = frozenset({"create", "build", "build_stubbed"})
_CONSTANT = re.compile(r"[\w:]+")


class RubyValueReader(TypedReader):
    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        # The qualified names of the classes and modules around this code, innermost first.
        self.nesting: tuple[str, ...] = ()
        self.method_name = ""
        self._is_helper = is_helper(source.path)
        self._is_view = bool(served_by(source.path))

    def constant(self, node: Node) -> Expression:
        """Read `A` or `A::B::C`. A module on the way is a namespace, but a class is used."""
        path, scope = self.text(node), node.child_by_field_name("scope")
        if not _CONSTANT.fullmatch(path):
            self.visit(scope)
            return UNKNOWN
        if scope is not None:
            outer = x.special("class", self.constant_named(self.text(scope)))
            self.refer(outer, scope.child_by_field_name("name") or scope)
        return self.refer(self.constant_named(path), node.child_by_field_name("name") or node)

    def constant_named(self, path: str, inherits: bool = True) -> Expression:
        nesting = () if path.startswith("::") else self.nesting
        return x.special("constant", nesting, path.strip(":").replace("::", "."), inherits)

    def model_named(self, name: str) -> Expression:
        """An object of the class that Rails takes a name to mean."""
        return x.instance(x.special("model", self.nesting, name))

    def free_name(self, name: str) -> Expression:
        if name in _KERNEL:
            return EXTERNAL
        if not self.owners:
            return x.name(name)
        own = x.member(self.this(), name)
        return x.special("helper", own, name) if self._is_helper else own

    def identifier(self, node: Node) -> Expression:
        name = self.text(node)
        if scope := self.scope.find(name):
            return scope.names[name].holds
        if name == "new" and self.owners:
            return self.this()
        return x.call(self.refer(self.free_name(name), node, "call"))

    def instance_variable(self, node: Node) -> Expression:
        name = self.text(node)
        if scope := self.scope.find(name):
            return scope.names[name].holds
        shared = x.special("assigned", name) if self._is_view else UNKNOWN
        if not self.owners:
            return shared
        self.refer(x.special("attribute", self.this(), name.lstrip("@")), node)
        return x.first(x.field(self.this(), name), shared)

    def use_symbol(self, owner: Expression, symbol: Node, kind: UseKind = "call") -> Expression:
        """Report the method of `owner` that a symbol names."""
        line, column, length = self.span(symbol)
        found = x.member(x.bounded(owner), self.text(symbol)[1:])
        if found is not EXTERNAL:
            self.body.references.append(Reference(found, (line, column + 1, length - 1), kind))
        return found

    def super_(self, node: Node) -> Expression:
        if not (self.type_name and self.method_name):
            return UNKNOWN
        return x.call(self.refer(x.inherited(self.type_name, self.method_name), node, "call"))

    def send(self, node: Node, receiver: Node | None, method: Node | None) -> Expression:
        """Read a call, and return its result."""
        name = self.text(method) if method else ""
        owner = x.bounded(self.visit(receiver)) if receiver else self.this()
        if method is None or method.type == "super":
            result = self.visit(method)
            self._arguments(node, UNKNOWN)
            return result
        named = symbols(node)[:1]
        if name == "new":
            self.mark(owner, "call")
            self._arguments(node, UNKNOWN)
            made = x.call(owner) if owner[0] != x.RECEIVER else owner
            # A model's relation makes objects too.
            return x.first(made, x.call(x.field(owner, name)))
        if name in _SENDERS and named and named[0].prev_named_sibling is None:
            callee = self.use_symbol(owner, named[0])
        elif receiver is None:
            callee = self.refer(self.free_name(name), method, "call")
        else:
            callee = self.use_member(owner, method, "call")
        # In its caller's eyes, a method's block is its first parameter.
        block = x.function([owner], UNKNOWN) if name in ("tap", "then") else x.parameter(callee, 0)
        block_result = self._arguments(node, x.bounded(block))
        if receiver is not None and name in _TYPE_TESTS:
            self._narrow_to_argument(receiver, node)
        if name in _SAME_OBJECT:
            return owner
        if name in _MAPPERS and block_result is not UNKNOWN:
            return x.items(x.bounded(block_result))
        if named and (receiver is None or self.text(receiver) == "FactoryBot"):
            return x.first(x.call(callee), self._made_for_test(name, self.text(named[0])[1:]))
        return x.call(callee)

    def _made_for_test(self, verb: str, symbol: str) -> Expression:
        """What `create(:user)` or the fixture `users(:admin)` gives."""
        if verb in _FACTORIES:
            return x.special("in_tests", self.model_named(class_name(symbol)), "")
        if verb.endswith("s"):
            return x.special("in_tests", self.model_named(model_name(verb)), verb)
        return UNKNOWN

    def _narrow_to_argument(self, variable: Node, call: Node) -> None:
        arguments = call.child_by_field_name("arguments")
        for each in operands(arguments) if arguments else ():
            if each.type in ("constant", "scope_resolution"):
                self.narrow(variable, x.instance(self.constant_named(self.text(each))))

    def _arguments(self, call: Node, block: Expression) -> Expression:
        """Read the arguments and the block, which is a `block`. Return what the block gives."""
        result = UNKNOWN
        arguments = call.child_by_field_name("arguments")
        for each in operands(arguments) if arguments else ():
            passed = each.children[-1] if each.type == "block_argument" else None
            if passed is not None and passed.type == "simple_symbol":
                result = x.call(self.use_symbol(x.parameter(block, 0), passed))
            else:
                self.visit(each)
        if written := call.child_by_field_name("block"):
            result = self.nested(lambda node: self.closure(node, block), written)
        return result

    def closure(self, node: Node, expected: Expression = UNKNOWN) -> Expression:
        """Read a block, and return its last value."""
        outer = self.scope
        self.scope = Scope(outer, outer.function)
        parameters = node.child_by_field_name("parameters")
        if parameters is None and expected is not UNKNOWN:
            self.scope.names["_1"] = Local(x.parameter(expected, 0))
        elif parameters is not None:
            self.names(parameters, expected)
        result = self.field(node, "body")
        self.scope = outer
        return result

    def names(self, node: Node, expected: Expression = UNKNOWN) -> None:
        """Read a list of parameters, or of variables that are assigned at once."""
        for position, each in enumerate(operands(node)):
            default = self.field(each, "value")
            name = each.child_by_field_name("name") or each
            if name.type == "identifier":
                holds = x.first(x.parameter(expected, position), default)
                self.scope.names[self.text(name)] = Local(x.bounded(holds))
            elif each.type in ("destructured_parameter", "rest_assignment"):
                self.nested(self.names, each)

    def assignment(self, node: Node) -> Expression:
        left, value = node.child_by_field_name("left"), self.field(node, "right")
        if left is None:
            return value
        name = self.text(left)
        if node.type == "operator_assignment" and left.type == "identifier":
            value = x.union((self.visit(left) if self.scope.find(name) else UNKNOWN, value))
        if left.type == "identifier":
            self.assign(self.scope.find(name) or self.scope, name, value)
        elif left.type in ("instance_variable", "class_variable"):
            self._assign_variable(left, value)
        elif left.type == "constant":
            self.declare(left, value)
        elif left.type == "call" and (setter := left.child_by_field_name("method")):
            owner = x.bounded(self.field(left, "receiver"))
            self.refer(x.member(owner, self.text(setter) + "="), setter, "call")
        else:
            self.visit(left)
        return value

    def _assign_variable(self, variable: Node, value: Expression) -> None:
        name = self.text(variable)
        if self.type_name:
            self.instance_variable(variable)
            self.hold(f"{self.type_name}.{name}", x.first(value, x.inherited(self.type_name, name)))
        else:
            # A spec's `before` block shares it with the blocks beside it.
            self.assign(self.scope.parent or self.scope, name, value)

    def subscript(self, node: Node) -> Expression:
        owner = x.bounded(self.first(node))
        # A class that is subscripted does not stand for itself, as it would in Python.
        item = UNKNOWN if owner[0] in (x.SPECIAL, x.RECEIVER) else x.index(owner)
        return x.first(x.call(x.field(owner, "[]")), item)

    def array(self, node: Node) -> Expression:
        item = x.union([self.visit(each) for each in operands(node)])
        return UNKNOWN if item is UNKNOWN else x.items(x.bounded(item))

    def binary(self, node: Node) -> Expression:
        chain = [node]
        while (left := chain[-1].children[0]).type == "binary":
            chain.append(left)
        held = self.visit(left)
        for link in reversed(chain):
            right, operator = self.field(link, "right"), link.child_by_field_name("operator")
            match operator.type if operator else "":
                case "||" | "or":
                    held = x.union((held, right))
                case "&&" | "and":
                    held = right
                case "+" | "-" | "|" | "&":
                    held = x.call(x.field(x.bounded(held), "+"))
                case _:
                    held = UNKNOWN
        return held

    def conditional(self, node: Node) -> Expression:
        """Read an `if`, a `case` or their like, and return what any branch gives."""
        tested = node.child_by_field_name("condition") or node.child_by_field_name("value")
        self.visit(tested)
        return x.union(self.branches(each for each in operands(node) if each != tested))

    def return_(self, node: Node) -> None:
        self.scope.function.returned += map(self.visit, operands(node))

    def yield_(self, node: Node) -> None:
        for arguments in operands(node):
            self.scope.function.yielded += [self.visit(each) for each in operands(arguments)][:1]

    def statements(self, node: Node) -> Expression:
        """The value of the last one, apart from clauses such as `rescue`."""
        values = [(each.type, self.visit(each)) for each in operands(node)]
        return next((v for kind, v in values[::-1] if kind not in ("rescue", "ensure")), UNKNOWN)
