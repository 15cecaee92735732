"""Gather candidates. Each channel finds them its own way, and ranking then judges all alike."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from cardinal.search import cards, symbols
from cardinal.search.candidates import PLACE, Candidate
from cardinal.search.corpus import Brief, Corpus, EntryIndex, Where, among, briefs
from cardinal.search.path_kinds import is_english_translation
from cardinal.search.planner import QueryPlan
from cardinal.search.postings import NAME_WEIGHT
from cardinal.search.scope import ROLES, any_of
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


class _LoadedEntries:
    """The entries of one index that one search has looked at, so that each is one object."""

    def __init__(self, index: EntryIndex) -> None:
        self._index = index
        self._by_id: dict[int, Candidate] = {}

    def each(self, ids: Collection[int]) -> list[Candidate]:
        """In the order of `ids`."""
        by_id = self._by_id
        if missing := [each for each in ids if each not in by_id]:
            files = (each.file for each in by_id.values())
            by_id |= {each.id: each for each in self._index.load(missing, files)}
        return [by_id[each] for each in ids]

    def with_file_rows(self, ids: Iterable[int]) -> set[Candidate]:
        found = self.each(set(ids))
        return {*found, *self.each({each.file.entry_id for each in found})}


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
        # These load while the indexer is still looking for neighbours.
        loaded = _LoadedEntries(index)
        found = {
            "symbols": list(matches),
            "cards": list(card_scores),
            "leads": [each.id for each in led_to if corpus.index_of(each.file) is index],
            "definitions": _best(corpus, plan, by_text, breadth * KEPT),
            "files": _files(corpus, index, plan, scope, breadth * _FILES),
        }
        if not plan.terms and query.filters:
            found["filters"] = index.ids(scope, limit=breadth * _DEFINITIONS)
        chosen = loaded.with_file_rows(each for ids in found.values() for each in ids)
        if near := usable(corpus, neighbourhood()):
            if index is corpus.stored and not scope.values:
                by_meaning = index.briefs_by_vector(near.keys)
                found["vectors"] = _best(corpus, plan, by_meaning, breadth * KEPT)
            else:
                found["vectors"] = neighbours(corpus, index, near, scope, breadth * NEIGHBOURS)
            chosen |= loaded.with_file_rows(found["vectors"])
        retrieved.channels += [n for n, ids in found.items() if ids and n not in retrieved.channels]

        retrieved.candidates += chosen
        retrieved.matches |= zip(loaded.each(matches), matches.values(), strict=True)
        retrieved.card_scores |= zip(loaded.each(card_scores), card_scores.values(), strict=True)
        if scope.values:
            file_rows = {each.id: each for each in chosen if each.is_file}
            allowed = index.ids(among("e.id", file_rows) & scope, "")
            retrieved.outside.update(file_rows[each] for each in file_rows.keys() - allowed)
    retrieved.candidates.sort(key=PLACE)
    if near and semantics:
        retrieved.vector = near.vector
        retrieved.similarities = similarities(corpus, semantics, near.vector, retrieved.candidates)
    return retrieved


def start_look_up(
    corpus: Corpus, semantics: Semantics | None, text: str, count: int
) -> Callable[[], Neighbourhood | None]:
    """As `Semantics.nearest`. Vectors that are in memory are compared here, which is quicker."""
    if not semantics or not any(map(str.isalnum, text)):
        return lambda: None
    if not (table := semantics.keeps_vectors and corpus.vector_table):
        return semantics.nearest(text, count)
    embedded = semantics.nearest(text, 0)

    @cache
    def result() -> Neighbourhood | None:
        near = usable(corpus, embedded())
        return near._replace(keys=table.nearest(near.vector, count)) if near else None

    return result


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
    corpus.load_vectors(candidates)
    found = {each: each.vector for each in candidates if each.vector}
    unsaved = {
        each: each.vector_key
        for each in candidates
        if not each.vector and not each.file.is_stored and each.vector_key is not None
    }
    if unsaved:
        blobs = semantics.embed({key: corpus.gist(each) for each, key in unsaved.items()})
        found |= {each: blobs[key] for each, key in unsaved.items() if key in blobs}
    return found


def _best(corpus: Corpus, plan: QueryPlan, ordered: Iterable[Brief], count: int) -> list[int]:
    """The first `count` entries, and the first of wanted roles."""
    roles = [role for role in ROLES if plan.distance_to(role) == 0]
    clutter_paths = corpus.paths.clutter
    plain: list[int] = []
    wanted: list[int] = []
    clutter: dict[int, str] = {}
    for entry_id, path, role in ordered:
        if path in clutter_paths:
            clutter[entry_id] = path
        elif len(wanted) < count:
            plain.append(entry_id)
            if role in roles:
                wanted.append(entry_id)
        elif not clutter_paths:
            break  # The rest could only add clutter.
    english_first = sorted(clutter, key=lambda each: not is_english_translation(clutter[each]))
    kept = english_first[: max(_CLUTTER, count - len(plain))]
    return [*plain[: count // 2], *wanted, *kept, *plain[: count - len(wanted)]]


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
) -> Iterable[Brief]:
    terms = _scored_terms(plan, corpus.entries_with)
    if not scope.values and (postings := index.postings):
        return briefs(postings.best_entries(terms, limit, index.hidden))
    expression = any_of([term] for term in terms)
    where = scope & index.visible
    if not where.values:
        # Without the joins, FTS5 answers from its own tables.
        query = "SELECT rowid FROM entry_search WHERE entry_search MATCH ?"
    else:
        query = (
            "SELECT e.id FROM entry_search CROSS JOIN entries e ON e.id = entry_search.rowid"
            f" CROSS JOIN files f ON f.id = e.file_id WHERE entry_search MATCH ? AND ({where.sql})"
        )
    order = f" ORDER BY bm25(entry_search, {NAME_WEIGHT}, 1, 1, {NAME_WEIGHT}) LIMIT ?"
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
    return index.briefs_by_id(ids)


def _files(
    corpus: Corpus, index: EntryIndex, plan: QueryPlan, scope: Where, limit: int
) -> list[int]:
    ids: list[int] = []
    rows = _best_files(index, _scored_terms(plan, corpus.files_with), scope, 20 * limit)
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


def _best_files(
    index: EntryIndex, terms: list[str], scope: Where, limit: int
) -> Iterable[tuple[int, str, str]]:
    """The entry, the role and the path of each. The limit does not hold within a scope."""
    if not scope.values and (postings := index.postings):
        best = postings.best_files(terms, limit)
        return ((f.entry_id, f.role, f.path) for f in best if f.path not in index.hidden)
    where = scope & index.visible
    return index.db.execute(
        "SELECT f.entry_id, f.role, f.path FROM (SELECT rowid, bm25(file_search) AS score"
        " FROM file_search WHERE file_search MATCH ? ORDER BY score LIMIT ?) s"
        " CROSS JOIN files f ON f.id = s.rowid LEFT JOIN entries e ON e.id = f.entry_id"
        f" WHERE {where.sql} ORDER BY score",
        (any_of([term] for term in terms), -1 if scope.values else limit, *where.values),
    )


def _scored_terms(plan: QueryPlan, holders: Callable[[str], int]) -> list[str]:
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
    return chosen
