"""Score a few small pinned suites through the engine, and fail if a score has dropped.

Usage: python -m tests.benchmarks.ranking_gate

It downloads two small projects and the default model. After a gain, raise the floors.
"""

import os
import sys
import tempfile

from tests.benchmarks.search import SUITES, scores_of, worded

# In the order of each kind's measures. Vectors differ in their last bits between processors, so a
# floor lies about one query below the score that was measured.
FLOORS = {
    "jinja2": (0.94,),
    "jinja2-intents": (0.24,),
    "jinja2-issues": (0.74, 0.91, 0.91),
    "django-helpdesk-questions": (0.66, 0.87),
}


def main():
    drops = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ.setdefault("CARDINAL_HOME", home)
        os.environ["CARDINAL_LINGER"] = "0"
        for name, floors in FLOORS.items():
            kind, scores = scores_of(SUITES / f"{name}.json")
            print(f"{name}: {worded(kind, scores)}", flush=True)
            if not (scores >= floors).all():
                drops.append(f"{name} must reach {worded(kind, floors)}.")
    if drops:
        sys.exit("\n".join(["Search has become less accurate.", *drops]))


if __name__ == "__main__":
    main()
