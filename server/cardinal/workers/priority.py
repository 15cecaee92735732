"""Let background work give way to the user's own."""

from __future__ import annotations

import contextlib
import os
import sys

_NICENESS = 10


def lower_thread() -> None:
    """Only Linux has priorities for threads. Elsewhere the whole process is lowered."""
    if sys.platform == "win32":
        import psutil

        with contextlib.suppress(psutil.Error):
            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, 0, _NICENESS)
