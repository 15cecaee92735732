"""The text indexes in memory. They rank as FTS5's `bm25` does, in a tenth of its time."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from cardinal.search.candidates import PLACE, Candidate, IndexedFile
from cardinal.store.file_rows import MAX_REPEATS
from cardinal.store.records import EntryText
from cardinal.words.bags import hash_of, hashes_of

# A term of a name or of a card counts as so many in a body.
NAME_WEIGHT = 4
# FTS5's constants.
_SATURATION, _LENGTH_SHARE, _LEAST_RARITY = 1.2, 0.75, 1e-6


class _Table:
    """Which rows hold each term, and how often. A row may be listed several times for one."""

    def __init__(
        self,
        hashes: NDArray[np.uint32],
        rows: NDArray[np.integer],
        uses: NDArray[np.integer],
        size: int,
    ) -> None:
        order = np.argsort(hashes)
        self._hashes, self._size = hashes[order], size
        self._rows, self._uses = rows[order].astype(np.int32), uses[order].astype(np.int32)

    def uses_of(self, term: str) -> NDArray[np.float64]:
        key = np.uint32(hash_of(term))
        held = slice(self._hashes.searchsorted(key), self._hashes.searchsorted(key, "right"))
        return np.bincount(self._rows[held], self._uses[held], self._size).astype(float, copy=False)


class Postings:
    """For all the entries of one revision of the text, in the order of their IDs."""

    def __init__(self, entries: Sequence[Candidate], texts: Mapping[int, EntryText]) -> None:
        """`texts` are those of the entries whose bags leave something out, by ID."""
        self._entries = entries
        self._files = sorted({each.file for each in entries}, key=lambda file: file.id)
        self._row_of = {file.id: row for row, file in enumerate(self._files)}
        self.by_vector: dict[int | None, list[Candidate]] = {}
        for each in sorted(entries, key=PLACE):
            self.by_vector.setdefault(each.vector_key, []).append(each)

        self._in_entries, self._entry_damping = _table_of_entries(entries, texts)
        bags = [file.bag() for file in self._files]
        rows = _rows(len(hashes) // 4 for hashes, _ in bags)
        totals = _joined([counts for _, counts in bags])
        self._in_files = _Table(_joined([hashes for hashes, _ in bags]), rows, totals, len(bags))
        self._file_damping = _damping(np.bincount(rows, np.minimum(totals, MAX_REPEATS), len(bags)))

    def best_entries(
        self, terms: Iterable[str], limit: int, hidden: Collection[str]
    ) -> Iterator[Candidate]:
        order = _ranked(map(self._in_entries.uses_of, terms), self._entry_damping)
        found = map(self._entries.__getitem__, (order if hidden else order[:limit]).tolist())
        return islice((each for each in found if each.file.path not in hidden), limit)

    def best_files(self, terms: Iterable[str], limit: int) -> list[IndexedFile]:
        uses = (np.minimum(self._in_files.uses_of(term), MAX_REPEATS) for term in terms)
        return [self._files[row] for row in _ranked(uses, self._file_damping)[:limit].tolist()]

    def counts_in(
        self, files: Sequence[IndexedFile], terms: Iterable[str]
    ) -> list[NDArray[np.float64]]:
        rows = np.array([self._row_of[file.id] for file in files], np.intp)
        return [self._in_files.uses_of(term)[rows] for term in terms]


def _table_of_entries(
    entries: Sequence[Candidate], texts: Mapping[int, EntryText]
) -> tuple[_Table, NDArray[np.float64]]:
    hashes, uses = [each.hashes for each in entries], [each.uses for each in entries]
    for row, each in enumerate(entries):
        if text := texts.get(each.id):
            named, body = f"{text.name} {text.card}".split(), f"{text.body} {text.joined}".split()
            hashes[row], uses[row] = hashes_of(named + body), bytes(len(named)) + b"\1" * len(body)
    rows, counts = _rows(map(len, uses)), np.frombuffer(b"".join(uses), np.uint8)
    table = _Table(_joined(hashes), rows, np.where(counts, counts, NAME_WEIGHT), len(entries))
    return table, _damping(np.bincount(rows, np.maximum(counts, 1), len(entries)))


def _ranked(uses: Iterable[NDArray[np.float64]], damping: NDArray[np.float64]) -> NDArray[np.intp]:
    """The rows that hold any of the terms, best first."""
    scores = np.zeros(len(damping))
    for each in uses:
        rows = (each > 0).nonzero()[0]  # Far quicker on booleans.
        rarity = math.log((len(damping) - len(rows) + 0.5) / (len(rows) + 0.5))
        held = each[rows]
        shares = held * (_SATURATION + 1) / (held + damping[rows])
        scores[rows] += (rarity if rarity > 0 else _LEAST_RARITY) * shares
    rows = (scores > 0).nonzero()[0]
    return rows[np.argsort(-scores[rows], kind="stable")]


def _damping(lengths: NDArray[np.number]) -> NDArray[np.float64]:
    usual = max(float(lengths.sum()), 1) / max(len(lengths), 1)
    shares: NDArray[np.float64] = _LENGTH_SHARE * lengths.astype(float) / usual
    return _SATURATION * (1 - _LENGTH_SHARE + shares)


def _rows(sizes: Iterable[int]) -> NDArray[np.intp]:
    repeats = np.fromiter(sizes, np.intp)
    return np.repeat(np.arange(len(repeats)), repeats)


def _joined(packed: Sequence[bytes]) -> NDArray[np.uint32]:
    return np.frombuffer(b"".join(packed), np.uint32)
