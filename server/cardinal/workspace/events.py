"""Listen to what the system announces about changed files."""

from __future__ import annotations

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Collection

from cardinal.workspace.paths import is_utf8

_log = logging.getLogger(__name__)

# A burst of changes is reported once it pauses for the first time, or has lasted for the second.
# watchfiles wakes as often as the first, even when idle: at 30 ms, for 0.17% of a core.
QUIET_MS = 50
_BURST_MS = 500
_START_MS = 250
# The pauses after failures in a row. A folder may have just gone, or the last watches may not have
# been given back yet. But trying at the system's limit takes watches from other programs.
_RETRY_SECONDS = (0.1, 0.5, 300.0)
_STEADY_SECONDS = 10.0
# inotify needs one watch a folder, and a recursive watch would spend them on ignored folders.
# macOS and Windows watch a whole tree at no extra cost.
PER_FOLDER = sys.platform == "linux"


class Events:
    """Calls `report` with full paths, and with None whenever the watches have been set anew."""

    def __init__(self, report: Callable[[set[str] | None], None], quiet_ms: int = QUIET_MS) -> None:
        # Why nothing is watched.
        self.fault: str | None = None
        self._report = report
        self._quiet_ms = quiet_ms
        self._stop = threading.Event()
        # The old watches go before the new ones come, or twice as many would be needed.
        self._turn = threading.Lock()
        self._switching = threading.Lock()

    def watch(self, folders: Collection[str]) -> None:
        """Replace the watches. With no folders, only end them."""
        with self._switching:
            self._stop.set()
            self._stop = stop = threading.Event()
        if folders:
            threading.Thread(target=self._keep_watching, args=(folders, stop), daemon=True).start()

    def _keep_watching(self, folders: Collection[str], stop: threading.Event) -> None:
        failures = 0
        with self._turn:
            while not stop.is_set():
                started = time.monotonic()
                try:
                    self._listen(folders, stop)
                except Exception as error:
                    failures = 0 if time.monotonic() - started > _STEADY_SECONDS else failures
                    if failures >= len(_RETRY_SECONDS) - 1:
                        self._give_up(error)
                    stop.wait(_RETRY_SECONDS[min(failures, len(_RETRY_SECONDS) - 1)])
                    failures += 1

    def _listen(self, folders: Collection[str], stop: threading.Event) -> None:
        import watchfiles

        batches = watchfiles.watch(
            *(folder for folder in folders if is_utf8(folder) and os.access(folder, os.R_OK)),
            watch_filter=None,
            debounce=_BURST_MS,
            step=self._quiet_ms,
            stop_event=stop,
            rust_timeout=_START_MS,
            yield_on_timeout=True,
            recursive=not PER_FOLDER,
            # This would hide every failure to watch, the system's limit among them.
            ignore_permission_denied=False,
            # Its polling, which it would choose on WSL, goes by whole seconds.
            force_polling=False,
        )
        for number, changes in enumerate(batches):
            if changes:
                self._report({path for _, path in changes})
            if number == 0:
                self.fault = None
                self._report(None)  # For what changed before the watch began.

    def _give_up(self, error: Exception) -> None:
        if self.fault is None:
            _log.warning("Cannot watch for changes, so looking for them instead: %s", error)
        at_limit = "watch limit" in str(error)
        self.fault = "the system's limit on watches is reached" if at_limit else "watching failed"
        self._report(None)
