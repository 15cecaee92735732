"""`cardinal eval`."""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from typing import Any

from cardinal.cli.cards.common import imports_for, print_lines
from cardinal.cli.output import print_json, warn
from cardinal.cli.reading import read
from cardinal.engine import Engine, Evaluation, SavedCards, find_card_root
from cardinal.errors import CardinalError, UsageError

# Several hits can lie in one file, so more are asked for than there are places.
_HITS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--file", help="the queries (default: the config's evaluation.queryFile)")
    parser.add_argument("--top", type=int, default=5, metavar="N", help="5 to 100 (default: 5)")


def run(args: argparse.Namespace) -> int:
    cards = SavedCards(find_card_root(args.root))
    plan = cards.plan_evaluation(args.file)
    is_runnable = plan.queries and not plan.errors
    for expected in plan.unknown if is_runnable else ():
        warn(f"{expected} is expected, but it is neither a card's ID nor a path.")
    imports = imports_for(cards) if is_runnable else {}
    found = _files_found(cards, plan.searches) if is_runnable else {}
    result = cards.evaluate(plan, found, args.top, imports)
    if args.json:
        print_json(_to_json(result, plan.errors, cards))
    elif plan.errors:
        print_lines(plan.errors, to_stderr=True)
    else:
        _print(result, cards, plan.path)
    return int(not result.ok)


def _files_found(cards: SavedCards, texts: Sequence[str]) -> dict[str, list[str]]:
    """The best files for each query."""

    def search(engine: Engine) -> dict[str, list[str]]:
        found = {}
        notes: dict[str, None] = {}
        for text in texts:
            try:
                answer = engine.search(text, _HITS)
            except UsageError as error:
                raise CardinalError(f"The query {text!r} cannot be run. {error}") from None
            found[text] = list(dict.fromkeys(hit.path for hit in answer.hits))
            notes |= dict.fromkeys(answer.notes)
        if notes:
            warn("\n".join([*notes, "Recall may be lower than with a whole index."]))
        return found

    # A gate must not depend on how far the vectors have got.
    return read(cards.root, "vectors", search) if texts else {}


def _print(result: Evaluation, cards: SavedCards, path: str) -> None:
    if not result.cases:
        warn(f"{path} holds no queries, so nothing was measured.")
    for case in result.cases:
        if not case.passes_at(1):
            label = f"rank {case.rank}" if case.passes_at(5) else "miss"
            query = json.dumps(case.query, ensure_ascii=False)
            expected, actual = ",".join(case.expected), ",".join(case.actual)
            print_lines([f"{label} {query} expected={expected} actual={actual}"], to_stderr=True)
    print(f"cases {len(result.cases)}")
    print(f"recall@1 {result.recall_at_1:.1%}\nrecall@5 {result.recall_at_5:.1%}")
    print(f"MRR {result.mean_reciprocal_rank:.3f}")
    if not result.ok:
        at_1, at_5 = cards.config.min_recall_at_1, cards.config.min_recall_at_5
        warn(f"The gate needs recall@1 of {at_1:.1%} and recall@5 of {at_5:.1%}.")


def _to_json(result: Evaluation, errors: Sequence[str], cards: SavedCards) -> dict[str, Any]:
    cases = [
        {
            "query": case.query,
            "expected": case.expected,
            "actual": case.actual,
            "rank": case.rank,
            "passAt1": case.passes_at(1),
            "passAt5": case.passes_at(5),
        }
        for case in result.cases
    ]
    metrics = {
        "total": len(cases),
        "recallAt1": result.recall_at_1,
        "recallAt5": result.recall_at_5,
        "meanReciprocalRank": result.mean_reciprocal_rank,
    }
    thresholds = {
        "queryFile": cards.config.query_file,
        "minimumRecallAt1": cards.config.min_recall_at_1,
        "minimumRecallAt5": cards.config.min_recall_at_5,
    }
    report = {"ok": result.ok, "errors": errors, "cases": cases}
    return {**report, "metrics": metrics, "thresholds": thresholds}
