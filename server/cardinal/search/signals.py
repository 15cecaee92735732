"""Measure each candidate against the query. Every signal spans roughly 0 to 1."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cardinal.search.bags import Numbers, Places
from cardinal.search.candidates import Candidate, IndexedFile
from cardinal.search.channels import Retrieved
from cardinal.search.corpus import Corpus
from cardinal.search.forms import QueryForms
from cardinal.search.leads.lead import Lead
from cardinal.search.matching import TermMatcher
from cardinal.search.planner import QueryPlan
from cardinal.search.symbols import NameMatch

_CLOSENESS_OF_NAME = {NameMatch.EXACT: 1.0, NameMatch.OTHER_CASE: 0.6}
_CLOSENESS_OF_GUESS = 0.4
# A definition of this many lines has room for a behaviour of its own.
_FULL_LINES = 5
_LONG_LINES = 200
# How many of the best matches lend their strength to what they use, and to what uses them.
_SEEDS = 30
# Translations and copied libraries are further from any query than a file of the wrong role.
_CLUTTER_DISTANCE = 1.5


@dataclass(frozen=True, slots=True)
class Signals:
    # One value for each candidate. The candidates of a file share the signals named `file ...`.
    columns: dict[str, Numbers]
    # The number of each candidate's file.
    file_of: Places
    # Facts about the query that tell a topic from a description.
    cues: dict[str, float]


def measure(
    corpus: Corpus, forms: QueryForms, retrieved: Retrieved, leads: Mapping[Candidate, Lead]
) -> Signals:
    plan, candidates = forms.plan, retrieved.candidates
    files, file_of, starts = by_file(candidates)
    matcher = TermMatcher(corpus, forms, candidates, files)
    bm25, closeness = matcher.entries()
    lines = np.array([each.end_line - each.start_line + 1 for each in candidates])
    own = {
        "text": scaled(bm25),
        "words": matcher.share_of_words(closeness),
        "name words": matcher.names(),
        "name": _named(retrieved),
        "card": _column(candidates, retrieved.card_scores),
        "meaning": meaning_of(candidates, retrieved.similarities),
        "no function": np.array([not each.is_function for each in candidates], float),
        "short": np.clip((_FULL_LINES - lines) / (_FULL_LINES - 2), 0, 1),
        "private": np.array([not each.public for each in candidates], float),
    }
    own["lead"] = _column(candidates, {each: lead.strength for each, lead in leads.items()})
    own["length"] = np.log(np.minimum(lines, _LONG_LINES)) / 5 * (1 - own["no function"])
    own["no name"] = np.array([not each.is_definition for each in candidates], float)
    strengths = 7 * own["meaning"] + 2 * own["words"] + own["text"] / 2
    own["used by a match"], own["uses a match"] = matcher.bags.neighbours(corpus, strengths, _SEEDS)
    match = 20 * own["meaning"] + 4 * own["text"]
    is_file = np.array([each.is_file for each in candidates])
    of_files = {
        # A soft maximum: the best match decides, and each nearly as good adds to it.
        "file matches": 1 + np.log(np.bincount(file_of, np.exp(match - match.max())) + 1e-6) / 10,
        "file text": scaled(matcher.files()),
        "file focus": scaled(matcher.focus()),
        "file name": matcher.file_names(),
        "file words": matcher.share_of_words(np.maximum.reduceat(closeness, starts)),
        "file meaning": np.maximum.reduceat(own["meaning"] * is_file, starts),
        "file size": np.log([1 + max(2, file.definitions) for file in files]) / 4,
        "file role": np.array([_distance(corpus, plan, file) for file in files]),
        "file displays": np.array([file.displays for file in files], float),
        "file is history": np.array([file.is_history for file in files], float),
    }
    for name in ("words", "name words", "name", "card", "meaning", "lead"):
        of_files[f"best {name}"] = np.maximum.reduceat(own[name], starts)
    cues = {
        "found": float(bm25.max()),
        "names something": float(own["name words"].max()),
        "holds code": float(plan.holds_code),
        "small words": plan.small_words,
        "articles": float(plan.has_article),
        "asks": float(plan.asks),
        "application": float(corpus.is_application),
        "asks how": float(plan.asks_how),
    }
    columns = own | {name: values[file_of] for name, values in of_files.items()}
    return Signals(columns, file_of, cues)


def by_file(candidates: Sequence[Candidate]) -> tuple[list[IndexedFile], Places, Places]:
    """The files of candidates that are in their order, each one's file, and each file's first."""
    numbers: dict[IndexedFile, int] = {}
    file_of = np.array([numbers.setdefault(each.file, len(numbers)) for each in candidates])
    return list(numbers), file_of, np.flatnonzero(np.diff(file_of, prepend=-1))


def _distance(corpus: Corpus, plan: QueryPlan, file: IndexedFile) -> float:
    return _CLUTTER_DISTANCE if corpus.is_clutter(file.path) else plan.distance_to(file.role)


def _named(retrieved: Retrieved) -> Numbers:
    """A name that many files define says less about each of them."""
    definers = Counter(name for name, _ in {_name_in_file(each) for each in retrieved.matches})
    values = {
        each: _CLOSENESS_OF_NAME.get(match, _CLOSENESS_OF_GUESS)
        / definers[_name_in_file(each)[0]] ** 0.25
        for each, match in retrieved.matches.items()
    }
    return _column(retrieved.candidates, values)


def _column(candidates: Sequence[Candidate], values: Mapping[Candidate, float]) -> Numbers:
    if not values:
        return np.zeros(len(candidates))
    return np.array([values.get(each, 0.0) for each in candidates])


def _name_in_file(candidate: Candidate) -> tuple[str, IndexedFile]:
    return candidate.name.lower(), candidate.file


def meaning_of(candidates: Sequence[Candidate], known: Mapping[Candidate, float]) -> Numbers:
    """An entry without a vector takes its file's cosine, or else a low one, so that text can still
    lift it while the index fills."""
    if len(known) == len(candidates):
        return np.array([known[each] for each in candidates])
    low = sorted(known.values())[len(known) // 4] if known else 0.0
    of_file = {each.file: cosine for each, cosine in known.items() if each.is_file}
    return np.array([known.get(c, of_file.get(c.file, low)) for c in candidates])


def scaled(values: Numbers) -> Numbers:
    return values / max(values.max(), 1e-9)
