"""Rules about rows that hold whatever the weights: names come first, and files give way."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from cardinal.search.cards import NAMED
from cardinal.search.channels import Evidence, similarities
from cardinal.search.corpus import Candidate, Corpus, File, Where
from cardinal.search.matching import Matching, Numbers
from cardinal.search.planner import Route
from cardinal.search.signals import Signals
from cardinal.search.symbols import Match
from cardinal.search.weights import FILE_ROW_MARGIN

_MAX_STAND_INS = 200
_ON_ITS_OWN = ("class", "interface", "struct", "enum", "trait", "type")


def showable(evidence: Evidence, signals: Signals, threshold: float | None) -> NDArray[np.bool_]:
    """All candidates but those outside the filters, below the threshold, or giving way."""
    cosines = evidence.similarities
    least = threshold if threshold and cosines else None
    passing = [
        each not in evidence.outside and (least is None or cosines.get(each, 0) >= least)
        for each in evidence.candidates
    ]
    closest: dict[File, float] = {}
    for each, passes, meaning in zip(
        evidence.candidates, passing, signals.columns["meaning"].tolist(), strict=True
    ):
        if passes and not each.is_file:
            closest[each.file] = max(meaning, closest.get(each.file, -1.0))
    giving_way = [
        each.is_file
        and not _is_asked_for(evidence, each)
        and closest.get(each.file, -2.0) + FILE_ROW_MARGIN >= cosines.get(each, -1.0)
        for each in evidence.candidates
    ]
    return np.array([a and not b for a, b in zip(passing, giving_way, strict=True)], bool)


def with_name_first(route: Route, evidence: Evidence, chances: Numbers) -> Numbers:
    """Lift the candidate that the query names, by a card's ID or as a whole, above all others."""

    def claim(row: int) -> tuple[float, ...]:
        each = evidence.candidates[row]
        closeness = evidence.matches.get(each, 0)
        is_wanted = route.distance_to(each.file.role) == 0
        # A type comes before its constructor.
        is_type = each.kind in _ON_ITS_OWN
        is_card = evidence.card_scores.get(each) == NAMED
        return is_card, closeness == Match.EXACT, is_wanted, closeness, is_type, chances[row]

    def is_named(each: Candidate) -> bool:
        if evidence.card_scores.get(each) == NAMED:
            return True
        if route.kind != "symbol" or each not in evidence.matches:
            return False
        if evidence.matches[each] < Match.OTHER_CASE:
            return not route.is_known_name
        # A plain word is a topic too, and a test's helper of that name does not answer it.
        return route.holds_code or route.distance_to(each.file.role) == 0 or each.is_file

    rows = [row for row, each in enumerate(evidence.candidates) if chances[row] and is_named(each)]
    claims = {row: claim(row) for row in rows}
    best, lifted = max(claims.values(), default=None), chances.copy()
    lifted[[row for row in rows if claims[row] == best]] = 2 * chances.max()
    return lifted


def stand_in(
    corpus: Corpus, route: Route, evidence: Evidence, file_row: Candidate, threshold: float | None
) -> Candidate:
    """The definition that a file's row gives way to, among those that no channel brought up."""
    if _is_asked_for(evidence, file_row):
        return file_row
    file = file_row.file
    inside = Where("e.file_id = ? AND e.kind != 'file'", (file.id,)) & evidence.scope
    members = file.shelf.load(file.shelf.ids(inside, "e.start_line", _MAX_STAND_INS), [file])
    if not members:
        return file_row
    if file_row in evidence.similarities and evidence.semantics and evidence.vector:
        cosines = similarities(corpus, evidence.semantics, evidence.vector, members)
        least = max(evidence.similarities[file_row] - FILE_ROW_MARGIN, threshold or -1.0)
        close = {each: cosine for each, cosine in cosines.items() if cosine >= least}
        evidence.similarities |= close
        return max(close, key=close.__getitem__, default=file_row)
    bm25 = Matching(corpus, route, members, [file]).entries()[0]
    return members[int(bm25.argmax())] if bm25.any() else file_row


def _is_asked_for(evidence: Evidence, file_row: Candidate) -> bool:
    """Whether the query names the file itself, or matches its card."""
    return file_row in evidence.matches or evidence.card_scores.get(file_row, 0) >= 0.2
