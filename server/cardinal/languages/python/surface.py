"""A Python file's imports, found from their keyword so that the tree need not be walked."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Import, SourceFile, Surface, span_of
from cardinal.syntax.tree import Parsed

STATEMENTS = ("import_statement", "import_from_statement")

_KEYWORD = re.compile(rb"import\b")
_ALL = re.compile(rb"__all__\b")
# How many folders above an `__init__.py` may be namespace packages, as in `google/cloud/storage`.
_NAMESPACE_DEPTH = 3


def read_surface(source: SourceFile) -> Surface:
    parsed = source.parsed
    assert parsed is not None
    surface = Surface(provides=[f"python:{name}" for name in _top_level_names(source.path)])
    stars = []
    root = parsed.tree.root_node
    for match in _KEYWORD.finditer(parsed.source):
        keyword = root.descendant_for_byte_range(*match.span())
        statement = keyword.parent if keyword and keyword.type == "import" else None
        if statement is None or statement.type not in STATEMENTS:
            continue
        at_top = _is_at_top(statement)
        for imported, name, holds in read_import(parsed, statement):
            surface.imports.append(imported)
            if name == "*":
                stars.append(imported.specifier)
            elif at_top:
                surface.bindings[name] = x.union((surface.bindings.get(name, x.UNKNOWN), holds))
    if stars:
        surface.traits["stars"] = tuple(stars)
    if (listed := _public_names(parsed)) is not None:
        surface.traits["all"] = listed
    return surface


def read_import(parsed: Parsed, statement: Node) -> Iterator[tuple[Import, str, Expression]]:
    """Each thing that a statement imports, the name that it binds and what that name holds."""
    origin = statement.child_by_field_name("module_name")
    specifier = _dotted(parsed, origin) if origin else ""
    origin_span = span_of(parsed, origin or statement)
    names = statement.children_by_field_name("name")
    if origin and not names:
        yield Import(specifier, origin_span), "*", x.UNKNOWN
    for node in names:
        alias = node.child_by_field_name("alias")
        named = node.child_by_field_name("name") or node
        name, span = _dotted(parsed, named), span_of(parsed, named)
        if origin is None:
            bound = name if alias else name.partition(".")[0]
            yield Import(name, span), parsed.text(alias) if alias else bound, x.module(bound)
            continue
        holds = x.member(x.module(specifier), name)
        if specifier == "." and parsed.path.endswith("__init__.py"):
            # The package's member of this name is this very binding.
            holds = x.first(x.module("." + name), holds)
        yield Import(specifier, origin_span, name, span), parsed.text(alias or named), holds


def _dotted(parsed: Parsed, node: Node) -> str:
    return "".join(parsed.text(node).replace("\\", "").split())


def _is_at_top(statement: Node) -> bool:
    node = statement.parent if statement.start_point[1] else None
    while node is not None and node.type not in ("function_definition", "class_definition"):
        node = node.parent
    return node is None


def _top_level_names(path: str) -> list[str]:
    """The names under which a project elsewhere in the repository might import this file."""
    *folders, name = path.split("/")
    if name.startswith("__init__."):
        return folders[-_NAMESPACE_DEPTH:]
    if "src" in folders[-_NAMESPACE_DEPTH:]:
        return [[*folders, name.partition(".")[0]][len(folders) - folders[::-1].index("src")]]
    return []


def _public_names(parsed: Parsed) -> frozenset[str] | None:
    """What `__all__` lists. None if there is none, or if running code would be needed to tell."""
    names: set[str] | None = None
    root = parsed.tree.root_node
    for match in _ALL.finditer(parsed.source):
        node = root.descendant_for_byte_range(*match.span())
        parent = node.parent if node and node.type == "identifier" else None
        if parent is None or parent.start_byte != match.start():
            continue
        if parent.type == "attribute" and parent.parent:
            value = parent.parent.child_by_field_name("arguments")
        else:
            value = parent.child_by_field_name("right")
        names = names or set()
        pending = [value] if value else []
        for part in pending:
            if part.type in ("identifier", "attribute"):
                return None
            if part.type == "string_content":
                names.update(parsed.text(part).split())
            else:
                pending += part.named_children
    return None if names is None else frozenset(names)
