"""Codes for the questions that linking asks about a project.

Linking a file records the code of every question that it asked, answered or not. Saving a file
records the code of every answer that changed. A file is linked again when the two meet. Codes are
checksums: a collision costs one needless relink, and nothing else.
"""

from __future__ import annotations

import zlib
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

# Each seeds the checksum, so that one text makes a different code for each question.
PATH, FOLDER, LISTING, BASENAME, PROVIDERS, DEFINERS, SURFACE, SHAPE = range(1, 9)
STEM, IS_DEFINED, KEY, NAMESPACE, MOUNTS, TREE = range(9, 15)

# Stands for the names in a file's tables, all together.
ANY_NAME = "\0"

# Below this, loading numpy takes longer than it saves.
_WORTH_NUMPY_BYTES = 200_000

Tables = Sequence[Mapping[str, Any]]


def code(question: int, text: str) -> int:
    return zlib.crc32(text.encode(), question)


def entry_code(question: int, path: str, name: str) -> int:
    return zlib.crc32(f"{path}\0{name}".encode(), question)


def path_codes(path: str) -> list[int]:
    """The codes that change when a file comes or goes, whatever it holds."""
    folder, _, basename = path.rpartition("/")
    folders = folder.split("/") if folder else []
    return [
        *(code(TREE, "/".join(folders[:depth])) for depth in range(len(folders) + 1)),
        code(PATH, path),
        code(LISTING, folder),
        code(BASENAME, basename),
        code(STEM, stem_of(path)),
    ]


def stem_of(path: str) -> str:
    """A file's name up to its first dot, without the underscore that marks a partial."""
    return path.rpartition("/")[2].lstrip("._").partition(".")[0]


def changed_names(old: Tables, new: Tables) -> Iterator[str]:
    """The names whose entries differ between two versions of the same tables."""
    for before, after in zip(old, new, strict=True):
        if before != after:
            names = before.keys() | after.keys()
            yield from (name for name in names if before.get(name) != after.get(name))
            if before.keys() != after.keys():
                yield ANY_NAME


def pack(codes: Iterable[int]) -> bytes:
    return array("I", codes).tobytes()


def unpack(data: bytes) -> Sequence[int]:
    return array("I", data)


def holding(packs: Sequence[bytes], wanted: set[int]) -> list[int]:
    """The positions of the packs that hold any wanted code."""
    if sum(map(len, packs)) < _WORTH_NUMPY_BYTES:
        return [at for at, data in enumerate(packs) if not wanted.isdisjoint(unpack(data))]
    import numpy as np

    held = np.frombuffer(b"".join(packs), np.uint32)
    found = np.flatnonzero(np.isin(held, np.fromiter(wanted, np.uint32)))
    ends = np.cumsum([len(data) // held.itemsize for data in packs])
    return sorted(set(np.searchsorted(ends, found, "right").tolist()))
