"""The ways in which a member can be run without being named."""

from __future__ import annotations

import re

from cardinal.graph.edges import Node
from cardinal.graph.resolver import resolver_class
from cardinal.graph.snapshot import Snapshot
from cardinal.store.links_edges import KIND_CODES

_CONSTRUCTORS = frozenset(
    {"__init__", "__new__", "__post_init__", "constructor", "initialize", "__construct"}
)
_WORD_END = re.compile(r"(?<=[^_]_)(?=[^_])|(?<=[a-z])(?=[A-Z])")


def constructed_class(name: str) -> str | None:
    """The class whose calls run `name`, if that is a constructor."""
    owner, _, own = name.rpartition(".")
    return owner if owner and (own in _CONSTRUCTORS or own == owner.rpartition(".")[2]) else None


def overridden(snapshot: Snapshot, node: Node) -> list[Node]:
    """The members of supertypes that `node` overrides, nearest first."""
    found = [node]
    for path, name in found:
        for row in snapshot.uses_in(path, name, KIND_CODES["override"]) if "." in name else ():
            if (row.target_path, row.target_name) not in found:
                found.append((row.target_path, row.target_name))
    return found[1:]


def matches_by_name(snapshot: Snapshot, node: Node) -> bool:
    """Whether a use that resolved to nothing could mean `node`, if the names agree."""
    family = snapshot.family(node[0])
    return bool(family and node[1]) and (
        "." in node[1] or resolver_class(family).matches_free_names
    )


def name_patterns(name: str) -> list[str]:
    """A name, and the starts of it from which code may build it: `visit_*` for `visit_Call`."""
    return [name] + [name[: match.end()] + "*" for match in _WORD_END.finditer(name)]
