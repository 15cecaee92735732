"""Gather candidates. Each channel finds them its own way, and ranking then judges all alike."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from cardinal.search import cards, symbols
from cardinal.search.corpus import Candidate, Corpus, EntryIndex, Where, among
from cardinal.search.path_kinds import is_english_translation
from cardinal.search.planner import QueryPlan
from cardinal.search.scope import any_of
from cardinal.search.semantics import Neighbourhood, Semantics
from cardinal.search.syntax import ParsedQuery
from cardinal.store import vectors
from cardinal.store.database import get_meta
from cardinal.store.geometry import cosines, scan

NEIGHBOURS = 200
_DEFINITIONS = 400
# Of those, so many are ranked, and as many again where files of unwanted roles crowd the top.
KEPT = 80
_FILES = 15
_COPIES = 4
_CLUTTER = 3
# FTS5 scores every row that holds any term, so the commonest terms are left to the ranking.
_MAX_SCORED_ROWS = 3_000
# A scope up to this size is compared exactly. In a wider one, enough neighbours pass the filter.
_EXACT_SCAN_ENTRIES = 8_000


@dataclass(slots=True)
class Retrieved:
    """What the channels found."""

    candidates: list[Candidate] = field(default_factory=list)
    channels: list[str] = field(default_factory=list)
    matches: dict[Candidate, symbols.NameMatch] = field(default_factory=dict)
    card_scores: dict[Candidate, float] = field(default_factory=dict)
    similarities: dict[Candidate, float] = field(default_factory=dict)
    # For a long text, the cosines with its title. `similarities` has those with its prose.
    title_similarities: dict[Candidate, float] = field(default_factory=dict)
    # Candidates that only lend their file's signals to the others, and may not be returned.
    outside: set[Candidate] = field(default_factory=set)
    # What it takes to judge further entries in the same way.
    scope: Where = field(default_factory=Where)
    semantics: Semantics | None = None
    vector: bytes | None = None


def gather(
    corpus: Corpus,
    query: ParsedQuery,
    plan: QueryPlan,
    scope: Where,
    semantics: Semantics | None,
    neighbourhood: Callable[[], Neighbourhood | None],
    breadth: int,
    led_to: Sequence[Candidate],
) -> Retrieved:
    """`breadth` multiplies each channel's share, for a long list of results. `led_to` are the
    entries that leads point at."""
    retrieved = Retrieved(scope=scope, semantics=semantics)
    near = None
    for index in corpus.indexes:
        matches = _symbols(index, query, plan, scope)
        card_scores = cards.score_cards(corpus, index, query, plan, scope)
        by_text = _definitions(corpus, index, plan, scope, breadth * _DEFINITIONS)
        found = {
            "symbols": list(matches),
            "cards": list(card_scores),
            "leads": [each.id for each in led_to if each.file.index is index],
            "definitions": _best(corpus, index, plan, "e.id", by_text, breadth * KEPT),
            "files": _files(corpus, index, plan, scope, breadth * _FILES),
        }
        if not plan.terms and query.filters:
            found["filters"] = index.ids(scope, limit=breadth * _DEFINITIONS)
        # These load while the indexer is still looking for neighbours.
        loaded = _with_file_rows(index, {each for ids in found.values() for each in ids}, [])
        if near := usable(corpus, neighbourhood()):
            # Keys beyond those asked for are vectors that Chroma does not hold yet, in no order.
            is_ordered = len(near.keys) <= breadth * NEIGHBOURS
            if index is corpus.stored and not scope.values and is_ordered:
                found["vectors"] = _best(
                    corpus, index, plan, "e.vector_key", near.keys, breadth * KEPT
                )
            else:
                found["vectors"] = neighbours(corpus, index, near, scope, breadth * NEIGHBOURS)
            loaded = _with_file_rows(index, set(found["vectors"]), loaded)
        retrieved.channels += [n for n, ids in found.items() if ids and n not in retrieved.channels]

        file_rows = {each.id for each in loaded if each.is_file}
        allowed = (
            set(index.ids(among("e.id", file_rows) & scope, "")) if scope.values else file_rows
        )
        for candidate in loaded:
            retrieved.candidates.append(candidate)
            if candidate.id in matches:
                retrieved.matches[candidate] = matches[candidate.id]
            if candidate.id in card_scores:
                retrieved.card_scores[candidate] = card_scores[candidate.id]
            if candidate.id in file_rows and candidate.id not in allowed:
                retrieved.outside.add(candidate)
    retrieved.candidates.sort(key=lambda c: (c.file.path, c.start_line, c.id))
    if near and semantics:
        retrieved.vector = near.vector
        retrieved.similarities = similarities(corpus, semantics, near.vector, retrieved.candidates)
    return retrieved


def usable(corpus: Corpus, near: Neighbourhood | None) -> Neighbourhood | None:
    """None unless the query's vector and the stored ones come from the same model."""
    return near if near and near.model == get_meta(corpus.db, vectors.MODEL) else None


def neighbours(
    corpus: Corpus, index: EntryIndex, near: Neighbourhood, scope: Where, count: int
) -> list[int]:
    embedded = Where("e.vector_key IS NOT NULL") & scope
    if index is not corpus.stored:
        return index.ids(embedded, "", _EXACT_SCAN_ENTRIES)
    keys = near.keys
    if scope.values and len(passed := index.ids(among("e.vector_key", keys) & scope, "")) < count:
        rows = index.select("e.vector_key", embedded, "", _EXACT_SCAN_ENTRIES + 1)
        if len(rows) <= _EXACT_SCAN_ENTRIES or len(passed) < count // 4:
            if len(rows) > _EXACT_SCAN_ENTRIES:
                rows = index.select("e.vector_key", embedded)
            wanted = among("key", (row[0] for row in rows))
            stored = corpus.db.execute(
                f"SELECT key, vector FROM vectors WHERE {wanted.sql}", wanted.values
            )
            keys = scan(stored, near.vector, count)
    # Copies of one file share their keys, and only so many are worth ranking.
    holders, most = among("e.vector_key", keys) & scope, _COPIES * len(keys)
    ids = index.ids(holders, "", most + 1)
    return ids if len(ids) <= most else index.ids(holders, limit=most)


def similarities(
    corpus: Corpus, semantics: Semantics, vector: bytes, candidates: Sequence[Candidate]
) -> dict[Candidate, float]:
    blobs = vectors_of(corpus, semantics, candidates)
    return dict(zip(blobs, cosines(vector, list(blobs.values())), strict=True))


def vectors_of(
    corpus: Corpus, semantics: Semantics, candidates: Sequence[Candidate]
) -> dict[Candidate, bytes]:
    found = {each: each.vector for each in candidates if each.vector}
    unsaved = {
        each: each.vector_key
        for each in candidates
        if each.file.index is not corpus.stored and each.vector_key is not None
    }
    if unsaved:
        # Most of a buffer reads as its stored file does, and so has its vectors already.
        blobs = vectors.load(corpus.db, list(unsaved.values()))
        blobs |= semantics.embed({key: c.gist() for c, key in unsaved.items() if key not in blobs})
        found |= {each: blobs[key] for each, key in unsaved.items() if key in blobs}
    return found


def _best(
    corpus: Corpus,
    index: EntryIndex,
    plan: QueryPlan,
    column: str,
    ranked: Sequence[int],
    count: int,
) -> list[int]:
    """The first `count` entries by `column`'s place in `ranked`, and the first of wanted roles."""
    places = {value: place for place, value in enumerate(ranked)}
    rows = index.select(f"{column}, f.path, e.start_line, e.id, f.role", among(column, places))
    rows.sort(key=lambda row: (places[row[0]], row[1:]))
    clutter = [row for row in rows if corpus.is_clutter(row[1])]
    rows = [row for row in rows if not corpus.is_clutter(row[1])]
    clutter.sort(key=lambda row: not is_english_translation(row[1]))
    wanted = [row for row in rows if plan.distance_to(row[4]) == 0]
    kept = (*rows[: count // 2], *wanted[:count], *clutter[: max(_CLUTTER, count - len(rows))])
    return [row[3] for row in (*kept, *rows[: count - len(wanted[:count])])]


def _symbols(
    index: EntryIndex, query: ParsedQuery, plan: QueryPlan, scope: Where
) -> dict[int, symbols.NameMatch]:
    found: dict[int, symbols.NameMatch] = {}
    for name in plan.names:
        limit = 60 if plan.kind == "symbol" else 10
        exact = symbols.named(index, name, scope, limit)
        if plan.kind == "symbol" and not exact:
            exact = symbols.nearly_named(index, name, scope, query.is_open)
        found |= exact
    return found | symbols.files_named(index, query.text, scope)


def _definitions(
    corpus: Corpus, index: EntryIndex, plan: QueryPlan, scope: Where, limit: int
) -> list[int]:
    expression = _expression(plan, corpus.entries_with)
    where = scope & index.visible
    if not where.values:
        # Without the joins, FTS5 answers from its own tables.
        query = "SELECT rowid FROM entry_search WHERE entry_search MATCH ?"
    else:
        query = (
            "SELECT e.id FROM entry_search CROSS JOIN entries e ON e.id = entry_search.rowid"
            f" CROSS JOIN files f ON f.id = e.file_id WHERE entry_search MATCH ? AND ({where.sql})"
        )
    order = " ORDER BY bm25(entry_search, 4, 1, 1, 4) LIMIT ?"
    ids = [row[0] for row in index.db.execute(query + order, (expression, *where.values, limit))]
    every_term = any_of([form] for term in plan.terms for form in term.forms)
    if scope.values and len(ids) < limit and every_term != expression:
        # Inside a narrow scope, the common terms may be the only ones that match. They have so many
        # rows that listing the scope is quicker than testing each.
        query = (
            "SELECT rowid FROM entry_search WHERE entry_search MATCH ? AND +rowid IN (SELECT e.id"
            f" FROM entries e JOIN files f ON f.id = e.file_id WHERE {where.sql}){order}"
        )
        ids += [row[0] for row in index.db.execute(query, (every_term, *where.values, limit))]
    return ids


def _files(
    corpus: Corpus, index: EntryIndex, plan: QueryPlan, scope: Where, limit: int
) -> list[int]:
    where = scope & index.visible
    ids: list[int] = []
    rows = index.db.execute(
        "SELECT f.entry_id, f.role, f.path FROM (SELECT rowid, bm25(file_search) AS score"
        " FROM file_search WHERE file_search MATCH ? ORDER BY score LIMIT ?) s"
        " CROSS JOIN files f ON f.id = s.rowid LEFT JOIN entries e ON e.id = f.entry_id"
        f" WHERE {where.sql} ORDER BY score",
        (_expression(plan, corpus.files_with), -1 if scope.values else 20 * limit, *where.values),
    )
    # Tests and docs repeat a feature's words more than its code does, and must not crowd it out.
    others = 0
    for entry_id, role, path in rows:
        if corpus.is_clutter(path):
            continue
        others += role != "source"
        if role == "source" or others <= limit // 2:
            ids.append(entry_id)
        if len(ids) >= limit + min(others, limit // 2):
            break
    return ids


def _with_file_rows(index: EntryIndex, ids: set[int], loaded: list[Candidate]) -> list[Candidate]:
    """`loaded`, with the entries that it lacks and their files' own."""
    files = {each.file for each in loaded}
    added = index.load(ids - {each.id for each in loaded}, files)
    lacking = {each.file for each in added} - files - {each.file for each in added if each.is_file}
    return [*loaded, *added, *index.load([file.entry_id for file in lacking], lacking)]


def _expression(plan: QueryPlan, holders: Callable[[str], int]) -> str:
    found: set[str] = set()
    for term in plan.terms:
        own = [form for form in (*term.forms, *term.other_forms) if holders(form)]
        # The project may have another word for one that it lacks.
        found.update(own or islice((form for form, _ in term.related if holders(form)), 2))
    forms = sorted(found)
    chosen: list[str] = []
    rows = 0
    for form in sorted(forms, key=holders):
        rows += holders(form)
        if chosen and rows > _MAX_SCORED_ROWS:
            break
        chosen.append(form)
    return any_of([form] for form in chosen)
