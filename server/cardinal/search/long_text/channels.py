"""Choose the files that a long text may be about. Every entry in them is then ranked."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from cardinal.search.channels import Retrieved, similarities, usable
from cardinal.search.corpus import Corpus, EntryIndex, Where, among
from cardinal.search.long_text.parts import Parts
from cardinal.search.scope import any_of
from cardinal.search.semantics import Semantics
from cardinal.words.stop_words import ENGLISH
from cardinal.words.terms import joined_of, stem, words_of

_MAX_TERMS = 250
# FTS5 scores every row that holds any term, so it gets only the terms that say most.
_SEARCHED_TERMS = 40
_MAX_NAMES = 400
_FILES = 16
_NEIGHBOURS = 40
_FRAMES = 40
_ENTRIES_PER_FILE = 1500
# A term that so many entries hold is left to the ranking.
_COMMON = 1500
_BY_FILE = """(SELECT rowid, bm25(file_search) AS score FROM file_search WHERE file_search MATCH ?
    ORDER BY score LIMIT ?) s CROSS JOIN files f ON f.id = s.rowid
    CROSS JOIN entries e ON e.id = f.entry_id"""
_BY_ENTRY = """(SELECT rowid, bm25(entry_search, 4, 1, 1, 4) AS score FROM entry_search
    WHERE entry_search MATCH ? ORDER BY score LIMIT ?) s CROSS JOIN entries e ON e.id = s.rowid
    CROSS JOIN files f ON f.id = e.file_id"""

Weighted = dict[str, float]


@dataclass(frozen=True, slots=True)
class Wording:
    """The terms of each part that the project has. A repeated term weighs more."""

    whole: Weighted
    title: Weighted
    prose: Weighted


def wording_of(corpus: Corpus, parts: Parts) -> Wording:
    title, prose, code = map(_count_terms, (parts.title, parts.prose, parts.code))
    corpus.recall([*prose, *code])

    def weighted(counts: Counter[str]) -> Weighted:
        weights = {term: 1 + math.log(n) for term, n in counts.items() if corpus.files_with(term)}
        best = sorted(weights, key=lambda term: -weights[term] * corpus.file_rarity(term))
        return {term: weights[term] for term in best[:_MAX_TERMS]}

    return Wording(weighted(prose + code), weighted(title), weighted(prose))


def definers_of(corpus: Corpus, parts: Parts) -> dict[str, set[str]]:
    """The source files that define each name in the text."""
    names = dict.fromkeys(name for dotted, _ in parts.names.most_common() for name in dotted)
    wanted = among("e.name COLLATE NOCASE", islice(names, _MAX_NAMES))
    definers = defaultdict(set)
    for index in corpus.indexes:
        for name, path in index.select("e.name, f.path", wanted & Where("f.role = 'source'")):
            if name in names:
                definers[name].add(path)
    return dict(definers)


def gather(
    corpus: Corpus,
    parts: Parts,
    wording: Wording,
    definers: Mapping[str, set[str]],
    named_paths: Iterable[str],
    scope: Where,
    semantics: Semantics | None,
) -> Retrieved:
    retrieved = Retrieved(scope=scope, semantics=semantics)
    texts = [parts.title, parts.summary] if semantics and parts.title else []
    pending = [semantics.nearest(text, _NEIGHBOURS) for text in texts if semantics]
    by_names: dict[str, float] = defaultdict(float)
    for name, paths in definers.items():
        for path in paths:
            by_names[path] += (3 if name in parts.title else 1) / len(paths)
    found = {
        "frames": list(dict.fromkeys(named_paths))[:_FRAMES],
        "symbols": sorted(by_names, key=lambda path: (-by_names[path], path))[:_FILES],
        "files": [],
        "definitions": [],
        "vectors": [],
    }
    for index in corpus.indexes:
        for terms in (wording.whole, wording.title):
            expression = any_of([term] for term in islice(terms, _SEARCHED_TERMS))
            found["files"] += _best_paths(corpus, index, _BY_FILE, expression, scope)
            rare = (term for term in terms if corpus.entries_with(term) < _COMMON)
            expression = any_of([term] for term in islice(rare, _SEARCHED_TERMS))
            found["definitions"] += _best_paths(corpus, index, _BY_ENTRY, expression, scope)
    nearest = [near for wait in pending if (near := usable(corpus, wait()))]
    for near in nearest:
        rows = corpus.stored.select(
            "e.vector_key, f.path, f.role", among("e.vector_key", near.keys)
        )
        places = {key: place for place, key in enumerate(near.keys)}
        rows.sort(key=lambda row: (places[row[0]], row[1]))
        found["vectors"] += _first_paths(corpus, (row[1:] for row in rows), _FILES // 2)
    retrieved.channels = [name for name, paths in found.items() if paths]

    chosen = {path for paths in found.values() for path in paths}
    inside = among("f.path", chosen) & Where(f"e.id - f.entry_id < {_ENTRIES_PER_FILE}")
    for index in corpus.indexes:
        retrieved.candidates += index.load(index.ids(inside & scope, ""))
    retrieved.candidates.sort(key=lambda each: (each.file.path, each.id))
    if semantics and len(nearest) == 2:
        retrieved.vector = nearest[1].vector
        retrieved.title_similarities, retrieved.similarities = (
            similarities(corpus, semantics, near.vector, retrieved.candidates) for near in nearest
        )
    return retrieved


def _best_paths(
    corpus: Corpus, index: EntryIndex, source: str, expression: str, scope: Where
) -> list[str]:
    where = scope & index.visible
    rows = index.db.execute(
        f"SELECT f.path, f.role FROM {source} WHERE {where.sql} ORDER BY score, f.path",
        (expression, -1 if scope.values else 1000, *where.values),
    )
    return _first_paths(corpus, rows, _FILES)


def _first_paths(corpus: Corpus, rows: Iterable[tuple[str, str]], count: int) -> list[str]:
    """The first source files, with the first few others that come before the last of them."""
    source: dict[str, None] = {}
    others: dict[str, None] = {}
    for path, role in rows:
        if not corpus.is_clutter(path):
            (source if role == "source" else others)[path] = None
        if len(source) == count:
            break
    return [*source, *islice(others, max(count // 8, count - len(source)))]


def _count_terms(text: str) -> Counter[str]:
    words = Counter(word for word in words_of(text) if word not in ENGLISH and not word.isdigit())
    counts = Counter(joined_of(text))
    for word, count in words.items():
        counts[stem(word)] += count
    return counts
