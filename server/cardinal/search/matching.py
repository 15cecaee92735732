"""Count the query's terms in the candidates and in their files."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cardinal.search.bags import Bags, Numbers, largest_by_row
from cardinal.search.candidates import Candidate, IndexedFile
from cardinal.search.corpus import Corpus
from cardinal.search.forms import QueryForms
from cardinal.words.terms import terms_of

# BM25's constants, with a name counting as two more uses.
_SATURATION = 1.2
_LENGTH_SHARE = 0.6
_NAME_USES = 2
# A word that the project lacks would otherwise outweigh all the others.
_MAX_RARITY = 7.0
# How many terms of the whole project are mixed into a file's own, to steady a short file.
_SMOOTHING_TERMS = 1000
_SHORTEST_START = 4


class TermMatcher:
    """In each table, a row is a candidate or a file, and a column is a term."""

    def __init__(
        self,
        corpus: Corpus,
        forms: QueryForms,
        candidates: Sequence[Candidate],
        files: Sequence[IndexedFile],
    ) -> None:
        self._corpus, self._forms, self._plan = corpus, forms, forms.plan
        self._candidates, self._files = candidates, files
        self.bags = Bags(candidates)
        self._in_files = self._count_in_files()

    def entries(self) -> tuple[Numbers, Numbers]:
        """Each candidate's BM25 as a share of the most that is possible, and its table of how
        closely it holds each term, in that form or a related one."""
        statistics = self._corpus.statistics
        usual_length = max(1, statistics.terms / max(1, statistics.entries))
        rows, forms, uses = self.bags.occurrences(self._forms.sieve)
        lengths = np.array([each.length for each in self._candidates])
        damping = 1 - _LENGTH_SHARE + _LENGTH_SHARE * lengths / usual_length
        shape = len(lengths), len(self._forms.worth)
        counts = np.where(uses, uses / damping[rows], _NAME_USES)
        counts = np.bincount(rows * shape[1] + forms, counts, shape[0] * shape[1]).reshape(shape)
        table = (counts @ self._forms.worth).round(6)
        closeness = largest_by_row(rows, self._forms.closeness[forms], len(table))
        bm25 = _total(table / (table + _SATURATION), self._forms.rarity) / self._whole
        return bm25, np.maximum(closeness, self._closeness_of_places())

    def share_of_words(self, closeness: Numbers) -> Numbers:
        """How much of the query each row holds, its rare words counting for more."""
        weights = np.minimum(self._forms.rarity, _MAX_RARITY) * self._forms.is_word
        return _total(closeness, weights) / max(weights.sum(), 1e-9)

    def names(self) -> Numbers:
        """The share of each name that the query holds, times the share of the query in the name."""
        weights = (self._forms.rarity * self._forms.is_word * self._forms.is_present).tolist()
        whole = max(sum(weights), 1e-9)
        typed = {*self._forms.columns, *terms_of(" ".join(self._plan.words))}
        fits = np.zeros(len(self._candidates))
        touched = {
            row: own
            for row, each in enumerate(self._candidates)
            if not typed.isdisjoint(own := each.own_name.split()) and each.is_definition
        }
        terms = {term for own in touched.values() for term in own}
        self._corpus.recall(terms)
        rarity = {term: self._corpus.entry_rarity(term) for term in terms}
        for row, own in touched.items():
            held: set[int] = set()
            covered = total = 0.0
            for term in own:
                total += rarity[term]
                if term in typed:
                    covered += rarity[term]
                    held.update(self._forms.columns.get(term, ()))
            fits[row] = covered / total * sum(map(weights.__getitem__, held)) / whole
        return fits

    def files(self) -> Numbers:
        """How much each file says about the terms. Unlike in BM25, repeats go on counting."""
        terms = self._plan.terms
        rarity = np.array([t.weight * self._corpus.file_rarity(t.forms[0]) for t in terms])
        return _total(np.log1p(self._in_files), rarity)

    def focus(self) -> Numbers:
        """How much likelier the query is in each file's wording than in the project's."""
        holders = [max(self._corpus.entries_with(t.forms[0]), 1) for t in self._plan.terms]
        usual = _SMOOTHING_TERMS * 1.5 * np.array(holders) / max(1, self._corpus.statistics.terms)
        dilution = np.log1p(np.array([file.term_total for file in self._files]) / _SMOOTHING_TERMS)
        odds = np.log1p(self._in_files / usual) - dilution[:, None]
        return np.maximum(_total(odds, self._forms.is_present * 1.0), 0)

    def file_names(self) -> Numbers:
        """The share of each file's name that the query spells, squared, since half says little.

        It goes by letters, as file names often run words together or cut them short.
        """
        shares = []
        for file in self._files:
            name = file.letters
            spelled: set[int] = set()
            for word in [word for word in self._plan.words if word[:3] in name]:
                least = max(3, min(_SHORTEST_START, len(word), len(name)))
                if word[:least] in name and len(word) >= least:
                    length = next(n for n in range(len(word), 0, -1) if word[:n] in name)
                    at = name.index(word[:length])
                    spelled.update(range(at, at + length))
            shares.append(1.0 if name in self._plan.words else len(spelled) / max(1, len(name)))
        return np.square(shares)

    @property
    def _whole(self) -> float:
        return max(float(self._forms.rarity[self._forms.is_word].sum()), 1e-9)

    def _closeness_of_places(self) -> Numbers:
        """A module's name speaks for every entry in it."""
        numbers = {file: number for number, file in enumerate(self._files)}
        table = np.zeros((len(numbers), len(self._forms.rarity)))
        for each in self._candidates:
            if each.is_file:
                for form in self._forms.row_of.keys() & each.own_name.split():
                    row = table[numbers[each.file]]
                    np.maximum(row, self._forms.closeness[self._forms.row_of[form]], out=row)
        return table[[numbers[each.file] for each in self._candidates]]

    def _count_in_files(self) -> Numbers:
        table = np.zeros((len(self._files), len(self._forms.rarity)))
        forms = list(filter(self._corpus.files_with, sorted(self._forms.columns)))
        for form, counts in zip(forms, self._corpus.counts_in(self._files, forms), strict=True):
            table += np.asarray(counts)[:, None] * self._forms.worth[self._forms.row_of[form]]
        return table


def _total(table: Numbers, weights: Numbers) -> Numbers:
    # Unlike a matrix product, this gives equal rows equal sums, so ties stay ties.
    sums: Numbers = (table * weights).sum(axis=1)
    return sums
