"""The kinds of edge, with all that the rest of Cardinal needs to know about each."""

from __future__ import annotations

from typing import Literal, NamedTuple, get_args

# Their positions are stored in the index, so add new ones at the end.
UseKind = Literal[
    "import",
    "call",
    "reference",
    "inherit",
    "implement",
    "override",
    "fixture",
    "citation",
    "mention",
    "setup",
    "callback",
    "registration",
    "request",
    "link",
    "render",
    "include",
    "read",
    "dispatch",
]


class EdgeKind(NamedTuple):
    # Whether the source relies on the target, and so breaks when it goes.
    is_dependency: bool
    counts_toward_core: bool
    # How likely code that runs is to run what it uses in this way, and how likely a test is.
    trail: float
    trail_from_test: float
    # What the source does, as in "cart.py calls it".
    wording: str


EDGE_KINDS: dict[UseKind, EdgeKind] = {
    "import": EdgeKind(True, True, 0.0, 0.3, "imports it"),
    "call": EdgeKind(True, True, 0.97, 0.97, "calls it"),
    "reference": EdgeKind(True, True, 0.78, 0.85, "refers to it"),
    "inherit": EdgeKind(True, True, 0.6, 0.9, "inherits from it"),
    "implement": EdgeKind(True, True, 0.6, 0.9, "implements it"),
    "override": EdgeKind(False, False, 0.0, 0.0, "overrides it"),
    "fixture": EdgeKind(True, True, 0.97, 0.97, "asks for it as a fixture"),
    "citation": EdgeKind(False, False, 0.0, 0.0, "documents it"),
    "mention": EdgeKind(False, False, 0.3, 0.5, "mentions it"),
    # A runner loads it before each test.
    "setup": EdgeKind(True, False, 0.7, 0.9, "is set up by it"),
    # Named by a symbol or a string, for a framework to call.
    "callback": EdgeKind(True, True, 0.85, 0.85, "has it called back"),
    # A route table or its like names it. That does not run it.
    "registration": EdgeKind(True, False, 0.0, 0.0, "registers it"),
    "request": EdgeKind(True, False, 0.7, 0.97, "requests it"),
    # It builds the route's URL. A test goes on to request that; other code seldom does.
    # A redirect is a link too, so this must stay above the weight at which a trail ends.
    "link": EdgeKind(True, False, 0.1, 0.9, "links to it"),
    "render": EdgeKind(True, False, 0.9, 0.9, "renders it"),
    "include": EdgeKind(True, False, 0.9, 0.9, "includes it"),
    "read": EdgeKind(True, False, 0.9, 0.9, "reads it"),
    # It starts a command or a task, or sends an event, by name.
    "dispatch": EdgeKind(True, False, 0.91, 0.97, "dispatches to it"),
}

KINDS: tuple[UseKind, ...] = get_args(UseKind)
KIND_CODES = {kind: code for code, kind in enumerate(KINDS)}
# A kind without a row in the table fails here, on import.
DEPENDENCY_CODES = frozenset(KIND_CODES[kind] for kind in KINDS if EDGE_KINDS[kind].is_dependency)
