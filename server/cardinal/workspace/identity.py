"""Tell whether a file has changed: quickly by its stamp, surely by its digest."""

from __future__ import annotations

import hashlib
import os
import time

# Two saves can share a timestamp, so a file touched this recently is read again next time.
_DOUBT_NANOSECONDS = 2_000_000_000


def stamp_of(status: os.stat_result) -> str:
    # The change time also catches a save that restores the old modification time.
    if abs(time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)) < _DOUBT_NANOSECONDS:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def digest_of(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=12).hexdigest()
