"""Find the part of a long definition that the query is about, so that a hit opens there."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from cardinal.search.bags import Numbers, largest_by_row
from cardinal.search.candidates import Candidate
from cardinal.search.corpus import Corpus
from cardinal.search.forms import QueryForms
from cardinal.search.limits import PASSAGE_LINES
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


def best_passage(corpus: Corpus, forms: QueryForms, entry: Candidate) -> int | None:
    """The passage's first line, or None if the entry's start is as good."""
    if not (forms.plan.terms and is_long(entry)):
        return None
    held = _held(forms, np.frombuffer(hashes_in(corpus, entry), np.uint32))
    # The file may have become shorter since it was indexed.
    if (lines := len(held) - PASSAGE_LINES) <= SCREEN_LINES:
        return None
    sums = np.zeros((len(held) + 1, held.shape[1]))
    held.cumsum(axis=0, out=sums[1:])
    counts = (sums[PASSAGE_LINES:] - sums[:-PASSAGE_LINES])[:lines]
    scores = (counts / (counts + 0.7) @ forms.rarity).round(6)
    best = int(scores.argmax())
    if scores[best] <= _MARGIN * scores[: SCREEN_LINES - PASSAGE_LINES + 1].max():
        return None
    first = best + int((held[best : best + PASSAGE_LINES].max(axis=1) > 0.5).argmax())
    return entry.start_line + first if first > PASSAGE_LINES else None


def _held(forms: QueryForms, hashes: NDArray[np.uint32]) -> Numbers:
    """How closely each line holds each term. A passage's worth of empty rows follows."""
    breaks = (hashes == _BREAK).nonzero()[0]
    found, rows = forms.sieve.find(hashes)
    size = len(breaks) + 1 + PASSAGE_LINES
    return largest_by_row(breaks.searchsorted(found), forms.closeness[rows] ** 2, size)
