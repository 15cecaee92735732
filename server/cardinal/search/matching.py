"""Count the query's terms in the candidates and in their files."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cardinal.search.corpus import Candidate, Corpus, File
from cardinal.search.planner import Route
from cardinal.words.terms import terms_of
from cardinal.workspace.roles import module_name

Numbers = NDArray[np.float64]

# BM25's constants, with a name counting as two more uses.
_SATURATION = 1.2
_LENGTH_SHARE = 0.6
_NAME_USES = 2
# How much an abbreviation counts for its word, and the other way round.
_OTHER_FORM = 0.7
# A word that the project lacks would otherwise outweigh all the others.
_MAX_RARITY = 7.0
# How many terms of the whole project are mixed into a file's own, to steady a short file.
_SMOOTHING_TERMS = 1000
_SHORTEST_START = 4


class Matching:
    """In each table, a row is a candidate or a file, and a column is a term."""

    def __init__(
        self, corpus: Corpus, route: Route, candidates: Sequence[Candidate], files: Sequence[File]
    ) -> None:
        self._corpus, self._route = corpus, route
        self._candidates, self._files = candidates, files
        terms = route.terms
        self._rarity = np.array([t.weight * corpus.entry_rarity(t.forms[0]) for t in terms])
        self._is_word = np.array([not term.is_joined for term in terms], bool)
        self._is_present = np.array([corpus.files_with(t.forms[0]) > 0 for t in terms], bool)
        # Each form with the columns that it counts for, and by how much.
        self._forms: dict[str, list[tuple[int, float]]] = {}
        self._near: dict[str, list[tuple[int, float]]] = {}
        for at, term in enumerate(terms):
            forms = dict.fromkeys(term.other_forms, _OTHER_FORM) | dict.fromkeys(term.forms, 1.0)
            for form, worth in forms.items():
                self._forms.setdefault(form, []).append((at, worth))
            for form, closeness in (dict(term.related) | dict.fromkeys(forms, 1.0)).items():
                self._near.setdefault(form, []).append((at, closeness))
        self._in_files = self._count_in_files()

    def entries(self) -> tuple[Numbers, Numbers]:
        """Each candidate's BM25 as a share of the most that is possible, and its table of how
        closely it holds each term, in that form or a related one."""
        statistics = self._corpus.statistics
        usual_length = max(1, statistics.terms / max(1, statistics.entries))
        uses = [[0.0] * len(self._rarity) for _ in self._candidates]
        closeness = [[0.0] * len(self._rarity) for _ in self._candidates]
        wanted = set(self._near)
        places = {file: terms_of(module_name(file.path)) for file in self._files}
        for each, own_uses, own_closeness in zip(self._candidates, uses, closeness, strict=True):
            body, name = each.text.body.split(), each.text.name.split()
            damping = 1 - _LENGTH_SHARE + _LENGTH_SHARE * len(body) / usual_length
            body += each.text.joined.split()
            for form in wanted.intersection([*body, *name, *places[each.file]]):
                for at, close in self._near[form]:
                    if close > own_closeness[at]:
                        own_closeness[at] = close
                for at, worth in self._forms.get(form, ()):
                    count = body.count(form) / damping + _NAME_USES * name.count(form)
                    own_uses[at] += worth * count
        table = np.array(uses).round(6)
        return _total(table / (table + _SATURATION), self._rarity) / self._whole, np.array(
            closeness
        )

    def share_of_words(self, closeness: Numbers) -> Numbers:
        """How much of the query each row holds, its rare words counting for more."""
        weights = np.minimum(self._rarity, _MAX_RARITY) * self._is_word
        return _total(closeness, weights) / max(weights.sum(), 1e-9)

    def names(self) -> Numbers:
        """The share of each name that the query holds, times the share of the query in the name."""
        weights = (self._rarity * self._is_word * self._is_present).tolist()
        whole, rarity = max(sum(weights), 1e-9), self._corpus.entry_rarity
        typed = {*self._forms, *terms_of(" ".join(self._route.words))}
        fits = np.zeros(len(self._candidates))
        for row, each in enumerate(self._candidates):
            if each.is_definition and not typed.isdisjoint(own := terms_of(each.entry.name)):
                held = {at for term in own for at, _ in self._forms.get(term, ())}
                covered = sum(rarity(term) for term in own if term in typed) / sum(map(rarity, own))
                fits[row] = covered * sum(weights[at] for at in held) / whole
        return fits

    def files(self) -> Numbers:
        """How much each file says about the terms. Unlike in BM25, repeats go on counting."""
        terms = self._route.terms
        rarity = np.array([t.weight * self._corpus.file_rarity(t.forms[0]) for t in terms])
        return _total(np.log1p(self._in_files), rarity)

    def focus(self) -> Numbers:
        """How much likelier the query is in each file's wording than in the project's."""
        holders = [max(self._corpus.entries_with(t.forms[0]), 1) for t in self._route.terms]
        usual = _SMOOTHING_TERMS * 1.5 * np.array(holders) / max(1, self._corpus.statistics.terms)
        dilution = np.log1p(np.array([file.term_total for file in self._files]) / _SMOOTHING_TERMS)
        odds = np.log1p(self._in_files / usual) - dilution[:, None]
        return np.maximum(_total(odds, self._is_present * 1.0), 0)

    def file_names(self) -> Numbers:
        """The share of each file's name that the query spells, squared, since half says little.

        It goes by letters, as file names often run words together or cut them short.
        """
        shares = []
        for file in self._files:
            name = re.sub(r"[\W\d_]", "", module_name(file.path).lower())
            spelled: set[int] = set()
            for word in self._route.words:
                least = max(3, min(_SHORTEST_START, len(word), len(name)))
                if word[:least] in name and len(word) >= least:
                    length = next(n for n in range(len(word), 0, -1) if word[:n] in name)
                    at = name.index(word[:length])
                    spelled.update(range(at, at + length))
            shares.append(1.0 if name in self._route.words else len(spelled) / max(1, len(name)))
        return np.square(shares)

    @property
    def _whole(self) -> float:
        return max(float(self._rarity[self._is_word].sum()), 1e-9)

    def _count_in_files(self) -> Numbers:
        table = np.zeros((len(self._files), len(self._rarity)))
        for form, columns in self._forms.items():
            counts = np.array([file.count(form) for file in self._files])
            for at, worth in columns:
                table[:, at] += worth * counts
        return table


def _total(table: Numbers, weights: Numbers) -> Numbers:
    # Unlike a matrix product, this gives equal rows equal sums, so ties stay ties.
    sums: Numbers = (table * weights).sum(axis=1)
    return sums
