"""An entry's terms as numbers, so that a query can be counted in hundreds of entries at once."""

from __future__ import annotations

import zlib
from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cardinal.words.terms import WordCache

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


def body_hashes(hashes: bytes, uses: bytes) -> set[int]:
    return set(array("I", hashes)[uses.count(0) :])


def hash_of(term: str) -> int:
    """Two terms seldom share one, and then only a ranking is slightly off."""
    return zlib.crc32(term.encode())


_packed_hashes = WordCache(lambda term: array("I", [hash_of(term)]).tobytes())
