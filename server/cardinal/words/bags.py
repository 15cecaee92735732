"""An entry's terms as numbers, so that a query can be counted in hundreds of entries at once."""

from __future__ import annotations

import zlib
from array import array
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

_MAX_USES = 255


class Bag(NamedTuple):
    # Four bytes for each term of the name, and then for each different term of the body.
    hashes: bytes
    # One byte for each hash: how often the body uses it, or 0 for a term of the name.
    uses: bytes
    # How many terms the body has.
    length: int


def bag_of(name: Sequence[str], body: Sequence[str], joined: Sequence[str]) -> Bag:
    counts = Counter(body)
    counts.update(joined)
    hashes = array("I", map(zlib.crc32, map(str.encode, [*name, *counts])))
    uses = bytes([count if count < _MAX_USES else _MAX_USES for count in counts.values()])
    return Bag(hashes.tobytes(), bytes(len(name)) + uses, len(body))


def body_hashes(hashes: bytes, uses: bytes) -> set[int]:
    return set(array("I", hashes)[uses.count(0) :])


def hash_of(term: str) -> int:
    """Two terms seldom share one, and then only a ranking is slightly off."""
    return zlib.crc32(term.encode())
