"""Imports and references in Kotlin, which shares its packages with Java."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.languages.java.keys import JVM
from cardinal.languages.java.links import add_import
from cardinal.languages.kotlin.keys import RECEIVER_MARK
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import EXTERNAL, UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, SourceFile, Surface, UseKind
from cardinal.syntax.links.packages import provided
from cardinal.syntax.links.scopes import Local, operands
from cardinal.syntax.links.typed import TypedReader

_TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type")
# They pass their receiver to a lambda.
_SCOPE_FUNCTIONS = ("let", "also", "takeIf", "takeUnless", "use")


def read_surface(source: SourceFile) -> Surface:
    parsed = source.parsed
    assert parsed is not None
    surface = Surface(traits={"package": "", "wildcards": [], "has accessors": True})
    root = parsed.tree.root_node
    for node in root.named_children:
        path = (
            child_of_type(node, "qualified_identifier")
            if node.type in ("package_header", "import")
            else None
        )
        if path is not None and node.type == "package_header":
            surface.traits["package"] = parsed.text(path).replace("`", "")
        elif path is not None:
            alias = child_of_type(node, "identifier")
            is_wildcard = parsed.source.startswith(b".*", path.end_byte)
            add_import(surface, parsed, path, is_wildcard, parsed.text(alias) if alias else "")
    surface.provides = provided(JVM, surface.traits["package"], source.outline)
    return surface


def read_body(source: SourceFile) -> Body:
    return _KotlinReader(source).read()


class _KotlinReader(TypedReader):
    def user_type(self, node: Node) -> Expression:
        names = [child for child in node.named_children if child.type == "identifier"]
        listed = child_of_type(node, "type_arguments")
        arguments = [self.instance(self.last(each)) for each in operands(listed)] if listed else []
        self.visit_others(node, listed, *names)
        found = self.use_as("type", names[0]) if names else UNKNOWN
        for name in names[1:]:
            found = self.use_member(found, name)
        return self.generic_object(found, self.text(names[-1]), arguments) if arguments else found

    def navigation(self, node: Node, kind: UseKind = "reference") -> Expression:
        parts = operands(node)
        owner = x.bounded(self.visit(parts[0]))
        if len(parts) < 2 or self.text(parts[-1]) == "class":
            return EXTERNAL
        name = self.text(parts[-1])
        self.refer(x.special("extension", owner, name), parts[-1], kind)
        if kind == "call":
            self.use_member(owner, parts[-1], kind)
            return x.special("navigation", owner, name)
        self.refer(x.special("property", owner, name), parts[-1], kind)
        return x.first(x.special("extension", owner, name), x.special("property", owner, name))

    def invocation(self, node: Node) -> Expression:
        callee = node.child(0)
        # A trailing lambda makes a call around the call that has the other arguments.
        if callee.type == "call_expression":
            return self.first(node)
        if callee.type != "navigation_expression":
            result = self.call(node, callee)
            if self.text(callee)[:1].isupper():
                self._named_arguments(node, result)
            return result
        called = self.navigation(callee, "call")
        trailing = child_of_type(node, "annotated_lambda")
        is_scoping = called is not EXTERNAL and called[-1] in _SCOPE_FUNCTIONS
        declared = (
            x.function([x.function([called[-2]], UNKNOWN)], UNKNOWN) if is_scoping else called
        )
        self.pass_callback(
            child_of_type(trailing, "lambda_literal") if trailing else None, declared
        )
        self.visit_others(node, callee)
        if called is not EXTERNAL and called[-1] == "copy":
            self._named_arguments(node, called[-2])
            return x.first(x.call(called), called[-2])
        return x.call(called)

    def argument(self, node: Node) -> None:
        parts = operands(node)
        self.visit(parts[-1] if parts else None)

    def _named_arguments(self, call: Node, made: Expression) -> None:
        """A constructor's parameters, and those of `copy`, are often the class's properties."""
        arguments = child_of_type(call, "value_arguments")
        for argument in operands(arguments) if arguments else ():
            if argument.child_count > 2 and argument.child(1).type == "=":
                self.use_label(made, argument.child(0))

    def cast(self, node: Node) -> Expression:
        self.field(node, "left")
        return self.value_of_type(node.child_by_field_name("right"))

    def closure(self, node: Node) -> None:
        with self.inside():
            listed = child_of_type(node, "lambda_parameters")
            if listed is None:
                self.scope.names["it"] = Local(x.bounded(self.callback_parameter(node, 0)))
            for position, each in enumerate(operands(listed) if listed else ()):
                if each.type == "variable_declaration":
                    self.parameter(each, self.callback_parameter(node, position))
                else:
                    self.visit(each)
            self.visit_others(node, listed)

    def loop(self, node: Node) -> None:
        parts = operands(node)
        variable = child_of_type(node, "variable_declaration")
        with self.inside():
            if variable is not None and variable != parts[-1]:
                items = parts[parts.index(variable) + 1]
                self.parameter(variable, x.element(self.visit(items)))
                self.visit_others(node, variable, items)
            else:
                self.descend(node)

    def parameter(self, node: Node, initial: Expression = UNKNOWN) -> None:
        name, written = child_of_type(node, "identifier"), child_of_type(node, *_TYPES)
        declared = self.value_of_type(written)
        self.visit_others(node, name, written)
        self.declare(name, x.first(declared, initial))

    def property(self, node: Node) -> None:
        variable = child_of_type(node, "variable_declaration", "multi_variable_declaration")
        initial = UNKNOWN
        with self.inside(self._extended(node, variable)):
            for child in node.named_children:
                if child != variable and child.type not in _TYPES:
                    initial = x.first(self.visit(child), initial)
        if variable is not None and variable.type == "variable_declaration":
            self.parameter(variable, initial)
        else:
            self.visit(variable)

    def catch(self, node: Node) -> None:
        with self.inside():
            self.parameter(node)

    def method(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        types = [child for child in node.named_children if child.type in _TYPES]
        result = types[-1] if name and types and types[-1].start_byte > name.start_byte else None
        extended = self._extended(node, name)
        before = self.owners
        self.owners = before if extended is None else (extended, *before)
        self.function(node, name, result, *types)
        self.owners = before

    def _extended(self, node: Node, name: Node | None) -> Expression | None:
        """An object of the type that a function or property extends, if it extends one."""
        written = child_of_type(node, *_TYPES)
        if name is None or written is None or written.start_byte > name.start_byte:
            return None
        extended = self.value_of_type(written)
        if qualified_name := self.defined_at(name):
            self.hold(qualified_name + RECEIVER_MARK, extended)
        return extended

    def type_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        clause = child_of_type(node, "delegation_specifiers")
        bases: list[tuple[Node, UseKind]] = []
        for specifier in operands(clause) if clause else []:
            inner = child_of_type(specifier, "constructor_invocation", "explicit_delegation")
            if written := child_of_type(inner or specifier, "user_type"):
                is_class = inner is not None and inner.type == "constructor_invocation"
                bases.append((written, "inherit" if is_class else "implement"))
        with self.type_body(name, bases):
            self.visit_others(node, name, clause)
            for written, _ in bases:
                self.visit_others(written.parent or written, written)

    def type_alias(self, node: Node) -> None:
        name, written = child_of_type(node, "identifier"), child_of_type(node, *_TYPES)
        with self.type_body(name, [(written, "reference")] if written else []):
            self.visit_others(node, name, written)

    def enum_entry(self, node: Node) -> None:
        name = child_of_type(node, "identifier")
        self.declare(name, self.this())
        with self.inside():
            self.visit_others(node, name)

    READERS = {  # noqa: RUF012
        **dict.fromkeys(("import", "package_header", "label"), TypedReader.ignore),
        **dict.fromkeys(
            ("block", "when_expression", "anonymous_function", "setter"),
            TypedReader.block,
        ),
        **dict.fromkeys(
            ("class_declaration", "object_declaration", "object_literal"), type_declaration
        ),
        **dict.fromkeys(("function_declaration", "secondary_constructor"), method),
        **dict.fromkeys(("parameter", "class_parameter", "variable_declaration"), parameter),
        **dict.fromkeys(("parenthesized_expression", "unary_expression"), TypedReader.last),
        "nullable_type": TypedReader.last,
        "identifier": TypedReader.use_name,
        "user_type": user_type,
        "this_expression": TypedReader.this,
        "super_expression": TypedReader.base,
        "type_parameter": TypedReader.type_parameter,
        "navigation_expression": navigation,
        "call_expression": invocation,
        "value_argument": argument,
        "as_expression": cast,
        "lambda_literal": closure,
        "property_declaration": property,
        "catch_block": catch,
        "for_statement": loop,
        "type_alias": type_alias,
        "enum_entry": enum_entry,
    }
