"""Measure each candidate against the parts of a long text. Every signal spans roughly 0 to 1."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

import numpy as np

from cardinal.search.bags import Bags, Numbers
from cardinal.search.candidates import Candidate, IndexedFile
from cardinal.search.channels import Retrieved
from cardinal.search.corpus import Corpus
from cardinal.search.long_text.channels import Weighted, Wording
from cardinal.search.long_text.frames import Frame
from cardinal.search.long_text.parts import Parts
from cardinal.search.signals import Signals, by_file, meaning_of, scaled
from cardinal.words.terms import TOKEN, terms_of
from cardinal.workspace.roles import module_name

_SATURATION = 1.2
_LENGTH_SHARE = 0.75
_NAME_USES = 2
_TELLING_RARITY = 8
_SEEDS = 8


def measure(
    corpus: Corpus,
    parts: Parts,
    wording: Wording,
    definers: Mapping[str, set[str]],
    frames: Sequence[Frame],
    printers: Collection[tuple[str, int]],
    retrieved: Retrieved,
) -> Signals:
    """`printers` has the path and line of each literal that made a message in the text."""
    candidates = retrieved.candidates
    files, file_of, starts = by_file(candidates)
    bags = Bags(candidates)
    terms = sorted({*wording.whole, *wording.title, *wording.prose})
    in_body, in_name = bags.counts(terms)
    entry_rarity = np.array([corpus.entry_rarity(term) for term in terms])
    file_rarity = np.array([corpus.file_rarity(term) for term in terms])
    statistics = corpus.statistics
    lengths = np.array([each.length for each in candidates])
    in_entries = _bm25(in_body, lengths * statistics.entries / max(1, statistics.terms), in_name)
    lengths = np.array([file.term_total for file in files])
    in_files = _bm25(
        np.add.reduceat(in_body, starts), lengths * statistics.files / max(1, statistics.terms)
    )
    in_paths = np.array([np.isin(terms, terms_of(file.path.rpartition(".")[0])) for file in files])

    own: dict[str, Numbers] = {}
    of_files: dict[str, Numbers] = {}
    for name, weighted in (
        ("text", wording.whole),
        ("title", wording.title),
        ("prose", wording.prose),
    ):
        weights = np.array([weighted.get(term, 0.0) for term in terms])
        own[name] = scaled(in_entries @ (weights * entry_rarity))
        of_files[f"file {name}"] = scaled(in_files @ (weights * file_rarity))
        of_files[f"path in {name}"] = scaled(in_paths @ (weights * file_rarity))
    own["name in text"] = _name_words(corpus, candidates, wording.whole)
    own["name in title"] = _name_words(corpus, candidates, wording.title)
    own |= _named(parts, definers, candidates)
    own |= _framed(frames, candidates)
    own["message"] = np.array(
        [
            any(p == c.file.path and c.start_line <= n <= c.end_line for p, n in printers)
            and not c.is_file
            for c in candidates
        ],
        float,
    )
    own["meaning"] = meaning_of(candidates, retrieved.similarities)
    own["title meaning"] = meaning_of(candidates, retrieved.title_similarities)
    is_source = np.array([each.file.role == "source" for each in candidates])
    seeds = (
        own["text"] + own["title"] + own["named"] + own["named in title"] + own["frame"]
    ) * is_source
    own["used by a match"], own["uses a match"] = bags.neighbours(corpus, 3 * seeds, _SEEDS)
    for name in list(own):
        of_files[f"best {name}"] = np.maximum.reduceat(own[name], starts)
    lines = np.array([each.end_line - each.start_line + 1 for each in candidates])
    is_function = np.array([each.is_function for each in candidates])
    own["no function"] = 1.0 - is_function
    own["length"] = np.log(np.minimum(lines, 200)) / 5 * is_function
    match = 4 * (own["text"] + own["title"]) + 8 * own["title meaning"]
    framed = list(dict.fromkeys(frame.file.path for frame in frames))
    dotted = [".".join(name) + "." for name in parts.names if len(name) > 1]
    is_file = np.array([each.is_file for each in candidates])
    of_files |= {
        "file matches": 1 + np.log(np.bincount(file_of, np.exp(match - match.max())) + 1e-6) / 10,
        "file meaning": np.maximum.reduceat(own["title meaning"] * is_file, starts),
        "file named": np.array([file.path in framed for file in files], float),
        "file named last": np.array([file.path in framed[:1] for file in files], float),
        "module named": np.array([_is_module_named(file, dotted) for file in files], float),
        "file size": np.log([1 + max(2, file.definitions) for file in files]) / 4,
        "file role": np.array([file.role != "source" or not file.is_code for file in files], float),
    }
    columns = own | {name: values[file_of] for name, values in of_files.items()}
    return Signals(columns, file_of, {})


def _bm25(counts: Numbers, lengths: Numbers, in_name: Numbers | float = 0.0) -> Numbers:
    """`lengths` are multiples of the usual one."""
    counts = counts / (1 - _LENGTH_SHARE + _LENGTH_SHARE * lengths)[:, None] + _NAME_USES * in_name
    return counts / (counts + _SATURATION)


def _name_words(corpus: Corpus, candidates: Sequence[Candidate], weighted: Weighted) -> Numbers:
    """The share of each name that the text holds, times how much those words say."""
    touched = {
        name: terms
        for name in {each.own_name for each in candidates}
        if not weighted.keys().isdisjoint(terms := name.split())
    }
    spelled = {term for terms in touched.values() for term in terms}
    corpus.recall(spelled)
    rarity = {term: corpus.entry_rarity(term) for term in spelled}
    fits = {}
    for name, terms in touched.items():
        held = sum([rarity[term] for term in terms if term in weighted])
        fits[name] = held / sum([rarity[term] for term in terms]) * min(1.0, held / _TELLING_RARITY)
    return np.array([fits.get(each.own_name, 0.0) * each.is_definition for each in candidates])


def _named(
    parts: Parts, definers: Mapping[str, set[str]], candidates: Sequence[Candidate]
) -> dict[str, Numbers]:
    """A name that many files define says less about each of them."""
    counts: Counter[str] = Counter()
    for dotted, count in parts.names.items():
        counts.update(dict.fromkeys(dotted, count))
    in_title, in_prose = set(TOKEN.findall(parts.title)), set(TOKEN.findall(parts.prose))
    pairs = {pair for dotted in parts.names for pair in pairwise(dotted)}
    rows = []
    for each in candidates:
        owner = each.qualified_name.removesuffix(each.name).rstrip(".").rpartition(".")[2]
        own, owners = (
            1 / len(definers[name]) ** 0.5 if name in definers and not each.is_file else 0.0
            for name in (each.name, owner)
        )
        rows.append(
            (
                own,
                own * (each.name in in_title),
                own * (each.name in in_prose),
                own * min(1.0, np.log(max(1, counts[each.name])) / 2) if own else 0.0,
                owners,
                owners * (owner in in_title),
                (owner, each.name) in pairs,
            )
        )
    names = (
        "named",
        "named in title",
        "named in prose",
        "named often",
        "class named",
        "class in title",
        "named in full",
    )
    return dict(zip(names, np.array(rows, float).T, strict=True))


def _framed(frames: Sequence[Frame], candidates: Sequence[Candidate]) -> dict[str, Numbers]:
    entries = [frame.entry for frame in frames if frame.entry and frame.file.role != "test"]
    depths = {(each.file.path, each.id): depth for depth, each in enumerate(entries)}
    depth = np.array([depths.get((each.file.path, each.id), np.inf) for each in candidates])
    return {"frame": np.isfinite(depth) * 1.0, "inner frame": 1 / (1 + depth)}


def _is_module_named(file: IndexedFile, dotted: Sequence[str]) -> bool:
    *folders, name = file.path.rpartition(".")[0].split("/")
    if name != module_name(file.path):
        *folders, name = folders or [name]
    ending = f"{folders[-1]}.{name}." if folders else f".{name}."
    return any(ending in each for each in dotted)
