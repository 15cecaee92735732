"""A line that answers the query, and why."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cardinal.search.candidates import Candidate
from cardinal.search.corpus import Corpus, Where

# A lead of this strength comes before all that is only ranked. A weaker one is a signal.
SURE = 0.7
COMMENT = re.compile(r'\s*+(#(?![\[{])|//|/\*|\*|--|"""|\'\'\')')


@dataclass(frozen=True, slots=True)
class Lead:
    path: str
    line: int
    # From 0 to 1.
    strength: float
    # Continues "This code …", as in `handles GET /issues/:id`.
    reason: str
    # Whether it must be among the first rows, however many leads are stronger.
    stays_in_view: bool = False


def entries_matching(corpus: Corpus, expression: str, where: Where, limit: int) -> list[Candidate]:
    """The best entries for an FTS5 expression, best first."""
    found = []
    for index in corpus.indexes:
        test = where & index.visible
        rows = index.db.execute(
            "SELECT e.id FROM entry_search CROSS JOIN entries e ON e.id = entry_search.rowid"
            " CROSS JOIN files f ON f.id = e.file_id"
            f" WHERE entry_search MATCH ? AND ({test.sql}) ORDER BY rank, f.path LIMIT ?",
            (expression, *test.values, limit),
        )
        places = {row[0]: place for place, row in enumerate(rows)}
        found += sorted(index.load(places), key=lambda each: places[each.id])
    return found


def lines_of(corpus: Corpus, entries: list[Candidate]) -> Iterator[tuple[Candidate, int, str]]:
    """Each line of the entries once, with its number."""
    seen: dict[str, set[int]] = {}
    for entry in entries:
        lines, done = corpus.lines(entry.file.path), seen.setdefault(entry.file.path, set())
        numbers = range(entry.lead_line, min(entry.end_line, len(lines)) + 1)
        yield from ((entry, n, lines[n - 1]) for n in numbers if n not in done)
        done.update(numbers)
