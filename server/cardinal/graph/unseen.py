"""The signs that code outside the project may use a definition without naming it here."""

from __future__ import annotations

import re

from cardinal.graph.answers import Target
from cardinal.graph.members import enclosing_function
from cardinal.graph.tables import LinkTables
from cardinal.languages import language_for

TYPE_KINDS = ("class", "struct", "interface", "trait", "enum")

_DECORATOR = re.compile(
    r"^[ \t]*+(?:@(?!(?:static|class)method|property|dataclass|Deprecated)"
    r"|#?\[(?!derive|inline))\w",
    re.M,
)


def unseen_use(tables: LinkTables, target: Target, text: str) -> str:
    """Why a definition may be in use although nothing names it, as a phrase, or else ""."""
    path, name = target.path, target.short_name
    if not target.name or target.is_key:
        return ""
    if target.kind == "test" or (tables.is_runnable(path) and not target.is_field):
        return ""
    implicit = language_for(path).implicit_names
    if re.match(r"__\w+__$", name) or (implicit and re.match(implicit, name)):
        return "the language or a library may call it by its name"
    if _DECORATOR.search("\n".join(text.split("\n")[target.lead_line - 1 : target.line])):
        return "a decorator or an annotation may register it"
    owner = target.name.rpartition(".")[0]
    if owner and not enclosing_function(tables, (path, target.name)):
        if tables.kind(path, owner) in ("constant", "variable"):
            return "whatever is given its object may call it"
        if tables.extends_library(path, owner):
            return "its class extends a library's, which may use it"
    if target.kind in TYPE_KINDS and tables.extends_library(path, target.name):
        return "it extends a library's class, by which a framework may find it"
    return ""
