"""References in Rust. `rust_uses` has the first stage, and explains specifiers."""

from __future__ import annotations

import re
from functools import partial

from tree_sitter import Node

from cardinal.languages.rust.definitions import implemented_type
from cardinal.languages.rust.use_trees import (
    PATH_WORDS,
    imports_of_tests,
    read_manifest,
    read_surface,
    uses_in,
)
from cardinal.syntax.facts import FIELD_MARK
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, Reference, SourceFile, UseKind
from cardinal.syntax.links.scopes import Local, operands
from cardinal.syntax.links.typed import TypedReader

__all__ = ["read_body", "read_manifest", "read_surface"]

# Types through which a method call reaches the type inside, at once or after `?`.
_TRANSPARENT = frozenset({"Box", "Arc", "Rc", "Pin", "Result"})
# An option is a list of at most one item, as far as its methods and patterns go.
_CONTAINERS = frozenset({"Vec", "VecDeque", "HashSet", "BTreeSet", "Option"})
# Derived or inherited from a library's trait, they give an object of the type before them.
_SAME_TYPE = frozenset({"default", "from", "parse", "clone", "to_owned"})
_MACRO_CALL = re.compile(rb"(?:\w+::)*(\w+)!")


def read_body(source: SourceFile) -> Body:
    body = _RustReader(source).read()
    body.references += imports_of_tests(source)
    return body


class _RustReader(TypedReader):
    _module = ""
    # How many functions lie around this code.
    _functions = 0
    # The trait that the `impl` around this code implements.
    _trait = UNKNOWN

    def free_name(self, name: str) -> Expression:
        return self.this() if name == "Self" else x.special("name", self._module, name)

    def head(self, node: Node) -> Expression:
        """Read the first segment of a path, which no variable shadows."""
        name = self.text(node)
        scope = self.scope.find(name)
        if name == "Self" or (scope and scope.names[name].is_alias):
            return self.use_name(node)
        found = x.module(f"{self._module}|{name}")
        return found if name in PATH_WORDS else self.refer(found, node)

    def refer(self, expression: Expression, node: Node, kind: UseKind = "reference") -> Expression:
        is_self = expression[0] in (x.INSTANCE, x.RECEIVER)
        return expression if is_self else super().refer(expression, node, kind)

    def path(self, node: Node) -> Expression:
        left, name = node.child_by_field_name("path"), node.child_by_field_name("name")
        if name is None or left is None:
            return self.head(name) if name else UNKNOWN
        if name.type == "super":
            return x.module(f"{self._module}|{self.text(node)}")
        is_head = left.type in ("identifier", "type_identifier", *PATH_WORDS)
        return self.use_member(self.head(left) if is_head else self.visit(left), name)

    def generic(self, node: Node) -> Expression:
        named, arguments = node.child(0), node.child_by_field_name("type_arguments")
        types = [self.visit(each) for each in operands(arguments)] if arguments else []
        found = self.visit(named)
        name = self.text(named.child_by_field_name("name") or named)
        if types and name in _CONTAINERS:
            return x.items(self.instance(types[0]))
        return types[0] if types and name in _TRANSPARENT else found

    def slice_type(self, node: Node) -> Expression:
        self.field(node, "length")
        return x.items(self.value_of_type(node.child_by_field_name("element")))

    def member(self, node: Node) -> Expression:
        name = node.child_by_field_name("field")
        owner = self.field(node, "value")
        return self.use_field(owner, name) if name and name.type != "integer_literal" else UNKNOWN

    def invocation(self, node: Node) -> Expression:
        callee = node.child_by_field_name("function")
        if callee is not None and callee.type == "generic_function":
            self.field(callee, "type_arguments")
            callee = callee.child(0)
        name = callee.child_by_field_name("field") if callee else None
        if callee is None or name is None:
            called = self.mark(self.visit(callee), "call")
        else:
            called = self.use_member(self.field(callee, "value"), name, "call")
        arguments = node.child_by_field_name("arguments")
        self.pass_callback(next(iter(operands(arguments)), None) if arguments else None, called)
        self.visit(arguments)
        if called[0] == x.MEMBER and called[2] in _SAME_TYPE:
            if name is None:
                return x.first(x.call(called), self.instance(called[1]))
            return called[1] if called[2] != "parse" else x.call(called)
        return x.call(called)

    def construction(self, node: Node) -> Expression:
        value = self.value_of_type(node.child_by_field_name("name"), "call")
        body = node.child_by_field_name("body")
        for part in operands(body) if body else ():
            if part.type in ("field_initializer", "shorthand_field_initializer"):
                self._use_key(value, part.child_by_field_name("field") or part)
        self.visit(body)
        return value

    def _use_key(self, owner: Expression, key: Node) -> Expression:
        """Report a field's name in a struct's literal or pattern."""
        return self.refer(x.label(x.bounded(owner), self.text(key) + FIELD_MARK), key)

    def _bind_fields(self, pattern: Node) -> None:
        owner = self.value_of_type(pattern.child_by_field_name("type"))
        for part in operands(pattern):
            if part.type == "field_pattern" and (name := part.child_by_field_name("name")):
                held = self._use_key(owner, name)
                inner = part.child_by_field_name("pattern")
                if inner is None:
                    self.declare(name, held)
                self.nested(partial(self.bind, holds=held), inner)

    def macro(self, node: Node) -> None:
        name = node.child_by_field_name("macro")
        if name is not None:
            last = name.child_by_field_name("name") or name
            self.refer(x.special("macro", self.text(last)), last, "call")
        self.visit_others(node, name)

    def foreign_block(self, node: Node) -> None:
        """An `extern` block, or a macro around items that `parsing` has made into one."""
        if call := _MACRO_CALL.match(self.parsed.source, node.start_byte):
            name = call[1].decode()
            line, column, _ = self.span(node)
            span = line, column + call.start(1) - node.start_byte, len(name)
            self.body.references.append(Reference(x.special("macro", name), span, "call"))
        self.descend(node)

    def tokens(self, node: Node) -> None:
        """Read a macro's arguments, which are not parsed, as the expressions that they resemble."""
        tokens = node.children
        value = UNKNOWN
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            is_called = self.parsed.source.startswith(b"(", after.start_byte)
            if token.type == "token_tree":
                self.visit(token)
                value = x.call(x.bounded(value))
            elif token.type not in ("identifier", *PATH_WORDS):
                value = value if token.type in (".", "::", "?") else UNKNOWN
            elif before.type == "::" or (before.type == "." and is_called):
                value = self.use_member(value, token)
            elif before.type == ".":
                value = self.use_field(value, token)
            elif after.type == "::":
                value = self.head(token)
            elif after.type == "!":
                self.refer(x.special("macro", self.text(token)), token, "call")
            elif after.type not in (":", "="):
                value = self.visit(token)
            if is_called and token.is_named:
                self.mark(value, "call")

    def bind(self, pattern: Node | None, holds: Expression = UNKNOWN) -> None:
        """Declare the variables of a pattern, and report the types and constants in it."""
        if pattern is not None and pattern.type in ("identifier", "mut_pattern"):
            name = pattern.named_children[-1] if pattern.named_child_count else pattern
            if not self.text(name)[:1].isupper():
                self.declare(name, holds)
                return
        parts = operands(pattern) if pattern and pattern.type == "tuple_struct_pattern" else []
        if len(parts) == 2 and self.text(parts[0]) == "Some":
            self.nested(partial(self.bind, holds=x.element(x.bounded(holds))), parts[1])
            return
        pending = [pattern] if pattern else []
        for node in pending:
            is_name = node.type in ("identifier", "shorthand_field_identifier")
            if is_name and not self.text(node)[:1].isupper():
                self.declare(node)
            elif node.type == "struct_pattern":
                self._bind_fields(node)
            elif is_name or not node.type.endswith("_pattern"):
                self.visit(node)
            else:
                guard = node.child_by_field_name("condition")
                pending += [child for child in node.named_children if child != guard]
        if pattern is not None:
            self.field(pattern, "condition")

    def binding(self, node: Node) -> None:
        """Read anything with a `pattern`, and perhaps a `type` and a `value`."""
        pattern, written = node.child_by_field_name("pattern"), node.child_by_field_name("type")
        value = node.child_by_field_name("value")
        initial = self.visit(value)
        initial = x.element(initial) if node.type == "for_expression" else initial
        self.bind(pattern, x.first(self.value_of_type(written), initial))
        self.visit_others(node, pattern, written, value)

    def loop(self, node: Node) -> None:
        with self.inside():
            self.binding(node)

    def match_arm(self, node: Node) -> None:
        with self.inside():
            self.bind(node.child_by_field_name("pattern"))
            self.field(node, "value")

    def closure_parameters(self, node: Node) -> None:
        for position, parameter in enumerate(operands(node)):
            self.bind(parameter, self.callback_parameter(node, position))

    def method(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        if name is not None and not self._functions and self._trait is not UNKNOWN:
            self.refer(x.member(self._trait, self.text(name)), name, "override")
        self._functions += 1
        self.function(node, name, node.child_by_field_name("return_type"))
        self._functions -= 1

    def define(self, name: Node | None) -> str:
        """Only what a block declares is a local. A member of an `impl` needs its path."""
        item = name.parent if name and self._functions else None
        if item and item.parent and item.parent.type == "block":
            return super().define(name)
        return (self.defined_at(name) if name else None) or ""

    def override(self, name: Node) -> None:
        return None

    def type_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        bounds, aliased = node.child_by_field_name("bounds"), node.child_by_field_name("type")
        bases: list[tuple[Node, UseKind]] = (
            [(each, "inherit") for each in operands(bounds)] if bounds else []
        )
        with self.type_body(name, [(aliased, "reference")] if aliased else bases):
            self.visit_others(node, name, bounds, aliased)

    def field_declaration(self, node: Node) -> None:
        name, value = (
            node.child_by_field_name("name"),
            self.value_of_type(node.child_by_field_name("type")),
        )
        if name is not None and self.scope.class_name:
            self.hold_field(self.scope.class_name, self.text(name), value)

    def constant(self, node: Node) -> None:
        name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
        self.visit_others(node, name, written)
        self.declare(name, self.value_of_type(written) if written else self.this())

    def implementation(self, node: Node) -> None:
        named = implemented_type(node)
        with self.inside():
            self.field(node, "type_parameters")
            trait = self.value_of_type(node.child_by_field_name("trait"), "implement")
            owner = self.value_of_type(node.child_by_field_name("type"))
            type_name = self._module + self.text(named) if named else ""
            if type_name in self.outlined and trait is not UNKNOWN:
                self.body.bases[type_name] = (*self.body.bases.get(type_name, ()), trait)
            before, self._trait = self._trait, trait
            with self.inside(x.bounded(owner)):
                self.visit_others(
                    node, *map(node.child_by_field_name, ("type_parameters", "trait", "type"))
                )
            self._trait = before

    def module(self, node: Node) -> None:
        name, outer = node.child_by_field_name("name"), self._module
        self._module = f"{outer}{self.text(name)}." if name else outer
        self.field(node, "body")
        self._module = outer

    def use(self, node: Node) -> None:
        """Read a `use` in a function. The others are in the surface."""
        for use in uses_in(self.parsed, node) if self._functions else ():
            found = self.refer(use.expression(self._module), use.node, "import")
            self.scope.names[use.alias] = Local(found, is_alias=True)

    READERS = {  # noqa: RUF012
        **dict.fromkeys(
            ("attribute_item", "inner_attribute_item", "macro_definition", "lifetime", "label"),
            TypedReader.ignore,
        ),
        **dict.fromkeys(("visibility_modifier", "extern_crate_declaration"), TypedReader.ignore),
        **dict.fromkeys(("primitive_type", "string_literal"), TypedReader.literal),
        **dict.fromkeys(
            ("block", "if_expression", "while_expression", "closure_expression"), TypedReader.block
        ),
        **dict.fromkeys(("identifier", "type_identifier"), TypedReader.use_name),
        **dict.fromkeys(("scoped_identifier", "scoped_type_identifier"), path),
        **dict.fromkeys(("generic_type", "generic_type_with_turbofish"), generic),
        **dict.fromkeys(
            ("reference_type", "dynamic_type", "abstract_type", "bracketed_type", "qualified_type"),
            TypedReader.last,
        ),
        **dict.fromkeys(("reference_expression", "parenthesized_expression"), TypedReader.last),
        **dict.fromkeys(("try_expression", "await_expression", "bounded_type"), TypedReader.first),
        **dict.fromkeys(("let_declaration", "let_condition", "parameter"), binding),
        **dict.fromkeys(("function_item", "function_signature_item"), method),
        **dict.fromkeys(
            ("struct_item", "enum_item", "union_item", "trait_item", "type_item"), type_declaration
        ),
        **dict.fromkeys(("const_item", "static_item", "enum_variant", "associated_type"), constant),
        **dict.fromkeys(("type_parameter", "const_parameter"), TypedReader.type_parameter),
        "self": TypedReader.this,
        "array_type": slice_type,
        "field_expression": member,
        "call_expression": invocation,
        "struct_expression": construction,
        "macro_invocation": macro,
        "foreign_mod_item": foreign_block,
        "token_tree": tokens,
        "for_expression": loop,
        "match_arm": match_arm,
        "closure_parameters": closure_parameters,
        "field_declaration": field_declaration,
        "impl_item": implementation,
        "mod_item": module,
        "use_declaration": use,
    }
