"""Imports, extensions and targets in Swift.

The traits `imports`, `testable` and `reexports` list modules. A manifest's `targets` names the
target of each folder that it gives a `path`. `Surface.exports` has what other modules may use.
"""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.languages.swift import keys
from cardinal.languages.swift.body import SwiftReader
from cardinal.languages.swift.definitions import extended_type, is_extension
from cardinal.linking.extensions import add_extension_member
from cardinal.linking.paths import folder_of, join
from cardinal.syntax.definitions.walk import child_of_type
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, Import, SourceFile, Surface, span_of
from cardinal.syntax.tree import Parsed

_EXPORTED = re.compile(r"(?:[\w()]+ ){0,4}?(?:public|open|package) ")
_TARGET_CALL = re.compile(r"(?:Target)?\.(?:\w*[tT]arget|macro|plugin)")


def read_body(source: SourceFile) -> Body:
    return SwiftReader(source).read()


def read_surface(source: SourceFile) -> Surface:
    parsed = source.parsed
    assert parsed is not None
    surface = Surface()
    if source.path.rpartition("/")[2] == keys.MANIFEST:
        surface.traits["targets"] = _targets(parsed)
        return surface
    # The extended type at each line of an extension.
    extended: dict[int, str] = {}
    for node in parsed.tree.root_node.named_children:
        if node.type == "import_declaration":
            _import(surface, parsed, node)
        elif is_extension(node):
            name = extended_type(parsed, node)
            extended |= dict.fromkeys(range(node.start_point[0] + 1, node.end_point[0] + 2), name)
            if child_of_type(node, "inheritance_specifier"):
                surface.provides.append(keys.conformance_key(name))
    definitions, fields = source.outline.definitions, source.outline.fields
    # Overloads share a name, which one public one makes public.
    public = {e.qualified_name for e in definitions if e.public} | {
        e.qualified_name for e in fields
    }
    members = [(e.qualified_name, e.name_line) for e in definitions]
    for name, line in members + [(e.qualified_name, e.name_line) for e in fields]:
        if (owner := name.rpartition(".")[0]) == extended.get(line):
            add_extension_member(surface, "swift", name, owner, name in public)
    for each in definitions:
        if each.public and each.name == each.qualified_name:
            surface.provides.append(keys.name_key(each.name))
            if _EXPORTED.match(each.signature):
                surface.exports[each.name] = x.definition(each.name)
    surface.provides = list(dict.fromkeys(surface.provides))
    return surface


def _import(surface: Surface, parsed: Parsed, node: Node) -> None:
    path = child_of_type(node, "identifier")
    if path is None:
        return
    module = parsed.text(path).partition(".")[0]
    surface.imports.append(Import(module, span_of(parsed, path)))
    surface.traits.setdefault("imports", []).append(module)
    attributes = parsed.source[node.start_byte : path.start_byte].split()
    if b"@testable" in attributes:
        surface.traits.setdefault("testable", []).append(module)
    if b"@_exported" in attributes:
        surface.traits.setdefault("reexports", []).append(module)
        surface.provides.append(keys.REEXPORTERS)


def _targets(parsed: Parsed) -> dict[str, str]:
    targets = {}
    pending = [parsed.tree.root_node]
    for node in pending:
        pending += node.named_children
        suffix = child_of_type(node, "call_suffix")
        arguments = child_of_type(suffix, "value_arguments") if suffix else None
        if arguments and _TARGET_CALL.fullmatch(parsed.text(node.children[0])):
            strings = {
                parsed.text(label): parsed.text(value).strip('"')
                for argument in arguments.named_children
                if (label := argument.child_by_field_name("name"))
                and (value := child_of_type(argument, "line_string_literal"))
            }
            if "name" in strings and "path" in strings:
                targets[join(folder_of(parsed.path), strings["path"])] = strings["name"]
    return targets
