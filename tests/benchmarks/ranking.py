"""Fit the ranking's weights, and score them on projects that the fit has not seen.

Usage: python -m tests.benchmarks.ranking [--text-only] [--without WORD] [SUITE.json ...]

The suites in `suites/` always take part. Paste the printed weights into `search/weights.py`. To try
a signal, measure it in `search/signals.py` and name it in a table there. Set CARDINAL_HOME to keep
the indexes between runs.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cardinal.search import confidence
from cardinal.search.searcher import ranking_of
from cardinal.search.weights import TEXT_ONLY, WITH_VECTORS
from tests.benchmarks.ranking_cases import MEASURES, Case, cases_of, searcher_on
from tests.benchmarks.ranking_fit import SHRINKAGE, choices_of, fit, fit_misses
from tests.benchmarks.search import SUITES

FOLDS = 5


class Outcome(NamedTuple):
    case: Case
    scores: list
    is_missed: bool
    is_weak: bool
    # None where a name or a lead decides.
    miss_cues: dict | None


def measured_cases(suites, with_vectors):
    for suite in suites:
        with searcher_on(suite, with_vectors) as searcher:
            for case in cases_of(suite):
                yield searcher, case, searcher.measure(case.query, case.rows)


def outcome_of(searcher, case, measured, weights):
    answer = searcher.answer(measured, case.rows, explain=False, weights=weights)
    is_open = measured.signals is not None and not confidence.is_pinned(measured)
    cues = confidence.miss_cues(measured, ranking_of(measured, weights)) if is_open else None
    is_missed = case.is_missed(answer.hits[: confidence.FIRST_ROWS])
    return Outcome(case, case.scores(answer.hits), is_missed, answer.weak, cues)


def summary(outcomes):
    """A line for each kind, with our suites and the given ones apart."""
    ours, groups = {path.stem for path in SUITES.rglob("*.json")}, defaultdict(list)
    for each in outcomes:
        source = "our" if each.case.suite in ours else "given"
        groups[each.case.kind, source].append(each)
    for (kind, source), group in sorted(groups.items()):
        means = np.nanmean([each.scores for each in group], axis=0)
        if MEASURES[kind] == ("NDCG@10",):
            suites = {each.case.suite for each in group}
            means = [
                np.mean([np.mean([e.scores for e in group if e.case.suite == s]) for s in suites])
            ]
        scores = ", ".join(f"{n} {m:.3f}" for n, m in zip(MEASURES[kind], means, strict=True))
        yield f"  {len(group):4} {source} {kind}: {scores}; {_weakness(group)}"
    yield f"  {len(outcomes):4} in all: {_weakness(outcomes)}"


def _weakness(outcomes):
    missed, weak = sum(e.is_missed for e in outcomes), sum(e.is_weak for e in outcomes)
    both = sum(each.is_missed and each.is_weak for each in outcomes)
    return f"{missed} missed, {weak} weak, {both} both"


def report(suites, with_vectors, like):
    current, lessons = [], []
    for searcher, case, measured in measured_cases(suites, with_vectors):
        current.append(outcome_of(searcher, case, measured, like))
        lessons.append((case, choices_of(case, measured, like)))
    print("Current weights", *summary(current), sep="\n", flush=True)

    # Projects are dealt out by kind, so that every fold keeps some of each.
    fold_of = {}
    for kind in reversed(MEASURES):
        projects = sorted({case.project for case, _ in lessons if case.kind == kind} - {*fold_of})
        fold_of |= {project: number % FOLDS for number, project in enumerate(projects)}
    fits = [
        fit([lesson for case, lesson in lessons if fold_of[case.project] != fold], like)
        for fold in range(FOLDS)
    ]
    left_out = [
        outcome_of(searcher, case, measured, fits[fold_of[case.project]])
        for searcher, case, measured in measured_cases(suites, with_vectors)
    ]
    print("Each project left out of its fit", *summary(left_out), sep="\n")
    judged = [(each.miss_cues, each.is_missed) for each in left_out if each.miss_cues]
    print(fit([lesson for _, lesson in lessons], like)._replace(miss=fit_misses(judged, like)))


def without(weights, word):
    """The weights less every signal that has the word in its name."""
    tables = {name: getattr(weights, name).items() for name in SHRINKAGE}
    kept = {name: {s: w for s, w in table if word not in s} for name, table in tables.items()}
    return weights._replace(**kept)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("suites", nargs="*", type=Path, metavar="SUITE.json")
    parser.add_argument("--text-only", action="store_true", help="fit the weights without vectors")
    parser.add_argument("--without", metavar="WORD", help="leave out the signals with this word")
    args = parser.parse_args()
    paths = {path.name: path for path in (*args.suites, *sorted(SUITES.rglob("*.json")))}
    suites = [json.loads(path.read_text("utf-8")) for path in paths.values()]
    like = TEXT_ONLY if args.text_only else WITH_VECTORS
    report(suites, not args.text_only, without(like, args.without) if args.without else like)


if __name__ == "__main__":
    main()
