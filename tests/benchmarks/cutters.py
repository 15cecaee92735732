"""Check that the templates' cutters take linear time on repeated openers.

Usage: python -m tests.benchmarks.cutters

A quadratic cutter needs sixteen times as long for four times the text.
"""

import gc
import random
import sys
import time

from cardinal.languages import language_for, load
from tests.templates.test_hostile import BITS, PATHS, text_of


def seconds(path, body):
    gc.collect()
    started = time.process_time()
    text = text_of(path, body)
    if cut := language_for(path, text).cut:
        load(cut)(path, text)
    return time.process_time() - started


def main():
    slow = []
    for path in PATHS:
        chance = random.Random(path)
        for unit in ["".join(chance.choices(BITS, k=chance.randint(1, 3))) for _ in range(12)]:
            if seconds(path, unit * 4000) > 0.1 + 10 * seconds(path, unit * 1000):
                slow.append((path, unit))
    print(f"{len(slow)} texts cost more than linear time", *slow, sep="\n")
    return bool(slow)


if __name__ == "__main__":
    sys.exit(main())
