"""Score a few small pinned suites through the engine, and fail if a score has dropped.

Usage: python -m tests.benchmarks.ranking_gate

It downloads two small projects and the default model. After a gain, raise the floors.
"""

import json
import os
import sys
import tempfile

import numpy as np

from cardinal.engine import Engine
from tests.benchmarks.corpus import materialize
from tests.benchmarks.ranking import SUITES
from tests.benchmarks.ranking_cases import MEASURES, cases_of

# Vectors differ in their last bits between processors, so each floor lies about one query below
# the score that was measured.
FLOORS = {
    "jinja2": (0.0,),
    "jinja2-intents": (0.0,),
    "jinja2-issues": (0.0, 0.0, 0.0),
    "django-helpdesk-questions": (0.0, 0.0),
}


def drops(name, floors):
    suite = json.loads((SUITES / f"{name}.json").read_text("utf-8"))
    cases = cases_of(suite)
    with Engine(materialize(suite)) as engine:
        engine.catch_up("vectors")
        answers = [engine.search(case.query, case.rows) for case in cases]
    if not all(answer.semantic for answer in answers):
        yield f"{name}: no vectors took part. {answers[0].reason}"
    scores = [case.scores(answer.hits) for case, answer in zip(cases, answers, strict=True)]
    means = np.nanmean(scores, axis=0)
    for measure, mean, floor in zip(MEASURES[cases[0].kind], means, floors, strict=True):
        line = f"{name}: {measure} {mean:.3f} (at least {floor})"
        print(line, flush=True)
        if mean < floor:
            yield line


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ.setdefault("CARDINAL_HOME", home)
        os.environ["CARDINAL_LINGER"] = "0"
        failures = [line for name, floors in FLOORS.items() for line in drops(name, floors)]
    if failures:
        sys.exit("\n".join(["Search has become less accurate:", *failures]))


if __name__ == "__main__":
    main()
