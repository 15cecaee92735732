"""Search for a task, and pack the answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from cardinal.context import MAX_BUDGET
from cardinal.context.formats import FORMATS
from cardinal.context.packer import CANDIDATES, Packer
from cardinal.context.results import Context, FormatName, Place, Relation
from cardinal.engine import gaps
from cardinal.engine.queries.impact import find_tests, first_in_each_file
from cardinal.engine.queries.search import search
from cardinal.engine.queries.usage import callees, callers
from cardinal.errors import UsageError
from cardinal.graph.answers import AffectedTest, Target
from cardinal.search.limits import MAX_QUERY_CHARS
from cardinal.search.results import Hit

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot
    from cardinal.graph.graph import Graph

_MATCHING_TESTS = 30
# Reasons for a test that show no use of the hit.
_GUESSES = ("imports", "mentions", "naming", "loads")


def context(
    snapshot: Snapshot, task: str, budget: int, format: FormatName, explain: bool
) -> Context:
    if type(budget) is not int or not 1 <= budget <= MAX_BUDGET:
        raise UsageError(f"The budget is 1 to {MAX_BUDGET:,} tokens, not {budget!r}.")
    if format not in FORMATS:
        raise UsageError(f"The format is one of {', '.join(FORMATS)}, not {format!r}.")
    answer = search(snapshot, task, CANDIDATES, is_shown=False)
    among_tests = f"is:test {task}"[:MAX_QUERY_CHARS]
    tests = search(snapshot, among_tests, _MATCHING_TESTS, is_shown=False).hits

    def links_of(hit: Hit) -> dict[Relation, list[Place]]:
        return _links(snapshot.graph, hit, tests)

    packer = Packer(snapshot.corpus, snapshot.text, links_of, answer, FORMATS[format](explain))
    packed = packer.pack(budget, list(dict.fromkeys(answer.gaps + gaps.of_graph(snapshot))))
    return replace(packed, weak=answer.weak)


def _links(graph: Graph, hit: Hit, matching_tests: Sequence[Hit]) -> dict[Relation, list[Place]]:
    """Only what is certain. A caller's place is its call, and a callee's is its definition."""
    target = graph.target(hit.path, "" if hit.kind == "file" else hit.qualified_name)
    if target is None or graph.coverage(hit.path) == "unsupported":
        return {}
    sites = (call.sites[0] for call in callers(graph, target) if call.certain)
    called = (call.other for call in callees(graph, target) if call.certain and target.name)
    citations = first_in_each_file(graph.docs(target))
    links: dict[Relation, list[Place]] = {
        "callers": [Place(site.path, site.line, site.owner) for site in sites if not site.is_test],
        "callees": [Place(each.path, each.line, each.name) for each in called],
        "tests": [] if hit.role == "test" else _tests(graph, target, matching_tests),
        "docs": [Place(use.path, use.line, use.owner) for use in citations],
    }
    return {relation: places for relation, places in links.items() if places}


def _tests(graph: Graph, target: Target, matching: Sequence[Hit]) -> list[Place]:
    """One test from each affected file: direct callers, then those that match the task.

    Most of a framework's tests reach most of its code somehow, so distance alone tells little.
    """
    best: dict[str, tuple[int, Hit]] = {}
    for rank, hit in enumerate(matching):
        if hit.kind in ("function", "method"):
            best.setdefault(hit.path, (rank, hit))

    def ranked(test: AffectedTest) -> tuple[int, Place]:
        if test.reason != "calls" and test.path in best:
            rank, hit = best[test.path]
            return rank, Place(hit.path, hit.start_line, hit.qualified_name)
        case = graph.target(test.path, test.name) or Target(test.path)
        rank = -1 if test.reason == "calls" else len(matching)
        return rank, Place(case.path, case.line, case.name)

    affected, _ = find_tests(graph, [target])
    likely = (test for test in affected if test.reason not in _GUESSES or test.path in best)
    return [place for _, place in sorted(map(ranked, likely), key=lambda pair: pair[0])]
