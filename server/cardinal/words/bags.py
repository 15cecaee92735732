"""An entry's terms as numbers, so that a query can be counted in hundreds of entries at once."""

from __future__ import annotations

import zlib
from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cardinal.words.terms import LINE_BREAK, WordCache, spellings_and_breaks, token_spelled

MAX_USES = 255


class Bag(NamedTuple):
    # Four bytes for each term of the name, and then for each different term of the body.
    hashes: bytes
    # One byte for each hash: how often the body uses it, or 0 for a term of the name.
    uses: bytes
    # How many terms the body has.
    length: int


def bag_of(name: Sequence[str], counts: Mapping[str, int], length: int) -> Bag:
    """`counts` are those of the body's terms and joined forms."""
    hashes = hashes_of([*name, *counts])
    try:
        uses = bytes(counts.values())
    except ValueError:
        uses = bytes([min(count, MAX_USES) for count in counts.values()])
    return Bag(hashes, bytes(len(name)) + uses, length)


def hashes_of(terms: Iterable[str]) -> bytes:
    return b"".join(map(_packed_hashes.__getitem__, terms))


def hashes_by_line(text: str) -> bytes:
    """Those of every term and joined form in turn, with that of `LINE_BREAK` between two lines."""
    return b"".join(map(_hashes_of_spelling.__getitem__, spellings_and_breaks(text)))


def body_hashes(hashes: bytes, uses: bytes) -> set[int]:
    return set(array("I", hashes)[uses.count(0) :])


def hash_of(term: str) -> int:
    """Two terms seldom share one, and then only a ranking is slightly off."""
    return zlib.crc32(term.encode())


def _hash_spelling(spelling: str) -> bytes:
    if spelling == LINE_BREAK:
        return hashes_of([spelling])
    token = token_spelled(spelling)
    return hashes_of(token.terms + token.joined)


_hashes_of_spelling = WordCache(_hash_spelling)
_packed_hashes = WordCache(lambda term: array("I", [hash_of(term)]).tobytes())
