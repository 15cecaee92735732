"""Python's expressions."""

from __future__ import annotations

import builtins
import re

from tree_sitter import Node

from cardinal.languages.python.annotations import GENERICS, PythonAnnotationReader
from cardinal.languages.python.keys import assigned_key
from cardinal.languages.python.models import FIELD_QUERIES, MODEL, RELATIONS, related
from cardinal.languages.python.surface import read_surface
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import EXTERNAL, UNKNOWN, Expression
from cardinal.syntax.links.facts import Reference, SourceFile, UseKind
from cardinal.syntax.links.scopes import Function, Local, Scope, operands
from cardinal.syntax.links.well_known import STARTING

_BUILTINS = frozenset(vars(builtins))
_COLLECTORS = frozenset({"list", "set", "frozenset", "tuple", "sorted", "reversed", "iter"})
_PLAIN_RESULTS = frozenset({"str", "int", "float", "bool", "bytes", "len", "repr", "open", "range"})
# From these libraries, these functions give something like their first argument.
_COPIERS = ("copy", "deepcopy", "replace", "partial")
_LIBRARIES = ("", "copy.", "dataclasses.", "functools.")
_SEQUENCE_TARGETS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list")
# The fixed start of an attribute's name in `getattr(self, "visit_" + kind)` and its like.
_ATTRIBUTE_NAME = re.compile(r"""f?["']([A-Za-z_]\w*)(["']$)?""")
_SESSION = re.compile(r"(?:db|session)\.\w+$")
_TAKE_MODEL = RELATIONS | {"get_object_or_404", "query", "get"}
_MAX_TUPLE = 6
_MAX_RELATIONS = 3


class PythonValueReader(PythonAnnotationReader):
    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        surface = source.known_surface() if source.known_surface else read_surface(source)
        self._file_names = self.outlined | surface.bindings.keys()
        self._has_stars = "stars" in surface.traits
        # The variables that may take the place of what a star import brought.
        self._shadowing = {
            each.name
            for each in (source.outline.definitions if self._has_stars else ())
            if each.kind in ("constant", "variable") and each.name not in surface.bindings
        }

    def free_name(self, name: str) -> Expression:
        if self.scope is self.top and name in self._shadowing and name not in self.body.values:
            # Until `APPS = APPS + [...]` has run, the name is a star import's.
            return x.special("starred", name)
        is_built_in = name in _BUILTINS and name not in self._file_names and not self._has_stars
        return EXTERNAL if is_built_in else x.name(name)

    def use(self, node: Node | None, kind: UseKind) -> Expression:
        if node is not None and node.type == "identifier":
            return self.use_name(node, kind)
        if node is not None and node.type == "attribute":
            return self.attribute(node, kind)
        return self.visit(node)

    def bind(self, target: Node | None, holds: Expression, is_declared: bool = False) -> None:
        """Assign to a name, an attribute, or a tuple of them."""
        if target is None:
            return
        if target.type == "identifier":
            self.bind_name(self.text(target), holds, is_declared)
            if self.scope.class_name:
                self._override_field(self.scope.class_name, target)
        elif target.type in _SEQUENCE_TARGETS:
            for position, part in enumerate(operands(target)):
                self._bind_part(part, x.first(x.field(holds, position), x.element(holds)))
        elif target.type in ("list_splat_pattern", "as_pattern_target"):
            self._bind_part(target.named_child(0), holds)
        elif target.type == "attribute":
            self._bind_attribute(target, holds, is_declared)
        else:
            self.visit(target)

    def bind_name(self, name: str, holds: Expression, is_declared: bool = False) -> None:
        scope = self.scope
        if scope is self.top:
            self._file_names.add(name)
            self.hold(name, holds, is_declared)
        elif scope.class_name:
            self.hold(f"{scope.class_name}.{name}", holds, is_declared)
            scope.names[name] = Local(x.definition(f"{scope.class_name}.{name}"), is_alias=True)
        elif (old := scope.names.get(name)) and old == Local(x.name(name), is_alias=True):
            self.hold(name, holds)  # It was declared `global`.
        elif is_declared:
            scope.names[name] = Local(holds, is_declared=True)
        elif old and old.is_declared:
            scope.names[name] = old._replace(holds=x.bounded(x.union((holds, old.holds))))
        else:
            self.assign(scope, name, holds)

    def _override_field(self, class_name: str, name: Node) -> None:
        if self.body.bases.get(class_name) and self.field_at(name):
            self.refer(x.inherited(class_name, self.text(name)), name, "override")

    def _bind_part(self, part: Node | None, holds: Expression) -> None:
        self.nested(lambda node: self.bind(node, holds), part)

    def _bind_attribute(self, target: Node, holds: Expression, is_declared: bool) -> None:
        name = target.child_by_field_name("attribute")
        owner = self.field(target, "object")
        if name is None:
            return
        self.use_member(owner, name)
        field = f"{owner[1]}.{self.text(name)}" if owner[0] == x.RECEIVER else None
        if field and field not in self.outlined:
            key = field if field in self.body.values else assigned_key(owner[1], self.text(name))
            self._override_field(owner[1], name)
            inherited = x.inherited(owner[1], self.text(name))
            self.hold(key, holds if is_declared else x.first(holds, inherited), is_declared)

    def attribute(self, node: Node, kind: UseKind = "reference") -> Expression:
        owner, name = node.child_by_field_name("object"), node.child_by_field_name("attribute")
        if owner is None or name is None:
            return UNKNOWN
        class_name = self.scope.function.class_name
        if class_name and owner.type == "call" and self._is_super(owner.children[0]):
            self.field(owner, "arguments")
            return self.refer(x.inherited(class_name, self.text(name)), name, kind)
        holder = self.visit(owner)
        if self.text(name) == "__class__":
            return _class_of(holder)
        return self.use_member(holder, name, kind)

    def _is_super(self, function: Node) -> bool:
        return function.type == "identifier" and self.text(function) == "super"

    def call(self, node: Node) -> Expression:
        function, listed = (
            node.child_by_field_name("function"),
            node.child_by_field_name("arguments"),
        )
        callee, name = self.use(function, "call"), self.last_name(function)
        if function is None or listed is None:
            return UNKNOWN
        nodes = operands(listed) if listed.type == "argument_list" else [listed]
        if name == "cast" and len(nodes) == 2:
            self.visit(nodes[1])
            return self.annotation(nodes[0])
        arguments = [self.visit(each) for each in nodes]
        if nodes and name and nodes[-1].type in ("keyword_argument", "dictionary_splat"):
            self._keywords(name, callee, nodes, arguments[0])
        if name in _COPIERS and arguments and self.text(function).removesuffix(name) in _LIBRARIES:
            return x.first(x.call(callee), arguments[0])
        if (
            name in _TAKE_MODEL
            and nodes
            and (made := self._of_model(function, nodes, arguments[0]))
        ):
            return x.first(x.call(callee), made)
        if name == "__new__" and arguments:
            return x.call(arguments[0])
        is_shadowed = name not in _BUILTINS or name in self._file_names or self.scope.find(name)
        if function.type == "identifier" and not is_shadowed:
            return self._built_in(name, nodes, arguments)
        return UNKNOWN if callee is EXTERNAL else x.call(callee)

    def _of_model(self, function: Node, nodes: list[Node], model: Expression) -> Expression | None:
        """What a library's function gives when its first argument is a model."""
        name = self.last_name(function)
        if name in RELATIONS:
            is_field = bool(self.scope.class_name)
            return related(name, self._related_model(nodes[0], model)) if is_field else None
        if name == "get_object_or_404":
            return x.first(x.call(x.field(model, "get")), x.call(model))
        is_class = nodes[0].type == "identifier" and self.text(nodes[0])[0].isupper()
        if not (is_class and _SESSION.search(self.text(function))):
            return None
        if name == "get":
            return x.instance(model)
        return x.items(x.instance(model)) if len(nodes) == 1 else None

    def _related_model(self, node: Node, value: Expression) -> Expression:
        """The class that a relation's first argument names, perhaps in a string."""
        if node.type != "string":
            return value
        name = self.text(node).strip("\"'")
        return x.definition(self.scope.class_name) if name == "self" else x.special(MODEL, name)

    def _keywords(
        self, name: str, callee: Expression, nodes: list[Node], first: Expression
    ) -> None:
        """Report the keyword arguments that may name fields of the object that a call makes."""
        if name[0].isupper() or name == "cls":
            made = callee
        elif name in ("replace", "evolve"):
            made = first
        elif name == "_replace" and callee[0] == x.MEMBER:
            made = callee[1]
        elif name in FIELD_QUERIES and callee[0] == x.MEMBER:
            made = x.field(callee[1], MODEL)
        else:
            return
        for node in nodes:
            if node.type == "keyword_argument":
                self._keyword(made, node.child(0), follows=name in FIELD_QUERIES)

    def _keyword(self, made: Expression, key: Node, follows: bool) -> None:
        """A query's `owner__name__in` follows a relation, and names a field at each step."""
        line, column, _ = self.span(key)
        for part in self.text(key).split("__")[:_MAX_RELATIONS] if follows else [self.text(key)]:
            made = x.label(x.bounded(made), part)
            if made is not UNKNOWN:
                self.body.references.append(Reference(made, (line, column, len(part)), "reference"))
            column += len(part) + 2

    def _built_in(self, name: str, nodes: list[Node], arguments: list[Expression]) -> Expression:
        if name in _PLAIN_RESULTS or not arguments:
            return EXTERNAL
        if name in _COLLECTORS:
            return x.items(x.element(arguments[0]))
        if name in ("next", "min", "max"):
            return x.element(arguments[0])
        if name in ("enumerate", "zip"):
            parts = [EXTERNAL] * (name == "enumerate") + [x.element(each) for each in arguments]
            return x.items(_tuple(parts))
        if name == "type":
            return _class_of(arguments[0])
        if name == "isinstance" and len(nodes) == 2:
            tested = arguments[1]
            classes = [each for _, each in tested[1]] if tested[0] == x.RECORD else [tested]
            self.narrow(nodes[0], x.union(x.instance(e) for e in classes if e is not EXTERNAL))
        elif name == "getattr" and len(nodes) > 1:
            self._dynamic_attribute(nodes[1])
            return arguments[2] if len(arguments) > 2 and arguments[2] is not EXTERNAL else UNKNOWN
        return UNKNOWN

    def _dynamic_attribute(self, node: Node) -> None:
        """A name made at run time may be that of any member which begins in the same way."""
        if match := _ATTRIBUTE_NAME.match(self.text(node)):
            self.refer(x.member(UNKNOWN, match[1] if match[2] else STARTING + match[1]), node)

    def subscript(self, node: Node) -> Expression:
        value, *keys = operands(node)
        if (name := self.last_name(value)) in GENERICS and not name.islower():
            self.annotation(node)
            return UNKNOWN
        container = self.visit(value)
        for key in keys:
            self.visit(key)
        if keys and keys[0].type == "slice":
            return container
        if keys and keys[0].type == "integer" and self.text(keys[0]).isdecimal():
            return x.first(x.field(container, self.text(keys[0])), x.index(container))
        return x.index(container)

    def keyword_argument(self, node: Node) -> Expression:
        self.field(node, "value")
        return UNKNOWN

    def string(self, node: Node) -> Expression:
        if self.parsed.source[node.start_byte] not in b"\"'":
            self.descend(node)
        return EXTERNAL

    def literal(self, node: Node) -> Expression:
        return EXTERNAL

    def sequence(self, node: Node) -> Expression:
        parts = [self.visit(each) for each in operands(node)]
        if node.type in ("tuple", "expression_list") and len(parts) <= _MAX_TUPLE:
            return _tuple(parts)
        return x.items(x.union(parts))

    def dictionary(self, node: Node) -> Expression:
        held = x.union([self.visit(each) for each in operands(node)])
        return EXTERNAL if held is UNKNOWN or held is EXTERNAL else x.mapping(UNKNOWN, held)

    def pair(self, node: Node) -> Expression:
        self.field(node, "key")
        return self.field(node, "value")

    def either(self, node: Node) -> Expression:
        """Parentheses, `await`, `and`, `or` and `a if b else c`."""
        parts = operands(node)
        if node.type == "conditional_expression" and len(parts) == 3:
            self.visit(parts.pop(1))
        return x.union([self.visit(each) for each in parts])

    def named_expression(self, node: Node) -> Expression:
        holds = self.field(node, "value")
        self.bind(node.child_by_field_name("name"), holds)
        return holds

    def comprehension(self, node: Node) -> Expression:
        outer = self.scope
        self.scope = Scope(outer, outer.function)
        for clause in operands(node)[1:]:
            if clause.type == "for_in_clause":
                item = x.element(self.field(clause, "right"))
                self.bind(clause.child_by_field_name("left"), item)
            else:
                self.visit(clause)
        held = self.field(node, "body")
        self.scope = outer
        is_mapping = node.type == "dictionary_comprehension"
        return x.mapping(UNKNOWN, held) if is_mapping else x.items(held)

    def lambda_(self, node: Node) -> Expression:
        outer = self.scope
        inner = Scope(outer, Function(outer.function.class_name))
        listed = node.child_by_field_name("parameters")
        for parameter in operands(listed) if listed else ():
            default = self.field(parameter, "value")
            if name := parameter_name(parameter):
                inner.names[self.text(name)] = Local(default)
        self.scope = inner
        result = self.field(node, "body")
        self.scope = outer
        return x.function((), result)


def parameter_name(parameter: Node) -> Node | None:
    node: Node | None = parameter
    while node is not None and node.type != "identifier":
        node = node.named_child(0) if node.named_child_count else None
    return node


def _tuple(parts: list[Expression]) -> Expression:
    if all(part is UNKNOWN or part is EXTERNAL for part in parts):
        return UNKNOWN
    return x.record((str(position), part) for position, part in enumerate(parts))


def _class_of(value: Expression) -> Expression:
    return x.definition(value[1]) if value[0] == x.RECEIVER else UNKNOWN
