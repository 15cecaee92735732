"""JavaScript's functions and classes, and TypeScript's named types."""

from __future__ import annotations

from tree_sitter import Node

from cardinal.languages.javascript.fields import FIELD_MODIFIERS, object_types
from cardinal.languages.javascript.jsdoc import RESULT, JsDoc
from cardinal.languages.javascript.nodes import key_text
from cardinal.languages.javascript.values import ScriptValueReader
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import SourceFile, UseKind
from cardinal.syntax.links.scopes import Function, Local, Scope, operands

_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_FIELDS = ("public_field_definition", "field_definition")
# A generic helper's overloads can be many, and say little.
_MAX_PARAMETERS = 6


class DeclarationReader(ScriptValueReader):
    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        is_documented = self.parsed.grammar == "javascript" and "/**" in source.text
        self._jsdoc = JsDoc(source.text) if is_documented else None
        # The latest type alias, and the object types that it combines.
        self._aliased: tuple[str, list[Node]] = ("", [])

    def documented(self, node: Node) -> dict[str, Expression]:
        """The types in the JSDoc comment that ends on the line above `node`'s."""
        if self._jsdoc is None:
            return {}
        source = self.parsed.source
        end = node.start_byte - node.start_point[1] - 1
        start = source.rfind(b"/*", 0, end) if end > 0 and source.endswith(b"*/", 0, end) else -1
        return self._jsdoc.types(source[start:end].decode("utf-8", "replace")) if start >= 0 else {}

    def function_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        qualified = self.defined_at(name) if name else None
        holds = self.function(node, UNKNOWN, qualified or "")
        if name is not None and self.scope is not self.top:
            self.scope.names[self.text(name)] = Local(x.bounded(holds), bool(qualified))

    def function(self, node: Node, expected: Expression = UNKNOWN, name: str = "") -> Expression:
        outer = self.scope
        own_name = node.child_by_field_name("name")
        if not name and own_name is not None:
            name = self.defined_at(own_name) or ""
        function = self._receiver(node, name)
        inner = self.scope = Scope(outer, function)
        if own_name is not None and node.type == "function_expression":
            own = Local(x.definition(name), True) if name else Local(UNKNOWN)
            inner.names[self.text(own_name)] = own
        self.type_parameters(node)
        parameters = self.parameters(node, expected)[:_MAX_PARAMETERS]
        declared = self.field(node, "return_type")
        declared = x.first(declared, self.documented(node).get(RESULT, UNKNOWN))
        function.declared_result = x.first(declared, x.call(expected))
        self.scope = outer

        def read_function_body() -> Expression:
            self.scope = inner
            body = node.child_by_field_name("body")
            function.returned.append(self.expect(body, function.declared_result))
            self.scope = outer
            result = declared
            if result is UNKNOWN:
                yielded = x.items(x.union(function.yielded)) if function.yielded else UNKNOWN
                result = x.bounded(x.first(yielded, x.union(function.returned)), 200)
            words = {child.type for child in node.children} if node.type in _METHODS else ()
            holds = result if "get" in words else x.function(parameters, result)
            if name and "set" not in words:
                self.hold(name, holds)
            return holds

        if not name:
            return read_function_body()
        self.later(inner, read_function_body)
        return x.definition(name)

    def _receiver(self, node: Node, name: str) -> Function:
        around = self.scope.function
        if node.type == "arrow_function" or self.scope.class_name:
            return Function(around.class_name, around.receiver)
        owner, _, own = name.rpartition(".")
        if owner in self.body.bases or (not owner and own[:1].isupper()):
            return Function(owner or own, x.receiver(owner or own))
        is_member = owner and node.type != "function_declaration"
        return Function("", x.definition(owner) if is_member else UNKNOWN)

    def parameters(self, node: Node, expected: Expression = UNKNOWN) -> list[Expression]:
        listed = node.child_by_field_name("parameters")
        only = node.child_by_field_name("parameter")
        documented = self.documented(node)
        found: list[Expression] = []
        for parameter in operands(listed) if listed else [only] if only else ():
            pattern = parameter.child_by_field_name("pattern") or parameter
            named = pattern.child_by_field_name("left") or pattern
            declared = self.field(parameter, "type")
            if documented:
                declared = documented.get(self.text(named), UNKNOWN)
            if pattern.type == "this":
                self.scope.function.receiver = declared
                continue
            is_typed = parameter.child_by_field_name("type") is not None
            passed = UNKNOWN if is_typed else x.parameter(expected, len(found))
            default = self.expect(parameter.child_by_field_name("value"), declared)
            holds = x.bounded(x.first(declared, passed, UNKNOWN if is_typed else default))
            if pattern.type == "identifier":
                self.bind_name(pattern, holds, self.scope, declared is not UNKNOWN)
            else:
                self.bind(pattern, holds, self.scope)
            self._marks(parameter, pattern, holds)
            found.append(x.bounded(declared, 48))
        return found

    def _marks(self, parameter: Node, pattern: Node, holds: Expression) -> None:
        for mark in parameter.children if parameter.start_byte < pattern.start_byte else ():
            if mark.type == "decorator":
                self.visit(mark)
            elif mark.type in FIELD_MODIFIERS:
                class_name = self.scope.function.class_name
                self.hold(f"{class_name}.{self.text(pattern)}", holds, True)
                if self.body.bases.get(class_name):
                    self.refer(x.inherited(class_name, self.text(pattern)), pattern, "override")

    def class_(self, node: Node, name: str = "") -> Expression:
        outer = self.scope
        name = self._enter_type(node, name)
        bases: list[Expression] = []
        for child in operands(node):
            if child.type == "class_heritage":
                for clause in operands(child):
                    bases += self._supertypes(clause)
            elif child.type == "decorator":
                self.visit(child)
        self.body.bases[name] = tuple(map(x.bounded, bases))
        body = node.child_by_field_name("body")
        for member in operands(body) if body else ():
            self._class_member(name, member, bool(bases))
        self.scope = outer
        return x.definition(name)

    def _enter_type(self, node: Node, name: str = "") -> str:
        """Open the scope of a class, interface or alias, and return its qualified name."""
        own_name, outer = node.child_by_field_name("name"), self.scope
        name = name or (own_name and self.defined_at(own_name)) or f"@{node.start_point[0]}."
        self.scope = Scope(outer, Function(name, x.receiver(name)), name)
        if own_name is not None:
            visible = self.scope if node.type == "class" or outer is self.top else outer
            visible.names[self.text(own_name)] = Local(x.definition(name), is_alias=True)
        self.type_parameters(node, name)
        return name

    def _supertypes(self, clause: Node) -> list[Expression]:
        if clause.type in ("implements_clause", "extends_type_clause"):
            kind: UseKind = "implement" if clause.type == "implements_clause" else "inherit"
            return [self.type_name(each, kind) for each in operands(clause)]
        if clause.type != "extends_clause":
            return [self.generic(clause, None, "inherit")]
        arguments = clause.child_by_field_name("type_arguments")
        heads = clause.children_by_field_name("value")
        return [self.generic(head, arguments, "inherit") for head in heads]

    def _class_member(self, class_name: str, member: Node, has_bases: bool) -> None:
        key = member.child_by_field_name("name") or member.child_by_field_name("property")
        if key is None or member.type not in (*_METHODS, *_FIELDS):
            self.visit(member)
            return
        label = key_text(self.parsed, key)
        qualified = f"{class_name}.{label}"
        self.visit(key)
        for decorator in member.children_by_field_name("decorator"):
            self.visit(decorator)
        is_listed = qualified in self.outlined or qualified in self.fields
        if has_bases and label != "constructor" and is_listed:
            self.refer(x.inherited(class_name, label), key, "override")
        if member.type in _METHODS:
            self.function(member, UNKNOWN, qualified)
            return
        declared = x.first(
            self.field(member, "type"), self.documented(member).get("@type", UNKNOWN)
        )
        name = qualified if qualified in self.outlined else ""
        holds = self.expect(member.child_by_field_name("value"), declared, name)
        if holds != x.definition(qualified):
            self.hold(qualified, x.first(declared, holds), declared is not UNKNOWN)

    def interface(self, node: Node) -> None:
        outer = self.scope
        name = self._enter_type(node)
        clauses = [each for each in operands(node) if each.type == "extends_type_clause"]
        bases = [base for clause in clauses for base in self._supertypes(clause)]
        body = node.child_by_field_name("body")
        fields, others = self.signatures(body) if body else ([], [])
        for label, holds in fields:
            self.hold(f"{name}.{label}", holds)
        # Declarations of one interface merge, and so do those of an interface and a class.
        self.body.bases[name] = (*self.body.bases.get(name, ()), *map(x.bounded, others + bases))
        self.scope = outer

    def type_alias(self, node: Node) -> None:
        outer = self.scope
        name = self._enter_type(node)
        aliased = node.child_by_field_name("value")
        self._aliased = (name, object_types(aliased))
        rest = x.bounded(self.visit(aliased), 400)
        self.body.bases[name] = () if rest is UNKNOWN and self._aliased[1] else (rest,)
        self.scope = outer

    def object_type(self, node: Node) -> Expression:
        """The members of an alias's own object types are its fields, as an interface's are."""
        name, shapes = self._aliased
        if node not in shapes:
            return super().object_type(node)
        fields, others = self.signatures(node)
        for label, holds in fields:
            self.hold(f"{name}.{label}", holds)
        return x.union(others)

    def enum(self, node: Node) -> None:
        self.field(node, "body")
