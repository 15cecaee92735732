"""Find changes on disk by looking, for when no event announces them."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from cardinal.workspace.identity import is_recent

# Stands for the folder itself among its entries, so that one which was replaced counts as changed.
_ITSELF = ""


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
        self._folders: dict[str, dict[str, int]] = {}
        self._recent: set[str] = set()

    def run(self, folders: Iterable[str]) -> Differences:
        found, before = Differences(doubtful=self._recent), self._folders
        self._folders, self._recent = {}, set()
        for folder in folders:
            entries = self._folders[folder] = self._read(folder)
            if folder not in before:
                found.has_new_folders = True
            elif entries != before[folder]:
                names = {name for name, _ in entries.items() ^ before[folder].items()}
                found.changed |= {os.path.join(folder, name) if name else folder for name in names}
        return found

    def _read(self, folder: str) -> dict[str, int]:
        entries, now = {}, time.time_ns()
        with suppress(OSError), os.scandir(folder) as listing:
            entries[_ITSELF] = os.stat(folder).st_ino
            for entry in listing:
                try:
                    status = entry.stat(follow_symlinks=False)
                except OSError:
                    continue
                if stat.S_ISDIR(status.st_mode):
                    # A folder's times follow its entries, which are compared if they matter.
                    entries[entry.name] = hash((status.st_mode, status.st_ino))
                    continue
                entries[entry.name] = hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns))
                if is_recent(status, now):
                    self._recent.add(entry.path)
        return entries
