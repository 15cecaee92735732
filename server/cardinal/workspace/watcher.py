"""Notice changes on disk."""

from __future__ import annotations

import logging
import sys
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

_log = logging.getLogger(__name__)

# A burst of changes is reported once it pauses for the first time, or has lasted for the second.
_QUIET_MS = 30
_BURST_MS = 500
_START_MS = 250
_FALLBACK_SECONDS = 5.0
# inotify needs one watch a folder, and a recursive watch would spend them on ignored folders.
# macOS and Windows watch a whole tree at no extra cost.
_PER_FOLDER = sys.platform == "linux"


class Watcher:
    """Calls `report` with changed files' full paths, or with None when it may have missed some."""

    def __init__(self, root: Path, report: Callable[[set[str] | None], None]) -> None:
        self._root = root
        self._report = report
        self._stop = threading.Event()
        self._watched: frozenset[Path] = frozenset()

    def follow(self, folders: Iterable[str], outside: Iterable[Path], renew: bool = False) -> None:
        """`renew` replaces the watches, which die with a folder that is deleted and made again."""
        inside = [self._root / folder for folder in folders] if _PER_FOLDER else [self._root]
        wanted = frozenset([self._root, *inside, *(outside if _PER_FOLDER else ())])
        if renew or wanted != self._watched:
            self.close()
            self._stop, self._watched = threading.Event(), wanted
            threading.Thread(target=self._watch, args=(wanted, self._stop), daemon=True).start()

    def close(self) -> None:
        self._stop.set()

    def _watch(self, folders: frozenset[Path], stop: threading.Event) -> None:
        import watchfiles

        while not stop.is_set():
            try:
                batches = watchfiles.watch(
                    *(folder for folder in folders if folder.is_dir()),
                    watch_filter=None,
                    debounce=_BURST_MS,
                    step=_QUIET_MS,
                    stop_event=stop,
                    rust_timeout=_START_MS,
                    yield_on_timeout=True,
                    recursive=not _PER_FOLDER,
                    ignore_permission_denied=True,
                )
                for number, changes in enumerate(batches):
                    if changes:
                        self._report({path for _, path in changes})
                    if number == 0:
                        self._report(None)  # For what changed before the watch began.
            except Exception as error:  # Such as the system's limit on watches.
                _log.warning("Cannot watch for changes, so scanning instead: %s", error)
                self._report(None)
                stop.wait(_FALLBACK_SECONDS)
