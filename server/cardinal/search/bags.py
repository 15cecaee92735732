"""Count terms in many candidates at once, from the hashes that are stored with each."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from cardinal.search.candidates import Candidate
from cardinal.search.corpus import Corpus
from cardinal.words.bags import hash_of

Numbers = NDArray[np.float64]
Places = NDArray[np.intp]

_ABOVE_ANY_HASH = 2**32
_LOW_BITS = 2**15 - 1
# The more entries beyond these spell a name, the less it shows that one uses the definition.
_RARE_NAME = 10


class Sieve:
    """Finds a few terms among many hashes."""

    def __init__(self, terms: Iterable[str]) -> None:
        hashes = np.array([*map(hash_of, terms), _ABOVE_ANY_HASH])
        self._order = hashes.argsort(kind="stable")
        self._sorted = hashes[self._order]
        # A look at the low bits rules out nearly all, at a tenth of the cost of a binary search.
        self._is_wanted = np.zeros(_LOW_BITS + 1, bool)
        self._is_wanted[hashes & _LOW_BITS] = True

    def find(self, hashes: NDArray[np.uint32]) -> tuple[Places, Places]:
        """Where each match stands among the hashes, and its place among the terms."""
        likely = self._is_wanted.take(hashes & _LOW_BITS).nonzero()[0]
        held = hashes[likely]
        at = self._sorted.searchsorted(held)
        is_equal = self._sorted[at] == held
        return likely[is_equal], self._order[at[is_equal]]


def largest_by_row(rows: Places, values: Numbers, size: int) -> Numbers:
    """A table of `size` rows, each with the largest of the values given for it. `rows` ascend."""
    table = np.zeros((size, values.shape[1]))
    if len(rows):
        starts = np.append(0, (rows[1:] != rows[:-1]).nonzero()[0] + 1)
        table[rows[starts]] = np.maximum.reduceat(values, starts)
    return table


class Bags:
    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._candidates = candidates
        self._hashes = np.frombuffer(b"".join([each.hashes for each in candidates]), np.uint32)
        self._uses = np.frombuffer(b"".join([each.uses for each in candidates]), np.uint8)
        self._ends = np.cumsum([len(each.uses) for each in candidates])

    def occurrences(self, terms: Sieve) -> tuple[Places, Places, Places]:
        """For each of the terms that an entry holds: the entry's row, the term's place, and how
        often the body uses it, which is 0 for a term of the name."""
        found, places = terms.find(self._hashes)
        return self._ends.searchsorted(found, "right"), places, self._uses[found].astype(np.intp)

    def counts(self, terms: Sequence[str]) -> tuple[Numbers, Numbers]:
        """The uses in the body and in the name. A row is an entry, and a column a term."""
        rows, places, uses = self.occurrences(Sieve(terms))
        in_body, in_name = np.zeros((2, len(self._candidates), len(terms)))
        in_body[rows[uses > 0], places[uses > 0]] = uses[uses > 0]
        in_name[rows[uses == 0], places[uses == 0]] = 1
        return in_body, in_name

    def neighbours(self, corpus: Corpus, strengths: Numbers, seeds: int) -> tuple[Numbers, Numbers]:
        """For each entry, the strength of the strongest that spells its name, and of the strongest
        whose name it spells. Only the `seeds` strongest count. Strengths come as logarithms.

        Going by names and not by the graph, this works from the first moment, in every language,
        and for tests and templates too.
        """
        strengths = np.exp(strengths - strengths.max())
        names = [each.spelling if each.is_definition else "" for each in self._candidates]
        terms = sorted(set(names) - {""})
        place_of = {term: place for place, term in enumerate(terms)}
        own = np.array([place_of.get(name, len(terms)) for name in names])
        rows, places, uses = self.occurrences(Sieve(terms))
        is_use = (uses > 0) & (own[rows] != places)
        rows, places = rows[is_use], places[is_use]
        is_seed = strengths >= np.sort(strengths)[-seeds:][0]
        touched = list({*places[is_seed[rows]].tolist(), *own[is_seed].tolist()} - {len(terms)})
        corpus.recall([terms[at] for at in touched])
        trust = np.zeros(len(terms) + 1)
        holders = [max(1, corpus.entries_with(terms[at])) for at in touched]
        trust[touched] = [min(1.0, _RARE_NAME / each) ** 0.5 for each in holders]
        of_users, of_name = np.zeros((2, len(terms) + 1))
        np.maximum.at(of_users, places, (strengths * is_seed)[rows])
        np.maximum.at(of_name, own, strengths * is_seed)
        of_used = np.zeros(len(names))
        np.maximum.at(of_used, rows, (of_name * trust)[places])
        return (of_users * trust)[own], of_used
