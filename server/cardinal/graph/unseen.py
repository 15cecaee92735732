"""The signs that code outside the project may use a definition without naming it here."""

from __future__ import annotations

import re
from collections.abc import Sequence

from cardinal.graph.answers import Target
from cardinal.graph.members import enclosing_function
from cardinal.graph.tables import LinkTables
from cardinal.languages import language_for
from cardinal.syntax.links.edge_kinds import KINDS

TYPE_KINDS = ("class", "struct", "interface", "trait", "enum")

_DECORATOR = re.compile(
    r"^[ \t]*+(?:@(?!(?:static|class)method|property|dataclass|Deprecated)"
    r"|#?\[(?!derive|inline))\w",
    re.M,
)
_FUNCTION_VALUE = re.compile(r"(?:[=(,:]|\breturn) ?(?:async )?function\*? $")
_LOOK_BACK = 32


def unseen_use(tables: LinkTables, target: Target, lines: Sequence[str]) -> str:
    """Why a definition or a file may be in use although nothing names it, or else ""."""
    path, name = target.path, target.short_name
    if target.is_key:
        return ""
    if not target.name:
        members = filter(_is_telling, tables.definitions(path))
        return next(filter(None, (unseen_use(tables, each, lines) for each in members)), "")
    if target.kind == "test" or (tables.is_runnable(path) and not target.is_field):
        return ""
    implicit = language_for(path).implicit_names
    if re.match(r"__\w+__$", name) or (implicit and re.match(implicit, name)):
        return "the language or a library may call it by its name"
    if _may_satisfy_an_interface(tables, target):
        return "a library may call it through an interface"
    head = lines[target.lead_line - 1 : target.line]
    if _DECORATOR.search("\n".join(head)):
        return "a decorator or an annotation may register it"
    if head and _FUNCTION_VALUE.search(head[-1][: target.column][-_LOOK_BACK:]):
        return "it is a value, and whatever is given it may call it"
    owner = target.name.rpartition(".")[0]
    if owner and not enclosing_function(tables, (path, target.name)):
        if tables.kind(path, owner) in ("constant", "variable"):
            return "whatever is given its object may call it"
        if _extends_library(tables, path, owner):
            return "its class extends a library's, which may use it"
        if _is_named_to_a_framework(tables, path, owner):
            return "a framework is given its class by name, and may use it"
    elif owner and (not tables.kind(path, owner) or target.kind == "method"):
        return "whatever is given its object may call it"
    elif (
        not owner and target.kind in ("constant", "variable") and _is_read_as_a_whole(tables, path)
    ):
        return "whatever loads its file may read it"
    if target.kind in TYPE_KINDS and _extends_library(tables, path, target.name):
        return "it extends a library's class, by which a framework may find it"
    if _may_patch_a_library(tables, path, target.name):
        return "it may be a patch of a library's class"
    return ""


def _may_satisfy_an_interface(tables: LinkTables, target: Target) -> bool:
    is_method = target.kind == "method" and language_for(target.path).has_implicit_interfaces
    return is_method and tables.stored.is_public(target.path, target.name)


def _is_named_to_a_framework(tables: LinkTables, path: str, name: str, depth: int = 2) -> bool:
    """Whether a string names a class or a subclass, as a list of backends in settings does."""
    rows = tables.uses_of(path, name, with_tests=False)
    heirs = [row for row in rows if depth and KINDS[row.kind] == "inherit"]
    return any(KINDS[row.kind] == "callback" for row in rows) or any(
        _is_named_to_a_framework(tables, row.path, row.owner, depth - 1) for row in heirs
    )


def _extends_library(tables: LinkTables, path: str, name: str) -> bool:
    """A base that the project only patches, as many do `ActiveRecord::Base`, is a library's."""
    return tables.extends_library(path, name) or any(
        _may_patch_a_library(tables, base.path, base.name)
        for base in tables.lineage(path, name)[1:]
    )


def _may_patch_a_library(tables: LinkTables, path: str, name: str) -> bool:
    if not language_for(path).has_open_classes:
        return False
    outermost = name.partition(".")[0]
    is_type = outermost[:1].isupper() and tables.kind(path, outermost) != "constant"
    return is_type and outermost.lower() not in re.split(r"[/.]", path.replace("_", "").lower())


def _is_read_as_a_whole(tables: LinkTables, path: str) -> bool:
    """Whether a file is handed to a framework, as a module of settings or of URLs is."""
    rows = tables.uses_of(path, "", with_tests=False)
    return bool(tables.keys_in(path)) or any(
        KINDS[row.kind] not in ("import", "citation") for row in rows
    )


def _is_telling(target: Target) -> bool:
    """A special method runs only once something has made an object."""
    return "." not in target.name or not target.short_name.startswith("__")
