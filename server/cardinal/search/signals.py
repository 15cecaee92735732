"""Measure each candidate against the query. Every signal spans roughly 0 to 1."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cardinal.search.channels import Retrieved
from cardinal.search.corpus import Candidate, Corpus, IndexedFile
from cardinal.search.matching import Numbers, TermMatcher
from cardinal.search.planner import QueryPlan
from cardinal.search.symbols import NameMatch

_CLOSENESS_OF_NAME = {NameMatch.EXACT: 1.0, NameMatch.OTHER_CASE: 0.6}
_CLOSENESS_OF_GUESS = 0.4
_FUNCTIONS = ("function", "method", "test")
# A definition of this many lines has room for a behaviour of its own.
_FULL_LINES = 5


@dataclass(frozen=True, slots=True)
class Signals:
    # One value for each candidate. The candidates of a file share the signals named `file ...`.
    columns: dict[str, Numbers]
    # The number of each candidate's file.
    file_of: NDArray[np.intp]
    # Facts about the query that tell a topic from a description.
    cues: dict[str, float]


def measure(corpus: Corpus, plan: QueryPlan, retrieved: Retrieved) -> Signals:
    candidates = retrieved.candidates
    numbers: dict[IndexedFile, int] = {}
    file_of = np.array([numbers.setdefault(each.file, len(numbers)) for each in candidates])
    files = list(numbers)
    # The candidates are in the order of their files.
    starts = np.flatnonzero(np.diff(file_of, prepend=-1))

    matcher = TermMatcher(corpus, plan, candidates, files)
    bm25, closeness = matcher.entries()
    lines = np.array([each.end_line - each.start_line + 1 for each in candidates])
    own = {
        "text": _scaled(bm25),
        "words": matcher.share_of_words(closeness),
        "name words": matcher.names(),
        "name": _named(retrieved),
        "card": np.array([retrieved.card_scores.get(each, 0.0) for each in candidates]),
        "meaning": _meaning(retrieved),
        "no function": np.array([each.kind not in _FUNCTIONS for each in candidates], float),
        "short": np.clip((_FULL_LINES - lines) / (_FULL_LINES - 2), 0, 1),
        "private": np.array([not each.public for each in candidates], float),
    }
    match = 20 * own["meaning"] + 4 * own["text"]
    is_file = np.array([each.is_file for each in candidates])
    of_files = {
        # A soft maximum: the best match decides, and each nearly as good adds to it.
        "file matches": 1 + np.log(np.bincount(file_of, np.exp(match - match.max())) + 1e-6) / 10,
        "file text": _scaled(matcher.files()),
        "file focus": _scaled(matcher.focus()),
        "file name": matcher.file_names(),
        "file words": matcher.share_of_words(np.maximum.reduceat(closeness, starts)),
        "file meaning": np.maximum.reduceat(own["meaning"] * is_file, starts),
        "file size": np.log([1 + max(2, file.definitions) for file in files]) / 4,
        "file role": np.array([plan.distance_to(file.role) for file in files]),
    }
    for name in ("words", "name words", "name", "card", "meaning"):
        of_files[f"best {name}"] = np.maximum.reduceat(own[name], starts)
    cues = {
        "found": float(bm25.max()),
        "names something": float(own["name words"].max()),
        "holds code": float(plan.holds_code),
        "small words": plan.small_words,
        "articles": float(plan.has_article),
        "asks how": float(plan.asks_how),
    }
    columns = own | {name: values[file_of] for name, values in of_files.items()}
    return Signals(columns, file_of, cues)


def _named(retrieved: Retrieved) -> Numbers:
    """A name that many files define says less about each of them."""
    definers = Counter(name for name, _ in {_name_in_file(each) for each in retrieved.matches})
    values = {
        each: _CLOSENESS_OF_NAME.get(match, _CLOSENESS_OF_GUESS)
        / definers[_name_in_file(each)[0]] ** 0.25
        for each, match in retrieved.matches.items()
    }
    return np.array([values.get(each, 0.0) for each in retrieved.candidates])


def _name_in_file(candidate: Candidate) -> tuple[str, IndexedFile]:
    return candidate.name.lower(), candidate.file


def _meaning(retrieved: Retrieved) -> Numbers:
    """An entry without a vector takes its file's cosine, or else a low one, so that text can still
    lift it while the index fills."""
    known = retrieved.similarities
    low = sorted(known.values())[len(known) // 4] if known else 0.0
    of_file = {each.file: cosine for each, cosine in known.items() if each.is_file}
    return np.array([known.get(c, of_file.get(c.file, low)) for c in retrieved.candidates])


def _scaled(values: Numbers) -> Numbers:
    return values / max(values.max(), 1e-9)
