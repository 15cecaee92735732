"""Python's statements: what they bind, and what they define."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from tree_sitter import Node

from cardinal.languages.python.annotations import GENERICS, context_manager
from cardinal.languages.python.keys import PLUGINS, fixture_key
from cardinal.languages.python.models import with_manager
from cardinal.languages.python.surface import STATEMENTS, read_import
from cardinal.languages.python.values import PythonValueReader, parameter_name
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import EXTERNAL, UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.scopes import Function, Local, Scope, operands

_FIXTURE_NAME = re.compile(r"""\bname\s*=\s*["'](\w+)""")
_QUOTED = re.compile(r"""["']([\w., ]+)["']""")
_UNION_OF_TYPES = re.compile(r"[\w.]*[A-Z][a-z].*\|", re.S)
_COMPREHENSIONS = (
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
)
_ALTERNATIVES = ("parenthesized_expression", "await", "boolean_operator", "conditional_expression")


def read_body(source: SourceFile) -> Body:
    return _PythonReader(source).read()


class _PythonReader(PythonValueReader):
    def import_(self, node: Node) -> None:
        if self.scope is not self.top:
            for _, name, holds in read_import(self.parsed, node):
                self.scope.names[name] = Local(holds, is_alias=True)

    def global_(self, node: Node) -> None:
        for name in map(self.text, operands(node)) if self.scope is not self.top else ():
            self.scope.names[name] = Local(x.name(name), is_alias=True)

    def assignment(self, node: Node) -> Expression:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        declared = node.child_by_field_name("type")
        name = self.last_name(left) if self.scope is self.top else ""
        if name and right and self._special_assignment(name, declared, right):
            return UNKNOWN
        holds = self.visit(right)
        if self.scope.class_name and right and right.type == "call":
            holds = with_manager(self.last_name(right.child(0)), holds, self.scope.class_name)
        typed = self.annotation(declared)
        # A bare `Final` says nothing of the type.
        is_typed = typed is not UNKNOWN and not (declared and self.text(declared).endswith("Final"))
        self.bind(left, typed if is_typed else holds, is_typed)
        return holds

    def augmented_assignment(self, node: Node) -> None:
        left, right = node.children[0], node.children[-1]
        if self.last_name(left) == "__all__":
            self._special_assignment("__all__", None, right)
        else:
            self.descend(node)

    def _special_assignment(self, name: str, declared: Node | None, value: Node) -> bool:
        """Read an assignment that defines a type, or whose strings are names."""
        head = self.last_name(value.child(0)) if value.child_count else ""
        if name == "__all__":
            for text in _string_contents(value):
                self.refer(x.name(self.text(text)), text, "import")
        elif name == "pytest_plugins":
            modules = [x.module(self.text(text)) for text in _string_contents(value)]
            self.body.bases[PLUGINS] = tuple(modules)
        elif value.type == "call" and head == "TypeVar":
            self.type_variables.add(name)
            for argument in operands(value.children[-1])[1:]:
                bound = self.annotation(argument.child_by_field_name("value") or argument)
                if bound is not UNKNOWN:
                    self.body.bases[name] = (bound,)
        elif (
            (declared and self.text(declared).endswith("TypeAlias"))
            or (value.type == "subscript" and head in GENERICS)
            or (value.type == "binary_operator" and _UNION_OF_TYPES.match(self.text(value)))
        ):
            self.body.bases[name] = (x.bounded(self.annotation(value)),)
        else:
            return False
        return True

    def type_alias(self, node: Node) -> None:
        left = node.child_by_field_name("left")
        aliased = self.annotation(node.child_by_field_name("right"))
        if self.scope is self.top and left and (name := parameter_name(left)):
            self.body.bases[self.text(name)] = (x.bounded(aliased),)

    def return_(self, node: Node) -> None:
        self.scope.function.returned += map(self.visit, operands(node))

    def yield_(self, node: Node) -> None:
        held = x.union([self.visit(each) for each in operands(node)])
        is_delegated = any(child.type == "from" for child in node.children)
        self.scope.function.yielded.append(x.element(held) if is_delegated else held)

    def if_(self, node: Node) -> None:
        self.field(node, "condition")
        self.branches(operands(node)[1:])

    def while_(self, node: Node) -> None:
        self.field(node, "condition")
        self.branches(operands(node)[1:], guards=0)

    def try_(self, node: Node) -> None:
        body, *clauses = operands(node)
        self.visit(body)
        self.branches((each for each in clauses if each.type.startswith("except")), guards=2)
        self.branches((each for each in clauses if not each.type.startswith("except")), guards=0)

    def for_(self, node: Node) -> None:
        self.bind(node.child_by_field_name("left"), x.element(self.field(node, "right")))
        self.branches(map(node.child_by_field_name, ("body", "alternative")), guards=0)

    def as_(self, node: Node) -> None:
        """The `as` of `with`, `except` and `case`."""
        value, alias = node.children[0], node.children[-1]
        held = self.visit(value)
        context = node.parent.type if node.parent else ""
        if context.startswith("except"):
            classes = [each for _, each in held[1]] if held[0] == x.RECORD else [held]
            held = x.union(map(x.instance, classes))
        elif context != "case_pattern" and held is not UNKNOWN and held is not EXTERNAL:
            entered = (x.call(x.member(held, name)) for name in ("__enter__", "__aenter__"))
            held = x.first(*entered)
        self.bind(alias, held)

    def pattern_name(self, node: Node) -> Expression:
        """A dotted name in a `case`: a class or a constant, or else a variable to capture in."""
        first, *rest = operands(node)
        if not rest and node.parent and node.parent.type != "class_pattern":
            self.bind(first, UNKNOWN)
            return UNKNOWN
        held = self.use_name(first)
        for name in rest:
            held = self.use_member(held, name)
        return held

    def keyword_pattern(self, node: Node) -> None:
        for part in operands(node)[1:]:
            self.visit(part)

    def decorated(self, node: Node) -> None:
        decorators: dict[str, str] = {}
        applied = []
        for decorator in operands(node):
            if decorator.type == "decorator" and (value := decorator.named_child(0)):
                applied.append(self.use(value, "call"))
                name = self.last_name(value.child(0) if value.type == "call" else value)
                decorators[name] = decorators.get(name, "") + self.text(value)
                if name == "usefixtures":
                    for text in _string_contents(value):
                        self._fixture(text)
        definition = node.child_by_field_name("definition")
        if definition is not None and definition.type == "function_definition":
            self.function(definition, decorators, x.bounded(x.call(x.first(*applied[:1]))))
        else:
            self.visit(definition)

    def class_(self, node: Node) -> None:
        name, outer = node.child_by_field_name("name"), self.scope
        if name is None:
            return
        qualified = self._qualify(name)
        listed = node.child_by_field_name("superclasses")
        self.type_parameters[qualified] = self._type_parameters(node, listed)
        self.scope = Scope(outer, outer.function, qualified)
        bases = [self._base(base) for base in (operands(listed) if listed else ())]
        self.body.bases[qualified] = tuple(base for base in bases if base is not None)
        self.field(node, "body")
        self.scope = outer
        self._define(name, qualified)

    def _type_parameters(self, node: Node, bases: Node | None) -> list[str]:
        if declared := node.child_by_field_name("type_parameters"):
            return [self.text(n) for each in operands(declared) if (n := parameter_name(each))]
        text = self.text(bases) if bases and self.type_variables else ""
        words = re.findall(r"\w+", text.rpartition("Generic[")[2])
        return [word for word in dict.fromkeys(words) if word in self.type_variables]

    def _base(self, base: Node) -> Expression | None:
        if base.type == "keyword_argument":
            self.visit(base)
            return None
        return x.bounded(self.named_type(base, "inherit"))

    def function(
        self, node: Node, decorators: Mapping[str, str] | None = None, made: Expression = UNKNOWN
    ) -> None:
        """`decorators` maps names to their text, and `made` is what the outermost one returns."""
        name, outer = node.child_by_field_name("name"), self.scope
        if name is None:
            return
        decorators = decorators or {}
        label, qualified = self.text(name), self._qualify(name)
        # A class's names are not visible inside its methods.
        around: Scope | None = outer
        while around is not None and around.class_name:
            around = around.parent
        inner = Scope(around, Function(outer.class_name or outer.function.class_name))
        self._parameters(node, label, inner, decorators)
        declared = node.child_by_field_name("return_type")
        result = self.annotation(declared)
        if declared and outer.class_name and self._returns_own_type(node, declared):
            result = x.receiver(outer.class_name)
        if self.body.bases.get(outer.class_name) and label not in ("__init__", "__new__"):
            self.refer(x.inherited(outer.class_name, label), name, "override")
        if "fixture" in decorators:
            renamed = _FIXTURE_NAME.search(decorators["fixture"])
            fixture = fixture_key(renamed[1] if renamed else label, outer.class_name)
            self.body.values[fixture] = x.definition(qualified)
        self._define(name, qualified)

        def read_function_body() -> None:
            self.field(node, "body")
            if not decorators.keys() & {"setter", "deleter"}:
                holds = _function_value(inner.function, result, decorators)
                # A decorator may turn a function into an object, such as a command or a task.
                holds = holds if outer.class_name else x.union((holds, made))
                self.hold(qualified, holds, is_declared=declared is not None)

        self.later(inner, read_function_body)

    def _parameters(
        self, node: Node, label: str, inner: Scope, decorators: Mapping[str, str]
    ) -> None:
        listed, class_name = node.child_by_field_name("parameters"), self.scope.class_name
        takes_fixtures = label.startswith("test") or "fixture" in decorators
        cases = decorators.get("parametrize")
        given = re.findall(r"\w+", " ".join(_QUOTED.findall(cases))) if cases else []
        for position, parameter in enumerate(operands(listed) if listed else ()):
            name = parameter_name(parameter)
            if name is None:
                continue
            is_plain = name.start_byte == parameter.start_byte
            typed = default = UNKNOWN
            if name is not parameter:
                typed = self.annotation(parameter.child_by_field_name("type"))
                default = self.field(parameter, "value")
            if not is_plain:
                holds = (
                    x.mapping(UNKNOWN, typed) if "**" in self.text(parameter) else x.items(typed)
                )
            elif position == 0 and class_name and "staticmethod" not in decorators:
                is_class = "classmethod" in decorators or self.text(name) in ("cls", "mcs")
                holds = x.definition(class_name) if is_class else x.receiver(class_name)
            elif (
                takes_fixtures and "default" not in parameter.type and self.text(name) not in given
            ):
                holds = x.first(typed, x.call(self._fixture(name)))
            else:
                holds = x.first(typed, UNKNOWN if default is EXTERNAL else default)
            is_declared = typed is not UNKNOWN
            inner.names[self.text(name)] = Local(x.bounded(holds), is_declared=is_declared)

    def _returns_own_type(self, node: Node, declared: Node) -> bool:
        """Whether it reads `def copy(self: T) -> T`."""
        listed = node.child_by_field_name("parameters")
        own = listed.named_child(0) if listed and listed.named_child_count else None
        typed = own.child_by_field_name("type") if own else None
        return typed is not None and self.text(typed) == self.text(declared)

    def _fixture(self, name: Node) -> Expression:
        return self.refer(
            x.special("fixture", self.text(name), self.scope.class_name), name, "fixture"
        )

    def _qualify(self, name: Node) -> str:
        return self.defined_at(name) or f"{self.text(name)}@{name.start_point[0]}."

    def _define(self, name: Node, qualified: str) -> None:
        if self.scope is not self.top:
            self.scope.names[self.text(name)] = Local(x.definition(qualified), is_alias=True)

    READERS: ClassVar[Mapping[str, Callable[[Any, Node], Expression | None]]] = {
        "identifier": PythonValueReader.use_name,
        "attribute": PythonValueReader.attribute,
        "call": PythonValueReader.call,
        "subscript": PythonValueReader.subscript,
        "keyword_argument": PythonValueReader.keyword_argument,
        "string": PythonValueReader.string,
        "dictionary": PythonValueReader.dictionary,
        "pair": PythonValueReader.pair,
        "named_expression": PythonValueReader.named_expression,
        "lambda": PythonValueReader.lambda_,
        **dict.fromkeys(("integer", "float", "true", "false"), PythonValueReader.literal),
        **dict.fromkeys(("list", "set", "tuple", "expression_list"), PythonValueReader.sequence),
        **dict.fromkeys(_ALTERNATIVES, PythonValueReader.either),
        **dict.fromkeys(_COMPREHENSIONS, PythonValueReader.comprehension),
        **dict.fromkeys((*STATEMENTS, "future_import_statement"), import_),
        "global_statement": global_,
        "nonlocal_statement": PythonValueReader.literal,
        "assignment": assignment,
        "augmented_assignment": augmented_assignment,
        "type_alias_statement": type_alias,
        "return_statement": return_,
        "raise_statement": PythonValueReader.throw,
        "yield": yield_,
        "if_statement": if_,
        "while_statement": while_,
        "try_statement": try_,
        "for_statement": for_,
        "as_pattern": as_,
        "dotted_name": pattern_name,
        "keyword_pattern": keyword_pattern,
        "decorated_definition": decorated,
        "class_definition": class_,
        "function_definition": function,
    }


def _function_value(
    function: Function, declared: Expression, decorators: Mapping[str, str]
) -> Expression:
    """What the function's name holds, once its decorators have been applied."""
    inferred = (
        x.items(x.union(function.yielded)) if function.yielded else x.union(function.returned)
    )
    result = x.bounded(inferred) if declared is UNKNOWN else declared
    if not decorators:
        return x.function((), result)
    if any(name.lower().endswith(("property", "reify")) for name in decorators):
        return result
    if any(name.endswith("contextmanager") for name in decorators):
        result = context_manager(x.element(result))
    elif "fixture" in decorators and function.yielded:
        result = x.element(result)
    return x.function((), result)


def _string_contents(node: Node) -> list[Node]:
    found = [node]
    for part in found:
        found += part.named_children
    return [part for part in found if part.type == "string_content"]
