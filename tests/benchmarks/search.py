"""Score the shipped search through the engine, averaged over the projects of each group of suites.

Usage: python -m tests.benchmarks.search [SUITE.json ...]

A hit counts if it overlaps a labelled target; for a description of one function, only if it opens
at that function. The weights were fitted on these suites: `ranking` scores each project with
weights that have not seen it. Set CARDINAL_HOME to keep the indexes between runs, and
CARDINAL_MODEL=none to score text search alone.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from cardinal import open_workspace
from tests.benchmarks.corpus import materialize
from tests.benchmarks.ranking_cases import MEASURES, cases_of

SUITES = Path(__file__).with_name("suites")


def scores_of(path):
    """The suite's kind, and its mean for each of that kind's measures."""
    suite = json.loads(path.read_bytes())
    cases = cases_of(suite)
    with open_workspace(materialize(suite), wait=True) as engine:
        scores = [case.scores(engine.search(case.query, case.rows).hits) for case in cases]
    return cases[0].kind, np.nanmean(scores, axis=0)


def worded(kind, scores):
    return ", ".join(f"{n} {s:.3f}" for n, s in zip(MEASURES[kind], scores, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("suites", nargs="*", type=Path, metavar="SUITE.json")
    groups = defaultdict(list)
    for path in parser.parse_args().suites or sorted(SUITES.rglob("*.json")):
        kind, scores = scores_of(path)
        print(f"{path.stem:30}{worded(kind, scores)}", flush=True)
        groups[kind, ", small projects" * (path.parent.name == "small")].append(scores)
    print()
    for (kind, size), rows in sorted(groups.items()):
        print(f"{kind + size:30}{worded(kind, np.mean(rows, axis=0))}  ({len(rows)} projects)")


if __name__ == "__main__":
    main()
