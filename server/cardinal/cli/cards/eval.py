"""`cardinal eval`."""

from __future__ import annotations

import argparse
import json
import os
from collections.abc import Sequence
from typing import Any

from cardinal.cards.deck import Deck
from cardinal.cards.loader import load_deck
from cardinal.cards.navigation.evaluation import (
    EvalQuery,
    Evaluation,
    evaluate,
    is_path,
    parse_queries,
)
from cardinal.cards.navigation.graph import CardGraph
from cardinal.cards.sources import read_control_file
from cardinal.cli.cards.common import card_root, linked_graph, print_lines
from cardinal.cli.output import print_json, warn
from cardinal.cli.reading import read
from cardinal.engine import Engine
from cardinal.errors import CardinalError, UsageError

# Several hits can lie in one file, so more are asked for than there are places.
_HITS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--file", help="the queries (default: the config's evaluation.queryFile)")
    parser.add_argument("--top", type=int, default=5, metavar="N", help="5 to 100 (default: 5)")


def run(args: argparse.Namespace) -> int:
    deck = load_deck(card_root(args))
    path = args.file or deck.config.query_file
    text = read_control_file(deck.root, path)
    if text is None and args.file:
        raise UsageError(f"{path} does not exist. Paths are relative to {deck.root}.")
    queries, errors = parse_queries(path, text or "")
    if errors:
        result = Evaluation((), 0, 0, 0, ok=False)
    else:
        _warn_of_unknown(deck, queries)
        graph = linked_graph(deck) if queries else CardGraph(deck)
        result = evaluate(graph, queries, _files_found(deck, queries), args.top)
    if args.json:
        print_json(_to_json(result, errors, deck))
    elif errors:
        print_lines(errors, to_stderr=True)
    else:
        _print(result, deck, path)
    return int(not result.ok)


def _warn_of_unknown(deck: Deck, queries: Sequence[EvalQuery]) -> None:
    """A misspelt expectation would otherwise pass for poor ranking."""
    for expected in dict.fromkeys(each for query in queries for each in query.expected):
        if deck.resolve(expected).id not in deck.by_id and not os.path.exists(deck.root / expected):
            warn(f"{expected} is expected, but it is neither a card's ID nor a path.")


def _files_found(deck: Deck, queries: Sequence[EvalQuery]) -> dict[str, list[str]]:
    """The best files for each query that expects a path."""
    texts = [query.text for query in queries if any(is_path(deck, e) for e in query.expected)]

    def search(engine: Engine) -> dict[str, list[str]]:
        if engine.status.reason:
            warn(f"{engine.status.reason}\nRecall may be lower than with a whole index.")
        found = {}
        for text in texts:
            try:
                hits = engine.search(text, _HITS).hits
            except UsageError as error:
                raise CardinalError(f"The query {text!r} cannot be run. {error}") from None
            found[text] = list(dict.fromkeys(hit.path for hit in hits))
        return found

    # A gate must not depend on how far the vectors have got.
    return read(deck.root, "vectors", search) if texts else {}


def _print(result: Evaluation, deck: Deck, path: str) -> None:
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
        at_1, at_5 = deck.config.min_recall_at_1, deck.config.min_recall_at_5
        warn(f"The gate needs recall@1 of {at_1:.1%} and recall@5 of {at_5:.1%}.")


def _to_json(result: Evaluation, errors: list[str], deck: Deck) -> dict[str, Any]:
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
        "queryFile": deck.config.query_file,
        "minimumRecallAt1": deck.config.min_recall_at_1,
        "minimumRecallAt5": deck.config.min_recall_at_5,
    }
    report = {"ok": result.ok, "errors": errors, "cases": cases}
    return {**report, "metrics": metrics, "thresholds": thresholds}
