"""Put a suite's labelled queries to the real searcher, and judge its hits."""

import contextlib
import math
from dataclasses import dataclass

import numpy as np

from cardinal.engine import Engine
from cardinal.search.searcher import Searcher
from tests.benchmarks.corpus import materialize

MEASURES = {
    "topics": ("NDCG@10",),
    "changes": ("NDCG@10",),
    "intents": ("NDCG@10",),
    "questions": ("first row", "five rows"),
    "issues": ("first file", "five files", "ten functions"),
}
CUTOFF = 10
# How far above its target a hit may open, so that a whole class or file does not count.
SLACK_LINES = {"intents": 3, "questions": 40, "issues": 6}


@dataclass(frozen=True)
class Case:
    suite: str
    kind: str
    project: str
    query: str
    # Each has a `path`, and may have a `start_line` and an `end_line`.
    targets: list
    # For an issue, the files of its fix. Its targets are the functions.
    files: list

    @property
    def rows(self):
        return 50 if self.kind == "issues" else CUTOFF

    def covers(self, path, start, end):
        """For each target, whether a hit on these lines counts for it."""
        return [path == t["path"] and self._reaches(t, start, end) for t in self.targets]

    def scores(self, hits):
        """In the order of the kind's measures. NaN where one does not apply."""
        covers = [self.covers(hit.path, hit.start_line, hit.end_line) for hit in hits[:CUTOFF]]
        table = np.array(covers, bool).reshape(len(covers), len(self.targets))
        if self.kind == "questions":
            return [table[:1].any(), table[:5].any()]
        if self.kind == "issues":
            files = list(dict.fromkeys(hit.path for hit in hits))
            functions = table.any(axis=0).all() if self.targets else math.nan
            return [bool({*files[:1]} & {*self.files}), {*self.files} <= {*files[:5]}, functions]
        places = {int(column.argmax()) for column in table.T if column.any()}
        return [_gain(places) / _gain(range(min(len(self.targets), CUTOFF)))]

    def is_missed(self, hits):
        if self.kind == "issues":
            return not any(hit.path in self.files for hit in hits)
        return not any(any(self.covers(hit.path, hit.start_line, hit.end_line)) for hit in hits)

    def _reaches(self, target, start, end):
        first, last = target.get("start_line", 0), target.get("end_line", math.inf)
        if self.kind == "issues" and end > last + 1:
            return False
        return first - SLACK_LINES.get(self.kind, math.inf) <= start <= last and first <= end


def cases_of(suite):
    name = suite["name"]
    if "issues" in suite:
        project = name.rpartition("-")[0]
        return [
            Case(name, "issues", project, each["query"], each["functions"], each["files"])
            for each in suite["issues"]
        ]
    kind = next((kind for kind in MEASURES if name.endswith(f"-{kind}")), "topics")
    cases = []
    for each in suite["queries"]:
        targets = [*each["relevant"], *each.get("secondary", ())]
        files = [target["path"] for target in targets]
        cases.append(Case(name, kind, name.removesuffix(f"-{kind}"), each["query"], targets, files))
    return cases


@contextlib.contextmanager
def searcher_on(suite, with_vectors):
    with Engine(materialize(suite)) as engine:
        engine.catch_up("vectors" if with_vectors else "links")
        with engine.snapshot() as snapshot:
            yield Searcher(snapshot.corpus, snapshot.semantics if with_vectors else None)


def _gain(places):
    return sum(1 / math.log2(place + 2) for place in places)
