"""What the writer does about an error: rebuild the index, or report it and try again later."""

from __future__ import annotations

import logging
import math
import time
from pathlib import Path

from cardinal.errors import CardinalError
from cardinal.indexer.client import unwritable
from cardinal.indexer.generation import Generation, IndexBroken
from cardinal.store.database import is_damage, is_disk_fault

_FIRST_RETRY_SECONDS = 2.0
_LAST_RETRY_SECONDS = 60.0
# Damage that returns this often is not on the disk, and rebuilding again would not cure it.
_MAX_REPAIRS = 3
_REPAIR_WINDOW_SECONDS = 600.0
_log = logging.getLogger(__name__)


class Faults:
    def __init__(self, home: Path, log_file: Path) -> None:
        # Why the index cannot be kept up to date.
        self.reason: str | None = None
        self._home = home
        self._log_file = log_file
        self._repairs: list[float] = []
        self._noted_at = -math.inf
        self._delay = _FIRST_RETRY_SECONDS
        self._ticket = 0

    def calls_for_rebuild(self, error: Exception, live: Generation | None) -> bool:
        if isinstance(error, CardinalError) or is_disk_fault(error):
            return False
        # Garbled values raise anything at all, but an index that this process built has none.
        if not (is_damage(error) or isinstance(error, IndexBroken) or (live and not live.is_new)):
            return False
        now = time.monotonic()
        self._repairs = [at for at in self._repairs if now - at < _REPAIR_WINDOW_SECONDS]
        if len(self._repairs) >= _MAX_REPAIRS:
            return False
        self._repairs.append(now)
        _log.warning("Rebuilding the damaged index: %r", error)
        return True

    def note(self, error: Exception, ticket: int) -> None:
        """`ticket` is the last request that the fault answers."""
        reason = self._describe(error)
        if reason != self.reason:
            _log.error("%s", reason, exc_info=None if isinstance(error, CardinalError) else error)
        # Reading the settings again costs nothing, while any other retry repeats real work.
        is_repeat = time.monotonic() - self._noted_at < 2 * _LAST_RETRY_SECONDS
        backs_off = is_repeat and not isinstance(error, CardinalError)
        self._delay = (
            min(2 * self._delay, _LAST_RETRY_SECONDS) if backs_off else _FIRST_RETRY_SECONDS
        )
        self.reason, self._noted_at, self._ticket = reason, time.monotonic(), ticket

    def holds_back(self, ticket: int) -> bool:
        """Whether it is too soon to try again. A new request is always tried at once."""
        is_recent = time.monotonic() < self._noted_at + self._delay
        return self.reason is not None and is_recent and ticket == self._ticket

    def _describe(self, error: Exception) -> str:
        if isinstance(error, CardinalError):
            return str(error)
        if is_disk_fault(error):
            return unwritable(str(self._home), error)
        return f"Indexing failed ({error!r}). Rebuild the index, or see {self._log_file}."
