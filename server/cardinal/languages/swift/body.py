"""References in Swift."""

from __future__ import annotations

from itertools import pairwise

from tree_sitter import Node

from cardinal.languages.swift.definitions import extended_type, function_name, is_extension
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.edge_kinds import UseKind
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.extensions import ExtensionReader
from cardinal.syntax.links.facts import SourceFile
from cardinal.syntax.links.scopes import Local, operands

# The grammar reads `a + b.c()` as a call of `a + b.c`.
_OPERATIONS = frozenset(
    f"{name}_expression"
    for name in (
        *("additive", "multiplicative", "comparison", "equality", "conjunction", "disjunction"),
        *("prefix", "try", "await", "range", "infix", "nil_coalescing", "ternary"),
    )
)
# Methods of an array that pass each item to a closure.
_ITERATING = frozenset(
    {"map", "compactMap", "flatMap", "filter", "forEach", "first", "last", "firstIndex", "sorted"}
    | {"contains", "allSatisfy", "removeAll"}
)


class Reader(ExtensionReader):
    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        # What the next closure gets as its first argument.
        self._passed = UNKNOWN
        self._is_in_extension = False

    def name(self, node: Node, kind: UseKind = "reference") -> Expression:
        text = self.text(node)
        if text == "Self":
            return self.this()
        # `$count` and `_count` are the wrappers of the property `count`.
        plain = text[1:]
        is_wrapper = text[0] == "$" or (text[0] == "_" and self._has_field(plain, but_not=text))
        if is_wrapper and plain.isidentifier() and not self.scope.find(text):
            local = self.scope.find(plain)
            return local.names[plain].holds if local else self.refer(self.free_name(plain), node)
        return self.use_name(node, kind)

    def _has_field(self, name: str, but_not: str) -> bool:
        owner = self.type_name
        return f"{owner}.{name}" in self.fields and f"{owner}.{but_not}" not in self.fields

    def user_type(self, node: Node) -> Expression:
        names = [child for child in node.named_children if child.type == "type_identifier"]
        self.visit_others(node, *names)
        if not names:
            return UNKNOWN
        found = self.this() if self.text(names[0]) == "Self" else self.use_as("type", names[0])
        for name in names[1:]:
            if self.text(name) not in ("Type", "Protocol"):
                found = self.use_member(found, name)
        return found

    def type_parameter(self, node: Node) -> None:
        """The grammar calls its constraint the `name`."""
        name = child_of_type(node, "type_identifier")
        if name is not None:
            self.scope.names[self.text(name)] = Local(UNKNOWN, is_alias=True)
        self.visit_others(node, name)

    def array_type(self, node: Node) -> Expression:
        return x.items(self.instance(self.last(node)))

    def dictionary_type(self, node: Node) -> Expression:
        parts = [self.value_of_type(part) for part in operands(node)]
        return x.mapping(*parts) if len(parts) == 2 else UNKNOWN

    def composition(self, node: Node) -> Expression:
        return x.union([self.visit(part) for part in operands(node)])

    def unnamed_parts(self, node: Node) -> Expression:
        """A part of a tuple's type or of an enum's case, whose labels name nothing."""
        found = [self.visit(each) for each in operands(node) if each.type != "simple_identifier"]
        return found[0] if len(found) == 1 else UNKNOWN

    def navigation(self, node: Node, kind: UseKind = "reference") -> Expression:
        target, suffix = node.child_by_field_name("target"), node.child_by_field_name("suffix")
        owner = self._operand(target, "reference")
        name = child_of_type(suffix, "simple_identifier") if suffix else None
        if name is None:
            return UNKNOWN
        if self.text(name) == "self":
            return owner
        if self.text(name) == "init":
            # The type is named, or the call would be a possible use of every initializer.
            self.refer(x.special("held", x.bounded(owner), "init"), name, kind)
            return x.function((), self.instance(owner))
        found = self.use_member(owner, name, kind)
        if kind == "call" and self.text(name) in _ITERATING:
            self._passed = x.bounded(x.element(owner))
        return found

    def _operand(self, node: Node | None, kind: UseKind) -> Expression:
        """Read what a call or a member applies to."""
        while node and node.type in _OPERATIONS and operands(node) and not self._is_implicit(node):
            *others, last = operands(node)
            for other in others:
                self.visit(other)
            node = last
        if node is not None and node.type == "navigation_expression":
            return self.nested(lambda inner: self.navigation(inner, kind), node)
        if node is not None and node.type == "simple_identifier":
            return self.name(node, kind)
        return self.visit(node)

    def _is_implicit(self, node: Node) -> bool:
        return node.type == "prefix_expression" and node.children[0].type == "."

    def prefix(self, node: Node, expected: Expression = UNKNOWN) -> Expression:
        """`.red` is a member of whichever type is expected there."""
        name = child_of_type(node, "simple_identifier")
        if not self._is_implicit(node) or name is None:
            return self.last(node)
        return UNKNOWN if self.text(name) == "init" else self.use_member(expected, name)

    def _expecting(self, node: Node | None, expected: Expression) -> Expression:
        if node is not None and self._is_implicit(node):
            return self.prefix(node, expected)
        return self.visit(node)

    def comparison(self, node: Node) -> None:
        left, *rest = operands(node)
        expected = self.visit(left)
        for right in rest:
            self._expecting(right, expected)

    def invocation(self, node: Node) -> Expression:
        callee, *suffixes = operands(node)
        is_subscript = bool(suffixes) and self.parsed.source.startswith(
            b"[", suffixes[0].start_byte
        )
        self._passed = UNKNOWN
        called = self._operand(callee, "reference" if is_subscript else "call")
        if callee.type == "user_type":
            self.mark(called, "call")
        for suffix in suffixes:
            for part in operands(suffix):
                if part.type == "value_arguments":
                    for argument in operands(part):
                        self.argument(argument, called)
                elif part.type != "simple_identifier":
                    self.visit(part)
        self._passed = UNKNOWN
        return x.index(called) if is_subscript else x.call(called)

    def argument(self, node: Node, callee: Expression = UNKNOWN) -> None:
        label = node.child_by_field_name("name")
        self.use_label(callee, label)
        self.visit(node.child_by_field_name("value"))

    def parentheses(self, node: Node) -> Expression:
        values = [self.visit(each) for each in node.children_by_field_name("value")]
        return values[0] if len(values) == 1 else UNKNOWN

    def key_path(self, node: Node) -> Expression:
        root = child_of_type(node, "type_identifier")
        return self.use_as("type", root) if root else UNKNOWN

    def cast(self, node: Node) -> Expression:
        return self.instance(self.last(node))

    def string(self, node: Node) -> Expression:
        self.descend(node)
        return x.name("String")

    def closure(self, node: Node) -> None:
        passed, self._passed = self._passed, UNKNOWN
        head = node.child_by_field_name("type")
        captures = node.child_by_field_name("captures")
        with self.inside():
            self.visit(head)
            for name, local in list(self.scope.names.items())[:1]:
                self.scope.names[name] = Local(x.bounded(x.first(local.holds, passed)))
            self.scope.names["$0"] = Local(passed)
            self.visit(captures)
            self.visit_others(node, head, captures)

    def capture(self, node: Node) -> None:
        value, name = node.child_by_field_name("value"), node.child_by_field_name("name")
        if value is not None:
            self.declare(name, self.visit(value))
        elif name is not None and self.text(name) != "self":
            self.visit(name)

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
                self._expecting(child, subject)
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
                value = x.first(self._expecting(child, declared), value)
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
            ExtensionReader.ignore,
        ),
        **dict.fromkeys(("statements", "catch_block"), ExtensionReader.block),
        **dict.fromkeys(("if_statement", "while_statement"), conditional),
        **dict.fromkeys(
            ("try_expression", "await_expression", "type_annotation", "inheritance_specifier"),
            ExtensionReader.last,
        ),
        **dict.fromkeys(
            ("optional_type", "opaque_type", "existential_type", "directly_assignable_expression"),
            ExtensionReader.last,
        ),
        **dict.fromkeys(("postfix_expression", "nil_coalescing_expression"), ExtensionReader.first),
        **dict.fromkeys(("class_declaration", "protocol_declaration"), type_declaration),
        **dict.fromkeys(("typealias_declaration", "associatedtype_declaration"), type_alias),
        **dict.fromkeys(("function_declaration", "protocol_function_declaration"), method),
        **dict.fromkeys(("init_declaration", "deinit_declaration"), method),
        **dict.fromkeys(("subscript_declaration", "macro_declaration"), method),
        **dict.fromkeys(("property_declaration", "protocol_property_declaration"), property),
        **dict.fromkeys(("parameter", "lambda_parameter"), parameter),
        **dict.fromkeys(("call_expression", "constructor_expression"), invocation),
        **dict.fromkeys(("equality_expression", "assignment"), comparison),
        **dict.fromkeys(("tuple_type_item", "enum_type_parameters"), unnamed_parts),
        **dict.fromkeys(("line_string_literal", "multi_line_string_literal"), string),
        "simple_identifier": name,
        "user_type": user_type,
        "array_type": array_type,
        "dictionary_type": dictionary_type,
        "protocol_composition_type": composition,
        "self_expression": ExtensionReader.this,
        "super_expression": ExtensionReader.base,
        "type_parameter": type_parameter,
        "navigation_expression": navigation,
        "prefix_expression": prefix,
        "value_argument": argument,
        "tuple_expression": parentheses,
        "key_path_expression": key_path,
        "as_expression": cast,
        "lambda_literal": closure,
        "capture_list_item": capture,
        "pattern": pattern,
        "switch_statement": switch,
        "guard_statement": conditions,
        "for_statement": loop,
        "attribute": attribute,
        "enum_entry": enum_entry,
    }
