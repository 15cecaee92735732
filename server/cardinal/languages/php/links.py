"""Imports and references in PHP.

A file settles each name's namespace by itself, so a specifier is a full name with dots, several
such names with `|` between them to try in turn, or `./path` for a file.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from tree_sitter import Node

from cardinal.languages.php.keys import COMPOSER, PHP
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.facts import FIELD_MARK
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, Import, SourceFile, Surface, UseKind, span_of
from cardinal.syntax.links.packages import definition_key, full_name
from cardinal.syntax.links.scopes import Local, operands
from cardinal.syntax.links.typed import TypedReader
from cardinal.syntax.tree import Parsed

_REQUIRE = re.compile(
    rb"""(?:\$\w+ = |return )?\(?(?:require|include)(?:_once)?[ (]+"""
    rb"""(?P<here>__DIR__ ?\. ?|dirname\(__FILE__\) ?\. ?)?["'](?P<path>[\w./-]+)["']"""
)
_NAMES = ("name", "qualified_name", "relative_name")
_CLAUSES: dict[str, UseKind] = {"base_clause": "inherit", "class_interface_clause": "implement"}


def read_manifest(path: str, text: str) -> Surface | None:
    """The namespaces that a `composer.json` says are the project's own, with their folders."""
    try:
        manifest = json.loads(text)
        sections = [manifest.get(name) or {} for name in ("autoload", "autoload-dev")]
        namespaces = [
            (prefix.replace("\\", "."), str(folders if isinstance(folders, str) else folders[0]))
            for section in sections
            for prefix, folders in section.get("psr-4", {}).items()
            if prefix and folders
        ]
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
        return None
    return Surface(traits={"namespaces": namespaces}, provides=[COMPOSER])


def read_surface(source: SourceFile) -> Surface:
    parsed = source.parsed
    assert parsed is not None
    surface = Surface()
    # Each namespace with its first line.
    namespaces = [(0, "")]
    statements = parsed.tree.root_node.named_children
    for node in statements:
        if node.type == "namespace_use_declaration":
            for name, _, last in _uses(parsed, node):
                surface.imports.append(Import(name, span_of(parsed, last)))
        elif node.type == "namespace_definition":
            namespaces.append(
                (node.start_point[0] + 1, _dotted(parsed, node.child_by_field_name("name")))
            )
            body = node.child_by_field_name("body")
            statements += body.named_children if body else []
        elif required := _REQUIRE.match(parsed.source, node.start_byte):
            specifier = "./" + required["path"].decode().lstrip("/")
            span = span_of(parsed, node)
            surface.imports.append(Import(specifier, span, optional=True))
    for each in source.outline.definitions:
        if each.parent is None and each.public:
            namespace = max(pair for pair in namespaces if pair[0] <= each.start_line)[1]
            surface.provides.append(definition_key(PHP, full_name(namespace, each.name)))
    surface.provides = list(dict.fromkeys(surface.provides))
    return surface


def _dotted(parsed: Parsed, name: Node | None) -> str:
    return parsed.text(name).replace("\\", ".").lstrip(".") if name else ""


def _uses(parsed: Parsed, declaration: Node) -> Iterator[tuple[str, str, Node]]:
    """The full name, the local name and the last written name of each thing in a `use`."""
    group = declaration.child_by_field_name("body")
    prefix = _dotted(parsed, child_of_type(declaration, "namespace_name")) if group else ""
    for clause in (group or declaration).named_children:
        if clause.type == "namespace_use_clause" and clause.named_child_count:
            path = clause.named_child(0)
            last = path.child(path.child_count - 1) if path.child_count else path
            alias = clause.child_by_field_name("alias") or last
            yield full_name(prefix, _dotted(parsed, path)), parsed.text(alias), last


def read_body(source: SourceFile) -> Body:
    return _Reader(source).read()


class _Reader(TypedReader):
    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        self._namespace = ""
        self._used: dict[str, str] = {}

    def namespace(self, node: Node) -> None:
        self._namespace, self._used = _dotted(self.parsed, node.child_by_field_name("name")), {}
        self.field(node, "body")

    def use(self, node: Node) -> None:
        self._used |= {alias: name for name, alias, _ in _uses(self.parsed, node)}

    def class_name(self, node: Node, may_be_global: bool = False) -> Expression:
        written = self.text(node)
        if written in ("self", "static", "parent"):
            return self.base() if written == "parent" else self.this()
        dotted = _dotted(self.parsed, node)
        head, _, rest = dotted.partition(".")
        if written.startswith("\\"):
            specifier = dotted
        elif head in self._used or head == "namespace":
            specifier = full_name(self._used.get(head, self._namespace), rest)
        else:
            specifier = full_name(self._namespace, dotted)
            specifier += f"|{dotted}" if may_be_global and not rest else ""
        return self.refer(
            x.module(specifier), node.child(node.child_count - 1) if node.child_count else node
        )

    def name(self, node: Node) -> Expression:
        """Read a function or a constant, which PHP also seeks in the global namespace."""
        return self.class_name(node, may_be_global=True)

    def type_of(self, node: Node | None) -> Expression:
        return self.class_name(node) if node and node.type in _NAMES else self.visit(node)

    def named_type(self, node: Node) -> Expression:
        return self.type_of(node.child(0))

    def union_type(self, node: Node) -> Expression:
        return x.union([self.visit(each) for each in operands(node)])

    def variable(self, node: Node) -> Expression:
        return self.this() if self.text(node) == "$this" else self.use_name(node)

    def free_name(self, name: str) -> Expression:
        return UNKNOWN

    def member(self, node: Node) -> Expression:
        """Read `a->b`, `A::b`, or a call of either."""
        left, name = node.child(0), node.child_by_field_name("name") or operands(node)[-1]
        owner = self.type_of(left) if left.type in _NAMES else self.visit(left)
        arguments = node.child_by_field_name("arguments")
        if node.type == "scoped_property_access_expression" and name.type == "variable_name":
            return self.use_field(owner, name.children[-1])
        if name.type != "name":
            self.visit_others(node, left)
            return UNKNOWN
        if arguments is not None:
            callee = self.use_member(owner, name, "call")
            self.descend(arguments)
            return x.call(callee)
        if node.type != "class_constant_access_expression":
            return self.use_field(owner, name)
        return UNKNOWN if self.text(name) == "class" else self.use_member(owner, name)

    def invocation(self, node: Node) -> Expression:
        return self.call(node, node.child_by_field_name("function"))

    def creation(self, node: Node) -> Expression:
        made = child_of_type(node, *_NAMES)
        value = self.value_of_type(made, "call")
        self.visit_others(node, made)
        arguments = child_of_type(node, "arguments")
        for argument in operands(arguments) if arguments else ():
            if name := argument.child_by_field_name("name"):
                self.refer(x.label(value, self.text(name) + FIELD_MARK), name)
        return value

    def argument(self, node: Node) -> None:
        self.visit_others(node, node.child_by_field_name("name"))

    def assignment(self, node: Node) -> Expression:
        left, value = node.child_by_field_name("left"), self.field(node, "right")
        target = self.text(left) if left else ""
        if left and left.type == "variable_name":
            self.assign(self.scope, target, value)
        elif target.startswith("$this->") and target[7:].isidentifier():
            self.visit(left)
            # Assigning to a property that a base class declares does not make another.
            is_own = f"{self.type_name}.{target[7:]}" in self.fields
            if is_own or self.type_name not in self.body.bases:
                self.hold_field(self.type_name, target[7:], value)
        else:
            self.visit(left)
        return value

    def parameter(self, node: Node) -> None:
        name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
        declared = self.value_of_type(written)
        self.visit_others(node, name, written)
        if name is not None:
            self.scope.names[self.text(name)] = Local(declared)
            if node.type == "property_promotion_parameter":
                self._declare_property(name, declared)

    def property(self, node: Node) -> None:
        written = node.child_by_field_name("type")
        declared = self.value_of_type(written)
        elements = [each for each in node.named_children if each.type == "property_element"]
        self.visit_others(node, written, *elements)
        for element in elements:
            self.visit_others(element, element.child(0))
            self._declare_property(element.child(0), declared)

    def _declare_property(self, variable: Node, declared: Expression) -> None:
        name = variable.children[-1] if variable.child_count else variable
        self.hold_field(self.type_name, self.text(name), declared)
        if self.type_name in self.body.bases:
            self.refer(x.inherited(self.type_name, self.text(name) + FIELD_MARK), name, "override")

    def constant(self, node: Node) -> None:
        if node.type == "enum_case":
            self.declare(node.child_by_field_name("name"), self.this())
        self.visit_others(node, node.child_by_field_name("name") or node.child(0))

    def method(self, node: Node) -> None:
        self.function(
            node, node.child_by_field_name("name"), node.child_by_field_name("return_type")
        )

    def type_declaration(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        clauses = [child for child in node.named_children if child.type in _CLAUSES]
        bases = [(base, _CLAUSES[clause.type]) for clause in clauses for base in operands(clause)]
        for member in body.named_children if body else []:
            if member.type == "use_declaration":
                bases += [(trait, "inherit") for trait in operands(member) if trait.type in _NAMES]
        with self.type_body(name, bases):
            self.visit_others(node, name, *clauses)

    READERS = {  # noqa: RUF012
        **dict.fromkeys(("use_declaration", "declare_directive", "string"), TypedReader.ignore),
        **dict.fromkeys(_NAMES, name),
        **dict.fromkeys(
            ("class_declaration", "interface_declaration", "trait_declaration"), type_declaration
        ),
        **dict.fromkeys(("enum_declaration", "anonymous_class"), type_declaration),
        **dict.fromkeys(
            ("function_definition", "method_declaration", "anonymous_function", "arrow_function"),
            method,
        ),
        **dict.fromkeys(
            ("simple_parameter", "variadic_parameter", "property_promotion_parameter"), parameter
        ),
        **dict.fromkeys(("member_access_expression", "nullsafe_member_access_expression"), member),
        **dict.fromkeys(("member_call_expression", "nullsafe_member_call_expression"), member),
        **dict.fromkeys(("scoped_call_expression", "scoped_property_access_expression"), member),
        **dict.fromkeys(("const_element", "enum_case"), constant),
        **dict.fromkeys(("parenthesized_expression", "optional_type"), TypedReader.last),
        **dict.fromkeys(("union_type", "intersection_type"), union_type),
        "class_constant_access_expression": member,
        "namespace_definition": namespace,
        "namespace_use_declaration": use,
        "relative_scope": class_name,
        "named_type": named_type,
        "variable_name": variable,
        "function_call_expression": invocation,
        "object_creation_expression": creation,
        "argument": argument,
        "assignment_expression": assignment,
        "property_declaration": property,
    }
