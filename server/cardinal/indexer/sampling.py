"""Estimate what ranking must know of a whole project, from short passages spread over its text."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from cardinal.frameworks.routes.rough_count import estimate_routes
from cardinal.store.estimates import Estimate
from cardinal.words.terms import joined_in, terms_in, tokens_of
from cardinal.workers.pool import Pool
from cardinal.workers.worker import WorkerError
from cardinal.workspace.raw import read_raw

# With half as many, chance already moves the best hits of some searches.
_PASSAGES = 4_000
# A passage stands for an entry, and is as long as the usual one.
_PASSAGE_BYTES = 500
_PATHS = 500

# A file's full path, and where a passage starts in it.
_Place = tuple[str, int]


def estimate_from_sample(root: Path, sizes: Mapping[str, int], pool: Pool) -> Estimate:
    # How many passages of the project each one in the sample stands for.
    scale = max(1, sum(sizes.values()) / (_PASSAGE_BYTES * _PASSAGES))
    places = list(_places(root, sizes, _PASSAGE_BYTES * scale))
    shares = [places[start :: pool.size] for start in range(pool.size)]
    lengths: list[int] = []
    holders: Counter[str] = Counter()
    for _, counted in pool.map(_count_terms, shares, batch_size=1):
        if not isinstance(counted, WorkerError):
            lengths += counted[0]
            holders.update(counted[1])
    return Estimate(
        files=len(sizes),
        entries=round(len(lengths) * scale),
        terms=round(sum(lengths) * scale),
        entries_with={term: round(count * scale) for term, count in holders.items()},
        # A stride would keep step with folders that all hold the same few kinds of file.
        paths=random.Random(0).sample(list(sizes), min(_PATHS, len(sizes))),
        routes=estimate_routes(root, sizes),
    )


def _places(root: Path, sizes: Mapping[str, int], stride: float) -> Iterator[_Place]:
    at = 0.0
    for path, size in sizes.items():
        while at < size:
            yield f"{root}/{path}", int(at - at % _PASSAGE_BYTES)
            at += stride
        at -= size


def _count_terms(places: Sequence[_Place]) -> tuple[list[int], Counter[str]]:
    """The number of terms in each passage that has any, and of the passages that hold each term."""
    lengths, holders = [], Counter[str]()
    for file, start in places:
        tokens = tokens_of(read_raw(file, _PASSAGE_BYTES, start).decode("utf-8", "ignore"))
        if terms := terms_in(tokens):
            lengths.append(len(terms))
            holders.update({*terms, *joined_in(tokens)})
    return lengths, holders
