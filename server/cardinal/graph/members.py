"""The ways in which a member can be run without being named."""

from __future__ import annotations

from cardinal.graph.answers import Target
from cardinal.graph.tables import LinkTables
from cardinal.languages import DOCS, callable_families, language_for
from cardinal.linking.resolver import resolver_class
from cardinal.linking.values import Node
from cardinal.syntax.facts import FIELD_MARK
from cardinal.syntax.links.well_known import QUOTED, STARTING, is_distinctive


def constructed_class(path: str, name: str) -> str | None:
    """The class whose calls run `name`, if that is a constructor."""
    owner, _, own = name.rpartition(".")
    if owner and (own == owner.rpartition(".")[2] or own in language_for(path).constructors):
        return owner
    return None


def overridden(tables: LinkTables, node: Node) -> list[Node]:
    """The members of supertypes that `node` overrides, nearest first."""
    found = [node]
    for path, name in found:
        bases = tables.overrides_in(path).get(name, ()) if "." in name else ()
        found += [base for base in bases if base not in found]
    return found[1:]


def matches_by_name(tables: LinkTables, node: Node) -> bool:
    """Whether a use that resolved to nothing could mean `node`, if the names agree."""
    family = tables.family(node[0])
    return bool(family and node[1]) and (
        "." in node[1] or resolver_class(family).matches_free_names
    )


def field_spellings(tables: LinkTables, field: Target) -> list[str]:
    """The names under which a use of a field is kept, if its object's type is not known."""
    name = field.short_name
    is_apart = (
        field.kind == "field" and resolver_class(tables.family(field.path)).keeps_fields_apart
    )
    # Ruby assigns to an attribute by calling `name=`.
    return [name + FIELD_MARK] if is_apart else [name + FIELD_MARK, name, name + "="]


def can_call(tables: LinkTables, user: str, path: str, name: str) -> bool:
    """Whether a bare name in the file `user` could mean something in the file `path`."""
    family, own = tables.family(user), tables.family(path)
    if family and own in callable_families(family):
        return True
    using, used = language_for(user), language_for(path)
    if family in ("", DOCS) and not using.grammars:
        return not using.names_no_code
    if using is used or (using.runtime and using.runtime == used.runtime):
        return True
    # A string or a script can carry a name to another language, but a plain word says nothing.
    return is_distinctive(name) and (name.startswith(QUOTED) or not family or used.is_called_by_all)


def enclosing_function(tables: LinkTables, node: Node) -> str | None:
    """The function in whose body `node` is defined, be it wrapped in a call or around its class."""
    path, inner = node
    while owner := inner.rpartition(".")[0]:
        kind = tables.kind(path, owner)
        # As in `const Nav = memo(() => { const pick = () => {} })`.
        is_wrapped = kind in ("constant", "variable") and tables.kind(path, inner) == "function"
        if kind in ("function", "method") or is_wrapped:
            return owner
        inner = owner
    return None


def name_patterns(tables: LinkTables, name: str) -> list[str]:
    """The starts of `name` from which some code builds a member's name, as with `visit_`."""
    marked = STARTING + name
    return list(filter(marked.startswith, tables.stored.patterns))
