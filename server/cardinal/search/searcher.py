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
from cardinal.search import confidence, rows
from cardinal.search.candidates import Candidate
from cardinal.search.channels import KEPT
from cardinal.search.corpus import Corpus
from cardinal.search.hits import Ranked, hits_of
from cardinal.search.limits import check_options, check_query
from cardinal.search.measuring import Measured, measure_long_text, measure_query
from cardinal.search.passages import SCREEN_LINES, best_passage
from cardinal.search.planner import LONG_TEXT
from cardinal.search.ranking import Ranking, rank, rank_long_text
from cardinal.search.results import Answer, PlanSummary
from cardinal.search.semantics import Semantics
from cardinal.search.syntax import parse_query
from cardinal.search.weights import TEXT_ONLY, WITH_VECTORS, Weights

# Chances fall by orders of magnitude down a list. This power spreads them over 0 to 1.
_SCORE_POWER = 0.2


class Searcher:
    def __init__(
        self,
        corpus: Corpus,
        semantics: Semantics | None,
        cancelled: Callable[[], bool] | None = None,
        opens_at_passages: bool = True,
    ) -> None:
        """Without `opens_at_passages`, each hit is a whole definition, however long."""
        self._opens_at_passages = opens_at_passages
        self._corpus = corpus
        self._semantics = semantics
        self._cancelled = cancelled

    def search(
        self, typed: str, limit: int, threshold: float | None = None, explain: bool = True
    ) -> Answer:
        check_options(limit, threshold)
        return self.answer(self.measure(typed, limit), limit, threshold, explain)

    def measure(self, typed: str, limit: int) -> Measured:
        """The half of a search that needs no weights, so that they can be fitted to it."""
        check_query(typed)
        self._stop_if_cancelled()
        corpus, semantics, query = self._corpus, self._semantics, parse_query(typed)
        try:
            if query.is_long:
                return measure_long_text(corpus, semantics, query, self._stop_if_cancelled)
            # Up to `KEPT` results share candidates, so a shorter list is the head of a longer.
            breadth = 1 + (limit - 1) // KEPT
            return measure_query(corpus, semantics, query, breadth, self._stop_if_cancelled)
        finally:
            corpus.forget_lines()

    def answer(
        self,
        measured: Measured,
        limit: int,
        threshold: float | None = None,
        explain: bool = True,
        weights: Weights | None = None,
    ) -> Answer:
        plan, retrieved, signals = measured.plan, measured.retrieved, measured.signals
        terms = tuple(form for term in plan.terms for form in term.forms[:3])
        summary = PlanSummary(plan.kind, tuple(retrieved.channels), terms, plan.corrections)
        if signals is None:
            return Answer((), summary, remarks=measured.remarks)
        semantic = bool(retrieved.similarities)
        weights = weights or (WITH_VECTORS if semantic else TEXT_ONLY)
        ranking = ranking_of(measured, weights, threshold)
        strength = confidence.resemblance(measured)
        ranked = self._in_order(measured, ranking, strength, threshold, limit, explain)
        hits = hits_of(self._corpus, ranked, limit)
        self._corpus.forget_lines()
        summary = replace(summary, vagueness=round(ranking.vagueness, 2))
        is_weak = bool(hits) and confidence.is_weak(measured, ranking, weights)
        return Answer(hits, summary, semantic, is_weak, remarks=measured.remarks)

    def _in_order(
        self,
        measured: Measured,
        ranking: Ranking,
        strength: float,
        threshold: float | None,
        limit: int,
        explain: bool,
    ) -> Iterator[Ranked]:
        plan, retrieved = measured.plan, measured.retrieved
        chances = rows.with_leads_first(measured, ranking.chances)
        chances = rows.with_name_first(plan, retrieved, chances)
        chances, is_apart = rows.with_unrelated_last(measured, chances)
        # The best score says how well the query was met, so that folders can be compared.
        scores = (strength * (chances / max(chances.max(), 1e-300)) ** _SCORE_POWER).round(4)
        # The candidates are in the order of path and line, which a stable sort keeps for ties.
        by_score = np.argsort(-scores, kind="stable")
        order = by_score[chances[by_score] != 0].tolist()
        for at in range(0, len(order), limit):
            batch = order[at : at + limit]
            explanations = ranking.shares(batch) if explain else [()] * len(batch)
            for row, shares in zip(batch, explanations, strict=True):
                each = retrieved.candidates[row]
                lead = measured.leads.get(each)
                if each.is_file and plan.terms and not lead and plan.kind != LONG_TEXT:
                    other = rows.best_definition_in(self._corpus, plan, retrieved, each, threshold)
                    present = (c.id for c in retrieved.candidates if c.file is other.file)
                    each = each if other.id in present else other
                similarity = retrieved.similarities.get(each)
                score, apart = float(scores[row]), bool(is_apart[row])
                passage = self._passage(measured, each) if self._opens_at_passages else None
                yield Ranked(each, score, similarity, shares, lead, apart, passage)

    def _passage(self, measured: Measured, entry: Candidate) -> int | None:
        if lead := measured.leads.get(entry):
            return lead.line if lead.line - entry.start_line > SCREEN_LINES else None
        is_named = entry in measured.retrieved.matches or measured.plan.kind == "symbol"
        if is_named or not (entry.is_function and measured.forms):
            return None
        return best_passage(self._corpus, measured.forms, entry)

    def _stop_if_cancelled(self) -> None:
        if self._cancelled and self._cancelled():
            raise Cancelled


def ranking_of(measured: Measured, weights: Weights, threshold: float | None = None) -> Ranking:
    assert measured.signals
    shown = rows.showable(measured, threshold)
    if measured.plan.kind == LONG_TEXT:
        return rank_long_text(measured.signals, shown, weights)
    return rank(measured.signals, shown, weights, is_name=measured.plan.kind == "symbol")
