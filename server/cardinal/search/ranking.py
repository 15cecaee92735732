# llmnav/1 module
# id=search.rank
# role=Order the candidates by reading the query both as a topic and as a description.
# search=ranking|score|diversity
# invariant=Equal signals give equal scores, so ties fall to path and line.
# stability=architecture
# /llmnav
"""Turn signals into an order.

A query may name a topic, whose answer is a file, or describe one definition. Each reading gives
every candidate a chance of being the answer, and the query's vagueness mixes the two.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cardinal.search import weights as tuning
from cardinal.search.matching import Numbers
from cardinal.search.signals import Signals
from cardinal.search.weights import Weights

_SMALLEST_SHARE = 0.01


@dataclass(frozen=True, slots=True)
class Ranking:
    # Each candidate's chance under each reading, with the reading's own chance counted in.
    as_topic: Numbers
    as_intent: Numbers
    vagueness: float
    signals: Signals
    weights: Weights

    @property
    def chances(self) -> Numbers:
        return self.as_topic + self.as_intent

    def shares(self, rows: list[int]) -> list[tuple[tuple[str, float], ...]]:
        """How much each signal lifted or sank each row beside the other candidates, largest first.
        The sizes of a row's shares add up to 1."""
        topic, intent = _tables(self.weights)
        names = list(topic | intent)
        table = np.array([self.signals.columns[name] for name in names]).T
        # What sinks a row counts from none of it, and what lifts it from the least that any has.
        lifts = np.array([topic.get(name, 0) + intent.get(name, 0) > 0 for name in names])
        table = table[rows] - table.min(axis=0) * (lifts | np.equal(names, "file size"))
        vague = (self.as_intent[rows] / np.maximum(self.chances[rows], 1e-300))[:, None]
        by_topic, by_intent = (np.array([t.get(n, 0) for n in names]) for t in (topic, intent))
        table *= (1 - vague) * by_topic + vague * by_intent
        table /= np.maximum(np.abs(table).sum(axis=1, keepdims=True), 1e-9)
        return [
            tuple(
                (name, share)
                for name, share in sorted(zip(names, row, strict=True), key=lambda p: -abs(p[1]))
                if abs(share) >= _SMALLEST_SHARE
            )
            for row in table.round(3).tolist()
        ]


def rank(signals: Signals, shown: NDArray[np.bool_], weights: Weights, is_name: bool) -> Ranking:
    """Only the `shown` candidates get a chance. `is_name` rules out a description."""
    odds = sum(weight * signals.cues.get(cue, 1.0) for cue, weight in weights.cues.items())
    vagueness = 0.0 if is_name else 1 / (1 + math.exp(-odds))
    topic, intent = (weighed(signals, table) for table in _tables(weights))
    lead = (1 - vagueness) * weighed(signals, tuning.LEAD) + vagueness * intent
    place, gap = _places(signals.file_of, np.where(shown, lead, -1e9))

    of_file = np.exp(tuning.TOPIC_SPREAD * (topic - topic.max())) * shown
    of_file /= max(of_file[place == 0].sum(), 1e-300)
    claim = np.where(place == 0, 1, tuning.SECOND_ROW * 0.5 ** (place - 1.0) * np.exp(gap / 2))
    of_entry = np.exp(intent - intent.max()) * shown
    of_entry /= max(of_entry.sum(), 1e-300)
    as_topic = (1 - vagueness) * of_file * claim
    return Ranking(as_topic, vagueness * of_entry, vagueness, signals, weights)


def weighed(signals: Signals, table: Mapping[str, float]) -> Numbers:
    return sum(
        (weight * signals.columns[name] for name, weight in table.items()),
        np.zeros(len(signals.file_of)),
    )


def _tables(weights: Weights) -> tuple[dict[str, float], dict[str, float]]:
    return weights.topic | tuning.TOPIC_EXTRAS, weights.intent | tuning.INTENT_EXTRAS


def _places(file_of: NDArray[np.intp], scores: Numbers) -> tuple[NDArray[np.intp], Numbers]:
    """Each candidate's place in its file, from 0, and its score less that of the file's best."""
    order = np.lexsort((-scores, file_of))
    first = np.searchsorted(file_of[order], file_of)
    return np.argsort(order) - first, scores - scores[order][first]
