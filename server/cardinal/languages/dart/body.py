"""References in Dart.

The grammar writes `a.b(c).d` as a name and then its selectors, all siblings. So the reader goes
through each node's children in a row, and carries the value so far.
"""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from cardinal.languages.dart import nodes
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.edge_kinds import UseKind
from cardinal.syntax.links.expressions import EXTERNAL, UNKNOWN, Expression
from cardinal.syntax.links.extensions import ExtensionReader
from cardinal.syntax.links.facts import SourceFile
from cardinal.syntax.links.scopes import Local, operands

_NAMES = ("identifier", "type_identifier", "identifier_dollar_escaped")
_SELECTORS = (
    "unconditional_assignable_selector",
    "conditional_assignable_selector",
    "cascade_selector",
)
_ARGUMENTS = ("argument_part", "arguments")
# Methods of a list that pass each item to a function.
_ITERATING = frozenset(
    {"map", "forEach", "where", "any", "every", "expand", "firstWhere", "lastWhere", "singleWhere"}
    | {"indexWhere", "removeWhere", "firstWhereOrNull"}
)


def _unwrapped(node: Node) -> Node:
    return node.named_children[0] if node.type == "selector" and node.named_child_count else node


class DartReader(ExtensionReader):
    ITEM_PROPERTIES = ("first", "last", "single", "firstOrNull", "lastOrNull")

    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        # What the next function literal gets as its first argument.
        self._passed = UNKNOWN
        # Whether a bare name in a pattern declares a variable.
        self._binds = False

    def descend(self, node: Node) -> None:
        self.nested(self.members if node.type == "program" else self.row, node)

    def row(self, node: Node) -> Expression:
        return self.sequence(operands(node))

    def sequence(self, children: Sequence[Node], value: Expression = UNKNOWN) -> Expression:
        """Read siblings, and return the value of the last expression among them."""
        parts = [_unwrapped(child) for child in children]
        passed = UNKNOWN
        for position, part in enumerate(parts):
            is_called = position + 1 < len(parts) and parts[position + 1].type in _ARGUMENTS
            kind: UseKind = "call" if is_called else "reference"
            if part.type in _NAMES:
                value = self._name(part, value, kind)
            elif part.type in _SELECTORS and (name := child_of_type(part, "identifier")):
                passed = x.element(value) if self.text(name) in _ITERATING else UNKNOWN
                value = self.use_member(value, name, kind)
            elif part.type in _SELECTORS:
                self.descend(part)
                value = x.index(value)
            elif part.type in _ARGUMENTS:
                self._passed, passed = passed, UNKNOWN
                self._arguments(part, value)
                value = x.bounded(x.call(value), 160)
            elif part.type == "cascade_section":
                self.sequence(operands(part), value)
            elif part.type in ("type_arguments", "nullable_type", "selector"):
                self.descend(part)
            else:
                value = self.visit(part)
        return value

    def _name(self, name: Node, before: Expression, kind: UseKind) -> Expression:
        if self.follows_dot(name):
            return self.use_member(before, name, kind)
        if name.type == "type_identifier":
            return self.mark(self.use_as("type", name), kind)
        return self.use_name(name, kind)

    def _arguments(self, node: Node, callee: Expression) -> None:
        if node.type == "argument_part":
            self.visit(child_of_type(node, "type_arguments"))
            node = child_of_type(node, "arguments") or node
        for argument in operands(node):
            if label := child_of_type(argument, "label"):
                self.use_label(callee, child_of_type(label, "identifier"))
            self.nested(self.row, argument)
            self._passed = UNKNOWN

    def objects(self, children: Sequence[Node], kind: UseKind = "reference") -> list[Expression]:
        """Read the types among siblings, and return an object of each."""
        found: list[Expression] = []
        named, written = UNKNOWN, ""
        for child in children:
            if child.type == "type_identifier":
                if found and self.follows_dot(child):
                    found.pop()
                named, written = self._name(child, named, kind), self.text(child)
                found.append(self.instance(named))
            elif child.type == "type_arguments" and found:
                found[-1] = self._generic(written, found[-1], child)
            elif child.type != "nullable_type":
                self.visit(child)
                found += [UNKNOWN] * (child.type in ("function_type", "record_type"))
        return found

    def _generic(self, name: str, plain: Expression, node: Node) -> Expression:
        listed = self.nested(lambda inner: tuple(self.objects(operands(inner))), node)
        arguments: list[Expression] = [] if listed is UNKNOWN else list(listed)
        if name in ("List", "Iterable", "Set") and arguments:
            return x.items(arguments[0])
        if name == "Map" and len(arguments) == 2:
            return x.mapping(*arguments)
        # `await` is not told apart, so a future stands for its result.
        if name in ("Future", "FutureOr") and arguments:
            return x.union((arguments[0], plain))
        return plain

    def _first_object(self, children: Sequence[Node]) -> Expression:
        return next(iter(self.objects(children)), UNKNOWN)

    def members(self, node: Node) -> None:
        """Read a file's top level, or the body of a type."""
        children = operands(node)
        written: list[Node] = []
        for position, child in enumerate(children):
            after = children[position + 1] if position + 1 < len(children) else None
            body = after if after is not None and after.type == "function_body" else None
            if child.type in nodes.TYPE_PARTS:
                written.append(child)
                continue
            declared, written = self._first_object(written), []
            if child.type in nodes.VARIABLE_LISTS:
                self._variables(child, declared)
            elif child.type in nodes.SIGNATURES:
                self._function(child, [body] if body else [])
            elif child.type in ("declaration", "method_signature"):
                if signature := child_of_type(child, *nodes.SIGNATURES):
                    rest = [each for each in operands(child) if each != signature]
                    self._function(signature, [*rest, body] if body else rest)
                else:
                    self.members(child)
            elif child.type != "function_body" or not position:
                self.visit(child)
            elif not children[position - 1].type.endswith("signature"):
                self.block(child)

    def _variables(self, node: Node, declared: Expression) -> None:
        for variable in operands(node):
            name, *initial = operands(variable) or [variable]
            self.declare(name, x.first(declared, self.sequence(initial)))

    def _function(self, signature: Node, rest: Sequence[Node]) -> None:
        name, is_constructor = nodes.function_name(signature), signature.type in nodes.CONSTRUCTORS
        qualified_name = self.define(name)
        if name and not qualified_name and not self.scope.class_name:
            self.scope.names[self.text(name)] = Local(UNKNOWN)
        if name and not is_constructor and self.scope.class_name in self.body.bases:
            self.override(name)
        parts = [each for each in operands(signature) if each.type != "identifier"]
        with self.inside():
            self.visit(child_of_type(signature, "type_parameters"))
            result = self._first_object([each for each in parts if each.type != "type_parameters"])
            for node in rest:
                self.visit(node)
        if qualified_name and signature.type == "getter_signature":
            self.hold(qualified_name, result)
        elif qualified_name and signature.type != "setter_signature":
            self.hold(qualified_name, x.function((), self.this() if is_constructor else result))

    def local_function(self, node: Node) -> None:
        signature, *rest = operands(node)
        self._function(signature, rest)

    def closure(self, node: Node) -> None:
        passed, self._passed = self._passed, UNKNOWN
        parameters = node.child_by_field_name("parameters")
        with self.inside():
            self.visit(parameters)
            for name, local in list(self.scope.names.items())[:1]:
                self.scope.names[name] = Local(x.bounded(x.first(local.holds, passed)))
            self.visit_others(node, parameters)

    def variable(self, node: Node) -> None:
        """A parameter or a local: perhaps a type, then a name, then perhaps its value."""
        children, name = operands(node), node.child_by_field_name("name")
        is_loop = node.type == "for_loop_parts"
        name = name or (None if is_loop else child_of_type(node, "identifier"))
        if name is None or name not in children:
            self.binding(node)
            return
        at = children.index(name)
        declared = self._first_object(children[:at])
        rest = children[at + 1 :]
        value = self.sequence([each for each in rest if each.type != "initialized_identifier"])
        self.declare(name, x.first(declared, x.element(value) if is_loop else value))
        for other in rest:
            if other.type == "initialized_identifier":
                self.variable(other)

    def binding(self, node: Node) -> None:
        """A declaration that takes its value apart with a pattern."""
        children = operands(node)
        self.sequence([each for each in children if not each.type.endswith("_pattern")])
        self._binds = True
        self.sequence([each for each in children if each.type.endswith("_pattern")])
        self._binds = False

    def constant_pattern(self, node: Node) -> None:
        if self._binds:
            self.declare(child_of_type(node, "identifier"))
        else:
            self.row(node)

    def object_pattern(self, node: Node) -> None:
        """`Cart(total: 0, :final items)` reads both properties. A record's has no type."""
        children = operands(node)
        owner = self._first_object([each for each in children if each.type in nodes.TYPE_PARTS])
        has_name = False
        for child in children:
            if child.type in nodes.TYPE_PARTS:
                continue
            name = child if child.type == "identifier" else child_of_type(child, "identifier")
            if name and not has_name and node.type == "object_pattern":
                self.use_member(owner, name)
            has_name = child.type == "identifier"
            if not has_name:
                self.visit(child)

    def unnamed_parts(self, node: Node) -> None:
        """A part of a function's or record's type, whose names declare nothing."""
        self.objects([each for each in operands(node) if each.type != "identifier"])

    def catch_parameters(self, node: Node) -> None:
        for name in operands(node):
            self.declare(name)

    def field_initializer(self, node: Node) -> None:
        name, *value = [each for each in operands(node) if each.type != "this"]
        self.use_member(self.this(), name)
        self.sequence(value)

    def cast(self, node: Node) -> Expression:
        *value, written = operands(node)
        self.sequence(value)
        return self._first_object(operands(written))

    def string(self, node: Node) -> Expression:
        self.descend(node)
        return x.name("String")

    def type_declaration(self, node: Node) -> None:
        name, body = nodes.type_name(node), nodes.type_body(node)
        qualified_name = self.define(name)
        with self.inside():
            self.visit(child_of_type(node, "type_parameters"))
            supertypes = self._supertypes(node, name, body)
            if node.type == "extension_declaration":
                owner = next(iter(supertypes), UNKNOWN)
            else:
                owner = x.receiver(qualified_name)
                if qualified_name and supertypes:
                    self.body.bases[qualified_name] = tuple(supertypes)
                self._hold_widget(qualified_name, node.child_by_field_name("superclass"))
            # An extension's own members are in scope, whatever it extends.
            own = x.receiver(qualified_name) if qualified_name else None
            with (
                self.inside(None if own == owner else own),
                self.inside(owner, qualified_name or nodes.extended_type(node)),
            ):
                self.visit(node.child_by_field_name("representation"))
                self.nested(self.members, body)

    def _supertypes(self, node: Node, *read: Node | None) -> list[Expression]:
        is_class = node.type in ("superclass", "mixins", "mixin_application", "mixin_declaration")
        kind: UseKind = "inherit" if is_class else "reference"
        kind = "implement" if node.type == "interfaces" else kind
        children = [each for each in operands(node) if each not in read]
        found = self.objects([each for each in children if each.type in nodes.TYPE_PARTS], kind)
        for child in children:
            if child.type.startswith(("superclass", "interfaces", "mixins", "mixin_application")):
                found += self._supertypes(child, *read)
            elif child.type in ("annotation", "formal_parameter_list"):
                self.visit(child)
        return found

    def _hold_widget(self, class_name: str, superclass: Node | None) -> None:
        """Flutter's `State<Page>` and its kin hold a `Page` as `widget`."""
        parts = operands(superclass) if superclass else []
        is_state = len(parts) > 1 and self.text(parts[0]).endswith("State")
        page = child_of_type(parts[1], "type_identifier") if is_state else None
        if page and parts[1].type == "type_arguments" and not self.scope.find(self.text(page)):
            self.hold(f"{class_name}.widget", x.instance(x.name(self.text(page))))

    def enum_constant(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        self.declare(name, self.this())
        self.sequence([each for each in operands(node) if each != name], self.this())

    def supertypes(self, node: Node) -> Expression:
        return x.union(self.body.bases.get(self.type_name, (EXTERNAL,)))

    READERS = {  # noqa: RUF012
        **dict.fromkeys(
            ("import_or_export", "part_directive", "part_of_directive", "library_name"),
            ExtensionReader.ignore,
        ),
        **dict.fromkeys(("label", "break_statement", "continue_statement"), ExtensionReader.ignore),
        **dict.fromkeys(
            ("block", "for_statement", "for_element", "if_statement", "if_element"),
            ExtensionReader.block,
        ),
        **dict.fromkeys(
            ("try_statement", "switch_statement_case", "switch_expression_case", "function_type"),
            ExtensionReader.block,
        ),
        **dict.fromkeys(("parenthesized_expression", "unary_expression", "await_expression"), row),
        **dict.fromkeys(("new_expression", "const_object_expression"), row),
        **dict.fromkeys(
            ("initialized_variable_definition", "formal_parameter", "for_loop_parts"), variable
        ),
        **dict.fromkeys(("variable_pattern", "representation_declaration"), variable),
        **dict.fromkeys(
            ("class_definition", "mixin_declaration", "enum_declaration", "type_alias"),
            type_declaration,
        ),
        **dict.fromkeys(("extension_declaration", "extension_type_declaration"), type_declaration),
        **dict.fromkeys(("typed_identifier", "record_type_field"), unnamed_parts),
        **dict.fromkeys(("object_pattern", "record_pattern"), object_pattern),
        "pattern_variable_declaration": binding,
        "constant_pattern": constant_pattern,
        "catch_parameters": catch_parameters,
        "field_initializer": field_initializer,
        "type_cast_expression": cast,
        "function_expression": closure,
        "lambda_expression": local_function,
        "type_parameter": ExtensionReader.type_parameter,
        "enum_constant": enum_constant,
        "string_literal": string,
        "this": ExtensionReader.this,
        "super": supertypes,
    }
