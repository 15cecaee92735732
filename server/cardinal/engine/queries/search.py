"""Find code: by description, by likeness to other code, and by name."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.engine.cancelling import is_cancelled
from cardinal.errors import CardinalError
from cardinal.graph.answers import Target
from cardinal.languages import language_of
from cardinal.results import Result
from cardinal.search.results import Answer, Detail, Hit, LineMatches, Pattern
from cardinal.store import listings
from cardinal.syntax.facts import FIELD_KINDS
from cardinal.syntax.links.well_known import is_distinctive
from cardinal.workspace.paths import is_under
from cardinal.workspace.settings import load_settings

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot

_SUGGESTIONS = 3
_LEADING_FIELDS = 3
_NAME = re.compile(r"[\w.]+")


@dataclass(frozen=True, slots=True)
class Symbols(Result):
    hits: tuple[Hit, ...]
    # Qualified names that are close to the one asked for, when there is no hit.
    suggestions: tuple[str, ...]


def warm_up(snapshot: Snapshot) -> None:
    """Load the code, the pages and the entries that a first search would wait for."""
    from cardinal.search.preloading import preload

    preload(snapshot.corpus)
    search(snapshot, "read the file name", 10, explain=False)


def search(
    snapshot: Snapshot,
    query: str,
    limit: int,
    threshold: float | None = None,
    explain: bool = True,
    details: Collection[Detail] = (),
    is_shown: bool = True,
) -> Answer:
    """Hits that are not shown as rows are whole definitions, and have no count of their own."""
    from cardinal.search.searcher import Searcher

    if threshold is None:
        # A faulty settings file is reported in the status, and must not also stop every search.
        with contextlib.suppress(CardinalError):
            threshold = load_settings(snapshot.root).threshold
    searcher = Searcher(snapshot.corpus, snapshot.semantics, is_cancelled, is_shown)
    answer = searcher.search(query, limit, threshold, explain)
    if fields := _fields_named(snapshot, query.strip()):
        answer = replace(answer, hits=(*fields, *answer.hits)[:limit])
    return _finished(snapshot, answer, details, is_shown)


def _fields_named(snapshot: Snapshot, query: str) -> tuple[Hit, ...]:
    """Fields are not ranked, but lead when the query is their name, and no plain word."""
    from cardinal.search.symbols import look_up

    if not _NAME.fullmatch(query) or not (is_distinctive(query) or "." in query):
        return ()
    hits = look_up(snapshot.corpus, query, _LEADING_FIELDS, ".", partial=False)
    if any(hit.kind not in FIELD_KINDS for hit in hits):
        return ()
    exact = (hit for hit in hits if hit.role == "source" and query.endswith(hit.name))
    return tuple(replace(hit, score=1.0) for hit in exact)


def grep(snapshot: Snapshot, pattern: Pattern, filters: str, limit: int | None) -> LineMatches:
    from cardinal.search.exact import find_lines

    found = find_lines(snapshot.corpus, pattern, filters, limit, is_cancelled)
    unsearched = gaps.of_unsearched(found.skipped, found.unsearched) + gaps.of_masked(found.masked)
    return replace(found, gaps=gaps.of_index(snapshot.status) + unsearched)


def similar(
    snapshot: Snapshot,
    path: str,
    line: int | None,
    limit: int,
    threshold: float | None = None,
    details: Collection[Detail] = (),
) -> Answer:
    from cardinal.search.similar import similar

    answer = similar(snapshot.corpus, snapshot.semantics, path, line, limit, threshold)
    return _finished(snapshot, answer, details)


def similar_to(
    snapshot: Snapshot,
    typed: str,
    limit: int,
    threshold: float | None = None,
    details: Collection[Detail] = (),
) -> Answer:
    from cardinal.engine.targets import find_place

    return similar(snapshot, *find_place(snapshot, typed), limit, threshold, details)


def symbols(snapshot: Snapshot, name: str, limit: int, under: str, partial: bool) -> Symbols:
    from cardinal.search.symbols import look_up

    hits = look_up(snapshot.corpus, name, limit, under, partial)
    # A setting that is a variable or a field has been found as that.
    places = {(hit.path, hit.name_line) for hit in hits}
    keys = (key for key in snapshot.graph.keys_named(name) if (key.path, key.line) not in places)
    hits = (*hits, *(_key_hit(snapshot, key) for key in keys if is_under(key.path, under)))[:limit]
    near = () if hits or partial else look_up(snapshot.corpus, name, _SUGGESTIONS, under, True)
    unparsed = list(listings.failures(snapshot.db)) if snapshot.status.failures else []
    return Symbols(
        _with_own_dependents(snapshot, _without_false_leaves(snapshot, hits)),
        tuple(dict.fromkeys(hit.qualified_name for hit in near)),
        gaps=gaps.of_index(snapshot.status) + gaps.of_failures(unparsed),
    )


def _key_hit(snapshot: Snapshot, key: Target) -> Hit:
    end = key.column + len(key.name)
    return Hit(
        path=key.path,
        kind=key.kind,
        name=key.name,
        qualified_name=key.name,
        signature="",
        purpose="",
        language=language_of(key.path),
        role=snapshot.graph.role(key.path),
        lead_line=key.line,
        start_line=key.line,
        end_line=key.line,
        name_line=key.line,
        name_column=key.column,
        start_column=key.column,
        end_column=end,
        name_end_column=end,
        # It is not known here, and the widest makes a front end look at the line itself.
        char_bytes=4,
    )


def _finished(
    snapshot: Snapshot, answer: Answer, details: Collection[Detail], is_shown: bool = True
) -> Answer:
    status = snapshot.status
    hits = _without_false_leaves(snapshot, answer.hits)
    hits = _with_own_dependents(snapshot, hits) if is_shown else hits
    is_related = "tests" in details or "docs" in details
    found = gaps.of_graph(snapshot) if is_related else gaps.of_index(status)
    is_starting = status.state == "embedding" and bool(status.vectors) and not answer.semantic
    found += gaps.of_vectors(status, is_starting and bool(hits))
    if "matches" in details:
        hits = tuple(_with_matches(snapshot, hit, answer.plan.terms) for hit in hits)
    if is_related:
        related = [_with_related(snapshot, hit, details) for hit in hits]
        hits = tuple(hit for hit, _ in related)
        found += tuple(dict.fromkeys(gap for _, own in related for gap in own))
    return replace(answer, hits=hits, gaps=found)


def _without_false_leaves(snapshot: Snapshot, hits: Sequence[Hit]) -> tuple[Hit, ...]:
    """No dependents becomes "cannot tell" unless the file is surely a leaf."""
    unused = {hit.path for hit in hits if hit.dependents == 0}
    if unused and not gaps.of_graph(snapshot):
        unused = {path for path in unused if not _is_surely_leaf(snapshot, Target(path))}
    return tuple(replace(hit, dependents=None) if hit.path in unused else hit for hit in hits)


def _is_surely_leaf(snapshot: Snapshot, target: Target) -> bool:
    """Only for a graph without gaps. Typing brings up the same hits again and again."""
    known = snapshot.sure_leaves
    if target not in known:
        known[target] = snapshot.graph.is_leaf(target) and not gaps.of_target(snapshot, target)
    return known[target]


def _with_own_dependents(snapshot: Snapshot, hits: Sequence[Hit]) -> tuple[Hit, ...]:
    graph, is_whole = snapshot.graph, not gaps.of_graph(snapshot)

    def count(hit: Hit) -> int | None:
        if hit.kind == "file":
            return hit.dependents
        # The count goes by the name alone, which spares most hits a look-up.
        named = Target(hit.path, hit.qualified_name, hit.kind)
        if not is_whole or named.is_key or not gaps.is_followed(snapshot, named):
            return None
        if files := graph.dependent_count(named):
            return files
        # What only names its file, as a list of plugins does, may call anything in it.
        if hit.dependents is None or not (target := graph.target(hit.path, hit.qualified_name)):
            return None
        return 0 if _is_surely_leaf(snapshot, target) else None

    return tuple(
        hit if (n := count(hit)) is None else replace(hit, own_dependents=n) for hit in hits
    )


def _with_matches(snapshot: Snapshot, hit: Hit, terms: Collection[str]) -> Hit:
    from cardinal.search.excerpts import matching_lines

    return replace(hit, matches=tuple(matching_lines(snapshot.text(hit.path) or "", hit, terms)))


def _with_related(
    snapshot: Snapshot, hit: Hit, details: Collection[Detail]
) -> tuple[Hit, gaps.Gaps]:
    from cardinal.engine.queries.impact import find_tests

    graph, found = snapshot.graph, gaps.Gaps()
    target = graph.target(hit.path, hit.qualified_name) or graph.target(hit.path)
    if "tests" in details:
        tests, found = find_tests(graph, [target] if target else [])
        hit = replace(hit, tests=tuple(test.path for test in tests))
    if "docs" in details:
        citations = graph.docs(target) if target else []
        hit = replace(hit, docs=tuple(dict.fromkeys(each.path for each in citations)))
    return hit, found
