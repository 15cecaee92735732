"""Measure each candidate against the query. Every signal lies roughly between 0 and 1."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cardinal.search.channels import Evidence
from cardinal.search.corpus import Corpus, File
from cardinal.search.planner import Route
from cardinal.search.symbols import Match
from cardinal.store.records import FILE_KIND

Column = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Signals:
    columns: dict[str, Column]
    # From 0, for a query in the project's own words, to 1, for a description in other words.
    vagueness: float
    # The largest share of the query that one candidate holds.
    coverage: float


def measure(corpus: Corpus, route: Route, evidence: Evidence) -> Signals:
    candidates = evidence.candidates
    files = list(dict.fromkeys(each.file for each in candidates))
    numbers = {file: number for number, file in enumerate(files)}
    file_of = np.array([numbers[each.file] for each in candidates])
    terms = route.terms

    def counts(texts: list[str]) -> Column:
        padded = [f" {text} " for text in texts]
        table = np.zeros((len(texts), len(terms)))
        for at, term in enumerate(terms):
            for form in term.forms:
                needle = f" {form} "
                table[:, at] += [text.count(needle) for text in padded]
        return table

    rarity = np.array([t.weight * corpus.entry_rarity(t.forms[0]) for t in terms])
    body = counts([f"{each.text.body} {each.text.joined}" for each in candidates])
    name = counts([each.text.name for each in candidates])
    length = np.array([each.text.body.count(" ") + 1 for each in candidates])
    mean_length = max(1, corpus.statistics.terms / max(1, corpus.statistics.entries))
    frequency = body / (0.4 + 0.6 * length / mean_length)[:, None] + 2 * name
    text = _scaled(frequency / (frequency + 1.2) @ rarity)
    coverage = float(((frequency > 0) @ rarity).max() / max(rarity.sum(), 1e-9))

    in_file = np.array([[sum(_count(f, form) for form in t.forms) for t in terms] for f in files])
    size = np.array([file.term_total for file in files])
    mean_size = max(1, corpus.statistics.terms / max(1, corpus.statistics.files))
    in_file = in_file.reshape(len(files), -1) / (0.25 + 0.75 * size / mean_size)[:, None]
    file_rarity = np.array([t.weight * corpus.file_rarity(t.forms[0]) for t in terms])
    cosine = np.array([evidence.similarities.get(each, 0.0) for each in candidates])
    columns = {
        "text": text,
        "file text": _scaled(in_file / (in_file + 1.2) @ file_rarity)[file_of],
        "file size": np.log((size + 1) / mean_size)[file_of] / 4,
        "meaning": cosine,
        "side file": np.array([each.file.role != "source" for each in candidates], float),
        "whole file": np.array([each.entry.kind == FILE_KIND for each in candidates], float),
        "named": np.array([evidence.matches.get(each, 0) / Match.EXACT for each in candidates]),
        "card": np.array([evidence.card_scores.get(each, 0.0) for each in candidates]),
    }
    return Signals(columns, 1 / (1 + math.exp(4 * coverage - 0.5 * route.word_count)), coverage)


def _count(file: File, term: str) -> int:
    at = file.term_counts.find(f" {term}:")
    if at < 0:
        return 0
    start = at + len(term) + 2
    return int(file.term_counts[start : file.term_counts.index(" ", start)])


def _scaled(values: Column) -> Column:
    return values / max(values.max(), 1e-9)
