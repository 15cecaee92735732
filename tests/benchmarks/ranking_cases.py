"""Turn a suite's labelled queries into cases that can be ranked again under other weights."""

import json
import math
from dataclasses import dataclass

import numpy as np

from cardinal.engine import Engine
from cardinal.search import rows
from cardinal.search.ranking import rank
from cardinal.search.searcher import Searcher
from cardinal.search.signals import measure
from tests.benchmarks.corpus import materialize

KINDS = ("topics", "changes", "intents")
CUTOFF = 10
# An intent asks for one function, so only a hit that opens at it counts, not its class or file.
INTENT_LINES = 3


@dataclass
class Case:
    suite: str
    kind: str
    project: str
    plan: object
    retrieved: object
    signals: object
    shown: np.ndarray
    # A row for each candidate and a column for each target: whether it covers that target.
    covers: np.ndarray
    in_target_file: np.ndarray

    def ndcg(self, weights):
        """NDCG@10, with each target credited at the first row that covers it."""
        if self.signals is None:
            return 0.0
        ranking = rank(self.signals, self.shown, weights, self.plan.kind == "symbol")
        chances = rows.with_name_first(self.plan, self.retrieved, ranking.chances)
        order = [row for row in np.argsort(-chances, kind="stable")[:CUTOFF] if chances[row]]
        top = self.covers[order]
        places = {int(column.argmax()) for column in top.T if column.any()}
        return _gain(places) / _gain(range(min(self.covers.shape[1], CUTOFF)))


def cases_of(path, with_vectors):
    suite = json.loads(path.read_text("utf-8"))
    with Engine(materialize(suite)) as engine:
        engine.catch_up("vectors" if with_vectors else "text")
        with engine.snapshot() as snapshot:
            semantics = engine._semantics_if_any() if with_vectors else None
            return [case_of(suite, each, snapshot.corpus, semantics) for each in suite["queries"]]


def case_of(suite, query, corpus, semantics):
    kind = next((kind for kind in KINDS if suite["name"].endswith(kind)), "topics")
    plan, retrieved = Searcher(corpus, semantics).gather(query["query"])
    candidates, targets = retrieved.candidates, [*query["relevant"], *query.get("secondary", ())]
    signals = measure(corpus, plan, retrieved) if candidates else None
    return Case(
        suite["name"],
        kind,
        suite["name"].removesuffix(f"-{kind}"),
        plan,
        retrieved,
        signals,
        rows.showable(retrieved, signals, None) if candidates else None,
        np.array([[_covers(each, target, kind) for target in targets] for each in candidates]),
        np.array([any(each.file.path == t["path"] for t in targets) for each in candidates]),
    )


def _covers(candidate, target, kind):
    start, end = candidate.start_line, candidate.end_line
    end = min(end, start + INTENT_LINES) if kind == "intents" else end
    overlaps = start <= target.get("end_line", math.inf) and target.get("start_line", 0) <= end
    return candidate.file.path == target["path"] and overlaps


def _gain(places):
    return sum(1 / math.log2(place + 2) for place in places)
