"""Usings, namespaces and extensions in C#.

A specifier is `namespace|name`: a dotted name, and the namespace in which it is written. A generic
type's name ends in its arity, as in "List`1", since `List` is another type.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from cardinal.languages.csharp.keys import (
    DOTNET,
    GLOBAL_USINGS,
    PROJECTS,
    extension_key,
)
from cardinal.languages.razor.names import GLUE_NAMESPACE
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Import, SourceFile, Surface, span_of
from cardinal.syntax.links.packages import definition_key, enclosing, full_name, package_key
from cardinal.syntax.links.scopes import operands
from cardinal.syntax.tree import Parsed

NAMESPACES = ("namespace_declaration", "file_scoped_namespace_declaration")
TYPES = tuple(
    f"{kind}_declaration" for kind in ("class", "struct", "record", "interface", "enum", "delegate")
)


def read_manifest(path: str, text: str) -> Surface:
    usings = [f"|{name}" for name in re.findall(r'<Using\s+Include="([\w.]+)"', text)]
    root = re.search(r"<RootNamespace>([\w.]+)<", text)
    traits = {"global usings": usings, "namespace": root[1] if root else ""}
    return Surface(traits=traits, provides=[PROJECTS, GLOBAL_USINGS])


def read_surface(source: SourceFile) -> Surface:
    parsed = source.parsed
    assert parsed is not None
    surface = Surface(traits={"usings": [], "global usings": [], "namespaces": []})
    provides: dict[str, None] = {}
    for namespace, node in _declarations(parsed):
        name = node.child_by_field_name("name")
        if node.type == "using_directive":
            _add_using(surface, parsed, namespace, node)
        elif node.type in TYPES and name is not None:
            count = arity(child_of_type(node, "type_parameter_list"))
            key = definition_key(DOTNET, full_name(namespace, parsed.text(name) + count))
            provides |= dict.fromkeys(
                package_key(DOTNET, each) for each in enclosing(namespace)[:-1]
            )
            provides[key] = None
            if parsed.origins and namespace != GLUE_NAMESPACE:
                surface.traits["namespace"] = namespace.strip()
            surface.traits["namespaces"].append(namespace)
            for member in _extensions(parsed, node):
                extension = extension_key(parsed.text(member))
                provides[extension] = None
                surface.traits.setdefault(extension, []).append((namespace, parsed.text(name)))
            if b"partial " in parsed.source[node.start_byte : name.start_byte]:
                surface.traits[f"parts of {parsed.text(name)}"] = key
    surface.provides = [*provides, *([GLOBAL_USINGS] if surface.traits["global usings"] else [])]
    return surface


def _declarations(parsed: Parsed) -> Iterator[tuple[str, Node]]:
    """What lies directly in a namespace, with that namespace."""
    pending = [("", parsed.tree.root_node)]
    for namespace, parent in pending:
        for node in parent.named_children:
            name = node.child_by_field_name("name") if node.type in NAMESPACES else None
            if name is not None:
                inner = full_name(namespace, parsed.text(name))
                pending.append((inner, node.child_by_field_name("body") or node))
            else:
                yield namespace, node


def _extensions(parsed: Parsed, declaration: Node) -> Iterator[Node]:
    """The names of the extension members in a class."""
    body = declaration.child_by_field_name("body")
    if body is None or b"static " not in parsed.source[declaration.start_byte : body.start_byte]:
        return
    for member in body.named_children:
        name, listed = (member.child_by_field_name(each) for each in ("name", "parameters"))
        if member.type == "extension_declaration":
            yield from block_members(member)
        elif name and listed and any(map(is_receiver, operands(listed)[:1])):
            yield name


def block_members(extension: Node) -> list[Node]:
    body = child_of_type(extension, "extension_body")
    names = (each.child_by_field_name("name") for each in (body.named_children if body else ()))
    return [name for name in names if name is not None]


def is_receiver(parameter: Node) -> bool:
    """Whether it has the modifier `this`."""
    return any(each.type == "modifier" and each.text == b"this" for each in parameter.children)


def _add_using(surface: Surface, parsed: Parsed, namespace: str, node: Node) -> None:
    alias, parts = node.child_by_field_name("name"), operands(node)
    if not parts:
        return
    name, _, arguments = parsed.text(parts[-1]).removeprefix("global::").partition("<")
    specifier = f"{namespace}|{name}" + (f"`{arguments.count(',') + 1}" if arguments else "")
    surface.imports.append(Import(specifier, span_of(parsed, parts[-1])))
    if alias is not None and alias != parts[-1]:
        surface.bindings[parsed.text(alias)] = x.module(specifier)
    else:
        surface.traits["global usings" if node.child(0).type == "global" else "usings"].append(
            specifier
        )


def arity(parameters: Node | None) -> str:
    if parameters is None:
        return ""
    return f"`{1 + sum(child.type == ',' for child in parameters.children)}"
