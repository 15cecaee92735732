"""Notice changes on disk: at once by the system's events, and in any case by sweeps.

Events are only hints. They are lost at the limit on watches, when a queue overflows, when a folder
is replaced, and on mounts that another machine writes to, and mostly without a word.
"""

from __future__ import annotations

import math
import os
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from cardinal.workspace.events import PER_FOLDER, QUIET_MS, Events
from cardinal.workspace.paths import is_empty
from cardinal.workspace.sweep import Sweep, states_of

# The rest between sweeps is this many times a sweep's processor time, within the bounds below.
_REST_FACTOR = 400
_LEAST_REST_SECONDS = 5.0
_LEAST_REST_WITHOUT_EVENTS_SECONDS = 2.0
_MOST_REST_SECONDS = 27.0
# A change shows within this time, or the status says why not.
_PROMISED_SECONDS = 30.0
# On a huge tree the rest passes that bound, so that sweeps take at most a twentieth of a core.
_HUGE_REST_FACTOR = 20
# On a slow mount a sweep mostly waits, and that must not be all that the mount does.
_WAIT_FACTOR = 5
# An event may still be on its way for this long.
_EVENT_SECONDS = 1.0
# A burst of this many paths may have overflowed the system's queue.
_FLOOD_PATHS = 1_000
_LOSS_MEMORY_SECONDS = 600.0


class Watcher:
    """Calls `report`, from other threads, with changed files' full paths, or with None for any."""

    def __init__(
        self, root: Path, report: Callable[[set[str] | None], None], quiet_ms: int = QUIET_MS
    ) -> None:
        self._root = root
        self._report = report
        self._events = Events(self._on_events, quiet_ms)
        self._watched: frozenset[str] = frozenset()
        self._swept: frozenset[str] = frozenset()
        self._markers: frozenset[str] = frozenset()
        self._is_closed = False
        self._is_due = threading.Event()
        self._rest = _LEAST_REST_SECONDS
        self._last_sweep_seconds = 0.0
        # What events announced since the last sweep began, and in the period before. None stands
        # for a time without watches.
        self._announced: tuple[set[str | None], set[str | None]] = (set(), set())
        # When the last two sweeps ran that found what no event had announced.
        self._losses = (-math.inf, -math.inf)

    @property
    def notice(self) -> str | None:
        """Why changes are slow to show, if they are."""
        cause = self._why_events_fail()
        # A change can come just after a sweep has passed its file, and waits for the next to end.
        seconds = self._rest + 2 * self._last_sweep_seconds
        delay = f"about {5 * max(1, round(seconds / 5))} seconds"
        if cause:
            return f"Changes by other programs take {delay} to show, since {cause}."
        if seconds > _PROMISED_SECONDS:
            return f"The folder is so large or slow that an unreported change takes {delay}."
        return None

    def follow(
        self,
        folders: Iterable[str],
        outside: Iterable[Path],
        renew: bool = False,
        markers: Iterable[str] = (),
    ) -> None:
        """`renew` replaces the watches, which die with a folder that is deleted and made again.

        `markers` are the full paths of files in no such folder, whose change may change anything.
        """
        self._markers = frozenset(markers)
        if not self._swept:
            threading.Thread(target=self._keep_sweeping, daemon=True).start()
        inside = (self._root / folder for folder in folders)
        self._swept = frozenset(map(str, (self._root, *inside, *outside)))
        watched = self._swept if PER_FOLDER else frozenset([str(self._root)])
        if self._must_release_root():
            watched = frozenset()
        if renew or watched != self._watched:
            self._watched = watched
            self._renew()

    def sweep_now(self) -> None:
        self._is_due.set()

    def close(self) -> None:
        self._is_closed = True
        self._is_due.set()
        self._events.watch(())

    def _must_release_root(self) -> bool:
        """On Windows a deleted folder stays, empty and with its name taken, while it is watched."""
        return os.name == "nt" and is_empty(self._root)

    def _renew(self) -> None:
        self._announced[0].add(None)
        self._events.watch(self._watched)
        if self._is_closed:  # Another thread may have closed it meanwhile.
            self._events.watch(())

    def _on_events(self, paths: set[str] | None) -> None:
        self._announced[0].update([None] if paths is None else paths)
        self._report(None if self._must_release_root() else paths)
        if paths and len(paths) >= _FLOOD_PATHS:
            self.sweep_now()

    def _keep_sweeping(self) -> None:
        sweep = Sweep()
        markers: dict[str, int | None] = {}
        while True:
            is_asked = self._is_due.wait(self._rest)
            self._is_due.clear()
            if self._is_closed:
                return
            earlier, self._announced = self._announced[1], (set(), self._announced[0])
            began, worked = time.monotonic(), time.thread_time()
            # Opening a folder sets off an event on Linux. Elsewhere, listing it is the quicker way.
            is_thorough = is_asked or not PER_FOLDER or self._why_events_fail() is not None
            found = sweep.run(self._swept, is_thorough)
            earlier_markers, markers = markers, states_of(self._markers)
            lasted = self._last_sweep_seconds = time.monotonic() - began
            self._rest = self._rest_after(time.thread_time() - worked, lasted)
            if self._is_closed:
                return
            if suspects := found.changed | found.doubtful:
                self._report(suspects)
            needs_watches = not self._watched and not self._must_release_root()
            if found.has_new_folders or markers != earlier_markers or needs_watches:
                self._report(None)
            self._note_losses(found.changed - earlier)

    def _note_losses(self, changed: set[str]) -> None:
        if not PER_FOLDER:
            changed = {path for path in changed if Path(path).is_relative_to(self._root)}
        if self._events.fault or not changed.difference(*self._announced):
            return
        time.sleep(_EVENT_SECONDS)
        was_watching = not any(None in each for each in self._announced)
        if was_watching and changed.difference(*self._announced):
            self._losses = (self._losses[1], time.monotonic())
            # Where new watches did not help the last time, they will not now.
            if not self._why_events_fail():
                self._renew()

    def _why_events_fail(self) -> str | None:
        is_lossy = time.monotonic() - self._losses[0] < _LOSS_MEMORY_SECONDS
        return self._events.fault or ("this file system does not report them" if is_lossy else None)

    def _rest_after(self, worked: float, lasted: float) -> float:
        has_events = self._why_events_fail() is None
        least = _LEAST_REST_SECONDS if has_events else _LEAST_REST_WITHOUT_EVENTS_SECONDS
        wanted = max(least, _REST_FACTOR * worked, _WAIT_FACTOR * lasted)
        return max(min(wanted, _MOST_REST_SECONDS), _HUGE_REST_FACTOR * worked)
