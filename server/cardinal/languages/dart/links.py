"""Directives and references in Dart.

The traits `imports`, `prefixed` and `exports` list a URI, the names that it shows (None for all),
and those that it hides.
"""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.languages.dart import keys, nodes
from cardinal.languages.dart.body import DartReader
from cardinal.linking.extensions import add_extension_member
from cardinal.linking.paths import folder_of, join
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, Import, SourceFile, Surface, span_of
from cardinal.syntax.tree import Parsed

_PACKAGE_NAME = re.compile(r"""^name:[ \t]*["']?(\w+)""", re.M)


def read_manifest(path: str, text: str) -> Surface | None:
    name = _PACKAGE_NAME.search(text)
    return Surface(provides=[keys.package_key(name[1])]) if name else None


def read_body(source: SourceFile) -> Body:
    return DartReader(source).read()


def read_surface(source: SourceFile) -> Surface:
    parsed = source.parsed
    assert parsed is not None
    surface = Surface()
    for node in parsed.tree.root_node.named_children:
        if node.type == "import_or_export":
            directive = node.named_children[0]
            specification = child_of_type(directive, "import_specification")
            _directive(surface, parsed, specification or directive)
        elif node.type.startswith("part_") and (uri := child_of_type(node, "uri")):
            # Many parts are generated, and not kept in the repository.
            statement = _import(parsed, uri)._replace(optional=True)
            surface.imports.append(statement)
            if node.type == "part_directive":
                part = join(folder_of(source.path), statement.specifier)
                surface.provides.append(keys.part_key(part))
        elif node.type == "extension_declaration":
            _extension(surface, source, node)
    top_level = (each.qualified_name for each in source.outline.definitions)
    surface.provides += [keys.name_key(name) for name in dict.fromkeys(top_level) if _is_name(name)]
    return surface


def _is_name(name: str) -> bool:
    return bool(name) and "." not in name


def _import(parsed: Parsed, uri: Node) -> Import:
    return Import(parsed.text(uri).removeprefix("r").strip("'\""), span_of(parsed, uri))


def _directive(surface: Surface, parsed: Parsed, node: Node) -> None:
    configurable = child_of_type(node, "configurable_uri") or node
    # Each `if (dart.library.io) 'other.dart'` names a library that may stand in for the first.
    holders = (configurable, *configurable.named_children)
    statements = [_import(parsed, uri) for e in holders if (uri := child_of_type(e, "uri"))]
    listed: dict[str, list[Node]] = {}
    for combinator in node.named_children:
        if combinator.type == "combinator":
            names = [each for each in combinator.named_children if each.type == "identifier"]
            listed.setdefault(combinator.children[0].type, []).extend(names)
    shown = list(map(parsed.text, listed["show"])) if "show" in listed else None
    hidden = list(map(parsed.text, listed.get("hide", ())))
    prefix = child_of_type(node, "identifier")
    for statement in statements:
        surface.imports.append(statement)
        surface.imports += [
            statement._replace(name=parsed.text(name), name_span=span_of(parsed, name))
            for names in listed.values()
            for name in names
        ]
        if prefix is not None:
            bound = surface.bindings.get(parsed.text(prefix), x.UNKNOWN)
            surface.bindings[parsed.text(prefix)] = x.union((bound, x.module(statement.specifier)))
        trait = "exports" if node.type == "library_export" else "prefixed" if prefix else "imports"
        surface.traits.setdefault(trait, []).append((statement.specifier, shown, hidden))


def _extension(surface: Surface, source: SourceFile, node: Node) -> None:
    first, last = node.start_point[0] + 1, node.end_point[0] + 1
    for each in source.outline.definitions:
        if each.kind == "method" and first <= each.name_line <= last:
            extended = nodes.extended_type(node)
            add_extension_member(surface, "dart", each.qualified_name, extended, each.public)
