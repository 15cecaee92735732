"""Includes and references in C and C++. A specifier keeps its opening `"` or `<`."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.syntax.definitions.c import declared_name
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import EXTERNAL, UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, Import, Source, Surface
from cardinal.syntax.links.packages import C_MANIFESTS
from cardinal.syntax.links.scopes import Scope, operands
from cardinal.syntax.links.typed import TypedReader

# Includes are read from the text, since the tree may lack a branch of a conditional.
_INCLUDE = re.compile(
    r"""(?=[/"'#])(?://[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"|'\\?.'"""
    r"""|#[ \t]*(?:include|include_next)[ \t]*(?P<path>"[^"\n]+|<[^>\n]+)[">])""",
    re.S,
)
_CMAKE_COMMAND = re.compile(r"include_directories\s*\(([^()]*)\)", re.I)
_CMAKE_FOLDER = re.compile(
    r"(?:_INTERFACE:|[\s\"]|^)(?:\$\{\w*(?:SOURCE|LIST)_DIR\})?([\w./-]*)(?![^\s\">])"
)
_FLAG = re.compile(r"""(?:^|[\s"])-(?:I|isystem|iquote)(?:",\s*"|\s*)([^\s"]+)""")
_TYPES = ("class_specifier", "struct_specifier", "union_specifier", "enum_specifier")
_POINTERS = ("std::unique_ptr", "std::shared_ptr", "std::optional")


def read_manifest(path: str, text: str) -> Surface | None:
    """The include folders that a manifest names, as it writes them."""
    if path.endswith("CMakeLists.txt"):
        arguments = " ".join(_CMAKE_COMMAND.findall(re.sub(r"#.*", "", text)))
        words = [each for each in _CMAKE_FOLDER.finditer(arguments) if each[0].strip(' \t\n"')]
        folders = [each[1].lstrip("/") for each in words if not each[1].isupper()]
    else:
        folders = _FLAG.findall(text)
    if not folders:
        return None
    return Surface(traits={"folders": list(dict.fromkeys(folders))}, provides=[C_MANIFESTS])


def read_surface(source: Source) -> Surface:
    text = source.text
    surface = Surface()
    line, offset = 1, 0
    for include in _INCLUDE.finditer(text):
        if specifier := include["path"]:
            start = include.start("path") + 1
            line, offset = line + text.count("\n", offset, start), start
            column = start - text.rfind("\n", 0, start) - 1
            surface.imports.append(Import(specifier, (line, column, len(specifier) - 1)))
    surface.traits["includes"] = [each.specifier for each in surface.imports]
    return surface


def read_body(source: Source) -> Body:
    return _Reader(source).read()


class _Reader(TypedReader):
    _in_body = False

    def type_identifier(self, node: Node) -> Expression:
        return self.use_as("type", node)

    def template(self, node: Node) -> Expression:
        self.field(node, "arguments")
        return self.field(node, "name")

    def template_declaration(self, node: Node) -> None:
        outer = self.scope
        self.scope = Scope(outer)
        self.field(node, "parameters")
        # What the template declares belongs to the class around it.
        self.scope.class_name = outer.class_name
        self.visit_others(node, node.child_by_field_name("parameters"))
        self.scope = outer

    def qualified(self, node: Node) -> Expression:
        """Read `a::B::c`. Only the resolver can tell a namespace from a type."""
        if self.parsed.source.startswith((b"std::", b"::std::"), node.start_byte):
            return self._standard(node)
        found: Expression | None = None
        while True:
            scope = (
                node.child_by_field_name("scope") if node.type == "qualified_identifier" else node
            )
            if scope is not None:
                self.field(scope, "arguments")
                name = scope.child_by_field_name("name") or scope
                if found is None:
                    found = self.use_as("type", name)
                else:
                    found = self.refer(x.special("inside", x.bounded(found), self.text(name)), name)
            inner = (
                node.child_by_field_name("name") if node.type == "qualified_identifier" else None
            )
            if inner is None:
                return found or UNKNOWN
            node = inner

    def _standard(self, node: Node) -> Expression:
        """Read a name of the standard library. A smart pointer stands for what it points to."""
        written = self.text(node)
        pointee = UNKNOWN
        while node.type == "qualified_identifier" and (inner := node.child_by_field_name("name")):
            for part in (node.child_by_field_name("scope"), inner):
                if part and (arguments := part.child_by_field_name("arguments")):
                    pointee = self.first(arguments)
            node = inner
        return pointee if written.startswith(_POINTERS) else EXTERNAL

    def type_descriptor(self, node: Node) -> Expression:
        return self.field(node, "type")

    def member(self, node: Node, is_called: bool = False) -> Expression:
        owner, name = self.field(node, "argument"), node.child_by_field_name("field")
        while name is not None and name.type in ("template_method", "dependent_name"):
            self.field(name, "arguments")
            name = name.named_child(0)
        if name is None:
            return UNKNOWN
        # A field is no definition, so only a method's name is worth reporting.
        if is_called and self.parsed.grammar == "cpp":
            return self.use_member(owner, name, "call")
        return x.member(x.bounded(owner), self.text(name))

    def invocation(self, node: Node) -> Expression:
        callee = node.child_by_field_name("function")
        if callee is None or callee.type != "field_expression":
            return self.call(node, callee)
        method = self.member(callee, is_called=True)
        self.field(node, "arguments")
        return x.call(method)

    def cast(self, node: Node) -> Expression:
        written = node.child_by_field_name("type")
        value = self.value_of_type(
            written, "call" if node.type == "new_expression" else "reference"
        )
        self.visit_others(node, written)
        return value

    def declaration(self, node: Node) -> None:
        written = node.child_by_field_name("type")
        declared = self.value_of_type(written)
        declarators = node.children_by_field_name("declarator")
        for declarator in declarators:
            name, is_function = declared_name(declarator)
            # In a body, `Cart cart(size);` reads like a prototype, and is a variable.
            if is_function and name is not None and (not self._in_body or self.scope.class_name):
                self._function(node, declarator, name, declared)
                return
            initial = self._declarator(declarator, name)
            if node.type == "type_definition" and name and (alias := self.defined_at(name)):
                self._alias(alias, written, declared)
            elif name is not None and name.type == "qualified_identifier":
                self.visit(name)
            else:
                self.declare(name, x.first(declared, initial))
        self.visit_others(node, written, *declarators)

    def _alias(self, alias: str, written: Node | None, declared: Expression) -> None:
        if written is not None and declared != x.instance(x.definition(alias)):
            self.body.bases.setdefault(alias, (declared,))

    def _declarator(self, declarator: Node, name: Node | None) -> Expression:
        """Read all of a declarator but its name, and return its initial value."""
        initial = UNKNOWN
        node: Node | None = declarator
        while node is not None and name is not None and node != name:
            inner = node.child_with_descendant(name)
            value = node.child_by_field_name("value")
            initial = self.visit(value) if value else initial
            self.visit_others(node, inner, value)
            node = inner
        return initial

    def _function(self, node: Node, declarator: Node, name: Node, result: Expression) -> None:
        last, owner = name, None
        while inner := last.child_by_field_name("name"):
            if scope := last.child_by_field_name("scope"):
                named = scope.child_by_field_name("name") or scope
                inside = x.special("inside", owner, self.text(named)) if owner else None
                owner = self.refer(inside, named) if inside else self.use_as("type", named)
            last = inner
        if qualified_name := self.defined_at(last):
            self.hold(qualified_name, x.function((), result))
        if self.scope.class_name in self.body.bases:
            self.override(last)
        before, self._in_body = self._in_body, True
        with self.inside(x.instance(owner) if owner else None):
            self._declarator(declarator, name)
            self.visit_others(node, node.child_by_field_name("type"), declarator)
        self._in_body = before

    def type_declaration(self, node: Node) -> Expression:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if body is None:
            # A forward declaration needs no definition, unlike `struct cart *c`.
            return (
                UNKNOWN if self.parsed.source.startswith(b";", node.end_byte) else self.visit(name)
            )
        while name is not None and (inner := name.child_by_field_name("name")):
            name = inner
        if name is None and (parent := node.parent) and parent.type == "type_definition":
            name = declared_name(parent.child_by_field_name("declarator"))[0]
        clause = child_of_type(node, "base_class_clause")
        bases = (
            [each for each in operands(clause) if each.type != "access_specifier"] if clause else []
        )
        with self.type_body(name, [(base, "inherit") for base in bases]):
            self.descend(body)
            return x.definition(self.scope.class_name) if self.scope.class_name else UNKNOWN

    def alias(self, node: Node) -> None:
        name, value = (
            node.child_by_field_name("name"),
            self.value_of_type(node.child_by_field_name("type")),
        )
        if name and (qualified_name := self.defined_at(name)):
            self.body.bases[qualified_name] = (value,)
        else:
            self.declare(name, value)

    def enumerator(self, node: Node) -> None:
        self.field(node, "value")

    def namespace(self, node: Node) -> None:
        self.field(node, "body")

    READERS = {  # noqa: RUF012
        **dict.fromkeys(
            ("preproc_def", "preproc_function_def", "preproc_include", "attribute_declaration"),
            TypedReader.ignore,
        ),
        **dict.fromkeys(("primitive_type", "sized_type_specifier"), TypedReader.literal),
        **dict.fromkeys(
            ("compound_statement", "for_statement", "catch_clause", "lambda_expression"),
            TypedReader.block,
        ),
        **dict.fromkeys(_TYPES, type_declaration),
        **dict.fromkeys(
            ("function_definition", "declaration", "field_declaration", "type_definition"),
            declaration,
        ),
        **dict.fromkeys(
            ("parameter_declaration", "optional_parameter_declaration", "for_range_loop"),
            declaration,
        ),
        **dict.fromkeys(
            ("type_parameter_declaration", "optional_type_parameter_declaration"),
            TypedReader.type_parameter,
        ),
        **dict.fromkeys(("template_type", "template_function"), template),
        **dict.fromkeys(("cast_expression", "new_expression"), cast),
        **dict.fromkeys(("parenthesized_expression", "pointer_expression"), TypedReader.last),
        "variadic_type_parameter_declaration": TypedReader.type_parameter,
        "variadic_parameter_declaration": declaration,
        "template_declaration": template_declaration,
        "identifier": TypedReader.use_name,
        "type_identifier": type_identifier,
        "qualified_identifier": qualified,
        "type_descriptor": type_descriptor,
        "this": TypedReader.this,
        "field_expression": member,
        "call_expression": invocation,
        "alias_declaration": alias,
        "enumerator": enumerator,
        "namespace_definition": namespace,
    }
