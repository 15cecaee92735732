"""Usings and references in C#.

A specifier is `namespace|name`: a dotted name, and the namespace in which it is written. A generic
type's name ends in its arity, as in "List`1", since `List` is another type.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from cardinal.languages.csharp.keys import DOTNET, GLOBAL_USINGS, PROJECTS
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, Import, SourceFile, Surface, UseKind, span_of
from cardinal.syntax.links.packages import definition_key, enclosing, full_name, package_key
from cardinal.syntax.links.scopes import operands
from cardinal.syntax.links.typed import Sort, TypedReader, scoped
from cardinal.syntax.tree import Parsed

_NAMESPACES = ("namespace_declaration", "file_scoped_namespace_declaration")
_TYPES = tuple(
    f"{kind}_declaration" for kind in ("class", "struct", "record", "interface", "enum", "delegate")
)
_INTERFACE_NAME = re.compile(r"(?:[\w.]+\.)?I[A-Z][a-z]")


def read_manifest(path: str, text: str) -> Surface:
    usings = [f"|{name}" for name in re.findall(r'<Using\s+Include="([\w.]+)"', text)]
    return Surface(traits={"global usings": usings}, provides=[PROJECTS, GLOBAL_USINGS])


def read_surface(source: SourceFile) -> Surface:
    parsed = source.parsed
    assert parsed is not None
    surface = Surface(traits={"usings": [], "global usings": []})
    provides: dict[str, None] = {}
    for namespace, node in _declarations(parsed):
        name = node.child_by_field_name("name")
        if node.type == "using_directive":
            _add_using(surface, parsed, namespace, node)
        elif node.type in _TYPES and name is not None:
            arity = _arity(child_of_type(node, "type_parameter_list"))
            key = definition_key(DOTNET, full_name(namespace, parsed.text(name) + arity))
            provides |= dict.fromkeys(
                package_key(DOTNET, each) for each in enclosing(namespace)[:-1]
            )
            provides[key] = None
            if b"partial " in parsed.source[node.start_byte : name.start_byte]:
                surface.traits[f"parts of {parsed.text(name)}"] = key
    surface.provides = [*provides, *([GLOBAL_USINGS] if surface.traits["global usings"] else [])]
    return surface


def _declarations(parsed: Parsed) -> Iterator[tuple[str, Node]]:
    """What lies directly in a namespace, with that namespace."""
    pending = [("", parsed.tree.root_node)]
    for namespace, parent in pending:
        for node in parent.named_children:
            name = node.child_by_field_name("name") if node.type in _NAMESPACES else None
            if name is not None:
                inner = full_name(namespace, parsed.text(name))
                pending.append((inner, node.child_by_field_name("body") or node))
            else:
                yield namespace, node


def _add_using(surface: Surface, parsed: Parsed, namespace: str, node: Node) -> None:
    alias, parts = node.child_by_field_name("name"), operands(node)
    if not parts:
        return
    name, _, arguments = parsed.text(parts[-1]).removeprefix("global::").partition("<")
    specifier = f"{namespace}|{name}" + (f"`{arguments.count(',') + 1}" if arguments else "")
    surface.imports.append(Import(specifier, span_of(parsed, parts[-1])))
    if alias is not None and alias != parts[-1]:
        surface.bindings[parsed.text(alias)] = x.module(specifier)
    else:
        surface.traits["global usings" if node.child(0).type == "global" else "usings"].append(
            specifier
        )


def _arity(parameters: Node | None) -> str:
    if parameters is None:
        return ""
    return f"`{1 + sum(child.type == ',' for child in parameters.children)}"


def read_body(source: SourceFile) -> Body:
    return _Reader(source).read()


class _Reader(TypedReader):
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
        self.visit(arguments)
        name = self.text(node.child(0))
        if self.scope.find(name):
            return self.use_name(node.child(0))
        outside = self.global_name(name + _arity(arguments))
        return self.refer(scoped(sort, self.owners, name, outside), node.child(0))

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
        return self.call(node, node.child_by_field_name("function"))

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
        **dict.fromkeys(("predefined_type", "string_literal"), TypedReader.literal),
        **dict.fromkeys(
            ("block", "for_statement", "catch_clause", "lambda_expression", "query_expression"),
            TypedReader.block,
        ),
        **dict.fromkeys(_NAMESPACES, namespace_declaration),
        **dict.fromkeys(_TYPES, type_declaration),
        **dict.fromkeys(
            ("method_declaration", "constructor_declaration", "destructor_declaration"), method
        ),
        **dict.fromkeys(
            ("local_function_statement", "operator_declaration", "indexer_declaration"), method
        ),
        **dict.fromkeys(
            ("parameter", "property_declaration", "event_declaration", "enum_member_declaration"),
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
        "parenthesized_expression": TypedReader.last,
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
