"""Score the affected tests against measured coverage, and fit the trails' weights to it.

Usage: python -m tests.benchmarks.trails [--fit] [--leave-out] [--verbose] [TRUTH.json ...]

`--fit` prints the weights that it would change in `graph/weights.py` and `edge_kinds.py`.
`--leave-out` fits once without each project, and scores that project alone.
"""

import argparse
import contextlib
import dataclasses
import functools
import json
import os
import tempfile
from collections import Counter
from pathlib import Path

from cardinal import open_workspace
from cardinal.graph.affected import Ranker
from cardinal.graph.tables import LinkTables
from cardinal.graph.weights import WEIGHTS
from tests.benchmarks.corpus import materialize

TRUTHS = Path(__file__).with_name("graphs")
# The fit seeks precision, and pays this many times over for recall that is short of the aim.
RECALL_AIM, MISS_COST = 0.96, 3
# A step must gain this much to be taken, which keeps a weight from fitting a handful of pairs.
LEAST_GAIN = 0.003
# Each round tries each weight's odds multiplied and divided by one of these.
STEPS = (2.5, 1.6)
# Where the weights that the fit has moved stood before. A fit starts from here, so that a project
# which is left out has had no say in them.
UNFITTED = {
    ("by_kind", "dispatch"): 0.8,
    ("by_kind", "reference"): 0.85,
    ("class_share_of_override", None): 0.75,
    ("member", None): 0.1,
    ("start", None): 0.8,
    ("table", None): 0.3,
}
READS = (
    "owners_using",
    "edges_to",
    "edges_from",
    "owners",
    "is_runnable",
    "role",
    "extends_library",
)


class Project:
    def __init__(self, truth, db, root):
        self.name, self.scope = truth["name"], set(truth["scope"])
        self.tables = tables = LinkTables(db, root.name, {})
        # Only the weights differ between runs, so nothing is read twice.
        for name in READS:
            setattr(tables, name, functools.cache(getattr(tables, name)))
        for name in (
            "tests_matching",
            "tests_below",
            "names_starting",
            "files_with_stem",
            "has_keys",
        ):
            setattr(tables.stored, name, functools.cache(getattr(tables.stored, name)))
        self.cases = [(self._target(case), case) for case in truth["tests"]]

    def _target(self, case):
        defined = self.tables.definitions(case["path"])
        return next((each for each in defined if each.line == case["line"]), None)

    def tally(self, weights, verbose=False):
        ranker, counts = Ranker(self.tables, weights), Counter()
        for target, case in self.cases:
            tests = ranker.rank([target] if target else []).tests
            tests = [t for t in tests if t.path in self.scope and t.path != case["path"]]
            truth, found = set(case["files"]) - {case["path"]}, {test.path for test in tests}
            likely = {test.path for test in tests if test.is_likely}
            for group in ("all", "handlers") if case.get("entry") else ("all",):
                counts[group, "right"] += len(found & truth)
                counts[group, "found"] += len(found)
                counts[group, "true"] += len(truth)
            counts["likely", "right"] += len(likely & truth)
            counts["likely", "found"] += len(likely)
            counts["likely", "true"] += len(truth)
            counts["first", "right"] += bool(tests) and tests[0].path in truth
            counts["first", "found"] += bool(tests and truth)
            if verbose and found != truth:
                print(
                    f"  {case['path']}:{case['line']} {case['name']}: {len(found - truth)} wrong,"
                    f" {len(truth - found)} of {len(truth)} missed",
                    *sorted(truth - found)[:2],
                )
        return counts


def shares(counts, group):
    right = counts[group, "right"]
    return right / max(1, counts[group, "found"]), right / max(1, counts[group, "true"])


def merit(counts):
    def worth(group):
        precision, recall = shares(counts, group)
        return precision - MISS_COST * max(0, RECALL_AIM - recall)

    handlers = worth("handlers") if counts["handlers", "true"] else 0
    return worth("all") + 0.15 * handlers + 0.3 * shares(counts, "first")[0]


def report(name, counts):
    groups = [group for group in ("all", "handlers", "likely") if counts[group, "true"]]
    parts = ("{} {:.3f}/{:.3f}".format(group, *shares(counts, group)) for group in groups)
    print(f"{name:24}", *parts, f"first {shares(counts, 'first')[0]:.3f}", sep="  ", flush=True)


def constants(weights):
    """Each weight's name and value. A kind that carries no trail stays so."""
    for name, value in dataclasses.asdict(weights).items():
        if isinstance(value, dict):
            yield from (((name, kind), each) for kind, each in value.items() if each)
        else:
            yield (name, None), value


def changed(weights, constant, value):
    name, kind = constant
    value = {**getattr(weights, name), kind: value} if kind else value
    return dataclasses.replace(weights, **{name: value})


def fit(projects):
    def score(weights):
        return sum(merit(project.tally(weights)) for project in projects) / len(projects)

    best = WEIGHTS
    for constant, value in UNFITTED.items():
        best = changed(best, constant, value)
    best_score, inert = score(best), set()
    for step in STEPS:
        for constant, value in list(constants(best)):
            for factor in () if constant in inert else (step, 1 / step):
                odds = factor * value / (1 - value)
                tried = changed(best, constant, min(0.99, max(0.01, round(odds / (1 + odds), 2))))
                tried_score = score(tried)
                if tried_score == best_score:
                    inert.add(constant)
                    break
                if tried_score > best_score + LEAST_GAIN:
                    best, best_score = tried, tried_score
                    break
    return best


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truths", nargs="*", type=Path)
    for flag in ("--fit", "--leave-out", "--verbose"):
        parser.add_argument(flag, action="store_true")
    args = parser.parse_args()
    truths = [
        json.loads(path.read_bytes()) for path in args.truths or sorted(TRUTHS.glob("*.json"))
    ]
    with contextlib.ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        os.environ.update(CARDINAL_HOME=home, CARDINAL_MODEL="none", CARDINAL_LINGER="0")
        projects = []
        for truth in (each for each in truths if "tests" in each):
            engine = stack.enter_context(open_workspace(materialize(truth)))
            projects.append(Project(truth, stack.enter_context(engine.snapshot()).db, engine.root))
        run(projects, args)


def run(projects, args):
    print("Precision/recall of test files, and how often the first is right")
    weights = fit(projects) if args.fit else WEIGHTS
    for (name, kind), value in sorted(set(constants(weights)) - set(constants(WEIGHTS)), key=str):
        print(f"{name}[{kind}] = {value}" if kind else f"{name} = {value}")
    for project in projects:
        report(project.name, project.tally(weights, args.verbose))
    for project in projects if args.leave_out else ():
        others = [each for each in projects if each is not project]
        report(f"without {project.name}", project.tally(fit(others)))


if __name__ == "__main__":
    main()
