"""What a task's context holds. Lines are 1-based and inclusive."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from cardinal.results import Result
from cardinal.store.listings import PlacedCard

FormatName = Literal["text", "markdown", "json"]
Relation = Literal["callers", "callees", "tests", "docs"]


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Adjacent lines of a file."""

    start_line: int
    end_line: int
    text: str


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    line: int
    # A definition's qualified name or a section's title. It may be "".
    name: str


@dataclass(frozen=True, slots=True)
class Links:
    """The first few of a definition's `total` callers, callees, tests or docs."""

    relation: Relation
    places: tuple[Place, ...]
    total: int


@dataclass(frozen=True, slots=True)
class Part:
    """A definition, a document's section or a file, with some or all of its source."""

    path: str
    # "" for a file, and for text that has no name.
    name: str
    kind: str
    language: str
    start_line: int
    end_line: int
    # Why it is there.
    reason: str
    excerpts: tuple[Excerpt, ...] = ()
    is_whole: bool = False
    # A file's own cards and its warnings go with the first of its parts.
    cards: tuple[PlacedCard, ...] = ()
    warnings: tuple[str, ...] = ()
    links: tuple[Links, ...] = ()


@dataclass(frozen=True, slots=True)
class Omitted:
    """What was found, and did not fit."""

    hits: int = 0
    # Lines of the parts that are not whole.
    lines: int = 0
    # The best hits' callers, callees, tests and docs that are not listed.
    links: int = 0
    # Cards and warnings that apply to the parts.
    cautions: int = 0
    # The best of `hits`.
    next_hits: tuple[Place, ...] = ()


@dataclass(frozen=True, slots=True)
class Context(Result):
    # The parts in the format that was asked for, and its size, which is never over the budget.
    text: str
    tokens: int
    parts: tuple[Part, ...]
    omitted: Omitted
    # Whether even the best part is a poor match for the task.
    weak: bool = False
