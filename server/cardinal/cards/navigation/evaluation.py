"""Measure how well a repository's own queries find their cards or files."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardinal.cards.deck import Deck
from cardinal.cards.jsontext import json_lines
from cardinal.cards.navigation.graph import CardGraph
from cardinal.cards.navigation.query import CardRanker
from cardinal.cards.sources import is_within

_EXAMPLE = '{"query": "price a visit", "expected": ["harbor.fee"]}'


class EvalQuery(NamedTuple):
    text: str
    # Card IDs, or paths of files and folders.
    expected: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Case:
    query: str
    expected: tuple[str, ...]
    actual: tuple[str, ...]
    # Of the first expected result, from 1.
    rank: int | None

    def passes_at(self, limit: int) -> bool:
        return self.rank is not None and self.rank <= limit


@dataclass(frozen=True, slots=True)
class Evaluation:
    cases: tuple[Case, ...]
    recall_at_1: float
    recall_at_5: float
    mean_reciprocal_rank: float
    ok: bool


def parse_queries(path: str, text: str) -> tuple[list[EvalQuery], list[str]]:
    """The queries of a JSONL file, and a message for each faulty line."""
    queries, errors = [], []
    for document in json_lines(text):
        if document.fault:
            errors.append(f"{path}:{document.fault[1].line}: {document.fault[0]}")
            continue
        record = document.value if isinstance(document.value, dict) else {}
        query, expected = record.get("query", ""), record.get("expected")
        is_list = isinstance(expected, list) and len(expected) > 0
        if is_list and all(
            isinstance(text, str) and text.strip() for text in (query, *record["expected"])
        ):
            queries.append(EvalQuery(query, tuple(record["expected"])))
        else:
            errors.append(f"{path}:{document.span().line}: A line must look like {_EXAMPLE}.")
    return queries, errors


def is_path(deck: Deck, expected: str) -> bool:
    """`main.py` has the shape of an ID too, so a card with that ID wins and then the disk."""
    if deck.resolve(expected).id in deck.by_id:
        return False
    return "/" in expected or "\\" in expected or os.path.exists(deck.root / expected)


def is_known(deck: Deck, expected: str) -> bool:
    return deck.resolve(expected).id in deck.by_id or os.path.exists(deck.root / expected)


def evaluate(
    graph: CardGraph,
    queries: Sequence[EvalQuery],
    files_found: Mapping[str, Sequence[str]],
    top: int = 5,
) -> Evaluation:
    """Rank IDs as `query` does. `files_found` has the best files for each query with a path.

    A query that expects both gets the better of its two ranks.
    """
    deck, ranker, top = graph.deck, CardRanker(graph), max(5, min(top, 100))
    cases = []
    for query, expected in queries:
        paths = [posixpath.normpath(e.replace("\\", "/")) for e in expected if is_path(deck, e)]
        ids = [deck.resolve(each).id for each in expected if not is_path(deck, each)]
        tries = []
        if ids:
            actual = tuple(match.card.id for match in ranker.rank(query, top))
            tries.append(Case(query, expected, actual, _rank([id in ids for id in actual])))
        if paths:
            actual = tuple(files_found[query][:top])
            hits = [any(is_within(found, path) for path in paths) for found in actual]
            tries.append(Case(query, expected, actual, _rank(hits)))
        cases.append(min(tries, key=lambda case: case.rank or top + 1))

    total = len(cases) or 1
    at_1, at_5 = (sum(case.passes_at(limit) for case in cases) / total for limit in (1, 5))
    reciprocal = sum(1 / case.rank for case in cases if case.rank) / total
    is_enough = at_1 >= deck.config.min_recall_at_1 and at_5 >= deck.config.min_recall_at_5
    return Evaluation(tuple(cases), at_1, at_5, reciprocal, is_enough or not cases)


def _rank(hits: list[bool]) -> int | None:
    return hits.index(True) + 1 if any(hits) else None
