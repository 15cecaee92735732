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
    # These change when an entry comes or goes. None if they are too recent to vouch for that.
    times: tuple[int, int, int] | None
    # A number for the state of each entry, by its full path.
    entries: dict[str, int]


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
        """Unless it is thorough, a folder whose own times are the same is not listed again."""
        found, before = Differences(doubtful=self._recent), self._folders
        self._folders, self._recent = {}, set()
        for folder in folders:
            last = before.get(folder)
            now = self._folders[folder] = self._read(folder, None if is_thorough else last)
            if last is None:
                found.has_new_folders = True
                continue
            if now.identity != last.identity:
                found.changed.add(folder)
            if now.entries != last.entries:
                found.changed.update(path for path, _ in now.entries.items() ^ last.entries.items())
        return found

    def _read(self, folder: str, last: _Folder | None) -> _Folder:
        entries, now = {}, time.time_ns()
        try:
            own = os.stat(folder)
            times = None if is_recent(own, now) else (own.st_ino, own.st_mtime_ns, own.st_ctime_ns)
            is_same = last is not None and times is not None and times == last.times
            statuses = _statuses_of(last.entries) if last and is_same else _statuses_in(folder)
            for path, status in statuses:
                if stat.S_ISDIR(status.st_mode):
                    # A folder's times follow its entries, which are compared if they matter.
                    entries[path] = hash((status.st_mode, status.st_ino))
                    continue
                entries[path] = hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns))
                if is_recent(status, now):
                    self._recent.add(path)
        except OSError:
            return _Folder(None, None, {})
        return _Folder(own.st_ino, times, entries)


def _statuses_in(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    with os.scandir(folder) as listing:
        for entry in listing:
            try:
                yield entry.path, entry.stat(follow_symlinks=False)
            except OSError:
                continue


def _statuses_of(paths: Iterable[str]) -> Iterator[tuple[str, os.stat_result]]:
    for path in paths:
        try:
            yield path, os.lstat(path)
        except OSError:
            continue
