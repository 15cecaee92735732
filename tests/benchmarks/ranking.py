"""Fit the ranking's weights, and score them on projects that the fit has not seen.

Usage: python -m tests.benchmarks.ranking [--text-only] [--ablate] [SUITE.json ...]

The suites in `suites/` always take part. Paste the printed weights into `search/weights.py`. To try
a signal, measure it in `search/signals.py` and name it in a table there. Set CARDINAL_HOME to keep
the indexes between runs.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import mean

import numpy as np

from cardinal.search.weights import TEXT_ONLY, WITH_VECTORS, Weights
from tests.benchmarks.ranking_cases import KINDS, cases_of

SUITES = Path(__file__).with_name("suites")
FOLDS = 4
# Intents are written for sampled functions of some length, one or two to a file. Left free, the fit
# would learn that, and bury the classes, one-liners and large files that people also look for.
BOUNDS = {"no function": 2.0, "short": 2.5, "file size": 3.0}
SHRINKAGE = 0.04
CUE_SHRINKAGE = 0.3


def fit(cases, like):
    """Weights for the same signals as in `like`."""
    cases = [case for case in cases if case.signals]
    topics, intents = [], []
    for case in cases:
        if case.kind == "intents":
            intents.append((_table(case, like.intent), case.covers.any(axis=1)))
        else:
            firsts = np.unique(case.signals.file_of, return_index=True)[1]
            topics.append((_table(case, like.topic)[firsts], case.in_target_file[firsts]))
    # Telling a description from a topic is a choice between two rows: the cues, and nothing.
    readings = []
    for case in cases:
        if case.plan.kind != "symbol":
            cues = np.array([case.signals.cues.get(cue, 1.0) for cue in like.cues])
            is_intent = case.kind == "intents"
            readings.append((np.array([cues, 0 * cues]), np.array([is_intent, not is_intent])))
    return Weights(
        _fit_choices(topics, list(like.topic), {}, SHRINKAGE),
        _fit_choices(intents, list(like.intent), BOUNDS, SHRINKAGE),
        _fit_choices(readings, list(like.cues), {}, CUE_SHRINKAGE),
    )


def held_out(cases, like):
    """Each case's NDCG under weights that were fitted without its project."""
    projects = sorted({case.project for case in cases})
    fold_of = {project: number % FOLDS for number, project in enumerate(projects)}
    fits = [fit([c for c in cases if fold_of[c.project] != fold], like) for fold in range(FOLDS)]
    return [case.ndcg(fits[fold_of[case.project]]) for case in cases]


def summary(cases, scores):
    """The mean over suites of each kind, with ours and the given ones apart."""
    suites = defaultdict(lambda: defaultdict(list))
    for case, score in zip(cases, scores, strict=True):
        source = "our" if (SUITES / f"{case.suite}.json").exists() else "given"
        suites[source, KINDS.index(case.kind)][case.suite].append(score)
    return ", ".join(
        f"{source} {KINDS[kind]} {mean(map(mean, suites[source, kind].values())):.3f}"
        for source, kind in sorted(suites)
    )


def without(weights, *words):
    """The weights less every signal that has one of these words in its name."""
    topic, intent = (
        {name: weight for name, weight in table.items() if not any(w in name for w in words)}
        for table in (weights.topic, weights.intent)
    )
    return Weights(topic, intent, weights.cues)


def report(cases, current, ablate):
    print(f"{'current weights':24}", summary(cases, [case.ndcg(current) for case in cases]))
    print(f"{'projects left out':24}", summary(cases, held_out(cases, current)))
    if ablate:
        for words in (
            ["meaning", "file matches"],
            ["file text", "file focus"],
            ["words"],
            ["file name"],
            ["file role"],
            ["file size", "no function", "short"],
        ):
            scores = held_out(cases, without(current, *words))
            print(f"{'no ' + words[0]:24}", summary(cases, scores))
        for reading, odds in (("topic", -30), ("description", 30)):
            scores = [case.ndcg(current._replace(cues={"always": odds})) for case in cases]
            print(f"{'always a ' + reading:24}", summary(cases, scores))
    print(fit(cases, current))


def _table(case, names):
    return np.array([case.signals.columns[name] for name in names]).T


def _fit_choices(choices, names, bounds, shrinkage):
    """Newton's method on the likelihood of the right rows, under a softmax over each table."""
    choices = [(table, right) for table, right in choices if right.any()]
    rows = np.concatenate([table for table, _ in choices])
    wanted = np.concatenate([right / right.sum() for _, right in choices])
    sizes = [len(table) for table, _ in choices]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    limits = np.array([bounds.get(name, np.inf) for name in names])
    weights = np.zeros(len(names))
    for _ in range(50):
        scores = rows @ weights
        chances = np.exp(scores - np.maximum.reduceat(scores, starts)[owner])
        chances /= np.add.reduceat(chances, starts)[owner]
        slope = rows.T @ (chances - wanted) + shrinkage * weights
        free = (np.abs(weights) < limits) | (slope * weights > 0)
        weighted = rows[:, free] * chances[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = weighted.T @ rows[:, free] - means.T @ means + shrinkage * np.eye(free.sum())
        step = np.linalg.solve(curvature, slope[free])
        weights[free] -= step / max(1, np.abs(step).max() / 3)
        weights = weights.clip(-limits, limits)
        if np.abs(step).max() < 0.01:
            break
    return dict(zip(names, weights.round(1).tolist(), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("suites", nargs="*", type=Path, metavar="SUITE.json")
    parser.add_argument("--text-only", action="store_true", help="fit the weights without vectors")
    parser.add_argument("--ablate", action="store_true", help="also leave out each signal")
    args = parser.parse_args()
    paths = [*sorted(SUITES.glob("*.json")), *args.suites]
    cases = [case for path in paths for case in cases_of(path, not args.text_only)]
    report(cases, TEXT_ONLY if args.text_only else WITH_VECTORS, args.ablate)


if __name__ == "__main__":
    main()
