"""Every form that a query's terms can take in the code, as tables."""

from __future__ import annotations

import numpy as np

from cardinal.search.bags import Sieve
from cardinal.search.corpus import Corpus
from cardinal.search.planner import QueryPlan

# How much an abbreviation counts for its word, and the other way round.
_OTHER_FORM = 0.7


class QueryForms:
    """In each table, a row is a form and a column is a term."""

    def __init__(self, corpus: Corpus, plan: QueryPlan) -> None:
        self.plan, terms = plan, plan.terms
        self.rarity = np.array([t.weight * corpus.entry_rarity(t.forms[0]) for t in terms])
        self.is_word = np.array([not term.is_joined for term in terms], bool)
        self.is_present = np.array([corpus.files_with(t.forms[0]) > 0 for t in terms], bool)
        near = {form for t in terms for form in (*t.forms, *t.other_forms, *dict(t.related))}
        self.row_of = {form: row for row, form in enumerate(sorted(near))}
        self.sieve = Sieve(self.row_of)
        # How much each form counts for each term, and how close it is.
        self.worth, self.closeness = np.zeros((2, len(near), len(terms)))
        for at, term in enumerate(terms):
            for form, closeness in term.related:
                self.closeness[self.row_of[form], at] = closeness
            for forms, worth in ((term.other_forms, _OTHER_FORM), (term.forms, 1.0)):
                for form in forms:
                    self.worth[self.row_of[form], at] = worth
                    self.closeness[self.row_of[form], at] = 1
        # The terms that each form stands for outright, as opposed to being related.
        self.columns: dict[str, list[int]] = {}
        for at, term in enumerate(terms):
            for form in {*term.forms, *term.other_forms}:
                self.columns.setdefault(form, []).append(at)
