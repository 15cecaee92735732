"""What a search returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from cardinal.results import Result

if TYPE_CHECKING:
    from cardinal.syntax.cell_positions import CellPosition

# What a caller may want on each hit. Each is a field of `Hit`, and costs a little more.
Detail = Literal["matches", "tests", "docs"]

_EXCERPT_CHARS = 160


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
    # As `dependents`, but of the definition itself. The same for a file.
    own_dependents: int | None = None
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
    # Why the query leads here beyond its words, as in `handles GET /issues/:id`, and to which line.
    reason: str | None = None
    reason_line: int | None = None
    # The query was an exact name, and this row neither has that name nor mentions it.
    is_apart: bool = False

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
    # Whether the first hits are likely to miss what was asked for.
    weak: bool = False
    # How the query was read, where that is not as it was typed.
    remarks: tuple[str, ...] = ()

    @property
    def caution(self) -> str | None:
        """What to tell the reader of a weak answer."""
        if not self.weak:
            return None
        if self.plan.kind == "similar":
            return "These matches are weak: nothing here resembles it closely."
        return "These matches are weak: none of them stands out as the answer."


@dataclass(frozen=True, slots=True)
class Pattern:
    """What an exact search looks for."""

    text: str
    is_regex: bool = False
    ignore_case: bool = False
    whole_word: bool = False


@dataclass(frozen=True, slots=True)
class LineMatch:
    path: str
    line: int
    text: str
    # Where each match starts and ends on the line, in code points from 0.
    spans: tuple[tuple[int, int], ...]
    # The innermost definition around the line. None outside any.
    kind: str | None = None
    definition: str | None = None
    definition_line: int | None = None

    @property
    def excerpt(self) -> str:
        """The line or, if it is long, the part around its first match."""
        start = max(0, min(self.spans[0][0] - _EXCERPT_CHARS // 4, len(self.text) - _EXCERPT_CHARS))
        end = start + _EXCERPT_CHARS
        return "…" * (start > 0) + self.text[start:end].strip() + "…" * (end < len(self.text))


@dataclass(frozen=True, slots=True)
class LineMatches(Result):
    matches: tuple[LineMatch, ...]
    # Counts the lines past the limit too.
    total: int
    # The text files that the index leaves out, such as minified ones. They were not searched.
    skipped: tuple[str, ...] = ()
    # The files for which time ran out.
    unsearched: tuple[str, ...] = ()
    # The files with masked credentials, if nothing matched or the pattern looks like one.
    masked: tuple[str, ...] = ()
