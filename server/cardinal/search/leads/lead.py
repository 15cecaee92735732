"""A line that answers the query, and why."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardinal.search.candidates import Candidate
from cardinal.search.corpus import Corpus, Where

# A lead of this strength comes before all that is only ranked. A weaker one is a signal.
SURE = 0.7
COMMENT = re.compile(r'\s*+(#(?![\[{])|//|/\*|\*|--|"""|\'\'\')')
# Below this, reading an entry's members is quicker than looking them up.
_LONG_LINES = 150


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
    for entry, first, lines in runs_of(corpus, entries):
        yield from ((entry, number, line) for number, line in enumerate(lines, first))


def runs_of(
    corpus: Corpus, entries: list[Candidate], with_members: bool = True
) -> Iterator[tuple[Candidate, int, Sequence[str]]]:
    """As `lines_of`, but lines that follow each other come together, with the first's number."""
    seen: dict[str, list[tuple[int, int]]] = {}
    for entry in entries:
        lines, done = corpus.lines(entry.file.path), seen.setdefault(entry.file.path, [])
        at, end = entry.lead_line, entry.end_line + 1
        members = [] if with_members else _members_of(corpus, entry)
        for done_from, done_to in (*sorted(done + members), (end, end)):
            if run := lines[at - 1 : min(done_from, end) - 1]:
                yield entry, at, run
                done.append((at, at + len(run)))
            at = max(at, done_to)


def _members_of(corpus: Corpus, entry: Candidate) -> list[tuple[int, int]]:
    """The lines of a long type or file that are other entries' text, and not its own."""
    if entry.is_function or entry.end_line - entry.lead_line < _LONG_LINES:
        return []
    inside = Where(
        "e.file_id = ? AND e.id > ? AND e.lead_line >= ? AND e.end_line <= ?",
        (entry.file.id, entry.id, entry.lead_line, entry.end_line),
    )
    return corpus.index_of(entry.file).select("e.lead_line, e.end_line + 1", inside)
