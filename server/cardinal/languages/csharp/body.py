"""References in C#."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.languages.csharp.keys import (
    RECEIVER_MARK,
)
from cardinal.languages.csharp.surface import NAMESPACES, TYPES, arity, block_members, is_receiver
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import EXTERNAL, UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, SourceFile, UseKind
from cardinal.syntax.links.packages import full_name
from cardinal.syntax.links.scopes import operands
from cardinal.syntax.links.typed import Sort, TypedReader, scoped

_INTERFACE_NAME = re.compile(r"(?:[\w.]+\.)?I[A-Z][a-z]")


def read_body(source: SourceFile) -> Body:
    return _CSharpReader(source).read()


class _CSharpReader(TypedReader):
    namespace = ""
    # What precedes the `?.` that is being read.
    _condition = UNKNOWN

    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        self._namesakes = {
            each.name
            for each in source.outline.fields
            if f"{each.name} {each.name}" in each.signature.replace("?", "")
        }

    def global_name(self, name: str) -> Expression:
        return x.special("global", self.namespace, name)

    def type_of(self, node: Node | None) -> Expression:
        if node is not None and node.type in ("identifier", "generic_name"):
            return self.nested(lambda name: self.name(name, "type"), node)
        return self.visit(node)

    def name(self, node: Node, sort: Sort = "any") -> Expression:
        if node.type == "identifier":
            return self.use_name(node) if sort == "any" else self.use_as(sort, node)
        arguments = child_of_type(node, "type_argument_list")
        given = [self.value_of_type(each) for each in operands(arguments)] if arguments else []
        name = self.text(node.child(0))
        if self.scope.find(name):
            return self.use_name(node.child(0))
        outside = self.global_name(name + arity(arguments))
        named = self.refer(scoped(sort, self.owners, name, outside), node.child(0))
        return self.generic_object(named, name, given) if sort == "type" else named

    def value_of_type(self, node: Node | None, kind: UseKind = "reference") -> Expression:
        """An object of a library's type keeps the type's name, by which extensions are found."""
        value = super().value_of_type(node, kind)
        name = self.text(node).rstrip("?") if node else ""
        if node is None or not name.isidentifier() or name == "var" or self.scope.find(name):
            return value
        library = x.special("library", self.namespace, name)
        return library if value is EXTERNAL else x.union((value, library))

    def string(self, node: Node) -> Expression:
        self.descend(node)
        return x.special("library", "", "string")

    def type_arguments(self, node: Node) -> None:
        for argument in node.named_children:
            self.type_of(argument)

    def wrapped_type(self, node: Node) -> Expression:
        named = self.type_of(node.child_by_field_name("type"))
        return x.items(self.instance(named)) if node.type == "array_type" else named

    def member(self, node: Node) -> Expression:
        name, left = node.child_by_field_name("name"), node.child(0)
        if name is None:
            return UNKNOWN
        if node.type == "alias_qualified_name":
            return self.refer(x.special("global", "", self.text(name)), name)
        if left.type == "identifier" and self._is_named_as_its_type(self.text(left)):
            label = self.text(left)
            choices = (
                self.free_name(label),
                scoped("type", self.owners, label, self.global_name(label)),
            )
            owner = self.refer(x.special("object_or_type", *choices, self.text(name)), left)
        else:
            owner = self._condition if left.type == "." else self._owner(left)
        if self.parsed.source.endswith(b".Services", 0, left.end_byte):
            # The builders of .NET's hosts all keep their services under this name.
            owner = x.union((owner, x.special("library", "", "IServiceCollection")))
        if name.type == "generic_name":
            self.visit_others(name, name.child(0))
            name = name.child(0)
        return self.use_member(owner, name)

    def _is_named_as_its_type(self, name: str) -> bool:
        """Whether it is a property such as `Status Status`, which does not hide the type."""
        return name in self._namesakes and self.scope.find(name) is None

    def _owner(self, node: Node) -> Expression:
        return (
            self.this()
            if node.type == "this"
            else self.base()
            if node.type == "base"
            else self.visit(node)
        )

    def conditional_access(self, node: Node) -> Expression:
        self._condition = self._owner(node.child(0))
        return self.visit(node.child(node.child_count - 1))

    def invocation(self, node: Node) -> Expression:
        function, listed = (node.child_by_field_name(each) for each in ("function", "arguments"))
        called = self.mark(self.visit(function), "call")
        self.pass_callback(next(iter(operands(listed)), None) if listed else None, called)
        self.visit(listed)
        return x.call(called)

    def closure(self, node: Node) -> None:
        listed = node.child_by_field_name("parameters")
        with self.inside():
            if listed is not None and listed.type == "implicit_parameter":
                self.declare(listed, self.callback_parameter(node, 0))
            else:
                self.visit(listed)
            self.visit_others(node, listed)

    def subscript(self, node: Node) -> Expression:
        return x.index(x.bounded(self.first(node)))

    def extension_block(self, node: Node) -> None:
        receiver = child_of_type(node, "receiver_parameter")
        with self.inside():
            self.visit(child_of_type(node, "type_parameter_list"))
            extended = self.value_of_type(
                receiver.child_by_field_name("type") if receiver else None
            )
            self.declare(receiver.child_by_field_name("name") if receiver else None, extended)
            self.visit(child_of_type(node, "extension_body"))
        for name in block_members(node):
            if qualified_name := self.defined_at(name):
                self.hold(qualified_name + RECEIVER_MARK, extended)

    def parameter(self, node: Node) -> None:
        self.variable(node)
        name, method = node.child_by_field_name("name"), node.parent and node.parent.parent
        if name and method and is_receiver(node):
            qualified_name = self.defined_at(method.child_by_field_name("name") or method)
            self.hold(f"{qualified_name}{RECEIVER_MARK}", self.use_name(name))

    def creation(self, node: Node) -> Expression:
        made, initializer = (
            node.child_by_field_name("type"),
            child_of_type(node, "initializer_expression"),
        )
        value = self.value_of_type(made, "call")
        self.visit_others(node, made, initializer)
        arguments = node.child_by_field_name("arguments")
        for argument in operands(arguments) if arguments else ():
            self.use_label(value, argument.child_by_field_name("name"))
        for part in initializer.named_children if initializer else []:
            left = (
                part.child_by_field_name("left") if part.type == "assignment_expression" else None
            )
            if left is not None and left.type == "identifier":
                self.use_member(value, left)
                self.field(part, "right")
            else:
                self.visit(part)
        return value

    def copy(self, node: Node) -> Expression:
        """`order with { Total = 0 }`."""
        original, *changes = operands(node)
        value = self._owner(original)
        for change in changes:
            self.use_member(value, change.child(0))
            self.visit_others(change, change.child(0))
        return value

    def anonymous_object(self, node: Node) -> None:
        for part in operands(node):
            if part.next_sibling is None or part.next_sibling.type != "=":
                self.visit(part)

    def recursive_pattern(self, node: Node) -> None:
        """`Order { Total: > 0 } large`. Without a type, only the names are known."""
        written, name = node.child_by_field_name("type"), node.child_by_field_name("name")
        value, clause = self.value_of_type(written), child_of_type(node, "property_pattern_clause")
        for part in operands(clause) if clause else ():
            key = part.child(0) if part.child_count > 1 else None
            if key is not None and key.type == "identifier":
                self.use_member(value, key)
            self.visit_others(part, key)
        self.visit_others(node, written, name, clause)
        self.declare(name, value)

    def cast(self, node: Node) -> Expression:
        written = node.child_by_field_name("type") or node.child_by_field_name("right")
        self.visit_others(node, written)
        return self.value_of_type(written)

    def attribute(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        if name is not None and name.type == "identifier":
            self.use_as("type", name, self.text(name) + "Attribute")
        self.type_of(name)
        self.visit_others(node, name)

    def argument(self, node: Node) -> None:
        self.visit_others(node, node.child_by_field_name("name"))

    def variable(self, node: Node, declared: Expression = UNKNOWN) -> None:
        """Read anything with a `name`, and perhaps a `type` and a value."""
        name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
        declared = x.first(self.value_of_type(written), declared)
        others = [self.visit(each) for each in node.named_children if each not in (name, written)]
        self.declare(name, x.first(declared, *others[-1:]))

    def variables(self, node: Node) -> None:
        declared = self.value_of_type(node.child_by_field_name("type"))
        for declarator in node.named_children:
            if declarator.type == "variable_declarator":
                self.variable(declarator, declared)

    def designation(self, node: Node) -> None:
        for name in node.named_children or [node]:
            self.declare(name)

    def foreach(self, node: Node) -> None:
        with self.inside():
            item = x.element(self.field(node, "right"))
            declared = self.value_of_type(node.child_by_field_name("type"))
            self.declare(node.child_by_field_name("left"), x.first(declared, item))
            self.field(node, "body")

    def method(self, node: Node) -> None:
        result = node.child_by_field_name("returns") or node.child_by_field_name("type")
        self.function(node, node.child_by_field_name("name"), result)

    def type_declaration(self, node: Node) -> None:
        name, clause = node.child_by_field_name("name"), child_of_type(node, "base_list")
        bases: list[tuple[Node, UseKind]] = []
        for base in operands(clause) if clause else []:
            # Only convention tells an interface from a class here.
            is_interface = _INTERFACE_NAME.match(self.text(base))
            if base.type != "argument_list":
                written = base.child_by_field_name("type") or base
                bases.append((written, "implement" if is_interface else "inherit"))
        with self.type_body(name, bases):
            self.visit_others(node, name, clause)

    def namespace_declaration(self, node: Node) -> None:
        name, outer = node.child_by_field_name("name"), self.namespace
        self.namespace = full_name(outer, self.text(name) if name else "")
        self.visit_others(node, name)
        self.namespace = outer

    READERS = {  # noqa: RUF012
        **dict.fromkeys(
            ("using_directive", "preproc_if", "preproc_elif", "goto_statement"), TypedReader.ignore
        ),
        **dict.fromkeys(("string_literal", "interpolated_string_expression"), string),
        "predefined_type": TypedReader.literal,
        "lambda_expression": closure,
        "element_access_expression": subscript,
        "extension_declaration": extension_block,
        "parameter": parameter,
        **dict.fromkeys(
            ("block", "for_statement", "catch_clause", "query_expression"),
            TypedReader.block,
        ),
        **dict.fromkeys(NAMESPACES, namespace_declaration),
        **dict.fromkeys(TYPES, type_declaration),
        **dict.fromkeys(
            ("method_declaration", "constructor_declaration", "destructor_declaration"), method
        ),
        **dict.fromkeys(
            ("local_function_statement", "operator_declaration", "indexer_declaration"), method
        ),
        **dict.fromkeys(
            ("property_declaration", "event_declaration", "enum_member_declaration"),
            variable,
        ),
        **dict.fromkeys(
            ("declaration_pattern", "declaration_expression", "catch_declaration", "from_clause"),
            variable,
        ),
        **dict.fromkeys(("member_access_expression", "member_binding_expression"), member),
        **dict.fromkeys(("qualified_name", "alias_qualified_name"), member),
        **dict.fromkeys(("identifier", "generic_name"), name),
        **dict.fromkeys(("nullable_type", "array_type"), wrapped_type),
        **dict.fromkeys(("cast_expression", "as_expression"), cast),
        **dict.fromkeys(("argument", "attribute_argument"), argument),
        **dict.fromkeys(("implicit_parameter", "parenthesized_variable_designation"), designation),
        **dict.fromkeys(
            ("object_creation_expression", "implicit_object_creation_expression"), creation
        ),
        "with_expression": copy,
        "anonymous_object_creation_expression": anonymous_object,
        "recursive_pattern": recursive_pattern,
        "conversion_operator_declaration": method,
        **dict.fromkeys(("parenthesized_expression", "await_expression"), TypedReader.last),
        "postfix_unary_expression": TypedReader.first,
        "type_parameter": TypedReader.type_parameter,
        "type_argument_list": type_arguments,
        "conditional_access_expression": conditional_access,
        "invocation_expression": invocation,
        "attribute": attribute,
        "variable_declaration": variables,
        # A `params` array has no node of its own, so the list has its name and type.
        "parameter_list": variable,
        "foreach_statement": foreach,
    }
