"""What a search returns."""

from __future__ import annotations

from dataclasses import dataclass

from cardinal.results import Result
from cardinal.syntax.cell_positions import CellPosition


@dataclass(frozen=True, slots=True)
class Hit:
    """A file or a definition. Lines are 1-based and inclusive; columns count code points from 0."""

    path: str
    kind: str
    name: str
    qualified_name: str
    signature: str
    purpose: str
    language: str
    role: str
    # The first line of the comments and decorators above `start_line`.
    lead_line: int
    start_line: int
    end_line: int
    name_line: int
    name_column: int
    start_column: int
    end_column: int
    # Equals `name_column` where the name is not spelled out, as for a file.
    name_end_column: int
    # Of its file: 1 for ASCII, 4 if a character takes that many bytes in UTF-8, and otherwise 3.
    char_bytes: int
    # Orders the hits of one answer, and means nothing beyond it.
    score: float = 0.0
    # The cosine with the query, from 0 to 1. None without a vector.
    similarity: float | None = None
    # These describe the hit's file. None where the graph cannot tell.
    dependents: int | None = None
    depth: int | None = None
    is_core: bool = False
    # The file has changed since it was indexed, so the lines may be off.
    is_stale: bool = False
    # In a notebook, where its name is.
    cell: CellPosition | None = None
    # What each signal added to the score, largest first.
    signals: tuple[tuple[str, float], ...] = ()
    # These are there only if they were asked for: telling lines with their numbers, the likeliest
    # test files, and the documents that cite it.
    matches: tuple[tuple[int, str], ...] = ()
    tests: tuple[str, ...] | None = None
    docs: tuple[str, ...] | None = None

    @property
    def id(self) -> str:
        return self.path if self.kind == "file" else f"{self.path}:{self.start_line}:{self.name}"


@dataclass(frozen=True, slots=True)
class PlanSummary:
    """How a query was understood."""

    kind: str
    channels: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    # Each word that occurs nowhere, with the words that were searched in its place.
    corrections: tuple[tuple[str, tuple[str, ...]], ...] = ()
    # From 0, for a query in the project's own words, to 1, for a description in other words.
    vagueness: float = 0.0


@dataclass(frozen=True, slots=True)
class Answer(Result):
    hits: tuple[Hit, ...]
    plan: PlanSummary
    # Whether vectors took part.
    semantic: bool = False
    # Whether even the best hit has little to do with the query.
    weak: bool = False

    @property
    def caution(self) -> str | None:
        """What to tell the reader of a weak answer."""
        asked = "it" if self.plan.kind == "similar" else "the query"
        return (
            f"These matches are weak: nothing here resembles {asked} closely."
            if self.weak
            else None
        )
