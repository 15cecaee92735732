"""Requires and references in Ruby. The specifier of a `require_relative` starts with `./`."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, Import, SourceFile, Surface, span_of
from cardinal.syntax.links.scopes import Scope, operands
from cardinal.syntax.links.typed import TypedReader

_REQUIRE = re.compile(
    rb"""\b(?P<verb>require_relative|require|autoload)[ (]+(?::\w+,\s*)?"""
    rb"""(?P<expanded>File\.expand_path[ (])?["'](?P<path>[^"'#\n]+)["']"""
    rb"""(?(expanded), *(?P<from>__dir__|__FILE__))"""
)
# Methods that read like keywords.
_KERNEL = frozenset(
    {"require", "require_relative", "autoload", "private", "protected", "public", "module_function"}
    | {"attr_reader", "attr_writer", "attr_accessor", "alias_method", "raise", "lambda", "proc"}
    | {"loop", "block_given?", "puts"}
)
_MIXINS = ("include", "extend", "prepend")


def read_surface(source: SourceFile) -> Surface:
    parsed = source.parsed
    assert parsed is not None
    surface = Surface()
    find = parsed.tree.root_node.descendant_for_byte_range
    for required in _REQUIRE.finditer(parsed.source):
        verb, path = find(*required.span("verb")), find(*required.span("path"))
        if verb is None or path is None or verb.type != "identifier":
            continue
        is_relative = required["from"] or required["verb"] == b"require_relative"
        start = "./" if is_relative else ""
        written = parsed.text(path)
        # A path is taken from `__FILE__` as if the file were a folder.
        written = written.removeprefix("../") if required["from"] == b"__FILE__" else written
        surface.imports.append(Import(start + written, span_of(parsed, path)))
    surface.traits["requires"] = [each.specifier for each in surface.imports]
    return surface


def read_body(source: SourceFile) -> Body:
    return _Reader(source).read()


class _Reader(TypedReader):
    # The qualified names of the classes and modules around this code, innermost first.
    _nesting: tuple[str, ...] = ()

    def constant(self, node: Node) -> Expression:
        """Read `A` or `A::B::C`. The modules on the way are namespaces, and not uses."""
        path = self.text(node)
        if not re.fullmatch(r"[\w:]+", path):
            self.field(node, "scope")
            return UNKNOWN
        nesting = () if path.startswith("::") else self._nesting
        found = x.special("constant", nesting, path.strip(":").replace("::", "."))
        return self.refer(found, node.child_by_field_name("name") or node)

    def free_name(self, name: str) -> Expression:
        if name in _KERNEL:
            return x.EXTERNAL
        return x.member(self.this(), name) if self.owners else x.name(name)

    def identifier(self, node: Node) -> Expression:
        return self.use_name(node, "call")

    def instance_variable(self, node: Node) -> Expression:
        return x.member(self.this(), self.text(node))

    def invocation(self, node: Node) -> Expression:
        receiver, method = node.child_by_field_name("receiver"), node.child_by_field_name("method")
        name = self.text(method) if method else ""
        arguments = node.child_by_field_name("arguments")
        if name in _MIXINS and arguments and receiver is None and self.scope.class_name:
            mixed = [self.value_of_type(each, "inherit") for each in operands(arguments)]
            self.body.bases[self.type_name] = (*self.body.bases.get(self.type_name, ()), *mixed)
            return UNKNOWN
        if method is None or method.type == "super":
            callee = self.visit(receiver)
        elif receiver is None:
            callee = self.refer(self.free_name(name), method, "call")
        elif name == "new":
            callee = self.mark(self.visit(receiver), "call")
        else:
            callee = self.use_member(self.visit(receiver), method, "call")
        self.visit_others(node, receiver, method)
        return x.call(callee)

    def assignment(self, node: Node) -> Expression:
        left, value = node.child_by_field_name("left"), self.field(node, "right")
        if left is None:
            return value
        if left.type == "identifier":
            self.assign(self.scope.find(self.text(left)) or self.scope, self.text(left), value)
        elif left.type == "instance_variable":
            self.hold(f"{self.type_name}.{self.text(left)}", value)
        elif left.type == "constant":
            self.declare(left, value)
        elif left.type == "call" and (setter := left.child_by_field_name("method")):
            owner = x.bounded(self.field(left, "receiver"))
            self.refer(x.member(owner, self.text(setter) + "="), setter, "call")
        else:
            self.visit(left)
        return value

    def names(self, node: Node) -> None:
        """Read a list of parameters, or of variables that are assigned at once."""
        for each in operands(node):
            self.field(each, "value")
            name = each.child_by_field_name("name") or each
            if name.type == "identifier":
                self.assign(self.scope, self.text(name), UNKNOWN)
            elif each.type in ("destructured_parameter", "rest_assignment"):
                self.nested(self.names, each)

    def method(self, node: Node) -> None:
        name, outer = node.child_by_field_name("name"), self.scope
        if name and self.type_name in self.body.bases:
            self.refer(x.inherited(self.type_name, self.text(name)), name, "override")
        # A method sees none of the variables around it.
        self.scope = Scope()
        self.visit_others(node, name)
        self.scope = outer

    def namespace(self, node: Node) -> None:
        path, superclass = node.child_by_field_name("name"), node.child_by_field_name("superclass")
        name = (path.child_by_field_name("name") or path) if path else None
        outer = self._nesting
        with self.type_body(
            name, [(base, "inherit") for base in operands(superclass)] if superclass else []
        ):
            self._nesting = (self.type_name, *outer)
            self.field(node, "body")
        self._nesting = outer

    READERS = {  # noqa: RUF012
        **dict.fromkeys(("constant", "scope_resolution"), constant),
        **dict.fromkeys(("block", "do_block", "lambda"), TypedReader.block),
        **dict.fromkeys(("assignment", "operator_assignment"), assignment),
        **dict.fromkeys(("method_parameters", "block_parameters", "lambda_parameters"), names),
        **dict.fromkeys(("left_assignment_list", "exception_variable"), names),
        **dict.fromkeys(("method", "singleton_method"), method),
        **dict.fromkeys(("class", "module"), namespace),
        "identifier": identifier,
        "instance_variable": instance_variable,
        "self": TypedReader.this,
        "call": invocation,
    }
