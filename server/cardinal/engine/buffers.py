"""The editor's open documents, and which of them differ from the index."""

from __future__ import annotations

import contextlib
import sqlite3
import threading
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cardinal.errors import CardinalError
from cardinal.store.records import Buffer
from cardinal.workers.worker import Worker, WorkerError
from cardinal.workspace.identity import digest_of

_PARSE_SECONDS = 4.0
# Every request waits for a parse, so a file that defeats its grammar is read as plain text for this
# many times as long as the failure took.
_REST_FACTOR = 20


@dataclass(eq=False)
class _Document:
    text: str
    is_analysed: bool = False
    # None for text that the index would skip.
    buffer: Buffer | None = None

    @cached_property
    def digest(self) -> str:
        return digest_of(self.text)


class Buffers:
    """Text is parsed only when a reader needs it, so that typing and previewing cost nothing."""

    def __init__(self, root: Path) -> None:
        self.worker = Worker()
        self._root = root
        self._documents: dict[str, _Document] = {}
        self._admitted: dict[str, bool] = {}
        self._rests_until: dict[str, float] = {}
        self._analysing = threading.Lock()

    @property
    def paths(self) -> list[str]:
        return sorted(self._documents)

    def put(self, path: str, text: str) -> None:
        if self.text(path) != text:
            # Replaced whole, so that a reader on another thread sees one consistent set.
            self._documents = {**self._documents, path: _Document(text)}

    def drop(self, path: str) -> None:
        self._documents = {other: kept for other, kept in self._documents.items() if other != path}
        self._admitted.pop(path, None)
        self._rests_until.pop(path, None)

    def text(self, path: str) -> str | None:
        document = self._documents.get(path)
        return document.text if document else None

    def unsaved(self, db: sqlite3.Connection) -> dict[str, Buffer]:
        """The documents whose text is not the indexed one."""
        buffers = {}
        for path, document in self._documents.items():
            stored = db.execute("SELECT digest FROM files WHERE path = ?", (path,)).fetchone()
            if stored:
                self._admitted.pop(path, None)  # A rule may take the file out of the index again.
            differs = stored[0] != document.digest if stored else self._admits(path)
            if differs and (buffer := self._analyse(path, document)):
                buffers[path] = buffer
        return buffers

    def _admits(self, path: str) -> bool:
        """Opening an ignored or secret file must not make it searchable."""
        from cardinal.workspace.fileset import FileSet
        from cardinal.workspace.settings import load_settings

        if path not in self._admitted:
            try:
                files = FileSet(self._root, load_settings(self._root))
            except CardinalError:
                return False
            fits = len(self.text(path) or "") <= files.settings.max_bytes
            is_link = (self._root / path).is_symlink()
            self._admitted[path] = fits and not is_link and files.exclusion(path, None) is None
        return self._admitted.get(path, False)

    def _analyse(self, path: str, document: _Document) -> Buffer | None:
        from cardinal.workspace.screening import Skip, screen

        if not document.is_analysed:
            with self._analysing:
                if not document.is_analysed:
                    with contextlib.suppress(Skip):
                        document.buffer = self._parse(path, screen(path, document.text))
                    document.is_analysed = True
        return document.buffer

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
