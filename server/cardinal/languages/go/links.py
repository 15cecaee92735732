"""Imports and references in Go."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from cardinal.languages.go.definitions import receiver_type, specs
from cardinal.languages.go.keys import (
    ARITY_MARK,
    go_embedding_key,
    go_interface_key,
    go_module_key,
    go_package_key,
)
from cardinal.syntax.facts import Outline
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, Import, SourceFile, Surface, span_of
from cardinal.syntax.links.scopes import Local, operands
from cardinal.syntax.links.typed import TypedReader
from cardinal.syntax.tree import Parsed

_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.M)
_REPLACEMENT = re.compile(
    r"^\s*(?:replace\s+)?([^\s(/][^\s]*)(?:\s+v\S+)?\s*=>\s*(\.\.?/\S*)", re.M
)
_IGNORED = re.compile(r"^// ?(?:go:|\+)build ignore$", re.M)
_CONTAINERS = ("slice_type", "array_type", "implicit_length_array_type", "map_type")


def read_manifest(path: str, text: str) -> Surface:
    """Each module that a `go.mod` or `go.work` places, with its folder relative to the file."""
    folders = dict(_REPLACEMENT.findall(text)) | dict.fromkeys(_MODULE.findall(text)[:1], ".")
    return Surface(traits=folders, provides=[go_module_key(module) for module in folders])


def read_surface(source: SourceFile) -> Surface:
    parsed = source.parsed
    assert parsed is not None
    surface = Surface(traits={"package": "", "imports": [], "dot imports": []})
    keys: list[str] = []
    for node in parsed.tree.root_node.named_children:
        if node.type == "package_clause" and node.named_child_count:
            surface.traits["package"] = parsed.text(node.named_child(0))
        for spec, _ in specs(node) if node.type == "import_declaration" else ():
            path, alias = spec.child_by_field_name("path"), spec.child_by_field_name("name")
            if path is None:
                continue
            specifier = parsed.text(path).strip('"`')
            surface.imports.append(Import(specifier, span_of(parsed, path)))
            if alias is None or alias.type == "dot":
                surface.traits["dot imports" if alias else "imports"].append(specifier)
            elif alias.type != "blank_identifier":
                surface.bindings[parsed.text(alias)] = x.module(specifier)
        for spec, _ in specs(node) if node.type == "type_declaration" else ():
            keys += _embeddings(surface, parsed, spec)
    keys += _interfaces(surface, source.outline)
    folder, package = source.path.rpartition("/")[0], surface.traits["package"]
    if not _IGNORED.search(source.text, 0, 4000):
        surface.provides = [go_package_key(folder, package), *dict.fromkeys(keys)]
        if package != "main" and not source.path.endswith("_test.go"):
            surface.provides.append(go_package_key(folder))
    return surface


def _embeddings(surface: Surface, parsed: Parsed, spec: Node) -> Iterator[str]:
    """List a struct under the key of each type that it embeds."""
    name, shape = spec.child_by_field_name("name"), spec.child_by_field_name("type")
    fields = shape.child(1) if shape and shape.type == "struct_type" else None
    for field in fields.named_children if fields else ():
        written = None if field.child_by_field_name("name") else field.child_by_field_name("type")
        if name and written:
            key = go_embedding_key(parsed.text(written).partition("[")[0].rpartition(".")[2])
            surface.traits.setdefault(key, []).append(parsed.text(name))
            yield key


def _interfaces(surface: Surface, outline: Outline) -> Iterator[str]:
    """List each interface under the keys of its methods, and its methods under its own name."""
    for method in outline.definitions:
        owner = None if method.parent is None else outline.definitions[method.parent]
        if owner and owner.kind == "interface":
            surface.traits.setdefault(go_interface_key(method.name), []).append(owner.name)
            surface.traits.setdefault(f"methods of {owner.name}", []).append(method.name)
            yield go_interface_key(method.name)


def read_body(source: SourceFile) -> Body:
    return _GoReader(source).read()


def _names(declaration: Node) -> list[Node]:
    return [each for each in declaration.children_by_field_name("name") if each.is_named]


def _count(listed: Node | None) -> int:
    """How many parameters or results there are."""
    if listed is None or listed.type != "parameter_list":
        return int(listed is not None)
    return sum(max(1, len(_names(each))) for each in operands(listed))


class _GoReader(TypedReader):
    def identifier(self, node: Node) -> Expression:
        return UNKNOWN if self.text(node) == "_" else self.use_name(node)

    def selector(self, node: Node) -> Expression:
        return self.use_member(self.visit(node.child(0)), node.child(node.child_count - 1))

    def generic_type(self, node: Node) -> Expression:
        self.field(node, "type_arguments")
        return self.field(node, "type")

    def container_type(self, node: Node) -> Expression:
        """A slice, array, map or channel. Only its elements are followed."""
        element = node.child_by_field_name("element") or node.child_by_field_name("value")
        self.visit_others(node, element)
        return x.items(self.value_of_type(element))

    def invocation(self, node: Node) -> Expression:
        callee, arguments = (
            node.child_by_field_name("function"),
            node.child_by_field_name("arguments"),
        )
        if callee and arguments and self.text(callee) in ("new", "make"):
            return self.instance(self.first(arguments))
        return self.call(node, callee)

    def subscript(self, node: Node) -> Expression:
        return x.index(self.first(node))

    def conversion(self, node: Node) -> Expression:
        self.field(node, "operand")
        return self.value_of_type(node.child_by_field_name("type"))

    def composite(self, node: Node) -> Expression:
        written, body = node.child_by_field_name("type"), node.child_by_field_name("body")
        value = self.value_of_type(written, "call")
        has_fields = written is None or written.type not in _CONTAINERS
        self.nested(lambda each: self._elements(each, value, has_fields), body)
        return value

    def _elements(self, literal: Node, value: Expression, has_fields: bool) -> None:
        for element in operands(literal):
            *keys, last = operands(element) if element.type == "keyed_element" else [element]
            for key in keys:
                # A bare key names a field, unless the literal is known to be no struct.
                if has_fields and key.child_count and key.child(0).type == "identifier":
                    self.use_label(value, key)
                else:
                    self.visit(key)
            if last.child_count and last.child(0).type == "literal_value":
                item = x.bounded(x.element(value))
                self.nested(partial(self._elements, value=item, has_fields=True), last.child(0))
            else:
                self.visit(last)

    def untyped_literal(self, node: Node) -> None:
        self._elements(node, UNKNOWN, has_fields=True)

    def short_declaration(self, node: Node) -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        names = operands(left) if left else []
        if node.type == "range_clause":
            values = [UNKNOWN, x.element(self.visit(right))]
        else:
            values = (
                [self.visit(each) for each in operands(right)]
                if right and right.type == "expression_list"
                else [self.visit(right)]
            )
        if any(child.type == ":=" for child in node.children):
            if len(values) == 1 and values[0][0] == x.CALL:
                values += [x.field(values[0][1], position) for position in range(1, len(names))]
            for name, value in zip(names, [*values, *[UNKNOWN] * len(names)], strict=False):
                self.declare(name, value)
        else:
            self.visit(left)

    def variables(self, node: Node) -> None:
        declared = self.value_of_type(node.child_by_field_name("type"))
        if node.type == "variadic_parameter_declaration":
            declared = x.items(declared)
        values = node.child_by_field_name("value")
        initial = self.first(values) if values else UNKNOWN
        for name in node.children_by_field_name("name"):
            self.declare(name, x.first(declared, initial))
            initial = UNKNOWN

    def type_switch(self, node: Node) -> None:
        alias = node.child_by_field_name("alias")
        with self.inside():
            for child in node.named_children:
                if alias is not None and child.type in ("type_case", "default_case"):
                    written = child.children_by_field_name("type")
                    with self.inside():
                        cases = [self.value_of_type(each) for each in written if each.is_named]
                        self.declare(alias, x.union(cases))
                        self.visit_others(child, *written)
                elif child != alias:
                    self.visit(child)

    def method(self, node: Node) -> Expression:
        name, result = node.child_by_field_name("name"), node.child_by_field_name("result")
        receiver, body = node.child_by_field_name("receiver"), node.child_by_field_name("body")
        with self.inside():
            self._receiver_type_parameters(node)
            self.visit(receiver)
            self.visit_others(node, name, result, receiver, body)
            returned, *others = self._results(result) or [UNKNOWN]
            self.visit(body)
        if name and (qualified_name := self.defined_at(name)):
            self.hold(qualified_name, x.function((), returned))
            # A function's later results are kept as its members.
            for position, other in enumerate(others, 1):
                self.hold(f"{qualified_name}.{position}", other)
            if "." in qualified_name:
                arity = _count(node.child_by_field_name("parameters")), _count(result)
                self.hold(qualified_name + ARITY_MARK, x.special(*arity))
            if receiver is not None:
                self.refer(x.special("satisfied", qualified_name), name, "override")
        return x.function((), returned)

    def anonymous_struct(self, node: Node) -> Expression:
        with self.inside():
            self.descend(node)
            return x.record((name, local.holds) for name, local in self.scope.names.items())

    def _receiver_type_parameters(self, method: Node) -> None:
        named = receiver_type(method)
        arguments = named.next_named_sibling if named else None
        for name in operands(arguments) if arguments and arguments.type == "type_arguments" else ():
            self.scope.names[self.text(name)] = Local(UNKNOWN)

    def _results(self, result: Node | None) -> list[Expression]:
        if result is None or result.type != "parameter_list":
            return [self.value_of_type(result)]
        values = []
        for each in operands(result):
            value, names = self.value_of_type(each.child_by_field_name("type")), _names(each)
            values += [value] * max(1, len(names))
            for name in names:
                self.declare(name, value)
        return values

    def type_spec(self, node: Node) -> None:
        name, shape = node.child_by_field_name("name"), node.child_by_field_name("type")
        qualified_name = (self.defined_at(name) if name else None) or ""
        if not qualified_name:
            self.declare(name)
        with self.inside():
            self.field(node, "type_parameters")
            if shape is not None and shape.type in ("struct_type", "interface_type"):
                with self.inside(type_name=qualified_name):
                    self.descend(shape)
                return
            underlying = self.value_of_type(shape)
        if qualified_name and (node.type == "type_alias" or underlying[0] == x.ITEMS):
            self.body.bases[qualified_name] = (underlying,)

    def member(self, node: Node) -> None:
        """Read a field, or a type that a struct or an interface embeds."""
        owner = self.scope.class_name
        if node.child_by_field_name("name") is not None:
            self.variables(node)
            return
        for written in (
            [node.child_by_field_name("type")] if node.type != "type_elem" else operands(node)
        ):
            embedded = self.value_of_type(written, "inherit" if owner else "reference")
            if owner and written is not None:
                self.body.bases[owner] = (*self.body.bases.get(owner, ()), embedded)
                self.hold(f"{owner}.{self.text(written).rpartition('.')[2]}", embedded)

    READERS = {  # noqa: RUF012
        **dict.fromkeys(("import_declaration", "package_clause"), TypedReader.ignore),
        **dict.fromkeys(
            ("block", "if_statement", "for_statement", "expression_switch_statement"),
            TypedReader.block,
        ),
        **dict.fromkeys(
            ("expression_case", "default_case", "communication_case", "function_type"),
            TypedReader.block,
        ),
        **dict.fromkeys(("interface_type", "type_arguments"), TypedReader.block),
        "struct_type": anonymous_struct,
        **dict.fromkeys(("identifier", "type_identifier", "package_identifier"), identifier),
        **dict.fromkeys(("selector_expression", "qualified_type"), selector),
        **dict.fromkeys((*_CONTAINERS, "channel_type"), container_type),
        **dict.fromkeys(
            ("pointer_type", "unary_expression", "parenthesized_expression"), TypedReader.last
        ),
        **dict.fromkeys(("type_assertion_expression", "type_conversion_expression"), conversion),
        **dict.fromkeys(
            ("short_var_declaration", "range_clause", "receive_statement"), short_declaration
        ),
        **dict.fromkeys(
            ("var_spec", "const_spec", "parameter_declaration", "variadic_parameter_declaration"),
            variables,
        ),
        **dict.fromkeys(
            ("function_declaration", "method_declaration", "method_elem", "func_literal"), method
        ),
        **dict.fromkeys(("type_spec", "type_alias"), type_spec),
        **dict.fromkeys(("field_declaration", "type_elem"), member),
        "interpreted_string_literal": TypedReader.literal,
        "type_parameter_declaration": variables,
        "generic_type": generic_type,
        "call_expression": invocation,
        "index_expression": subscript,
        "slice_expression": TypedReader.first,
        "composite_literal": composite,
        "literal_value": untyped_literal,
        "type_switch_statement": type_switch,
    }
