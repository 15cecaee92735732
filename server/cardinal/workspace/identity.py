"""Tell whether a file has changed: quickly by its stamp, surely by its digest."""

from __future__ import annotations

import hashlib
import os
import time

# Two saves can share a timestamp, so a file touched this recently is read again next time.
_RECENT_NANOSECONDS = 2_000_000_000
_UNVERIFIED_MARK = "?"


def stamp_of(status: os.stat_result) -> str:
    # The change time also catches a save that restores the old modification time.
    stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
    return as_unverified(stamp) if is_recent(status, time.time_ns()) else stamp


def is_recent(status: os.stat_result, now: int) -> bool:
    return (
        abs(now - status.st_mtime_ns) < _RECENT_NANOSECONDS
        or abs(now - status.st_ctime_ns) < _RECENT_NANOSECONDS
    )


def size_in(stamp: str) -> int:
    return int(stamp.partition(":")[0])


def as_unverified(stamp: str) -> str:
    """The form of a stamp that does not vouch for its file's content."""
    return stamp if stamp.endswith(_UNVERIFIED_MARK) else stamp + _UNVERIFIED_MARK


def digest_of(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=12).hexdigest()
