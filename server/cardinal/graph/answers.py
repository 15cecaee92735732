"""What the graph answers with. Lines are 1-based; columns are 0-based and count code points."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from cardinal.syntax.facts import FIELD_KINDS, FIELD_MARK, Definition, Field
from cardinal.syntax.links.edge_kinds import UseKind
from cardinal.syntax.links.keys import ENTRY_POINT, NAMESPACES

# Whether an empty answer about a file means "none", or only "none found yet" or "cannot tell".
Coverage = Literal["complete", "indexing", "unsupported"]
# Resolved; matched by a name or through an override; or only spelled somewhere.
Grade = Literal["certain", "possible", "mention"]
# Why a test is listed: it calls the target or something that leads there, requests a route or asks
# for a fixture that does; or it only imports, mentions or is named after the target or its file; or
# it starts the application, in which the trail is lost.
Reason = Literal[
    "calls", "reaches", "requests", "fixture", "imports", "mentions", "naming", "loads", "card"
]
_REASONS: dict[Reason, str] = {
    "calls": "uses it",
    "reaches": "reaches it",
    "requests": "through a request",
    "fixture": "through a fixture",
    "imports": "through imports",
    "mentions": "mentions it",
    "naming": "named after it",
    "card": "named by a card",
    "loads": "only loads the application",
}
# From this confidence on, more of the listed tests run their target than do not.
LIKELY = 0.6


@dataclass(frozen=True, slots=True)
class Target:
    """A definition, or a whole file if `name` is "". Overloads are one target, at the first.

    It may also be a key, such as a route. Its `kind` is then the namespace, and `name` the text.
    """

    path: str
    # The qualified name, such as `Cart.total`.
    name: str = ""
    kind: str = "file"
    # Where its name is.
    line: int = 1
    column: int = 0
    # Its extent, with the comments and decorators above it.
    lead_line: int = 1
    end_line: int = 1

    @classmethod
    def of(cls, path: str, found: Definition) -> Target:
        place = (found.name_line, found.name_column, found.lead_line, found.end_line)
        return cls(path, found.qualified_name, found.kind, *place)

    @classmethod
    def of_field(cls, path: str, found: Field) -> Target:
        place = (found.name_line, found.name_column, found.start_line, found.end_line)
        return cls(path, found.qualified_name, found.kind, *place)

    @property
    def short_name(self) -> str:
        return self.name if self.is_key else self.name.rpartition(".")[2].removesuffix(FIELD_MARK)

    @property
    def is_field(self) -> bool:
        return self.kind in FIELD_KINDS

    @property
    def is_key(self) -> bool:
        return self.kind in NAMESPACES


@dataclass(frozen=True, slots=True)
class ProvidedKey:
    key: Target
    # What using it reaches, such as a route's handler. None if that is not in the project.
    holder: Target | None
    # A route's names.
    names: tuple[str, ...] = ()

    @property
    def method(self) -> str:
        """A route's, or "ANY"."""
        return self.key.name.partition(" ")[0]

    @property
    def pattern(self) -> str:
        return self.key.name.partition(" ")[2]

    @property
    def label(self) -> str:
        """Such as "route GET /issues" or "command export"."""
        return self.key.name if self.key.kind == ENTRY_POINT else f"{self.key.kind} {self.key.name}"


@dataclass(frozen=True, slots=True)
class Occurrence:
    """What a position points at, and the range on that line that does the pointing."""

    target: Target
    via: Literal["definition", "use", "import", "file"]
    column: int
    end_column: int
    # False for a URL that only may lead to the route.
    certain: bool = True


@dataclass(frozen=True, slots=True)
class Use:
    """One place in `path` that names a target."""

    path: str
    line: int
    column: int
    end_column: int
    # The definition that holds it; "" at the top level. In a document, the section.
    owner: str
    kind: UseKind
    certain: bool
    is_test: bool
    # What it names. The path is "" when only the name is known.
    target_path: str
    target_name: str

    @property
    def grade(self) -> Grade:
        return "certain" if self.certain else "mention" if self.kind == "mention" else "possible"


@dataclass(frozen=True, slots=True)
class Dependents:
    """The other files that use a target, each in one list only, heaviest user first."""

    files: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    # Files, tests included, that match by name alone, override the target or call what it does.
    possible: tuple[str, ...] = ()
    # Files, tests included, in which its name only stands.
    mentions: tuple[str, ...] = ()
    # Its names whose mentions are left out, because too many files have them.
    too_common: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Reached:
    """A non-test file that depends on a target. At depth 1 it does so directly."""

    path: str
    depth: int
    # Paths and qualified names, from the target to this file: `depth + 1` of them.
    chain: tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class AffectedTest:
    """A test file that may run a target."""

    path: str
    # From 0 to 1. It orders tests, and is not a calibrated probability.
    confidence: float
    reason: Reason
    # The test in it that is closest to the target, or "".
    name: str = ""

    @property
    def is_likely(self) -> bool:
        return self.confidence >= LIKELY

    @property
    def why(self) -> str:
        return _REASONS[self.reason]


@dataclass(frozen=True, slots=True)
class FoundTests:
    # Likeliest first.
    tests: tuple[AffectedTest, ...] = ()
    # Whether the search ran out of budget, so that tests may be missing.
    cut_short: bool = False


@dataclass(frozen=True, slots=True)
class FileStats:
    """A file's place in the graph. None means unsupported, or not linked yet."""

    dependents: int | None = None
    depth: int | None = None
    is_core: bool = False


@dataclass(frozen=True, slots=True)
class ImportCounts:
    """Import statements, and those that point into the project but match no file."""

    total: int
    unresolved: int

    @property
    def unresolved_share(self) -> float:
        return self.unresolved / self.total if self.total else 0.0
