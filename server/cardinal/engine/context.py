"""Search for a task, and pack the answer."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from cardinal.context import MAX_BUDGET
from cardinal.context.formats import FORMATS
from cardinal.context.packer import CANDIDATES, Packer
from cardinal.context.results import Context, FormatName, Place, Relation
from cardinal.engine.caveats import search_caveats
from cardinal.engine.impact import first_in_each_file
from cardinal.engine.usage import callees, callers
from cardinal.errors import UsageError
from cardinal.search.results import Answer, Hit

if TYPE_CHECKING:
    from cardinal.engine.facade import Engine
    from cardinal.graph.view import Graph

_WEAK = "These matches are weak: nothing here resembles the task closely."


def context(engine: Engine, task: str, budget: int, format: FormatName, explain: bool) -> Context:
    if not 1 <= budget <= MAX_BUDGET:
        raise UsageError(f"The budget is 1 to {MAX_BUDGET:,} tokens, not {budget}.")
    if format not in FORMATS:
        raise UsageError(f"The format is one of {', '.join(FORMATS)}, not {format!r}.")
    # Taken first, so that an answer from an unfinished index is never labelled complete.
    notes = search_caveats(engine.status)
    return pack(engine, engine.search(task, CANDIDATES), budget, notes, format, explain)


def pack(
    engine: Engine,
    answer: Answer,
    budget: int,
    notes: Sequence[str] = (),
    format: FormatName = "markdown",
    explain: bool = False,
) -> Context:
    with engine.snapshot() as snapshot:
        links_of = partial(_links, snapshot.graph)
        packer = Packer(snapshot.corpus, snapshot.text, links_of, answer, FORMATS[format](explain))
        return packer.pack(budget, [*notes, _WEAK] if answer.weak and answer.hits else notes)


def _links(graph: Graph, hit: Hit) -> dict[Relation, list[Place]]:
    """Only what is certain. A caller's place is its call, and a callee's is its definition."""
    target = graph.target(hit.path, "" if hit.kind == "file" else hit.qualified_name)
    if target is None or graph.coverage(hit.path) == "unsupported":
        return {}
    sites = (call.sites[0] for call in callers(graph, target) if call.certain)
    called = (call.other for call in callees(graph, target) if call.certain and target.name)
    tests = () if hit.role == "test" else graph.tests(target, quick=True)
    cases = (graph.target(test.path, test.name) or graph.target(test.path) for test in tests)
    mentions = first_in_each_file(graph.docs(target))
    links: dict[Relation, list[Place]] = {
        "callers": [Place(site.path, site.line, site.owner) for site in sites if not site.is_test],
        "callees": [Place(each.path, each.line, each.name) for each in called],
        "tests": [Place(case.path, case.line, case.name) for case in cases if case],
        "docs": [Place(use.path, use.line, use.owner) for use in mentions],
    }
    return {relation: places for relation, places in links.items() if places}
