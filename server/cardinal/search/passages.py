"""Find the part of a long definition that the query is about, so that a hit opens there."""

from __future__ import annotations

import numpy as np

from cardinal.search.candidates import Candidate
from cardinal.search.corpus import Corpus
from cardinal.search.planner import QueryPlan
from cardinal.words.terms import split_lines

# A line further down than this is off the screen that shows its definition's start.
SCREEN_LINES = 40
PASSAGE_LINES = 30
_MAX_LINES = 3000
# A passage must hold this much more of the query than the first screen does.
_MARGIN = 1.1


def best_passage(corpus: Corpus, plan: QueryPlan, entry: Candidate) -> int | None:
    """The passage's first line, or None if the entry's start is as good."""
    if entry.end_line - entry.start_line < SCREEN_LINES + PASSAGE_LINES // 2 or not plan.terms:
        return None
    lines = corpus.lines(entry.file.path)[entry.start_line - 1 : entry.end_line][:_MAX_LINES]
    if len(lines) <= SCREEN_LINES:
        return None
    worths: dict[str, list[tuple[int, float]]] = {}
    for at, term in enumerate(plan.terms):
        own = dict(term.related) | dict.fromkeys((*term.forms, *term.other_forms), 1.0)
        for form, worth in own.items():
            worths.setdefault(form, []).append((at, worth))
    held = np.zeros((len(lines) + PASSAGE_LINES, len(plan.terms)))
    _, terms, joined = split_lines("\n".join(lines))
    for row, (one, other) in enumerate(zip(terms, joined, strict=True)):
        for form in worths.keys() & f"{one} {other}".split():
            for at, worth in worths[form]:
                held[row, at] = max(held[row, at], worth**2)
    sums = np.vstack([np.zeros(len(plan.terms)), held.cumsum(axis=0)])
    counts = (sums[PASSAGE_LINES:] - sums[:-PASSAGE_LINES])[: len(lines)]
    rarity = np.array([term.weight * corpus.entry_rarity(term.forms[0]) for term in plan.terms])
    scores = (counts / (counts + 0.7) @ rarity).round(6)
    best = int(scores.argmax())
    if scores[best] <= _MARGIN * scores[: SCREEN_LINES - PASSAGE_LINES + 1].max():
        return None
    first = best + int((held[best : best + PASSAGE_LINES].max(axis=1) > 0.5).argmax())
    return entry.start_line + first if first > PASSAGE_LINES else None
