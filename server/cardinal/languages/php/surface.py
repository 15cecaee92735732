"""A PHP file's namespaces and imports.

A file settles each name's namespace by itself, so a specifier is a full name with dots, several
such names with `|` between them to try in turn, or `./path` for a file.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from tree_sitter import Node

from cardinal.languages.php.keys import COMPOSER, PHP
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.links.facts import Import, SourceFile, Surface, span_of
from cardinal.syntax.links.packages import definition_key, full_name
from cardinal.syntax.tree import Parsed

_REQUIRE = re.compile(
    rb"""(?:\$\w+ = |return )?\(?(?:require|include)(?:_once)?[ (]+"""
    rb"""(?P<here>__DIR__ ?\. ?|dirname\(__FILE__\) ?\. ?)?["'](?P<path>[\w./-]+)["']"""
)


def read_manifest(path: str, text: str) -> Surface | None:
    """PHPUnit's bootstrap, or the namespaces that a `composer.json` says are the project's own."""
    if not path.endswith(".json"):
        return Surface(traits={"bootstrap": re.findall(r"""\bbootstrap=["']([^"'\n]+)""", text)})
    try:
        manifest = json.loads(text)
        sections = [manifest.get(name) or {} for name in ("autoload", "autoload-dev")]
        namespaces = [
            (prefix.replace("\\", "."), str(folders if isinstance(folders, str) else folders[0]))
            for section in sections
            for prefix, folders in section.get("psr-4", {}).items()
            if prefix and folders
        ]
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
        return None
    return Surface(traits={"namespaces": namespaces}, provides=[COMPOSER])


def read_surface(source: SourceFile) -> Surface:
    parsed = source.parsed
    assert parsed is not None
    surface = Surface()
    # Each namespace with its first line.
    namespaces = [(0, "")]
    statements = parsed.tree.root_node.named_children
    for node in statements:
        if node.type == "namespace_use_declaration":
            for name, _, last in uses_in(parsed, node):
                surface.imports.append(Import(name, span_of(parsed, last)))
        elif node.type == "namespace_definition":
            namespaces.append(
                (node.start_point[0] + 1, dotted_name(parsed, node.child_by_field_name("name")))
            )
            body = node.child_by_field_name("body")
            statements += body.named_children if body else []
        elif required := _REQUIRE.match(parsed.source, node.start_byte):
            specifier = "./" + required["path"].decode().lstrip("/")
            span = span_of(parsed, node)
            surface.imports.append(Import(specifier, span, optional=True))
    for each in source.outline.definitions:
        if each.parent is None and each.public:
            namespace = max(pair for pair in namespaces if pair[0] <= each.start_line)[1]
            surface.provides.append(definition_key(PHP, full_name(namespace, each.name)))
    surface.provides = list(dict.fromkeys(surface.provides))
    return surface


def dotted_name(parsed: Parsed, name: Node | None) -> str:
    return parsed.text(name).replace("\\", ".").lstrip(".") if name else ""


def uses_in(parsed: Parsed, declaration: Node) -> Iterator[tuple[str, str, Node]]:
    """The full name, the local name and the last written name of each thing in a `use`."""
    group = declaration.child_by_field_name("body")
    prefix = dotted_name(parsed, child_of_type(declaration, "namespace_name")) if group else ""
    for clause in (group or declaration).named_children:
        if clause.type == "namespace_use_clause" and clause.named_child_count:
            path = clause.named_child(0)
            last = path.child(path.child_count - 1) if path.child_count else path
            alias = clause.child_by_field_name("alias") or last
            yield full_name(prefix, dotted_name(parsed, path)), parsed.text(alias), last
