"""Find changes on disk by looking, for when no event announces them."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cardinal.workspace.identity import is_recent


class _Folder(NamedTuple):
    # Differs once the folder is replaced. None while it cannot be read.
    identity: int | None
    # These change when an entry comes or goes.
    times: tuple[int, int, int] | None
    # A number for the state of each entry, by its full path.
    entries: dict[str, int]
    # Whether neither the folder nor any entry was too recent for its times to vouch for it.
    is_settled: bool = False


@dataclass(slots=True)
class Differences:
    # The full paths that were added, removed or changed since the last sweep.
    changed: set[str] = field(default_factory=set)
    # Those that look the same, but were so new then that a second save could share their times.
    doubtful: set[str] = field(default_factory=set)
    # Nothing is known of the past of a folder that is swept for the first time.
    has_new_folders: bool = False


class Sweep:
    """Remembers a number for each entry of some folders. It reads no file and applies no rule."""

    def __init__(self) -> None:
        self._folders: dict[str, _Folder] = {}
        self._recent: set[str] = set()

    def run(self, folders: Iterable[str], is_thorough: bool = True) -> Differences:
        """Unless it is thorough, a folder in which all looks the same is not listed again."""
        found, before = Differences(doubtful=self._recent), self._folders
        self._folders, self._recent = {}, set()
        for folder in folders:
            last = before.get(folder)
            if last and not is_thorough and _is_unchanged(folder, last):
                self._folders[folder] = last
                continue
            now = self._folders[folder] = self._read(folder)
            if last is None:
                found.has_new_folders = True
                continue
            if now.identity != last.identity:
                found.changed.add(folder)
            if now.entries != last.entries:
                found.changed.update(path for path, _ in now.entries.items() ^ last.entries.items())
        return found

    def _read(self, folder: str) -> _Folder:
        entries, now = {}, time.time_ns()
        try:
            own = os.stat(folder)
            is_settled = not is_recent(own, now)
            for path, status in _statuses_in(folder):
                entries[path] = _state(status)
                if not stat.S_ISDIR(status.st_mode) and is_recent(status, now):
                    self._recent.add(path)
                    is_settled = False
        except OSError:
            return _Folder(None, None, {})
        return _Folder(own.st_ino, _times(own), entries, is_settled)


def states_of(paths: Iterable[str]) -> dict[str, int | None]:
    """For single files outside the swept folders. None stands for a missing one."""
    states: dict[str, int | None] = {}
    for path in paths:
        try:
            states[path] = _state(os.stat(path))
        except OSError:
            states[path] = None
    return states


def _is_unchanged(folder: str, last: _Folder) -> bool:
    """Nearly all of an idle process's work is done here."""
    try:
        return (
            last.is_settled
            and _times(os.stat(folder)) == last.times
            and [*map(_state, map(os.lstat, last.entries))] == [*last.entries.values()]
        )
    except OSError:
        return False


def _times(folder: os.stat_result) -> tuple[int, int, int]:
    return folder.st_ino, folder.st_mtime_ns, folder.st_ctime_ns


def _state(status: os.stat_result) -> int:
    if stat.S_ISDIR(status.st_mode):
        # A folder's times follow its entries, which are compared if they matter.
        return hash((status.st_mode, status.st_ino))
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def _statuses_in(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    with os.scandir(folder) as listing:
        for entry in listing:
            try:
                yield entry.path, entry.stat(follow_symlinks=False)
            except OSError:
                continue
