"""Put off files that keep changing, such as logs. Storing a file costs several times its size."""

from __future__ import annotations

import math
import time
from collections.abc import Collection

from cardinal.indexer.changes import Changes
from cardinal.workspace.identity import size_in

# Reading a file earns it a rest that grows with its size. It may run this far into debt, so that a
# few quick edits to ordinary source never wait.
_BYTES_PER_SECOND = 25_000
_LEAST_REST_SECONDS = 0.2
_MOST_REST_SECONDS = 20.0
_CREDIT_SECONDS = 4.0


class Backoff:
    def __init__(self) -> None:
        self._rests_until: dict[str, float] = {}
        # When each file that was put off may be read.
        self._held: dict[str, float] = {}

    def hold_back(self, changes: Changes, exempt: Collection[str]) -> None:
        """Take the files that were read too often out of `changes`, until `release` names them."""
        now = time.monotonic()
        self._rests_until = {path: end for path, end in self._rests_until.items() if end > now}
        for path in changes.to_read.keys() - changes.to_verify - changes.recast - {*exempt}:
            end = self._rests_until.get(path, now)
            if end - now > _CREDIT_SECONDS:
                self._held[path] = end - _CREDIT_SECONDS
                del changes.to_read[path]
            else:
                rest = max(_LEAST_REST_SECONDS, size_in(changes.to_read[path]) / _BYTES_PER_SECOND)
                self._rests_until[path] = end + min(rest, _MOST_REST_SECONDS)

    def release(self) -> list[str]:
        now = time.monotonic()
        due = [path for path, at in self._held.items() if at <= now]
        for path in due:
            del self._held[path]
        return due

    def seconds_to_next(self) -> float:
        return max(0.0, min(self._held.values(), default=math.inf) - time.monotonic())
