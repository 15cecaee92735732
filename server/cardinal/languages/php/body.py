"""References in PHP."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.languages.php import eloquent
from cardinal.languages.php.docblocks import doc_types
from cardinal.languages.php.surface import dotted_name, uses_in
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.facts import FIELD_MARK
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, SourceFile, UseKind
from cardinal.syntax.links.packages import full_name
from cardinal.syntax.links.scopes import Local, operands
from cardinal.syntax.links.typed import TypedReader

# These give an object of the class that their argument names: a container's, or a test's double.
_MAKERS = frozenset({"app", "resolve", "make", "get", "createMock", "createStub"})
_TAKE_CLASS = _MAKERS | eloquent.TO_ONE | eloquent.TO_MANY
_CLASS_NAME = re.compile(r"([\w\\]+)::class")
_VAGUE = ("array", "iterable", "mixed", "object", "Builder", "Collection")
_NAMES = ("name", "qualified_name", "relative_name")
_CLAUSES: dict[str, UseKind] = {"base_clause": "inherit", "class_interface_clause": "implement"}


def read_body(source: SourceFile) -> Body:
    return _PhpReader(source).read()


class _PhpReader(TypedReader):
    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        self._namespace = ""
        self._used: dict[str, str] = {}
        # Of the function that is being read: what its doc comment or its caller says of each
        # parameter, what it returns, and what it holds as a property if it declares a relation.
        self._parameters: dict[str, Expression] = {}
        self._returned: list[Expression] = []
        self._related = UNKNOWN

    def namespace(self, node: Node) -> None:
        self._namespace, self._used = dotted_name(self.parsed, node.child_by_field_name("name")), {}
        self.field(node, "body")

    def use(self, node: Node) -> None:
        self._used |= {alias: name for name, alias, _ in uses_in(self.parsed, node)}

    def class_name(self, node: Node, may_be_global: bool = False) -> Expression:
        found = self._named(self.text(node), may_be_global)
        last = node.child(node.child_count - 1) if node.child_count else node
        return self.refer(found, last) if found[0] == x.MODULE else found

    def _named(self, written: str, may_be_global: bool = False) -> Expression:
        if written in ("self", "static", "parent"):
            return self.base() if written == "parent" else self.this()
        dotted = written.replace("\\", ".").lstrip(".")
        head, _, rest = dotted.partition(".")
        if written.startswith("\\"):
            specifier = dotted
        elif head in self._used or head == "namespace":
            specifier = full_name(self._used.get(head, self._namespace), rest)
        else:
            specifier = full_name(self._namespace, dotted)
            specifier += f"|{dotted}" if may_be_global and not rest else ""
        return x.module(specifier)

    def _documented(self, node: Node | None) -> dict[tuple[str, str], Expression]:
        """By tag and variable, the types in the doc comment before `node`."""
        comment = node.prev_sibling if node else None
        is_doc = comment is not None and comment.type == "comment"
        return self._types_in(comment) if comment and is_doc else {}

    def _types_in(self, comment: Node) -> dict[tuple[str, str], Expression]:
        found: dict[tuple[str, str], Expression] = {}
        for tag, variable, class_name, is_list in doc_types(self.text(comment)):
            value = self.instance(self._named(class_name))
            known = found.get((tag, variable), UNKNOWN)
            found[tag, variable] = x.union((known, x.items(value) if is_list else value))
        return found

    def comment(self, node: Node) -> None:
        """`/** @var Cart $cart */` settles a variable's type from here on."""
        for (tag, variable), value in self._types_in(node).items():
            if tag == "var" and variable and not self.scope.class_name:
                self.scope.names[variable] = Local(value, is_declared=True)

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
            return self._result(callee, self.text(name), arguments)
        if node.type != "class_constant_access_expression":
            return self.use_field(owner, name)
        return UNKNOWN if self.text(name) == "class" else self.use_member(owner, name)

    def invocation(self, node: Node) -> Expression:
        function = node.child_by_field_name("function")
        callee = self.mark(self.visit(function), "call")
        name = self.text(function) if function else ""
        return self._result(callee, name, node.child_by_field_name("arguments"))

    def _result(self, callee: Expression, name: str, arguments: Node | None) -> Expression:
        """Read a call's arguments, and return its result."""
        first = next(iter(operands(arguments)), None) if arguments else None
        self.pass_callback(first, callee)
        self.visit(arguments)
        given = _CLASS_NAME.fullmatch(self.text(first)) if first and name in _TAKE_CLASS else None
        if given is None:
            return x.call(callee)
        made = self.instance(self._named(given[1]))
        if name in _MAKERS:
            return made
        self._related = made if name in eloquent.TO_ONE else x.items(made)
        return x.items(made)

    def foreach(self, node: Node) -> None:
        items, target, *rest = operands(node)
        item = x.element(x.bounded(self.visit(items)))
        variable = operands(target)[-1] if target.type in ("pair", "by_ref") else target
        if variable.type == "variable_name":
            self.assign(self.scope, self.text(variable), item)
        for each in rest:
            self.visit(each)

    def catch(self, node: Node) -> None:
        name, caught = node.child_by_field_name("name"), node.child_by_field_name("type")
        value = self.value_of_type(caught)
        if name is not None:
            self.assign(self.scope, self.text(name), value)
        self.field(node, "body")

    def binary(self, node: Node) -> Expression:
        chain = [node]
        while (left := chain[-1].children[0]).type == "binary_expression":
            chain.append(left)
        held = self.visit(left)
        for link in reversed(chain):
            operator = link.child_by_field_name("operator")
            right = self.field(link, "right")
            if operator is not None and operator.type == "instanceof":
                self.narrow(link.children[0], self.instance(right))
            held = x.union((held, right)) if operator and operator.type == "??" else UNKNOWN
        return held

    def conditional(self, node: Node) -> Expression:
        return x.union([self.visit(each) for each in operands(node)][-2:])

    def subscript(self, node: Node) -> Expression:
        return x.index(x.bounded(self.first(node)))

    def return_(self, node: Node) -> None:
        self._returned += map(self.visit, operands(node))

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
            passed = self._parameters.get(self.text(name), UNKNOWN)
            declared = x.bounded(x.union((declared, passed)))
            self.scope.names[self.text(name)] = Local(declared)
            if node.type == "property_promotion_parameter":
                self._declare_property(name, declared)

    def property(self, node: Node) -> None:
        written = node.child_by_field_name("type")
        documented = (value for (tag, _), value in self._documented(node).items() if tag == "var")
        declared = x.union((self.value_of_type(written), *documented))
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
        name, written = node.child_by_field_name("name"), node.child_by_field_name("return_type")
        documented = self._documented(node)
        self._parameters = {key[1]: value for key, value in documented.items() if key[0] == "param"}
        listed = node.child_by_field_name("parameters")
        for position, each in enumerate(operands(listed) if listed and name is None else ()):
            variable = self.text(each.child_by_field_name("name") or each)
            self._parameters[variable] = self.callback_parameter(node, position)
        outer, self._returned = self._returned, []
        self._related = UNKNOWN if name else self._related
        self.function(node, name, written)
        returned, self._returned = self._returned, outer
        if qualified_name := self.defined_at(name) if name else None:
            result = documented.get(("return", ""), UNKNOWN)
            if self._related is not UNKNOWN and returned:
                self.hold(qualified_name + eloquent.RELATED, self._related)
            # A declared type may be a library's, such as a relation's, and say less than the code.
            if (
                written is None
                or self.text(written).lstrip("?") in _VAGUE
                or self._related != UNKNOWN
            ):
                result = x.union((result, x.bounded(x.union(returned))))
            if result is not UNKNOWN:
                self.hold(qualified_name, x.function((), result))

    def type_declaration(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        clauses = [child for child in node.named_children if child.type in _CLAUSES]
        bases = [(base, _CLAUSES[clause.type]) for clause in clauses for base in operands(clause)]
        for member in body.named_children if body else []:
            if member.type == "use_declaration":
                bases += [(trait, "inherit") for trait in operands(member) if trait.type in _NAMES]
        with self.type_body(name, bases):
            if any(
                base[0] == x.INSTANCE and str(base[1][-1]).endswith(eloquent.BASES)
                for base in self.body.bases.get(self.type_name, ())
            ):
                self.hold(self.type_name + eloquent.IS_MODEL, x.EXTERNAL)
            for (tag, variable), value in self._documented(node).items():
                if tag == "property":
                    self.hold_field(self.type_name, variable[1:], value)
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
        **dict.fromkeys(("union_type", "intersection_type", "type_list"), union_type),
        "class_constant_access_expression": member,
        "namespace_definition": namespace,
        "namespace_use_declaration": use,
        "relative_scope": class_name,
        "named_type": named_type,
        "variable_name": variable,
        "function_call_expression": invocation,
        "object_creation_expression": creation,
        "argument": argument,
        "comment": comment,
        "foreach_statement": foreach,
        "catch_clause": catch,
        "binary_expression": binary,
        "conditional_expression": conditional,
        "subscript_expression": subscript,
        "return_statement": return_,
        "clone_expression": TypedReader.last,
        "assignment_expression": assignment,
        "property_declaration": property,
    }
