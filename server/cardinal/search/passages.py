"""Find the part of a long definition that the query is about, so that a hit opens there."""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from cardinal.lazy import lazy
from cardinal.search.bags import Numbers, Sieve, largest_by_row
from cardinal.search.candidates import Candidate
from cardinal.search.corpus import Corpus
from cardinal.search.limits import PASSAGE_LINES
from cardinal.search.planner import QueryPlan
from cardinal.words.bags import hash_of, hashes_by_line
from cardinal.words.terms import LINE_BREAK

# A line further down than this is off the screen that shows its definition's start.
SCREEN_LINES = 40
_MAX_LINES = 3000
# A passage must hold this much more of the query than the first screen does.
_MARGIN = 1.1
_BREAK = hash_of(LINE_BREAK)


def is_long(entry: Candidate) -> bool:
    return entry.end_line - entry.start_line >= SCREEN_LINES + PASSAGE_LINES // 2


def hashes_in(corpus: Corpus, entry: Candidate) -> bytes:
    lines = corpus.lines(entry.file.path)
    span = entry.start_line, min(entry.end_line, entry.start_line + _MAX_LINES - 1)
    if span not in lines.hashes:
        lines.hashes[span] = hashes_by_line("\n".join(lines[span[0] - 1 : span[1]]))
    return lines.hashes[span]


class PassageFinder:
    """For one query."""

    def __init__(self, corpus: Corpus, plan: QueryPlan) -> None:
        self._corpus = corpus
        self._terms = plan.terms

    def best_in(self, entry: Candidate) -> int | None:
        """The passage's first line, or None if the entry's start is as good."""
        if not (self._terms and is_long(entry)):
            return None
        held = self._held(np.frombuffer(hashes_in(self._corpus, entry), np.uint32))
        # The file may have become shorter since it was indexed.
        if (lines := len(held) - PASSAGE_LINES) <= SCREEN_LINES:
            return None
        sums = np.zeros((len(held) + 1, len(self._terms)))
        held.cumsum(axis=0, out=sums[1:])
        counts = (sums[PASSAGE_LINES:] - sums[:-PASSAGE_LINES])[:lines]
        scores = (counts / (counts + 0.7) @ self._rarity).round(6)
        best = int(scores.argmax())
        if scores[best] <= _MARGIN * scores[: SCREEN_LINES - PASSAGE_LINES + 1].max():
            return None
        first = best + int((held[best : best + PASSAGE_LINES].max(axis=1) > 0.5).argmax())
        return entry.start_line + first if first > PASSAGE_LINES else None

    def _held(self, hashes: NDArray[np.uint32]) -> Numbers:
        """How closely each line holds each term. A passage's worth of empty rows follows."""
        sieve, worths = self._forms
        breaks = (hashes == _BREAK).nonzero()[0]
        found, forms = sieve.find(hashes)
        size = len(breaks) + 1 + PASSAGE_LINES
        return largest_by_row(breaks.searchsorted(found), worths[forms], size)

    @lazy
    def _forms(self) -> tuple[Sieve, Numbers]:
        """Every form of the terms, and a row for each: how much it counts for each term."""
        worths: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(self._terms))
        for at, term in enumerate(self._terms):
            own = dict(term.related) | dict.fromkeys((*term.forms, *term.other_forms), 1.0)
            for form, worth in own.items():
                worths[form][at] = worth**2
        return Sieve(worths), np.array(list(worths.values()))

    @lazy
    def _rarity(self) -> Numbers:
        return np.array([t.weight * self._corpus.entry_rarity(t.forms[0]) for t in self._terms])
