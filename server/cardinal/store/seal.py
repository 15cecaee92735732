"""Notice that a database changed while no indexer had it open.

SQLite checks its structure but not its values, so garbled text or vectors would go unseen. An
indexer that ends in good order leaves a checksum beside the file, and the next one compares it.

Call these functions only while this process does not have the database open. On POSIX, closing a
file releases all of the process's locks on it, SQLite's included.
"""

from __future__ import annotations

import contextlib
import json
import zlib
from pathlib import Path
from typing import NamedTuple

from cardinal.store.location import write_atomically

_CHUNK_BYTES = 1 << 20


class Seal(NamedTuple):
    # While the size and times stay the same, the file need not be read.
    stamp: str
    checksum: int


def take_seal(file: Path) -> Seal | None:
    """Remove the seal, as a writer must before it writes. None after a crash."""
    seal = _read(file)
    _beside(file).unlink(missing_ok=True)
    return seal


def is_tampered(file: Path) -> bool:
    seal = _read(file)
    try:
        return seal is not None and seal.stamp != _stamp(file) and seal.checksum != _checksum(file)
    except FileNotFoundError:
        return True


def put_seal(file: Path, previous: Seal | None) -> None:
    """Call this once the write-ahead log is empty and the database is closed."""
    with contextlib.suppress(OSError):
        stamp = _stamp(file)
        seal = previous if previous and previous.stamp == stamp else Seal(stamp, _checksum(file))
        write_atomically(_beside(file), json.dumps(seal).encode())


def _read(file: Path) -> Seal | None:
    try:
        return Seal(*json.loads(_beside(file).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def _beside(file: Path) -> Path:
    return file.with_suffix(".seal")


def _stamp(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ino}"


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as content:
        while chunk := content.read(_CHUNK_BYTES):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
