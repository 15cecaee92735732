"""Judge how likely a list is to hold what was asked for."""

from __future__ import annotations

import math

import numpy as np

from cardinal.search.leads.lead import SURE
from cardinal.search.measuring import Measured
from cardinal.search.planner import LONG_TEXT
from cardinal.search.ranking import Ranking
from cardinal.search.weights import WEAK_CHANCE, Weights

# A list is right if it has the answer in so many rows.
FIRST_ROWS = 5
_FAINT = 0.4


def is_weak(measured: Measured, ranking: Ranking, weights: Weights) -> bool:
    """Whether nothing resembles the query, or the first rows are likely to miss its answer."""
    if is_pinned(measured):
        return False
    cues = miss_cues(measured, ranking)
    odds = math.exp(sum(weight * cues.get(cue, 1.0) for cue, weight in weights.miss.items()))
    return resemblance(measured) < _FAINT or odds / (1 + odds) > WEAK_CHANCE


def is_pinned(measured: Measured) -> bool:
    """Whether a name, a lead or the filters alone decide the first row."""
    assert measured.signals
    columns, cues = measured.signals.columns, measured.signals.cues
    is_named = cues.get("names something", 0) > 0.5 and columns["name"].any()
    is_path = any(each.is_file for each in measured.retrieved.matches)
    is_led = any(lead.strength >= SURE for lead in measured.leads.values())
    return bool(is_named or is_path or is_led or not measured.plan.terms)


def miss_cues(measured: Measured, ranking: Ranking) -> dict[str, float]:
    assert measured.signals
    chances, is_long = ranking.chances, measured.plan.kind == LONG_TEXT
    first = np.argsort(-chances, kind="stable")[:FIRST_ROWS]
    return {
        "spread": -math.log(max(chances[first].sum() / max(chances.sum(), 1e-300), 1e-3)),
        "resemblance": resemblance(measured),
        "vagueness": ranking.vagueness,
        "long": float(is_long),
    }


def resemblance(measured: Measured) -> float:
    """From 0 to 1: how well the project's closest entry meets the query."""
    assert measured.signals
    columns, is_semantic = measured.signals.columns, bool(measured.retrieved.similarities)
    if is_pinned(measured):
        return 1.0
    if measured.plan.kind == LONG_TEXT:
        # A paragraph on any subject has a cosine of up to a third with some entry.
        return float(np.clip(1.1 * columns["meaning"].max(), 0.05, 1)) if is_semantic else 1.0
    close = (columns["words"] + 1.5 * columns["meaning"]) / 2 if is_semantic else columns["words"]
    return float(np.clip(max(close.max(), columns["card"].max()), 0.05, 1))
