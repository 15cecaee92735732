"""JavaScript's statements and declarations: what they bind, and what they define."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from tree_sitter import Node

from cardinal.languages.javascript import nodes
from cardinal.languages.javascript.declarations import DeclarationReader
from cardinal.languages.javascript.nodes import FUNCTIONS, VARIABLES
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.scopes import Function, Local, Scope, operands

_FUNCTION_DECLARATIONS = (
    "function_declaration",
    "generator_function_declaration",
    "function_signature",
)
_CLASS_DECLARATIONS = ("class_declaration", "abstract_class_declaration")
_NAMESPACES = ("internal_module", "module")
_HOISTED = frozenset(
    {*_FUNCTION_DECLARATIONS, *_CLASS_DECLARATIONS, *VARIABLES, *_NAMESPACES}
    | {"interface_declaration", "type_alias_declaration", "enum_declaration"}
)
_TYPE_WRAPPERS = (
    *("type_annotation", "type_arguments", "constraint", "default_type", "type_query"),
    *("union_type", "intersection_type", "parenthesized_type", "readonly_type", "optional_type"),
    *("type_predicate_annotation", "asserts_annotation", "asserts"),
)
_SIGNATURES = ("function_type", "constructor_type", "call_signature", "construct_signature")
_VALUE_WRAPPERS = (
    *("parenthesized_expression", "await_expression", "non_null_expression"),
    "sequence_expression",
)


def read_body(source: SourceFile) -> Body:
    return _ScriptReader(source).read()


class _ScriptReader(DeclarationReader):
    def ignore(self, node: Node) -> None:
        pass

    def block(self, node: Node) -> None:
        outer = self.scope
        self.scope = Scope(outer, outer.function)
        for statement in node.named_children:
            if statement.type == "export_statement":
                statement = statement.child_by_field_name("declaration") or statement
            for name in nodes.declared_names(statement) if statement.type in _HOISTED else ():
                qualified = self.defined_at(name)
                local = Local(x.definition(qualified), True) if qualified else Local(UNKNOWN)
                self._home(statement).names.setdefault(self.text(name), local)
        self.descend(node)
        self.scope = outer

    def _home(self, declaration: Node) -> Scope:
        """The scope that a declaration's names belong to. For `var` that is the function's."""
        scope = self.scope
        while declaration.type == "variable_declaration" and scope.parent is not None:
            if scope.parent.function is not scope.function or scope.parent is self.top:
                break
            scope = scope.parent
        return scope

    def export(self, node: Node) -> None:
        if node.child_by_field_name("source") is not None:
            return
        keyword = next((child for child in node.children if child.type == "default"), None)
        value = node.child_by_field_name("value")
        if keyword is not None and value is not None:
            self._define(self.defined_at(keyword), value)
        else:
            self.descend(node)

    def export_specifier(self, node: Node) -> None:
        self.use(node.child_by_field_name("name"), "import")

    def variables(self, node: Node) -> None:
        scope = self._home(node)
        documented = self.documented(node).get("@type", UNKNOWN)
        for declarator in operands(node):
            pattern = declarator.child_by_field_name("name")
            if pattern is None:
                continue
            declared = x.first(self.field(declarator, "type"), documented)
            qualified = self.defined_at(pattern) or ""
            value = self.expect(declarator.child_by_field_name("value"), declared, qualified)
            if pattern.type != "identifier":
                self.bind(pattern, x.first(declared, value), scope)
                continue
            if value != x.definition(qualified):
                self.bind_name(pattern, x.first(declared, value), scope, declared is not UNKNOWN)
            elif scope is not self.top:
                scope.names[self.text(pattern)] = Local(value, is_alias=True)

    def assignment(self, node: Node) -> Expression:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        name = left.child_by_field_name("property") if left else None
        if left is None or name is None:
            holds = self.visit(right)
            self.bind(left, holds, None)
            return holds
        owner = self.field(left, "object")
        if owner[0] == x.INSTANCE and owner[1][0] == x.NAME and self.defined_at(name):
            self.body.bases.setdefault(owner[1][1], ())  # `Thing.prototype.run = ...`
        elif self.text(name) == "prototype" and owner[0] == x.NAME:
            self.body.bases.setdefault(owner[1], ())
        qualified = self.defined_at(name)
        if qualified and (variable := left.child_by_field_name("object")):
            # After `cart.add = function () {}`, the variable is an object with that method.
            self.narrow(variable, x.definition(qualified.rpartition(".")[0]))
        holds = self._define(
            qualified, right, UNKNOWN if qualified else self.use_member(owner, name)
        )
        # TypeScript declares its fields, and assigning to one does not make another.
        if owner[0] == x.RECEIVER and not qualified and self.parsed.grammar == "javascript":
            self._assign_field(owner[1], self.text(name), holds, node)
            if self.field_at(name) and self.body.bases[owner[1]]:
                self.refer(x.inherited(owner[1], self.text(name)), name, "override")
        return holds

    def _assign_field(self, class_name: str, name: str, holds: Expression, node: Node) -> None:
        self.body.bases.setdefault(class_name, ())
        if f"{class_name}.{name}" not in self.outlined:
            declared = self.documented(node).get("@type", UNKNOWN)
            holds = x.first(declared, holds, x.inherited(class_name, name))
            self.hold(f"{class_name}.{name}", holds, declared is not UNKNOWN)

    def _define(
        self, qualified: str | None, value: Node | None, expected: Expression = UNKNOWN
    ) -> Expression:
        holds = self.expect(value, expected, qualified or "")
        if qualified and holds != x.definition(qualified):
            self.hold(qualified, holds)
        return holds

    def return_(self, node: Node) -> None:
        function = self.scope.function
        function.returned += [self.expect(e, function.declared_result) for e in operands(node)]

    def yield_(self, node: Node) -> None:
        self.scope.function.yielded += [self.visit(each) for each in operands(node)]

    def if_(self, node: Node) -> None:
        self.field(node, "condition")
        self.branches(map(node.child_by_field_name, ("consequence", "alternative")))

    def switch(self, node: Node) -> None:
        outer = self.scope
        self.scope = Scope(outer, outer.function)
        self.branches(operands(node))
        self.scope = outer

    def loop(self, node: Node) -> None:
        """Any `for`, or a `catch`: a scope for the names in its head."""
        outer = self.scope
        scope = self.scope = Scope(outer, outer.function)
        left = node.child_by_field_name("left") or node.child_by_field_name("parameter")
        if left is None:
            self.descend(node)
        else:
            words = {child.type for child in node.children}
            item = x.element(self.field(node, "right"))
            declares = words & {"const", "let", "var", "catch"}
            self.bind(left, item if "of" in words else UNKNOWN, scope if declares else None)
            self.branches([node.child_by_field_name("body")], guards=2 * ("catch" in words))
        self.scope = outer

    def namespace(self, node: Node) -> None:
        outer = self.scope
        self.scope = Scope(outer, Function())
        self.field(node, "body")
        self.scope = outer

    def import_alias(self, node: Node) -> None:
        """`import A = B.C`."""
        name, *_, value = operands(node)
        self.scope.names[self.text(name)] = Local(self.named(value, "import"), is_alias=True)

    READERS: ClassVar[Mapping[str, Callable[[Any, Node], Expression | None]]] = {
        "identifier": DeclarationReader.use_name,
        "shorthand_property_identifier": DeclarationReader.use_name,
        "this": DeclarationReader.this,
        "this_type": DeclarationReader.this,
        "member_expression": DeclarationReader.member,
        "subscript_expression": DeclarationReader.subscript,
        "call_expression": DeclarationReader.call,
        "new_expression": DeclarationReader.new,
        "ternary_expression": DeclarationReader.ternary,
        "binary_expression": DeclarationReader.binary,
        "array": DeclarationReader.array,
        "spread_element": DeclarationReader.spread,
        "object": DeclarationReader.object,
        "jsx_opening_element": DeclarationReader.element,
        "jsx_self_closing_element": DeclarationReader.element,
        **dict.fromkeys(
            ("string", "template_string", "number", "regex"), DeclarationReader.literal
        ),
        **dict.fromkeys(_VALUE_WRAPPERS, DeclarationReader.last),
        **dict.fromkeys(
            ("as_expression", "satisfies_expression", "type_assertion"), DeclarationReader.cast
        ),
        **dict.fromkeys(
            ("type_identifier", "nested_type_identifier", "generic_type"),
            DeclarationReader.type_name,
        ),
        **dict.fromkeys(_TYPE_WRAPPERS, DeclarationReader.any_type),
        **dict.fromkeys(_SIGNATURES, DeclarationReader.signature),
        **dict.fromkeys(("infer_type", "mapped_type_clause"), DeclarationReader.type_variable),
        "type_predicate": DeclarationReader.predicate,
        "predefined_type": DeclarationReader.predefined_type,
        "array_type": DeclarationReader.array_type,
        "tuple_type": DeclarationReader.tuple_type,
        "lookup_type": DeclarationReader.lookup_type,
        "conditional_type": DeclarationReader.conditional_type,
        "object_type": DeclarationReader.object_type,
        **dict.fromkeys(FUNCTIONS, DeclarationReader.function),
        **dict.fromkeys(_FUNCTION_DECLARATIONS, DeclarationReader.function_declaration),
        **dict.fromkeys(("class", *_CLASS_DECLARATIONS), DeclarationReader.class_),
        "interface_declaration": DeclarationReader.interface,
        "type_alias_declaration": DeclarationReader.type_alias,
        "enum_declaration": DeclarationReader.enum,
        **dict.fromkeys(_NAMESPACES, namespace),
        **dict.fromkeys(VARIABLES, variables),
        **dict.fromkeys(("for_statement", "for_in_statement", "catch_clause"), loop),
        **dict.fromkeys(("import_statement", "jsx_closing_element", "jsx_namespace_name"), ignore),
        "statement_block": block,
        "export_statement": export,
        "export_specifier": export_specifier,
        "import_alias": import_alias,
        "assignment_expression": assignment,
        "return_statement": return_,
        "throw_statement": DeclarationReader.throw,
        "yield_expression": yield_,
        "if_statement": if_,
        "switch_body": switch,
    }
