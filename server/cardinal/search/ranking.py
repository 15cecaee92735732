# llmnav/1 module
# id=search.rank
# role=Order the candidates by reading the query as a topic, a description and a question.
# search=ranking|score|diversity
# invariant=Equal signals give equal scores, so ties fall to path and line.
# stability=architecture
# /llmnav
"""Turn signals into an order.

A query may name a topic, whose answer is a file, describe one definition, or ask what an
application does. Each reading gives every candidate a chance of being the answer, and cues in the
query mix the three.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardinal.search import weights as tuning
from cardinal.search.bags import Numbers
from cardinal.search.signals import Signals
from cardinal.search.weights import Weights

_SMALLEST_SHARE = 0.01


class QueryReading(NamedTuple):
    # Each candidate's chance under this reading, with the reading's own chance counted in.
    chances: Numbers
    weights: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Ranking:
    readings: tuple[QueryReading, ...]
    vagueness: float
    signals: Signals

    @property
    def chances(self) -> Numbers:
        return sum((each.chances for each in self.readings[1:]), self.readings[0].chances)

    def shares(self, rows: list[int]) -> list[tuple[tuple[str, float], ...]]:
        """How much each signal lifted or sank each row beside the other candidates, largest first.
        The sizes of a row's shares add up to 1."""
        names = list({name: None for each in self.readings for name in each.weights})
        weights = np.array([[each.weights.get(n, 0) for n in names] for each in self.readings])
        table = np.array([self.signals.columns[name] for name in names]).T
        # What sinks a row counts from none of it, and what lifts it from the least that any has.
        lifts = (weights.sum(axis=0) > 0) | np.equal(names, "file size")
        table = table[rows] - table.min(axis=0) * lifts
        table *= np.array([each.chances[rows] for each in self.readings]).T @ weights
        table /= np.maximum(np.abs(table).sum(axis=1, keepdims=True), 1e-300)
        return [
            tuple(
                (name, share)
                for name, share in sorted(zip(names, row, strict=True), key=lambda p: -abs(p[1]))
                if abs(share) >= _SMALLEST_SHARE
            )
            for row in table.round(3).tolist()
        ]


def rank(signals: Signals, shown: NDArray[np.bool_], weights: Weights, is_name: bool) -> Ranking:
    """Only the `shown` candidates get a chance. `is_name` leaves only the reading as a topic."""
    odds = [
        0.0 if is_name else math.exp(sum(w * signals.cues.get(cue, 1.0) for cue, w in cues.items()))
        for cues in (weights.intent_cues, weights.question_cues)
    ]
    shares = np.array([1, *odds]) / (1 + sum(odds))
    tables = (
        weights.topic | tuning.TOPIC_EXTRAS,
        weights.intent | tuning.ENTRY_EXTRAS,
        weights.question | tuning.ENTRY_EXTRAS,
    )
    topic, intent, question = (weighed(signals, table) for table in tables)
    best = shares[0] * weighed(signals, tuning.BEST_ROW) + shares[1] * intent + shares[2] * question
    place, gap = _places(signals.file_of, np.where(shown, best, -1e9))

    of_file = np.exp(tuning.TOPIC_SPREAD * (topic - topic.max())) * shown
    of_file /= max(of_file[place == 0].sum(), 1e-300)
    claim = np.where(place == 0, 1, tuning.SECOND_ROW * 0.5 ** (place - 1.0) * np.exp(gap / 2))
    if is_name:
        # Whoever types one word wants the names that bear it, even if they share a file.
        claim = np.maximum(claim, tuning.NAMED_ROW * signals.columns["name words"])
    chances = of_file * claim, _softmax(intent, shown), _softmax(question, shown)
    readings = (QueryReading(s * c, t) for s, c, t in zip(shares, chances, tables, strict=True))
    return Ranking(tuple(readings), float(1 - shares[0]), signals)


def rank_long_text(signals: Signals, shown: NDArray[np.bool_], weights: Weights) -> Ranking:
    """A file's chance is judged for itself and through its entries. Part of it goes to its best
    row, so that the first rows show several files."""
    file_of = signals.file_of
    by_file, by_entry = (t | tuning.LONG_EXTRAS for t in (weights.long_file, weights.long_entry))
    scores = weighed(signals, by_entry)
    is_best = (_places(file_of, np.where(shown, scores, -1e9))[0] == 0) & shown
    of_entry = _softmax(scores, shown)
    through_entries = np.bincount(file_of, of_entry)[file_of]
    for_itself = np.bincount(file_of, _softmax(weighed(signals, by_file), is_best))
    of_file = (through_entries + for_itself[file_of]) / 2
    spread = of_file * of_entry / np.maximum(through_entries, 1e-300)
    readings = (
        QueryReading(tuning.BEST_ROW_SHARE * of_file * is_best, by_file),
        QueryReading((1 - tuning.BEST_ROW_SHARE) * spread, by_entry),
    )
    return Ranking(readings, 1.0, signals)


def _softmax(scores: Numbers, among: NDArray[np.bool_]) -> Numbers:
    chances: Numbers = np.exp(scores - scores.max()) * among
    return chances / max(float(chances.sum()), 1e-300)


def weighed(signals: Signals, table: Mapping[str, float]) -> Numbers:
    return sum(
        (weight * signals.columns[name] for name, weight in table.items()),
        np.zeros(len(signals.file_of)),
    )


def _places(file_of: NDArray[np.intp], scores: Numbers) -> tuple[NDArray[np.intp], Numbers]:
    """Each candidate's place in its file, from 0, and its score less that of the file's best."""
    order = np.lexsort((-scores, file_of))
    first = np.searchsorted(file_of[order], file_of)
    return np.argsort(order) - first, scores - scores[order][first]
