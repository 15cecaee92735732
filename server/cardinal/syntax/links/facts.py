"""The facts that an extractor reads from one file. They are the same for every language.

A `Surface` is read with the outline, and the first search waits for it, so it must be cheap.
A `Body` is read afterwards, in the background.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from cardinal.syntax.facts import Outline
from cardinal.syntax.facts import Span as Span
from cardinal.syntax.links.edge_kinds import UseKind as UseKind
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.keys import Key, Mount, Route

if TYPE_CHECKING:
    from tree_sitter import Node

    from cardinal.syntax.tree import Parsed


class Import(NamedTuple):
    """One imported thing. A statement that lists three names makes three."""

    # Only the family's resolver reads it, so it may take any form.
    specifier: str
    specifier_span: Span
    # The member taken from the module, or "" for the module itself.
    name: str = ""
    name_span: Span | None = None
    # Whether it is normal for this import to find nothing, as a type named in a comment may.
    optional: bool = False
    kind: UseKind = "import"


# It stands for `Resolver.setup_files`, in every file of tests.
RUNNER_SETUP = Import("", (1, 0, 0), optional=True, kind="setup")


class Reference(NamedTuple):
    """A name in the text. It is a use of each definition that `expression` turns out to be."""

    expression: Expression
    span: Span
    kind: UseKind
    # How many conditions within its function decide whether it runs. An error path counts as two.
    guards: int = 0


@dataclass(slots=True)
class Surface:
    """What other files' imports can see. Apart from `imports` it holds no positions.

    An entry that changes relinks exactly the files that consulted it.
    """

    imports: list[Import] = field(default_factory=list)
    # Names of file scope that are not in the outline, such as those that imports bind.
    bindings: dict[str, Expression] = field(default_factory=dict)
    # For languages in which other files see different names from the file itself.
    exports: dict[str, Expression] = field(default_factory=dict)
    # Whatever else the resolver needs, in built-in types: a package name, a manifest's fields.
    traits: dict[str, Any] = field(default_factory=dict)
    # Keys under which `Project.providers` lists this file, such as "java:com.shop".
    provides: list[str] = field(default_factory=list)
    # Qualified name to kind. It is filled from the outline, not by the extractor.
    definitions: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Body:
    """What a file uses, and what its definitions hold."""

    references: list[Reference] = field(default_factory=list)
    # By qualified name: a `function` for a function, the value of a variable, field or property.
    # Fields need not be in the outline.
    values: dict[str, Expression] = field(default_factory=dict)
    # By a type's qualified name: an `instance` of each supertype, or what an alias stands for.
    bases: dict[str, tuple[Expression, ...]] = field(default_factory=dict)
    keys: list[Key] = field(default_factory=list)
    routes: list[Route] = field(default_factory=list)
    mounts: list[Mount] = field(default_factory=list)
    # Names that the reader settled without a reference: locals, and members of built-in values.
    settled: set[str] = field(default_factory=set)
    # Where the names that no reference accounts for stand. See `syntax.links.loose_names`.
    loose_names: dict[str, list[Span]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ModuleFacts:
    """The first stage's result for one file."""

    # "" for a file that is not code, such as a manifest. It has no imports, but may name code.
    family: str
    checksum: int
    surface: Surface
    holds_tests: bool = False
    # Whether it has a definition that is a test, and is not merely named or placed like one.
    defines_tests: bool = False
    # For whoever reads the body later. A buffer's body is read at once.
    encoded_outline: bytes | None = None


@dataclass(frozen=True, slots=True)
class BufferFacts:
    """Both stages' results for one text."""

    module: ModuleFacts
    body: Body
    has_syntax_errors: bool = False


@dataclass(frozen=True, slots=True)
class SourceFile:
    """What an extractor reads. `parsed` is None only for documents."""

    path: str
    text: str
    parsed: Parsed | None
    outline: Outline
    # Spares a body's reader a second reading of the surface. It need not give the `imports`.
    known_surface: Callable[[], Surface] | None = None


def span_of(parsed: Parsed, node: Node) -> Span:
    """Where `node` is. One that runs over several lines is cut at the end of its first."""
    if parsed.origins:
        return parsed.origins.span(*node.byte_range)
    line, column = parsed.position(node)
    return line, column, len(parsed.text(node).partition("\n")[0])


def checksum_of(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))
