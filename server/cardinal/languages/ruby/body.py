"""Ruby's classes, modules and methods, and the calls that add to them."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.languages.ruby import conventions
from cardinal.languages.ruby.conventions import class_name, model_name
from cardinal.languages.ruby.declarations import (
    ATTRIBUTES,
    TO_MANY,
    TO_ONE,
    declared_members,
    options,
    symbols,
)
from cardinal.languages.ruby.values import RubyValueReader
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import EXTERNAL, UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.scopes import Local, Scope, operands

_MIXINS = ("include", "extend", "prepend")
# Ruby calls these with the class that a module is mixed into.
_HOOKS = ("included", "extended", "prepended")
_MODEL_BASES = ("ActiveRecord::Base", "ApplicationRecord")
_CONSTANTS = ("constant", "scope_resolution")
_CONDITIONALS = ("if", "unless", "elsif", "conditional", "case", "if_modifier", "unless_modifier")
_SEQUENCES = ("body_statement", "block_body", "then", "else", "begin", "parenthesized_statements")


def read_body(source: SourceFile) -> Body:
    return _RubyReader(source).read()


class _RubyReader(RubyValueReader):
    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        self._classes = {e.qualified_name for e in source.outline.definitions if e.kind == "class"}
        # The qualified name of the method around this code.
        self._method = ""
        self._in_singleton_class = False

    def invocation(self, node: Node) -> Expression:
        receiver, method = node.child_by_field_name("receiver"), node.child_by_field_name("method")
        verb = self.text(method) if method else ""
        is_bare = receiver is None or receiver.type == "self"
        if self.type_name and self._mix_in(node, verb, is_bare):
            return UNKNOWN
        if is_bare and self.type_name and not self.method_name:
            self._declare_members(node, verb)
        if verb == "describe" and (arguments := node.child_by_field_name("arguments")):
            self._describe(operands(arguments))
        elif verb in ("let", "let!", "subject") and (block := node.child_by_field_name("block")):
            name = "".join(self.text(each)[1:] for each in symbols(node)) or verb
            self.scope.names[name] = Local(x.bounded(self.visit(block)))
            return UNKNOWN
        return self.send(node, receiver, method)

    def bare_name(self, node: Node) -> Expression:
        """In a class's body it may be a macro that takes no arguments."""
        if self.scope.class_name:
            self._declare_members(node, self.text(node))
        return self.identifier(node)

    def _describe(self, arguments: list[Node]) -> None:
        if arguments and arguments[0].type in _CONSTANTS:
            described = self.constant_named(self.text(arguments[0]))
            self.scope.names["described_class"] = Local(described)
            self.scope.names["subject"] = Local(x.instance(described))

    def _mix_in(self, call: Node, verb: str, is_bare: bool) -> bool:
        """Read `include A`, `base.extend A` or `send :include, A`, if `call` is one."""
        if verb == "send":
            verb = "".join(self.text(each)[1:] for each in symbols(call)[:1])
        arguments = call.child_by_field_name("arguments") if verb in _MIXINS else None
        is_hook = self.method_name in _HOOKS
        modules = [e for e in operands(arguments) if e.type in _CONSTANTS] if arguments else []
        if not modules or not (is_bare or is_hook):
            return False
        for each in modules:
            self.mark(self.visit(each), "inherit")
        # A class's ancestors cannot be searched for a constant while they are being listed.
        names = [self.text(each) for each in modules]
        own = "::" + self.type_name.replace(".", "::")
        others = [name for name in names if not own.endswith("::" + name.strip(":"))]
        mixed = [x.instance(self.constant_named(name, inherits=False)) for name in others]
        if names[0].endswith("ActiveSupport::Concern"):
            nested = f"{self.type_name}.ClassMethods"
            mixed = [x.instance(x.definition(nested))] if nested in self.outlined else []
        if self.method_name and not is_hook:
            self.hold(self._method + conventions.MIXES_IN, x.union(mixed))
        else:
            self._add_bases(*mixed)
        return True

    def _add_bases(self, *mixed: Expression) -> None:
        """A module comes before the superclass, and before those that were mixed in earlier."""
        self.body.bases[self.type_name] = (*mixed, *self.body.bases.get(self.type_name, ()))

    def _declare_members(self, call: Node, verb: str) -> None:
        for symbol in declared_members(self.parsed, call, verb):
            name = self.text(symbol)[1:]
            self.hold(f"{self.type_name}.{name}", self._member(call, verb, symbol))
            if verb == "scope":
                self.hold(f"{self.type_name}.{name}{conventions.ON_CLASS}", EXTERNAL)
        if verb == "helper_method":
            for symbol in symbols(call):
                name = self.use_symbol(self.this(), symbol, "reference")[2]
                self.hold(f"{self.type_name}.{name}{conventions.FOR_VIEWS}", EXTERNAL)
        elif verb.startswith("acts_as_") and (bases := self.body.bases.get(self.type_name)):
            self._add_bases(x.special("mixed_in_by", bases[-1], verb))

    def _member(self, call: Node, verb: str, symbol: Node) -> Expression:
        """The method that a declaration makes."""
        name, given = self.text(symbol)[1:], options(self.parsed, call)
        if verb == "delegate":
            to = given.get("to", "")
            target = x.member(self.this(), to)
            return self.use_symbol(target if to.startswith("@") else x.call(target), symbol)
        if verb == "alias_method":
            return self.use_symbol(self.this(), symbols(call)[-1], "reference")
        result = UNKNOWN
        if verb in ATTRIBUTES:
            result = x.field(self.this(), f"@{name}")
        elif verb == "scope":
            result = x.items(self.this())
        elif verb in TO_ONE | TO_MANY and "polymorphic" not in given:
            source = given.get("source", name)
            implied = model_name(source) if verb in TO_MANY else class_name(source)
            written = given.get("class_name", "").replace("::", ".")
            result = self.model_named(written or implied)
            result = x.items(result) if verb in TO_MANY else result
        return x.function((), result)

    def alias(self, node: Node) -> None:
        new, old = node.child_by_field_name("name"), node.child_by_field_name("alias")
        if new is None or old is None or not self.type_name:
            return
        use = self.use_symbol if old.type == "simple_symbol" else self.use_member
        self.hold(f"{self.type_name}.{self.text(new).lstrip(':')}", use(self.this(), old))

    def method(self, node: Node) -> None:
        name, owner = node.child_by_field_name("name"), node.child_by_field_name("object")
        if name is None:
            return
        if self.type_name in self.body.bases:
            self.refer(x.inherited(self.type_name, self.text(name)), name, "override")
        before = self.scope, self.owners, self.method_name, self._method
        if owner is not None and owner.type == "constant":
            self.owners = (x.instance(self.visit(owner)),)
        # A method sees none of the variables around it.
        scope = self.scope = Scope()
        self.method_name, self._method = self.text(name), self.defined_at(name) or ""
        self.field(node, "parameters")
        last = self.field(node, "body")
        if self._method:
            result = x.bounded(x.union((last, *scope.function.returned)))
            passed = x.bounded(x.union(scope.function.yielded))
            block = [] if passed is UNKNOWN else [x.function([passed], UNKNOWN)]
            self.hold(self._method, x.function(block, result))
            if owner is not None or self._in_singleton_class:
                self.hold(self._method + conventions.ON_CLASS, EXTERNAL)
        self.scope, self.owners, self.method_name, self._method = before

    def singleton_class(self, node: Node) -> None:
        before, self._in_singleton_class = self._in_singleton_class, True
        self.descend(node)
        self._in_singleton_class = before

    def namespace(self, node: Node) -> None:
        path, clause = node.child_by_field_name("name"), node.child_by_field_name("superclass")
        name = (path.child_by_field_name("name") or path) if path else None
        superclass = next(iter(operands(clause)), None) if clause else None
        outer = self.nesting, self.method_name
        with self.type_body(name, [(superclass, "inherit")] if superclass else []):
            self.nesting, self.method_name = (self.type_name, *self.nesting), ""
            if superclass is not None and self.type_name in self.body.bases:
                self._extend(self.text(superclass).strip(":"))
            self.field(node, "body")
        self.nesting, self.method_name = outer

    def _extend(self, superclass: str) -> None:
        """Note what a class has from its superclass, besides that class's own methods."""
        own = self.type_name
        patches = x.special("patches", (own, superclass.replace("::", ".")))
        self.body.bases[own] = (x.union((patches, x.first(*self.body.bases[own], EXTERNAL))),)
        if superclass in _MODEL_BASES:
            self.hold(own + conventions.IS_MODEL, EXTERNAL)
        elif own.endswith("HelperTest"):
            self._add_bases(self.model_named(own.removesuffix("Test")))

    def constant_assignment(self, node: Node) -> Expression:
        """`Point = Struct.new(:x) do ... end` is a class."""
        name, value = node.child_by_field_name("left"), node.child_by_field_name("right")
        if name is None or value is None or self.defined_at(name) not in self._classes:
            return self.assignment(node)
        with self.type_body(name, []):
            self.visit(value)
        return UNKNOWN

    READERS = {  # noqa: RUF012
        **dict.fromkeys(_CONSTANTS, RubyValueReader.constant),
        **dict.fromkeys(_CONDITIONALS, RubyValueReader.conditional),
        **dict.fromkeys((*_SEQUENCES, "when", "argument_list"), RubyValueReader.statements),
        **dict.fromkeys(("block", "do_block"), RubyValueReader.closure),
        **dict.fromkeys(("assignment", "operator_assignment"), constant_assignment),
        **dict.fromkeys(("method_parameters", "lambda_parameters"), RubyValueReader.names),
        **dict.fromkeys(("left_assignment_list", "exception_variable"), RubyValueReader.names),
        **dict.fromkeys(("instance_variable", "class_variable"), RubyValueReader.instance_variable),
        **dict.fromkeys(("method", "singleton_method"), method),
        **dict.fromkeys(("class", "module"), namespace),
        "singleton_class": singleton_class,
        "lambda": RubyValueReader.block,
        "identifier": bare_name,
        "self": RubyValueReader.this,
        "super": RubyValueReader.super_,
        "call": invocation,
        "alias": alias,
        "element_reference": RubyValueReader.subscript,
        "array": RubyValueReader.array,
        "binary": RubyValueReader.binary,
        "return": RubyValueReader.return_,
        "yield": RubyValueReader.yield_,
    }
