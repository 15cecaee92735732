"""Imports and references in Java."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.languages.java.keys import JVM
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, Import, SourceFile, Surface, UseKind, span_of
from cardinal.syntax.links.packages import provided
from cardinal.syntax.links.scopes import operands
from cardinal.syntax.links.typed import TypedReader, scoped
from cardinal.syntax.tree import Parsed


def read_surface(source: SourceFile) -> Surface:
    parsed = source.parsed
    assert parsed is not None
    surface = Surface(traits={"package": "", "wildcards": []})
    for node in parsed.tree.root_node.named_children:
        if node.type not in ("package_declaration", "import_declaration"):
            continue
        path = child_of_type(node, "scoped_identifier", "identifier")
        if path is not None and node.type == "package_declaration":
            surface.traits["package"] = parsed.text(path)
        elif path is not None:
            add_import(
                surface,
                parsed,
                path,
                is_wildcard=b"*" in parsed.source[path.end_byte : node.end_byte],
            )
    surface.traits["has accessors"] = b"lombok." in parsed.source
    surface.provides = provided(JVM, surface.traits["package"], source.outline)
    return surface


def add_import(
    surface: Surface, parsed: Parsed, path: Node, is_wildcard: bool, alias: str = ""
) -> None:
    """Note an import of a type, of a member, or of everything in a package or a type."""
    specifier = "".join(parsed.text(path).replace("`", "").split())
    last = path.named_child(path.named_child_count - 1) if path.named_child_count else path
    surface.imports.append(Import(specifier, span_of(parsed, last)))
    if is_wildcard:
        surface.traits["wildcards"].append(specifier)
    else:
        surface.bindings[alias or specifier.rpartition(".")[2]] = x.module(specifier)


def read_body(source: SourceFile) -> Body:
    return _JavaReader(source).read()


def _field(owner: Expression, name: str, otherwise: Expression = UNKNOWN) -> Expression:
    return x.special("field", x.bounded(owner), name, otherwise)


class _JavaReader(TypedReader):
    # What the `switch` around this code tests.
    _subject = UNKNOWN

    def identifier(self, node: Node) -> Expression:
        return self.use_as("field", node)

    def type_identifier(self, node: Node) -> Expression:
        return UNKNOWN if self.text(node) == "var" else self.use_as("type", node)

    def generic_type(self, node: Node) -> Expression:
        head, listed = node.child(0), child_of_type(node, "type_arguments")
        arguments = [self.value_of_type(each) for each in operands(listed)] if listed else []
        return self.generic_object(self.visit(head), self.text(head), arguments)

    def array_type(self, node: Node) -> Expression:
        return x.items(self.value_of_type(node.child_by_field_name("element")))

    def field_access(self, node: Node) -> Expression:
        parts = operands(node)
        owner = self.visit(parts[0])
        if parts[-1].type == "this":
            return x.instance(owner)
        return self.refer(_field(owner, self.text(parts[-1])), parts[-1])

    def switch(self, node: Node) -> None:
        outer, self._subject = self._subject, self.field(node, "condition")
        self.field(node, "body")
        self._subject = outer

    def case_label(self, node: Node) -> None:
        """An enum's constant needs no qualifier here."""
        for label in operands(node):
            if label.type == "identifier":
                name = self.text(label)
                constant = scoped("field", self.owners, name, self.global_name(name))
                self.refer(_field(self._subject, name, constant), label)
            else:
                self.visit(label)

    def invocation(self, node: Node) -> Expression:
        name, owner = node.child_by_field_name("name"), node.child_by_field_name("object")
        if name is None:
            return UNKNOWN
        if owner is None:
            callee = self.refer(self.free_name(self.text(name)), name, "call")
        else:
            callee = self.use_member(self.visit(owner), name, "call")
        arguments = node.child_by_field_name("arguments")
        self.pass_callback(next(iter(operands(arguments)), None) if arguments else None, callee)
        self.visit_others(node, name, owner)
        return x.call(callee)

    def method_reference(self, node: Node) -> None:
        owner, name = self.visit(node.child(0)), node.child(node.child_count - 1)
        if name.type == "new":
            self.mark(owner, "call")
        else:
            self.use_member(owner, name)

    def creation(self, node: Node) -> Expression:
        made, body = node.child_by_field_name("type"), child_of_type(node, "class_body")
        value = self.value_of_type(made, "call")
        self.visit_others(node, made, body)
        if body is not None:
            with self.inside(value):
                self.descend(body)
        return value

    def cast(self, node: Node) -> Expression:
        self.field(node, "value")
        return x.union([self.value_of_type(each) for each in node.children_by_field_name("type")])

    def variables(self, node: Node) -> None:
        """Read anything that declares variables of one type."""
        written = node.child_by_field_name("type") or node.child_by_field_name("right")
        declared = self.value_of_type(written)
        declarators = [
            child for child in node.named_children if child.type == "variable_declarator"
        ]
        name = node.child_by_field_name("name")
        value = node.child_by_field_name("value")
        self.visit_others(node, written, name, value, *declarators)
        for each in declarators or [node]:
            initial = self.field(each, "value")
            holds = x.first(declared, initial)
            if self.scope.class_name:
                # A record's accessor, or Lombok's, is a call of the field itself.
                holds = x.union((holds, x.function((), declared)))
            self.declare(each.child_by_field_name("name"), holds)

    def enhanced_for(self, node: Node) -> None:
        with self.inside():
            item = x.element(self.field(node, "value"))
            declared = self.value_of_type(node.child_by_field_name("type"))
            self.declare(node.child_by_field_name("name"), x.first(declared, item))
            self.field(node, "body")

    def closure(self, node: Node) -> None:
        parameters = node.child_by_field_name("parameters")
        with self.inside():
            if parameters is None or parameters.type == "formal_parameters":
                self.visit(parameters)
            else:
                for position, name in enumerate(parameters.named_children or [parameters]):
                    self.declare(name, self.callback_parameter(node, position))
            self.field(node, "body")

    def pattern(self, node: Node) -> None:
        parts = operands(node)
        if len(parts) > 1:
            self.declare(parts[-1], self.value_of_type(parts[-2]))

    def method(self, node: Node) -> None:
        self.function(node, node.child_by_field_name("name"), node.child_by_field_name("type"))

    def type_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        clauses = [child for child in node.named_children if child.type in _CLAUSES]
        bases = [
            (base, _CLAUSES[clause.type])
            for clause in clauses
            for base in operands(child_of_type(clause, "type_list") or clause)
        ]
        with self.type_body(name, bases):
            self.visit_others(node, name, *clauses)

    def enum_constant(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        self.declare(name, self.this())
        self.visit_others(node, name, body)
        if body is not None:
            with self.inside():
                self.descend(body)

    def package(self, node: Node) -> None:
        self.visit_others(node, child_of_type(node, "scoped_identifier", "identifier"))

    def element_value(self, node: Node) -> None:
        self.field(node, "value")

    READERS = {  # noqa: RUF012
        **dict.fromkeys(
            ("import_declaration", "break_statement", "continue_statement"), TypedReader.ignore
        ),
        **dict.fromkeys(
            ("string_literal", "integral_type", "boolean_type", "void_type"), TypedReader.literal
        ),
        **dict.fromkeys(
            ("block", "for_statement", "catch_clause", "try_with_resources_statement"),
            TypedReader.block,
        ),
        **dict.fromkeys(
            ("class_declaration", "interface_declaration", "enum_declaration"), type_declaration
        ),
        **dict.fromkeys(("record_declaration", "annotation_type_declaration"), type_declaration),
        **dict.fromkeys(("method_declaration", "annotation_type_element_declaration"), method),
        **dict.fromkeys(("constructor_declaration", "compact_constructor_declaration"), method),
        **dict.fromkeys(
            ("local_variable_declaration", "field_declaration", "constant_declaration", "resource"),
            variables,
        ),
        **dict.fromkeys(
            ("formal_parameter", "spread_parameter", "catch_formal_parameter"), variables
        ),
        **dict.fromkeys(
            ("field_access", "scoped_identifier", "scoped_type_identifier"), field_access
        ),
        **dict.fromkeys(("type_pattern", "record_pattern_component"), pattern),
        **dict.fromkeys(
            ("parenthesized_expression", "annotated_type", "wildcard"), TypedReader.last
        ),
        "package_declaration": package,
        "switch_expression": switch,
        "switch_label": case_label,
        "instanceof_expression": variables,
        "identifier": identifier,
        "type_identifier": type_identifier,
        "generic_type": generic_type,
        "array_type": array_type,
        "this": TypedReader.this,
        "super": TypedReader.base,
        "type_parameter": TypedReader.type_parameter,
        "method_invocation": invocation,
        "method_reference": method_reference,
        "object_creation_expression": creation,
        "cast_expression": cast,
        "enhanced_for_statement": enhanced_for,
        "lambda_expression": closure,
        "enum_constant": enum_constant,
        "element_value_pair": element_value,
    }


_CLAUSES: dict[str, UseKind] = {
    "superclass": "inherit",
    "extends_interfaces": "inherit",
    "super_interfaces": "implement",
}
