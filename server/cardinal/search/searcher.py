# llmnav/1 module
# id=search.answer
# role=Answer one query: plan it, gather candidates, rank them and check the hits against the disk.
# search=semantic search|query pipeline
# invariant=Filters apply before any cut, and the same index gives the same list.
# rel=workflow>search.rank
# stability=architecture
# /llmnav
"""One search, from the typed query to the hits."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from cardinal.errors import Cancelled
from cardinal.search import rows
from cardinal.search.channels import KEPT, NEIGHBOURS, Retrieved, gather
from cardinal.search.corpus import Corpus
from cardinal.search.hits import Ranked, hits_of
from cardinal.search.limits import check_options, check_query
from cardinal.search.planner import QueryPlan, plan_query
from cardinal.search.ranking import Ranking, rank
from cardinal.search.results import Answer, PlanSummary
from cardinal.search.scope import scope_of
from cardinal.search.semantics import Semantics
from cardinal.search.signals import Signals, measure
from cardinal.search.syntax import parse_query
from cardinal.search.weights import TEXT_ONLY, WITH_VECTORS

# Chances fall by orders of magnitude down a list. This power spreads them over 0 to 1.
_SCORE_POWER = 0.2
_WEAK = 0.4


class Searcher:
    def __init__(
        self,
        corpus: Corpus,
        semantics: Semantics | None,
        cancelled: Callable[[], bool] | None = None,
    ) -> None:
        self._corpus = corpus
        self._semantics = semantics
        self._cancelled = cancelled

    def search(
        self, typed: str, limit: int, threshold: float | None = None, explain: bool = True
    ) -> Answer:
        check_query(typed)
        check_options(limit, threshold)
        # Up to `KEPT` results share their candidates, so a shorter list is the head of a longer.
        plan, retrieved = self.gather(typed, breadth=1 + (limit - 1) // KEPT)
        terms = tuple(form for term in plan.terms for form in term.forms[:3])
        shown = PlanSummary(plan.kind, tuple(retrieved.channels), terms, plan.corrections)
        if not retrieved.candidates:
            return Answer((), shown)
        self._stop_if_cancelled()
        semantic = bool(retrieved.similarities)
        signals = measure(self._corpus, plan, retrieved)
        ranking = rank(
            signals,
            rows.showable(retrieved, signals, threshold),
            WITH_VECTORS if semantic else TEXT_ONLY,
            is_name=plan.kind == "symbol",
        )
        strength = resemblance(signals, semantic) if plan.terms else 1.0
        ranked = self._in_order(plan, retrieved, ranking, strength, threshold, limit, explain)
        hits = hits_of(self._corpus, ranked, limit)
        shown = replace(shown, vagueness=round(ranking.vagueness, 2))
        return Answer(hits, shown, semantic, bool(hits) and strength < _WEAK)

    def gather(self, typed: str, breadth: int = 1) -> tuple[QueryPlan, Retrieved]:
        self._stop_if_cancelled()
        query = parse_query(typed)
        scope = scope_of(self._corpus, query)
        if not (query.text or query.prefixes or any(not each.negated for each in query.filters)):
            return plan_query(self._corpus, query), Retrieved()
        # The model works in the indexer while the text channels work here.
        count = breadth * NEIGHBOURS * (3 if scope.values else 1)
        is_wordy = any(map(str.isalnum, query.text))
        pending = (
            self._semantics.nearest(query.text, count)
            if self._semantics and is_wordy
            else lambda: None
        )
        plan = plan_query(self._corpus, query)
        self._stop_if_cancelled()
        return plan, gather(self._corpus, query, plan, scope, self._semantics, pending, breadth)

    def _in_order(
        self,
        plan: QueryPlan,
        retrieved: Retrieved,
        ranking: Ranking,
        strength: float,
        threshold: float | None,
        limit: int,
        explain: bool,
    ) -> Iterator[Ranked]:
        chances = rows.with_name_first(plan, retrieved, ranking.chances)
        # The best score says how well the query was met, so that folders can be compared.
        scores = (strength * (chances / max(chances.max(), 1e-300)) ** _SCORE_POWER).round(4)
        # The candidates are in the order of path and line, which a stable sort keeps for ties.
        order = [row for row in np.argsort(-scores, kind="stable").tolist() if chances[row]]
        present = {(each.file, each.id) for each in retrieved.candidates}
        for at in range(0, len(order), limit):
            batch = order[at : at + limit]
            explanations = ranking.shares(batch) if explain else [()] * len(batch)
            for row, shares in zip(batch, explanations, strict=True):
                each = retrieved.candidates[row]
                if each.is_file and plan.terms:
                    other = rows.best_definition_in(self._corpus, plan, retrieved, each, threshold)
                    each = each if (other.file, other.id) in present else other
                yield each, float(scores[row]), retrieved.similarities.get(each), shares

    def _stop_if_cancelled(self) -> None:
        if self._cancelled and self._cancelled():
            raise Cancelled


def resemblance(signals: Signals, semantic: bool) -> float:
    """From 0 to 1: how well the project's closest entry meets the query."""
    columns = signals.columns
    if columns["name"].any() and signals.cues["names something"] > 0.5:
        return 1.0
    close = (columns["words"] + 1.5 * columns["meaning"]) / 2 if semantic else columns["words"]
    return float(np.clip(max(close.max(), columns["card"].max()), 0.05, 1))
