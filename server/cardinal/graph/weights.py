"""How much each step of a trail from a target to a test weakens it.

`python -m tests.benchmarks.trails` fits these, and those of the edge kinds, to measured coverage.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from cardinal.syntax.links.edge_kinds import EDGE_KINDS, UseKind


@dataclass(frozen=True, slots=True)
class TrailWeights:
    by_kind: Mapping[UseKind, float] = field(
        default_factory=lambda: {name: kind.trail for name, kind in EDGE_KINDS.items()}
    )
    by_kind_from_test: Mapping[UseKind, float] = field(
        default_factory=lambda: {name: kind.trail_from_test for name, kind in EDGE_KINDS.items()}
    )
    # Code mostly names a class to annotate or to check, and not to run it.
    class_reference: float = 0.4
    # For each condition around a use.
    guard: float = 0.75
    # To the users of a method that it overrides, of its bare name, and of a name built at run time.
    override: float = 0.8
    name: float = 0.95
    name_pattern: float = 0.65
    # A match by name is shared among the definitions of that name, though far from evenly.
    sharing: float = 0.5
    # For a key that several provide.
    candidate: float = 0.6
    # From a member to its class: for a constructor, a method that using an object runs, another
    # special method, one that nothing names, one that only its name may reach, and any other.
    constructor: float = 0.9
    protocol: float = 0.6
    special: float = 0.2
    hook: float = 0.85
    named_hook: float = 0.6
    member: float = 0.15
    # For a method that the project calls, and that its library's base class may call as well.
    called_hook: float = 0.4
    # From an object of a class to one of a subclass, and to code that names the class.
    heir: float = 0.9
    handed_class: float = 0.7
    # For the users of a class that extends no library's, whose hooks only the project can call.
    plain_class: float = 0.4
    # From a nested function to the one around it.
    nested: float = 0.8
    # From a function that nothing names to its file; it may be registered by a decorator.
    unnamed: float = 0.45
    # From middleware to each request.
    middleware: float = 0.8
    # To the tests that start the application: from `main`, and from what nothing seems to call.
    start: float = 0.91
    unseen_caller: float = 0.3
    # For a use at a file's top level, and for one entry among many in a table.
    top_level: float = 0.3
    table: float = 0.15
    # From a file to the code that depends on it, and to the tests that do.
    file_to_code: float = 0.3
    file_to_test: float = 0.7
    # A trail ends below this.
    weakest: float = 0.09

    # A class runs when its members do. A test that imports a target's file may use it unseen.
    member_start: float = 0.9
    file_start: float = 0.1
    # How much each further trail to a test counts.
    further: float = 0.4
    # The share of a method's score that depends on the test's reaching its class as well.
    class_share: float = 0.3
    class_share_of_override: float = 0.88
    # For a test file named after the target's file or nearly so, and a test named after the target.
    same_name: float = 0.5
    similar_name: float = 0.3
    named_test: float = 0.7
    # Tests are listed down to this confidence or, if the best is itself weak, to a share of that.
    listed: float = 0.2
    share_of_best: float = 0.7
    # If no test is likelier than this, the trail is taken for lost.
    lost: float = 0.15


WEIGHTS = TrailWeights()
