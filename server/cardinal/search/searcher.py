"""One search, from the typed query to the hits."""

from __future__ import annotations

from collections.abc import Callable

from cardinal.errors import Cancelled
from cardinal.search.channels import NEIGHBOURS, Evidence, gather
from cardinal.search.corpus import Corpus
from cardinal.search.hits import hits_of
from cardinal.search.limits import check_options, check_query
from cardinal.search.planner import Route, plan
from cardinal.search.results import Answer, Plan
from cardinal.search.scope import scope_of
from cardinal.search.semantics import Semantics
from cardinal.search.signals import measure
from cardinal.search.syntax import parse_query

_RESULTS_PER_BREADTH = 50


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

    def search(self, typed: str, limit: int, threshold: float | None = None) -> Answer:
        check_query(typed)
        check_options(limit, threshold)
        route, evidence = self.gather(typed, breadth=1 + (limit - 1) // _RESULTS_PER_BREADTH)
        terms = tuple(form for term in route.terms for form in term.forms[:3])
        shown = Plan(route.kind, tuple(evidence.channels), terms, route.corrections)
        if not evidence.candidates:
            return Answer((), shown)
        self._stop_if_cancelled()
        c = measure(self._corpus, route, evidence).columns
        scores = (
            c["text"]
            + c["file text"]
            + 4 * c["meaning"]
            - c["side file"]
            + c["named"]
            + c["card"]
            - c["whole file"] / 2
        )
        ranked = sorted(zip(evidence.candidates, scores.tolist()), key=lambda p: -p[1])
        hits = hits_of(
            self._corpus,
            (
                (e, s, evidence.similarities.get(e), ())
                for e, s in ranked
                if e not in evidence.outside
            ),
            limit,
        )
        return Answer(hits, shown, bool(evidence.similarities))

    def gather(self, typed: str, breadth: int = 1) -> tuple[Route, Evidence]:
        self._stop_if_cancelled()
        query = parse_query(typed)
        scope = scope_of(self._corpus, query)
        wants = (query.text, query.prefixes, [each for each in query.filters if not each.negated])
        # The model works in the indexer while the text channels work here.
        count = breadth * NEIGHBOURS * (3 if scope.values else 1)
        is_wordy = any(map(str.isalnum, query.text))
        pending = (
            self._semantics.nearest(query.text, count)
            if self._semantics and is_wordy
            else lambda: None
        )
        route = plan(self._corpus, query)
        if not any(wants):
            return route, Evidence()
        self._stop_if_cancelled()
        return route, gather(self._corpus, query, route, scope, self._semantics, pending, breadth)

    def _stop_if_cancelled(self) -> None:
        if self._cancelled and self._cancelled():
            raise Cancelled
