"""Parse the open files whose present text the index does not hold."""

from __future__ import annotations

import contextlib
import sqlite3
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass

from cardinal.errors import CardinalError
from cardinal.lazy import lazy
from cardinal.store import listings
from cardinal.store.records import Buffer
from cardinal.workers.worker import Worker, WorkerError
from cardinal.workspace.identity import digest_of
from cardinal.workspace.paths import has_link
from cardinal.workspace.view import FileView

_PARSE_SECONDS = 4.0
# Every request waits for a parse, so a file that defeats its grammar is read as plain text for this
# many times as long as the failure took.
_REST_FACTOR = 20


@dataclass(eq=False)
class _OpenText:
    text: str
    is_analysed: bool = False
    # None for text that the index would skip.
    buffer: Buffer | None = None

    @lazy
    def digest(self) -> str:
        return digest_of(self.text)


def _renewed(last: Mapping[str, _OpenText], texts: Mapping[str, str]) -> dict[str, _OpenText]:
    """A text that has not changed keeps its analysis."""
    return {
        path: last[path] if path in last and last[path].text == text else _OpenText(text)
        for path, text in texts.items()
    }


class Buffers:
    """Text is parsed only when a reader needs it, so that typing and previewing cost nothing."""

    def __init__(self, view: FileView) -> None:
        self.view = view
        self.worker = Worker()
        self._texts: dict[str, _OpenText] = {}
        self._drafts: dict[str, _OpenText] = {}
        self._admitted: dict[str, bool] = {}
        self._rests_until: dict[str, float] = {}
        self._analysing = threading.Lock()

    def over(self, db: sqlite3.Connection) -> dict[str, Buffer]:
        """What search and the graph must read in place of the stored files.

        That is unsaved text, and the text of an open file that the indexer has yet to read.
        """
        last = self._texts
        self._texts = texts = _renewed(last, self.view.open_texts())
        for path in last.keys() - texts.keys():
            self._admitted.pop(path, None)
            self._rests_until.pop(path, None)
        buffers = {}
        for path, opened in texts.items():
            if stored := listings.digest(db, path):
                self._admitted.pop(path, None)  # A rule may take the file out of the index again.
            differs = stored != opened.digest if stored else self._admits(path, opened.text)
            if differs and (buffer := self._analyse(path, opened)):
                buffers[path] = buffer
        return buffers

    def of_drafts(self, drafts: Mapping[str, str]) -> dict[str, Buffer]:
        """Texts that are no files yet, such as those of untitled editors."""
        self._drafts = texts = _renewed(self._drafts, drafts)
        analysed = {path: self._analyse(path, opened) for path, opened in texts.items()}
        return {path: buffer for path, buffer in analysed.items() if buffer}

    def _admits(self, path: str, text: str) -> bool:
        """Opening an ignored or secret file must not make it searchable."""
        from cardinal.workspace.fileset import FileSet
        from cardinal.workspace.settings import load_settings

        root = self.view.root
        if path not in self._admitted:
            try:
                files = FileSet(root, load_settings(root))
            except CardinalError:
                return False
            fits = len(text) <= files.settings.max_bytes
            is_link = has_link(root, path)
            self._admitted[path] = fits and not is_link and files.exclusion(path, None) is None
        return self._admitted.get(path, False)

    def _analyse(self, path: str, opened: _OpenText) -> Buffer | None:
        from cardinal.workspace.screening import Skip, screen

        if not opened.is_analysed:
            with self._analysing:
                if not opened.is_analysed:
                    with contextlib.suppress(Skip):
                        opened.buffer = self._parse(path, screen(path, opened.text))
                    opened.is_analysed = True
        return opened.buffer

    def _parse(self, path: str, text: str) -> Buffer:
        from cardinal.analysis.source import FileText, analyse_as_text, analyse_buffer

        started = time.monotonic()
        if started >= self._rests_until.get(path, 0):
            try:
                return self.worker.call(
                    analyse_buffer, FileText(path, text), timeout=_PARSE_SECONDS
                )
            except WorkerError:
                self._rests_until[path] = started + _REST_FACTOR * (time.monotonic() - started)
        return analyse_as_text(FileText(path, text))
