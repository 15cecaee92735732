"""Find the part of a long definition that the query is about, so that a hit opens there."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

import numpy as np

from cardinal.lazy import lazy
from cardinal.search.bags import Numbers
from cardinal.search.candidates import Candidate
from cardinal.search.corpus import Corpus
from cardinal.search.limits import PASSAGE_LINES
from cardinal.search.planner import QueryPlan
from cardinal.words.terms import spellings_by_line, token_spelled

# A line further down than this is off the screen that shows its definition's start.
SCREEN_LINES = 40
_MAX_LINES = 3000
# A passage must hold this much more of the query than the first screen does.
_MARGIN = 1.1

# A term's place in the query, and how much something counts for it.
_Worth = tuple[int, float]


def is_long(entry: Candidate) -> bool:
    return entry.end_line - entry.start_line >= SCREEN_LINES + PASSAGE_LINES // 2


def lines_in(corpus: Corpus, entry: Candidate) -> Sequence[str]:
    return corpus.lines(entry.file.path)[entry.start_line - 1 : entry.end_line][:_MAX_LINES]


class PassageFinder:
    """For one query."""

    def __init__(self, corpus: Corpus, plan: QueryPlan) -> None:
        self._corpus = corpus
        self._terms = plan.terms
        self._judged: set[str] = set()
        # Those of the tokens judged so far that count for any term.
        self._telling: dict[str, list[_Worth]] = {}

    def best_in(self, entry: Candidate) -> int | None:
        """The passage's first line, or None if the entry's start is as good."""
        lines = lines_in(self._corpus, entry) if self._terms and is_long(entry) else ()
        if len(lines) <= SCREEN_LINES:
            return None
        held = self._held(spellings_by_line("\n".join(lines)))
        sums = np.zeros((len(held) + 1, len(self._terms)))
        held.cumsum(axis=0, out=sums[1:])
        counts = (sums[PASSAGE_LINES:] - sums[:-PASSAGE_LINES])[: len(lines)]
        scores = (counts / (counts + 0.7) @ self._rarity).round(6)
        best = int(scores.argmax())
        if scores[best] <= _MARGIN * scores[: SCREEN_LINES - PASSAGE_LINES + 1].max():
            return None
        first = best + int((held[best : best + PASSAGE_LINES].max(axis=1) > 0.5).argmax())
        return entry.start_line + first if first > PASSAGE_LINES else None

    def _held(self, lines: list[list[str]]) -> Numbers:
        """How closely each line holds each term. A passage's worth of empty rows follows."""
        self._judge(set(chain.from_iterable(lines)))
        telling, width = self._telling, len(self._terms)
        cells: dict[int, float] = {}
        for row, line in enumerate(lines):
            for spelling in line:
                if spelling in telling:
                    for at, worth in telling[spelling]:
                        if worth > cells.get(cell := row * width + at, 0):
                            cells[cell] = worth
        held = np.zeros((len(lines) + PASSAGE_LINES, width))
        held.put(list(cells), list(cells.values()))
        return held

    def _judge(self, spellings: set[str]) -> None:
        worths = self._worths
        is_foreign = worths.keys().isdisjoint
        for spelling in spellings - self._judged:
            token = token_spelled(spelling)
            if not is_foreign(forms := token.terms + token.joined):
                self._telling[spelling] = [each for form in forms for each in worths.get(form, ())]
        self._judged |= spellings

    @lazy
    def _worths(self) -> dict[str, list[_Worth]]:
        worths: dict[str, list[_Worth]] = {}
        for at, term in enumerate(self._terms):
            own = dict(term.related) | dict.fromkeys((*term.forms, *term.other_forms), 1.0)
            for form, worth in own.items():
                worths.setdefault(form, []).append((at, worth**2))
        return worths

    @lazy
    def _rarity(self) -> Numbers:
        return np.array([t.weight * self._corpus.entry_rarity(t.forms[0]) for t in self._terms])
