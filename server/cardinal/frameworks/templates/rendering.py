"""The names of templates in a render call's arguments."""

from __future__ import annotations

from cardinal.frameworks.calls import Term
from cardinal.frameworks.literals import HOLE as UNKNOWN_PART
from cardinal.frameworks.literals import text_of
from cardinal.syntax.links.keys import HOLE


def name_of(term: Term) -> str:
    """A string's value, with a key's holes for its unknown parts, or else ""."""
    return (text_of(term) or "").replace(UNKNOWN_PART, HOLE) if term else ""


def alternatives(term: Term) -> list[tuple[Term, str]]:
    """The strings that an argument may be: itself, a list's items, or a condition's branches."""
    found = term.items
    if term.node is not None and term.node.type.startswith(("conditional", "ternary")):
        found = [term.code.term(part) for part in term.node.named_children]
    return [(each, name) for each in found if (name := name_of(each))]
