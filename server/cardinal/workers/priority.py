"""Let background work give way to the user's own."""

from __future__ import annotations

import contextlib
import os
import sys
import threading

_NICENESS = 10


def lower_process(pid: int) -> None:
    if sys.platform == "win32":
        import psutil

        with contextlib.suppress(psutil.Error):
            psutil.Process(pid).nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, pid, _NICENESS)


def lower_thread() -> None:
    """Only Linux has priorities for threads. Elsewhere the whole process is lowered."""
    lower_process(threading.get_native_id() if sys.platform == "linux" else os.getpid())
