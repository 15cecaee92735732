"""References in Swift's declarations, statements and patterns."""

from __future__ import annotations

from itertools import pairwise

from tree_sitter import Node

from cardinal.languages.swift.definitions import extended_type, function_name, is_extension
from cardinal.languages.swift.expressions import ExpressionReader
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.scopes import Local, operands


class SwiftReader(ExpressionReader):
    _is_in_extension = False

    def parameter(self, node: Node) -> None:
        names = [each for each in operands(node) if each.type == "simple_identifier"]
        types = [self.visit(each) for each in operands(node) if each not in names]
        self.declare(names[-1] if names else None, self.instance(types[-1] if types else UNKNOWN))

    def pattern(self, node: Node, subject: Expression = UNKNOWN, binds: bool = False) -> None:
        for child in operands(node):
            if child.type == "value_binding_pattern":
                binds = True
            elif child.type == "pattern":
                is_whole = node.type == "switch_pattern"
                self._inner_pattern(child, subject if is_whole else UNKNOWN, binds)
            elif child.type == "user_type":
                subject = self.visit(child)
            elif child.type != "simple_identifier":
                self.expecting(child, subject)
            elif self.follows_dot(child):
                self.use_member(subject, child)
            elif node.type == "pattern" and child.next_sibling and child.next_sibling.type == ":":
                continue
            elif binds:
                self.declare(child)
            else:
                self.name(child)

    def _inner_pattern(self, node: Node, subject: Expression, binds: bool) -> None:
        self.nested(lambda inner: self.pattern(inner, subject, binds), node)

    def switch(self, node: Node) -> None:
        subject = UNKNOWN
        for entry in operands(node):
            if entry.type != "switch_entry":
                subject = x.bounded(self.visit(entry))
                continue
            with self.inside():
                for part in operands(entry):
                    if part.type == "switch_pattern":
                        self.pattern(part, subject)
                    else:
                        self.guarded(part)

    def conditional(self, node: Node) -> None:
        with self.inside():
            self.conditions(node)

    def conditions(self, node: Node) -> None:
        """The clauses of `if`, `guard` and `while`, which the grammar lists as one row."""
        clause: list[Node] = []
        for child in node.children:
            if child.type in (",", "{", "else"):
                self._condition(clause)
                clause = []
            elif child.type == "statements":
                self.guarded(child)
            elif not child.is_extra:
                clause.append(child)
        self._condition(clause)

    def _condition(self, clause: list[Node]) -> None:
        signs = [each.type for each in clause]
        at = signs.index("=") if "=" in signs else len(clause)
        values = [self.visit(each) for each in clause[at:] if each.is_named]
        value, declared = values[0] if values else UNKNOWN, UNKNOWN
        binds = "value_binding_pattern" in signs
        for part in reversed(clause[:at]):
            if part.type == "type_annotation":
                declared = self.value_of_type(part)
            elif part.type == "pattern":
                self.pattern(part, binds=binds)
            elif part.type != "simple_identifier":
                self.visit(part)
            elif self.follows_dot(part):
                self.use_member(value, part)
            elif binds:
                # `if let cart` unwraps what that name already means.
                self.declare(part, x.first(declared, value if values else self.name(part)))
            else:
                self.name(part)

    def loop(self, node: Node) -> None:
        item, collection = node.child_by_field_name("item"), node.child_by_field_name("collection")
        held = x.element(self.visit(collection))
        with self.inside():
            if item is not None:
                self._bind(item, held)
            self.visit_others(node, item, collection)

    def _bind(self, pattern: Node, holds: Expression) -> None:
        if name := pattern.child_by_field_name("bound_identifier"):
            self.declare(name, holds)
        else:
            self.pattern(pattern, binds=True)

    def property(self, node: Node) -> None:
        """`var a: A, b = B()`. A name is not in scope in its own value."""
        pattern, declared, value = None, UNKNOWN, UNKNOWN
        for position, child in enumerate(node.children):
            if child.type == "pattern":
                if pattern is not None:
                    self._bind(pattern, x.first(declared, value))
                    declared = value = UNKNOWN
                pattern = child
            elif child.type == "type_annotation":
                declared = self.value_of_type(child)
            elif child.type == "modifiers":
                value = self._environment_object(child)
            elif node.field_name_for_child(position) == "value":
                value = x.first(self.expecting(child, declared), value)
            elif child.is_named:
                with self.inside():
                    self.scope.names |= dict.fromkeys(("newValue", "oldValue"), Local(declared))
                    self.visit(child)
        if pattern is not None:
            self._bind(pattern, x.first(declared, value))

    def _environment_object(self, modifiers: Node) -> Expression:
        """SwiftUI's `@Environment(Theme.self)` is all that gives such a property its type."""
        found = UNKNOWN
        for modifier in operands(modifiers):
            if self.text(modifier).startswith("@Environment(") and self.text(modifier).endswith(
                ".self)"
            ):
                found = self.instance(self.last(modifier))
            else:
                self.visit(modifier)
        return found

    def attribute(self, node: Node) -> None:
        for part in operands(node):
            if not (part.next_sibling and part.next_sibling.type == ":"):
                self.visit(part)

    def method(self, node: Node) -> None:
        name = function_name(node)
        children = [each for each in node.children if not each.is_extra]
        after_arrow = [b for a, b in pairwise(children) if a.type == "->"]
        self.function(node, name, after_arrow[0] if after_arrow else None)

    def override(self, name: Node) -> None:
        if self.text(name) in ("init", "deinit"):
            return
        if self._is_in_extension:
            overridden = x.special("overridden", self.this(), self.text(name))
            inherited = x.inherited(self.scope.class_name, self.text(name))
            self.refer(x.first(overridden, inherited), name, "override")
        else:
            super().override(name)

    def type_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        clauses = [each for each in node.named_children if each.type == "inheritance_specifier"]
        keyword = node.child_by_field_name("declaration_kind")
        # Only a class's first supertype can be a class.
        inherited = {"class": 1, "protocol": len(clauses)}.get(keyword.type if keyword else "", 0)
        supertypes = tuple(
            self.value_of_type(clause, "inherit" if position < inherited else "implement")
            for position, clause in enumerate(clauses)
        )
        was_in_extension, self._is_in_extension = self._is_in_extension, is_extension(node)
        if self._is_in_extension:
            type_name, owner = extended_type(self.parsed, node), self.value_of_type(name)
        else:
            type_name = self.define(name)
            owner = x.receiver(type_name)
            supertypes += (x.special("conformances", type_name),)
        self.body.bases[type_name] = (*self.body.bases.get(type_name, ()), *supertypes)
        with self.inside(owner, type_name):
            self.visit_others(node, name, *clauses)
        self._is_in_extension = was_in_extension

    def type_alias(self, node: Node) -> None:
        name, parts = child_of_type(node, "type_identifier"), operands(node)
        written = parts[-1] if parts and parts[-1] != name else None
        with self.type_body(name, [(written, "reference")] if written else []):
            self.visit_others(node, name, written)

    def enum_entry(self, node: Node) -> None:
        names = node.children_by_field_name("name")
        for name in names:
            self.declare(name, self.this())
        self.visit_others(node, *names)

    READERS = {  # noqa: RUF012
        **dict.fromkeys(
            ("import_declaration", "directive", "value_argument_label", "statement_label"),
            ExpressionReader.ignore,
        ),
        **dict.fromkeys(("statements", "catch_block"), ExpressionReader.block),
        **dict.fromkeys(("if_statement", "while_statement"), conditional),
        **dict.fromkeys(
            ("try_expression", "await_expression", "type_annotation", "inheritance_specifier"),
            ExpressionReader.last,
        ),
        **dict.fromkeys(
            ("optional_type", "opaque_type", "existential_type", "directly_assignable_expression"),
            ExpressionReader.last,
        ),
        **dict.fromkeys(
            ("postfix_expression", "nil_coalescing_expression"), ExpressionReader.first
        ),
        **dict.fromkeys(("class_declaration", "protocol_declaration"), type_declaration),
        **dict.fromkeys(("typealias_declaration", "associatedtype_declaration"), type_alias),
        **dict.fromkeys(("function_declaration", "protocol_function_declaration"), method),
        **dict.fromkeys(("init_declaration", "deinit_declaration"), method),
        **dict.fromkeys(("subscript_declaration", "macro_declaration"), method),
        **dict.fromkeys(("property_declaration", "protocol_property_declaration"), property),
        **dict.fromkeys(("parameter", "lambda_parameter"), parameter),
        **dict.fromkeys(("call_expression", "constructor_expression"), ExpressionReader.invocation),
        **dict.fromkeys(("equality_expression", "assignment"), ExpressionReader.comparison),
        **dict.fromkeys(
            ("tuple_type_item", "enum_type_parameters"), ExpressionReader.unnamed_parts
        ),
        **dict.fromkeys(
            ("line_string_literal", "multi_line_string_literal"), ExpressionReader.string
        ),
        "simple_identifier": ExpressionReader.name,
        "user_type": ExpressionReader.user_type,
        "array_type": ExpressionReader.array_type,
        "dictionary_type": ExpressionReader.dictionary_type,
        "protocol_composition_type": ExpressionReader.composition,
        "self_expression": ExpressionReader.this,
        "super_expression": ExpressionReader.base,
        "type_parameter": ExpressionReader.type_parameter,
        "navigation_expression": ExpressionReader.navigation,
        "prefix_expression": ExpressionReader.prefix,
        "value_argument": ExpressionReader.argument,
        "tuple_expression": ExpressionReader.parentheses,
        "key_path_expression": ExpressionReader.key_path,
        "as_expression": ExpressionReader.cast,
        "lambda_literal": ExpressionReader.closure,
        "capture_list_item": ExpressionReader.capture,
        "pattern": pattern,
        "switch_statement": switch,
        "guard_statement": conditions,
        "for_statement": loop,
        "attribute": attribute,
        "enum_entry": enum_entry,
    }
