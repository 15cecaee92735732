"""Rules about rows that hold whatever the weights: names come first, and files give way."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from cardinal.search.bags import Bags, Numbers, Sieve
from cardinal.search.candidates import Candidate, IndexedFile
from cardinal.search.cards import NAMED
from cardinal.search.channels import Retrieved, similarities
from cardinal.search.corpus import Corpus, Where
from cardinal.search.forms import QueryForms
from cardinal.search.leads.lead import SURE
from cardinal.search.matching import TermMatcher
from cardinal.search.measuring import Measured
from cardinal.search.planner import QueryPlan
from cardinal.search.symbols import NameMatch
from cardinal.search.weights import FILE_ROW_MARGIN

_MAX_COMPARED_MEMBERS = 200
_IN_VIEW = 5
_ON_ITS_OWN = ("class", "interface", "struct", "enum", "trait", "type")


def showable(measured: Measured, threshold: float | None) -> NDArray[np.bool_]:
    """All candidates but those outside the filters, below the threshold, or giving way."""
    retrieved, signals = measured.retrieved, measured.signals
    assert signals
    cosines = retrieved.similarities
    least = threshold if threshold and cosines else None
    passing = [
        each not in retrieved.outside
        and (least is None or cosines.get(each, 0) >= least or each in measured.leads)
        for each in retrieved.candidates
    ]
    closest: dict[IndexedFile, float] = {}
    for each, passes, meaning in zip(
        retrieved.candidates, passing, signals.columns["meaning"].tolist(), strict=True
    ):
        if passes and not each.is_file:
            closest[each.file] = max(meaning, closest.get(each.file, -1.0))
    giving_way = [
        each.is_file
        and not (_is_asked_for(retrieved, each) or each in measured.leads)
        and closest.get(each.file, -2.0) + FILE_ROW_MARGIN >= cosines.get(each, -1.0)
        for each in retrieved.candidates
    ]
    return np.array([a and not b for a, b in zip(passing, giving_way, strict=True)], bool)


def with_leads_first(measured: Measured, chances: Numbers) -> Numbers:
    """Lift the sure leads above all others: the strongest first, and equal ones as they rank."""
    sure = {
        row: lead
        for row, each in enumerate(measured.retrieved.candidates)
        if (lead := measured.leads.get(each)) and lead.strength >= SURE and chances[row]
    }
    order = sorted(sure, key=lambda row: (-round(sure[row].strength, 2), -chances[row]))
    for row in order[_IN_VIEW:]:
        if sure[row].stays_in_view:
            order.remove(row)
            order.insert(_IN_VIEW - 1, row)
    lifted = chances.copy()
    lifted[order] = 2 * chances.max() * 1.02 ** np.arange(len(order), 0, -1)
    return lifted


def with_unrelated_last(measured: Measured, chances: Numbers) -> tuple[Numbers, NDArray[np.bool_]]:
    """After an exact name, sink the rows that neither bear it nor mention it, and tell which."""
    plan, retrieved = measured.plan, measured.retrieved
    is_apart = np.zeros(len(chances), bool)
    first = retrieved.matches.get(retrieved.candidates[int(chances.argmax())])
    # A plain word is a topic too, which other words can answer.
    if plan.kind != "symbol" or not plan.holds_code or first != NameMatch.EXACT:
        return chances, is_apart
    name = retrieved.candidates[int(chances.argmax())]
    words = name.own_name.split()
    holders = set(Bags(retrieved.candidates).occurrences(Sieve([name.spelling]))[0].tolist())
    for row, each in enumerate(retrieved.candidates):
        is_related = row in holders or each in retrieved.matches or each in measured.leads
        is_apart[row] = not (is_related or set(words) <= set(each.own_name.split()))
    least = chances[~is_apart & (chances > 0)].min()
    sinking = min(1.0, least / 2 / max(chances[is_apart].max(initial=0), 1e-300))
    return np.where(is_apart, chances * sinking, chances), is_apart


def with_name_first(plan: QueryPlan, retrieved: Retrieved, chances: Numbers) -> Numbers:
    """Lift the candidate that the query names, by a card's ID or as a whole, above all others."""

    def claim(row: int) -> tuple[float, ...]:
        each = retrieved.candidates[row]
        closeness = retrieved.matches.get(each, 0)
        is_wanted = plan.distance_to(each.file.role) == 0
        # A type comes before its constructor.
        is_type = each.kind in _ON_ITS_OWN
        is_card = retrieved.card_scores.get(each) == NAMED
        return is_card, closeness == NameMatch.EXACT, is_wanted, closeness, is_type, chances[row]

    def is_named(each: Candidate) -> bool:
        if retrieved.card_scores.get(each) == NAMED:
            return True
        if plan.kind != "symbol" or each not in retrieved.matches:
            return False
        if retrieved.matches[each] < NameMatch.OTHER_CASE:
            return not plan.is_known_name
        # A plain word is a topic too, and a test's helper of that name does not answer it.
        return plan.holds_code or plan.distance_to(each.file.role) == 0 or each.is_file

    named = set(filter(is_named, retrieved.matches.keys() | retrieved.card_scores.keys()))
    rows = [row for row, each in enumerate(retrieved.candidates) if each in named and chances[row]]
    claims = {row: claim(row) for row in rows}
    best, lifted = max(claims.values(), default=None), chances.copy()
    lifted[[row for row in rows if claims[row] == best]] = 2 * chances.max()
    return lifted


def best_definition_in(
    corpus: Corpus,
    plan: QueryPlan,
    retrieved: Retrieved,
    file_row: Candidate,
    threshold: float | None,
) -> Candidate:
    """The definition that a file's row gives way to, among those that no channel brought up."""
    if _is_asked_for(retrieved, file_row):
        return file_row
    file, index = file_row.file, corpus.index_of(file_row.file)
    inside = Where("e.file_id = ? AND e.kind != 'file'", (file.id,)) & retrieved.scope
    members = index.load(index.ids(inside, "e.start_line", _MAX_COMPARED_MEMBERS), [file])
    if not members:
        return file_row
    if file_row in retrieved.similarities and retrieved.semantics and retrieved.vector:
        cosines = similarities(corpus, retrieved.semantics, retrieved.vector, members)
        least = max(retrieved.similarities[file_row] - FILE_ROW_MARGIN, threshold or -1.0)
        close = {each: cosine for each, cosine in cosines.items() if cosine >= least}
        retrieved.similarities |= close
        return max(close, key=close.__getitem__, default=file_row)
    bm25 = TermMatcher(corpus, QueryForms(corpus, plan), members, [file]).entries()[0]
    return members[int(bm25.argmax())] if bm25.any() else file_row


def _is_asked_for(retrieved: Retrieved, file_row: Candidate) -> bool:
    """Whether the query names the file itself, or matches its card."""
    return file_row in retrieved.matches or retrieved.card_scores.get(file_row, 0) >= 0.2
