"""The saved files' lines, kept between searches for as long as their stamps stand."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from cardinal.workspace.identity import as_unverified, digest_of, size_in, stamp_of
from cardinal.workspace.screening import Skip, read_unscreened, screen

# Of the files on disk. As lines, they take about four times as much.
MAX_KEPT_BYTES = 6_000_000


def read_text(root: Path, path: str, digest: str | None) -> str:
    """As `read_source`. Screening costs ten times the reading, and the text of the index's
    `digest` has been through it."""
    text = read_unscreened(root, path)
    return text if digest_of(text) == digest else screen(path, text)


class SplitText(list[str]):
    """A file's lines, with what searches have worked out from them."""

    def __init__(self, text: str) -> None:
        super().__init__(text.split("\n"))
        # The terms of its long functions, by first and last line, as `hashes_by_line` gives them.
        self.hashes: dict[tuple[int, int], bytes] = {}


class _SavedText(NamedTuple):
    stamp: str
    lines: SplitText


class SavedTexts:
    """Safe to share between threads. The files that were asked for longest ago make room."""

    def __init__(self) -> None:
        self._kept: dict[str, _SavedText] = {}
        self._bytes = 0
        self._changing = threading.Lock()

    def lines(self, root: Path, path: str, digest: Callable[[], str | None]) -> SplitText:
        """One empty line if the file is gone."""
        try:
            # Taken first, so that a save during the reading leaves an outdated stamp.
            stamp = stamp_of(os.lstat(f"{root}/{path}"))
            saved = self._kept.get(path)
            if saved is None or saved.stamp != stamp:
                saved = _SavedText(stamp, SplitText(read_text(root, path, digest())))
        except (OSError, Skip):
            return SplitText("")
        if stamp != as_unverified(stamp):
            self._keep(path, saved)
        return saved.lines

    def _keep(self, path: str, saved: _SavedText) -> None:
        with self._changing:
            self._drop(path)
            self._kept[path] = saved
            self._bytes += size_in(saved.stamp)
            while self._bytes > MAX_KEPT_BYTES:
                self._drop(next(iter(self._kept)))

    def _drop(self, path: str) -> None:
        if saved := self._kept.pop(path, None):
            self._bytes -= size_in(saved.stamp)
