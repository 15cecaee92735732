"""Includes and references in C and C++. A specifier keeps its opening `"` or `<`."""

from __future__ import annotations

import re
from itertools import pairwise

from tree_sitter import Node

from cardinal.languages.c.definitions import declared_name
from cardinal.languages.c.keys import C_MANIFESTS, enumerator_key
from cardinal.languages.c.macro_uses import preprocessor_names
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.facts import Outline
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import EXTERNAL, UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, Import, Reference, SourceFile, Surface
from cardinal.syntax.links.packages import full_name
from cardinal.syntax.links.scopes import Local, Scope, operands
from cardinal.syntax.links.typed import TypedReader
from cardinal.syntax.tree import Parsed

# Includes are read from the text, since the tree may lack a branch of a conditional.
_INCLUDE = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"|'\\?.'"""
    r"""|#[ \t]*(?:include|include_next)[ \t]*(?P<path>"[^"\n]+|<[^>\n]+)[">]""",
    re.S,
)
_CMAKE_COMMAND = re.compile(r"include_directories\s*\(([^()]*)\)", re.I)
_CMAKE_FOLDER = re.compile(
    r"(?:_INTERFACE:|[\s\"]|^)(?:\$\{\w*(?:SOURCE|LIST)_DIR\})?([\w./-]*)(?![^\s\">])"
)
_FLAG = re.compile(r"""(?:^|[\s"])-(?:I|isystem|iquote)(?:",\s*"|\s*)([^\s"]+)""")
# The project's root or the Makefile's own folder. The resolver tries each folder in between.
_MAKE_FOLDER = re.compile(r"\$[({](?:(?:abs_)?(?:top_)?srcdir|CURDIR)[)}]")
_TYPES = ("class_specifier", "struct_specifier", "union_specifier", "enum_specifier")
_SCOPED_ENUM = re.compile(r"enum (class|struct)\b")
_POINTERS = ("std::unique_ptr", "std::shared_ptr", "std::optional")


def read_manifest(path: str, text: str) -> Surface | None:
    """The include folders that a manifest names, as it writes them."""
    if path.endswith("CMakeLists.txt"):
        arguments = " ".join(_CMAKE_COMMAND.findall(re.sub(r"#.*", "", text)))
        words = [each for each in _CMAKE_FOLDER.finditer(arguments) if each[0].strip(' \t\n"')]
        folders = [each[1].lstrip("/") for each in words if not each[1].isupper()]
    elif path.endswith("meson.build"):
        folders = re.findall(r"'([\w./-]+)'", " ".join(_CMAKE_COMMAND.findall(text)))
    else:
        folders = _FLAG.findall(_MAKE_FOLDER.sub(".", text))
    if not folders:
        return None
    return Surface(traits={"folders": list(dict.fromkeys(folders))}, provides=[C_MANIFESTS])


def read_surface(source: SourceFile) -> Surface:
    text = source.text
    surface = Surface()
    line, offset = 1, 0
    # Most of a file lies below its last include.
    end = text.find("\n", max(0, text.rfind("include")))
    for include in _INCLUDE.finditer(text, 0, len(text) if end < 0 else end):
        if specifier := include["path"]:
            start = include.start("path") + 1
            line, offset = line + text.count("\n", offset, start), start
            column = start - text.rfind("\n", 0, start) - 1
            surface.imports.append(Import(specifier, (line, column, len(specifier) - 1)))
    surface.traits["includes"] = [each.specifier for each in surface.imports]
    _add_enumerators(surface, source.outline)
    if source.parsed and source.parsed.grammar == "cpp":
        _add_namespaces(surface, source.parsed, source.outline)
    return surface


def _add_enumerators(surface: Surface, outline: Outline) -> None:
    """Bind the members of each plain enum in the scope around it, where they are also visible."""
    enums = {
        each.qualified_name: each.signature for each in outline.definitions if each.kind == "enum"
    }
    for each in outline.fields:
        owner = each.qualified_name.rpartition(".")[0]
        if each.kind == "enum_member" and not _SCOPED_ENUM.search(enums.get(owner, "")):
            around = owner.rpartition(".")[0] if owner in enums else owner
            surface.bindings[full_name(around, each.name)] = x.definition(each.qualified_name)
            if not around:
                surface.provides.append(enumerator_key(each.name))


def _add_namespaces(surface: Surface, parsed: Parsed, outline: Outline) -> None:
    """Note the namespaces of each top-level name, unless that is the global one alone."""
    spans = []
    pending = [("", parsed.tree.root_node)]
    for outer, parent in pending:
        for node in parent.named_children:
            if node.type == "namespace_definition" and (body := node.child_by_field_name("body")):
                inner = _inner_namespace(parsed, node, outer)
                spans.append((node.start_point[0] + 1, node.end_point[0] + 1, inner))
                pending.append((inner, body))
    homes: dict[str, dict[str, None]] = {}
    for each in outline.definitions if spans else ():
        if each.qualified_name == each.name:
            around = [name for first, last, name in spans if first <= each.name_line <= last]
            homes.setdefault(each.name, {})[around[-1] if around else ""] = None
    surface.traits |= {f"namespaces of {name}": list(found) for name, found in homes.items()}


def _inner_namespace(parsed: Parsed, node: Node, outer: str) -> str:
    """A namespace's dotted name. One that is anonymous or inline is part of the one around it."""
    name = node.child_by_field_name("name")
    if name is None or node.child(0).type == "inline":
        return outer
    return full_name(outer, parsed.text(name).replace("::", "."))


def read_body(source: SourceFile) -> Body:
    body = _CReader(source).read()
    seen = {reference.span[:2] for reference in body.references}
    for declared in (source.outline.definitions, source.outline.fields):
        seen.update((each.name_line, each.name_column) for each in declared)
    body.references += [
        Reference(x.special("global", "", (), name), span, "call" if is_called else "reference")
        for name, span, is_called in preprocessor_names(source)
        if span[:2] not in seen
    ]
    return body


class _CReader(TypedReader):
    _in_body = False
    _namespace = ""
    # The last part of each namespace that a `using namespace` has opened.
    _opened: tuple[str, ...] = ()

    def global_name(self, name: str) -> Expression:
        return x.special("global", self._namespace, self._opened, name)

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
        parts, last = self._parts(node)
        return self._follow([*parts, last])

    def _parts(self, node: Node) -> tuple[list[Node], Node]:
        """The scopes and the last part of a name. Their template arguments are read."""
        scopes = []
        while inner := node.child_by_field_name("name"):
            self.field(node, "arguments")
            if scope := node.child_by_field_name("scope"):
                self.field(scope, "arguments")
                scopes.append(scope.child_by_field_name("name") or scope)
            node = inner
        return scopes, node

    def _follow(self, names: list[Node]) -> Expression:
        found = self.use_as("type", names[0]) if len(names) > 1 else self.use_name(names[0])
        for before, name in pairwise(names):
            if found is not UNKNOWN:
                inside = x.special("inside", x.bounded(found), self.text(before), self.text(name))
                found = self.refer(inside, name)
        return found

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
        if is_called and self.parsed.grammar == "cpp":
            return self.use_member(owner, name, "call")
        return self.use_field(owner, name, "call" if is_called else "reference")

    def member_initializer(self, node: Node) -> None:
        """`total(0)` after a constructor's colon."""
        if node.child(0).type == "field_identifier":
            self.use_label(self.this(), node.child(0))
        self.descend(node)

    def designator(self, node: Node) -> None:
        self.use_field(UNKNOWN, node.children[-1])

    def _initializer(self, node: Node, value: Expression) -> None:
        """Read `{ .total = 0 }`, which makes `value`."""
        for part in operands(node):
            designator = part.child(0) if part.type == "initializer_pair" else None
            if designator is not None and designator.type == "field_designator":
                self.use_field(value, designator.children[-1])
                self.visit_others(part, designator)
            else:
                self.visit(part)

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
            initial = self._declarator(declarator, name, declared)
            if node.type == "type_definition":
                self._alias(name, declared)
            elif name is not None and name.type == "qualified_identifier":
                self.visit(name)
            else:
                self.declare(name, x.first(declared, initial))
        self.visit_others(node, written, *declarators)

    def _alias(self, name: Node | None, aliased: Expression) -> None:
        """Read the name in a `typedef` or a `using`."""
        qualified_name = self.defined_at(name) if name else None
        if name and not qualified_name and self.scope.class_name:
            qualified_name = f"{self.scope.class_name}.{self.text(name)}"
            self.hold(qualified_name, aliased)
        if name and not qualified_name:
            self.scope.names[self.text(name)] = Local(UNKNOWN, is_alias=True)
        elif qualified_name and aliased != x.instance(x.definition(qualified_name)):
            self.body.bases.setdefault(qualified_name, (aliased,))

    def _declarator(
        self, declarator: Node, name: Node | None, declared: Expression = UNKNOWN
    ) -> Expression:
        """Read all of a declarator but its name, and return its initial value."""
        initial = UNKNOWN
        node: Node | None = declarator
        while node is not None and name is not None and node != name:
            inner = node.child_with_descendant(name)
            value = node.child_by_field_name("value")
            if value is not None and value.type == "initializer_list":
                self._initializer(value, declared)
            elif value is not None:
                initial = self.visit(value)
            self.visit_others(node, inner, value)
            node = inner
        return initial

    def _function(self, node: Node, declarator: Node, name: Node, result: Expression) -> None:
        scopes, last = self._parts(name)
        owner = self._follow(scopes) if scopes else None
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
        aliased = self.value_of_type(node.child_by_field_name("type"))
        self._alias(node.child_by_field_name("name"), aliased)

    def enumerator(self, node: Node) -> None:
        self.field(node, "value")

    def namespace(self, node: Node) -> None:
        outer, self._namespace = (
            self._namespace,
            _inner_namespace(self.parsed, node, self._namespace),
        )
        self.field(node, "body")
        self._namespace = outer

    def using(self, node: Node) -> None:
        name = self.text(node).rstrip("; ").split()[-1].rpartition("::")[2]
        if node.child_count > 1 and node.child(1).type == "namespace":
            self._opened = (*self._opened[-8:], name)
            return
        found = self.last(node)
        if not self.scope.class_name:
            self.scope.names[name] = Local(found, is_alias=True)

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
        "using_declaration": using,
        "enumerator": enumerator,
        "field_initializer": member_initializer,
        "field_designator": designator,
        "namespace_definition": namespace,
    }
