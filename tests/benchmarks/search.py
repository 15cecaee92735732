"""Score the shipped search: NDCG@10, averaged over the projects of each group of suites.

Usage: python -m tests.benchmarks.search [SUITE.json ...]

A hit counts if it overlaps a labelled target; for a description of one function, only if it opens
at that function. The weights were fitted on these suites: `ranking` scores each project with
weights that have not seen it. Set CARDINAL_HOME to keep the indexes between runs, and
CARDINAL_MODEL=none to score text search alone.
"""

import argparse
import json
import math
from collections import defaultdict
from pathlib import Path
from statistics import mean

from cardinal import open_workspace
from tests.benchmarks.corpus import materialize

SUITES = Path(__file__).with_name("suites")
CUTOFF = 10
# How far below a hit's first line the described function may start.
OPENING_LINES = 3


def ndcg(hits, query, is_description):
    """Each target is credited at the first hit that covers it."""

    def covers(hit, target):
        end = min(hit.end_line, hit.start_line + OPENING_LINES) if is_description else hit.end_line
        first, last = target.get("start_line", 0), target.get("end_line", math.inf)
        return hit.path == target["path"] and hit.start_line <= last and first <= end

    def gain(places):
        return sum(1 / math.log2(place + 2) for place in places)

    targets = [*query["relevant"], *query.get("secondary", ())]
    places = {next((at for at, hit in enumerate(hits) if covers(hit, t)), None) for t in targets}
    return gain(places - {None}) / gain(range(min(len(targets), CUTOFF)))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("suites", nargs="*", type=Path, metavar="SUITE.json")
    groups = defaultdict(list)
    for path in parser.parse_args().suites or sorted(SUITES.rglob("*.json")):
        suite = json.loads(path.read_bytes())
        kind = suite["name"].rpartition("-")[2]
        group = kind if kind in ("intents", "changes", "questions") else "topics"
        with open_workspace(materialize(suite), wait=True) as engine:
            score = mean(
                ndcg(engine.search(query["query"], CUTOFF).hits, query, kind == "intents")
                for query in suite["queries"]
            )
        print(f"{suite['name']:30}{score:.3f}", flush=True)
        groups[f"{group}, small projects" if path.parent.name == "small" else group].append(score)
    print()
    for group, scores in sorted(groups.items()):
        print(f"{group:30}{mean(scores):.3f}  ({len(scores)} projects)")


if __name__ == "__main__":
    main()
