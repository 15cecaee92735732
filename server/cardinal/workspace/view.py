"""The one view of a workspace's files: the editor's unsaved text over the disk."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cardinal.workspace.identity import as_unverified, stamp_of
from cardinal.workspace.paths import has_link, is_storable, reported_path
from cardinal.workspace.text import decode

if TYPE_CHECKING:
    from cardinal.workspace.watcher import Watcher

_MAX_BYTES = 16_000_000
# The editor reports its own files, so a longer pause is hardly felt, and costs less when idle.
_QUIET_MS = 150


class _Tab:
    """One version of an open file. An edit makes a new one, so any thread may hold this."""

    def __init__(self, text: str, is_saved: bool) -> None:
        self.text = text
        # The text that the editor and the disk last had in common. None if they never had any.
        self.base = text if is_saved else None


class FileView:
    """Paths are relative to the root, and lines end in LF. One thread writes, and any may read.

    The protocol does not say whether a document has unsaved changes. It has if its text is not the
    one that it last shared with the disk. Any other tab counts for nothing, so it cannot keep a
    deleted file alive or hide a change on disk.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self._tabs: dict[str, _Tab] = {}
        # The stamp and the text of each open file on disk.
        self._on_disk: dict[str, tuple[str, str | None]] = {}
        self._watcher: Watcher | None = None

    @property
    def open_paths(self) -> list[str]:
        return sorted(self._tabs)

    def set_text(self, path: str, text: str) -> None:
        """The editor has opened or edited the file."""
        if not is_storable(path):
            return
        tab, last = _Tab(text, text == self._saved_text(path)), self._tabs.get(path)
        if tab.base is None and last:
            tab.base = last.base
        # Replaced whole, so that a reader on another thread sees one consistent set.
        self._tabs = {**self._tabs, path: tab}

    def mark_saved(self, path: str) -> None:
        if tab := self._tabs.get(path):
            tab.base = tab.text

    def drop(self, path: str) -> None:
        """The editor has closed the file."""
        self._tabs = {other: tab for other, tab in self._tabs.items() if other != path}
        self._on_disk.pop(path, None)

    def unsaved(self) -> dict[str, str]:
        """The text of each file that has unsaved changes."""
        return {path: tab.text for path, tab in self._tabs.items() if self._is_unsaved(path, tab)}

    def open_texts(self) -> dict[str, str]:
        """The open files whose tab shows their present text, saved or not."""
        return {path: tab.text for path, tab in self._tabs.items() if self._is_current(path, tab)}

    def is_outdated(self, path: str) -> bool:
        """Whether the file's tab shows a text that the disk has left behind."""
        tab = self._tabs.get(path)
        return tab is not None and not self._is_current(path, tab)

    def text(self, path: str) -> str | None:
        """The file's present text. None if there is no such file, or it is not text."""
        tab = self._tabs.get(path)
        return tab.text if tab and self._is_unsaved(path, tab) else self._read(path)

    def watch(
        self,
        folders: Iterable[str],
        outside: Iterable[Path],
        report: Callable[[set[str] | None], None],
        renew: bool = False,
    ) -> None:
        """From another thread, call `report` with the paths that change, or None for any.

        A later call changes the folders. The first call's `report` stays until `close`.
        """
        from cardinal.workspace.watcher import Watcher

        def report_paths(files: set[str] | None) -> None:
            report(files and {reported_path(self.root, file) for file in files})

        self._watcher = self._watcher or Watcher(self.root, report_paths, _QUIET_MS)
        self._watcher.follow(folders, outside, renew)

    @property
    def notice(self) -> str | None:
        """Why changes to the watched folders are slow to show, if they are."""
        watcher = self._watcher
        return watcher.notice if watcher else None

    def sweep(self) -> None:
        """Look now for changes that no event has announced."""
        if watcher := self._watcher:
            watcher.sweep_now()

    def close(self) -> None:
        """Stop watching."""
        watcher, self._watcher = self._watcher, None
        if watcher:
            watcher.close()

    def _is_current(self, path: str, tab: _Tab) -> bool:
        return self._is_unsaved(path, tab) or tab.text == self._saved_text(path)

    def _is_unsaved(self, path: str, tab: _Tab) -> bool:
        # Not every client reports a save.
        if tab.text != tab.base and tab.text == self._saved_text(path):
            tab.base = tab.text
        return tab.text != tab.base

    def _saved_text(self, path: str) -> str | None:
        try:
            stamp = stamp_of(os.stat(f"{self.root}/{path}"))
        except (OSError, ValueError):
            return None
        known = self._on_disk.get(path)
        if known is None or known[0] != stamp or stamp == as_unverified(stamp):
            known = self._on_disk[path] = stamp, self._read(path)
        return known[1]

    def _read(self, path: str) -> str | None:
        file = self.root / path
        with suppress(OSError, ValueError):
            is_own = file.is_file() and not has_link(self.root, path)
            if is_own and file.stat().st_size <= _MAX_BYTES:
                return decode(file.read_bytes())
        return None
