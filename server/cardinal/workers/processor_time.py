"""A call's limit is on processor time, so that a busy machine does not make a small job fail."""

from __future__ import annotations

import signal
import sys

# A worker's first call also loads the code that it runs.
_IMPORT_SECONDS = 1.0


def limit_own(seconds: float | None) -> None:
    """The signal ends a call that spins, even in native code and after the parent was killed."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, 0 if seconds is None else seconds + _IMPORT_SECONDS)


class Allowance:
    """What a parent knows of one call's processor time. Windows has no signal, so it counts."""

    def __init__(self, pid: int, seconds: float) -> None:
        self._pid = pid
        self._used = _seconds_used(pid) if sys.platform == "win32" else 0.0
        self._limit = self._used + seconds + _IMPORT_SECONDS

    def deserves_more_time(self) -> bool:
        """Whether the child is short of a core, and not stuck or past its limit."""
        if sys.platform != "win32":
            return _is_running(self._pid)
        before, self._used = self._used, _seconds_used(self._pid)
        return before < self._used < self._limit


def _seconds_used(pid: int) -> float:
    import psutil

    try:
        times = psutil.Process(pid).cpu_times()
    except psutil.Error:
        return 0.0
    return times.user + times.system


def _is_running(pid: int) -> bool:
    import psutil

    try:
        return psutil.Process(pid).status() == psutil.STATUS_RUNNING
    except psutil.Error:
        return False
