"""Code like a given definition or file."""

from __future__ import annotations

from cardinal.errors import CardinalError, UsageError
from cardinal.search.candidates import Candidate
from cardinal.search.channels import NEIGHBOURS, neighbours, similarities, usable, vectors_of
from cardinal.search.corpus import Corpus, Where
from cardinal.search.hits import Ranked, hits_of
from cardinal.search.limits import check_options
from cardinal.search.results import Answer, PlanSummary
from cardinal.search.scope import any_of
from cardinal.search.semantics import Semantics
from cardinal.store.files import load_texts
from cardinal.words.bags import body_hashes

_TELLING_TERMS = 12
# Two definitions are alike when they mean the same, and the more so when they share their words.
_MEANING_SHARE = 0.7
# Below these, the best hit is no real likeness. Words alone overlap far less than meanings do.
_WEAK_SCORE, _WEAK_OVERLAP = 0.4, 0.15


def similar(
    corpus: Corpus,
    semantics: Semantics | None,
    path: str,
    line: int | None,
    limit: int,
    threshold: float | None,
) -> Answer:
    check_options(limit, threshold)
    subject = _subject(corpus, path, line)
    count = limit + NEIGHBOURS
    near = None
    if semantics and subject.vector_key is not None:
        stored = vectors_of(corpus, semantics, [subject]).get(subject)
        near = usable(corpus, semantics.nearest(stored or corpus.gist(subject), count)())

    file = subject.file
    terms = set(
        load_texts(corpus.index_of(file).db, file.id)[subject.id - file.entry_id].body.split()
    )
    corpus.recall(terms)
    shared = (term for term in sorted(terms) if corpus.entries_with(term) > 1)
    telling = sorted(shared, key=corpus.entries_with)[:_TELLING_TERMS]
    scope = _others(subject)
    candidates: list[Candidate] = []
    for index in corpus.indexes:
        holds = Where(
            "e.id IN (SELECT rowid FROM entry_search WHERE entry_search MATCH ?"
            " ORDER BY rank LIMIT ?)",
            (any_of([term] for term in telling), 2 * count),
        )
        ids = index.ids(holds & scope, "")
        ids += neighbours(corpus, index, near, scope, count // 2) if near else []
        candidates += index.load(set(ids))
    cosines = similarities(corpus, semantics, near.vector, candidates) if near and semantics else {}

    ranked, own = [], body_hashes(subject.hashes, subject.uses)
    for each in candidates:
        if threshold and cosines and cosines.get(each, 0) < threshold:
            continue
        others = body_hashes(each.hashes, each.uses)
        overlap = len(own & others) / max(1, len(own | others))
        shares = {
            "meaning": _MEANING_SHARE * cosines.get(each, 0),
            "text": (1 - _MEANING_SHARE) * overlap,
        }
        shares = shares if cosines else {"text": overlap}
        score = sum(shares.values())
        parts = tuple((name, round(part / (score or 1), 3)) for name, part in shares.items())
        ranked.append(Ranked(each, score, cosines.get(each), parts))
    ranked.sort(key=lambda row: (-round(row[1], 4), row[0].file.path, row[0].start_line))
    hits = hits_of(corpus, ranked, limit)
    plan = PlanSummary(
        "similar", ("definitions", "vectors") if near else ("definitions",), tuple(telling)
    )
    is_weak = bool(hits) and hits[0].score < (_WEAK_SCORE if cosines else _WEAK_OVERLAP)
    return Answer(hits, plan, bool(cosines), is_weak)


def _subject(corpus: Corpus, path: str, line: int | None) -> Candidate:
    """The innermost entry around the line."""
    for index in corpus.indexes:
        entries = index.load(index.ids(Where("f.path = ?", (path,))))
        if entries:
            file = next(each for each in entries if each.is_file)
            if line is None:
                return file
            # An editor's cursor can stand after the last newline.
            if not 1 <= line <= file.end_line + 1:
                raise UsageError(f"{path} has {file.end_line} lines, so no line {line}.")
            around = [c for c in entries if line <= c.end_line and c.lead_line <= line]
            return max(around, key=lambda each: each.id, default=file)
    raise CardinalError(f"{path} is not in the index. `cardinal files {path}` says why.")


def _others(subject: Candidate) -> Where:
    """Files for a file, and definitions for a definition, but not those that overlap it."""
    return Where(
        "(e.kind = 'file') = ? AND NOT (f.path = ? AND e.start_line <= ? AND e.end_line >= ?)",
        (subject.is_file, subject.file.path, subject.end_line, subject.start_line),
    )
