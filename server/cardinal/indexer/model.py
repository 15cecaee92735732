"""Load the embedding model in the background, and try again when that fails."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from cardinal.embedding.model_files import locate
from cardinal.workspace.user import UserSettings

if TYPE_CHECKING:
    from cardinal.embedding.embedder import Embedder

_FIRST_RETRY_SECONDS = 5.0
_LAST_RETRY_SECONDS = 600.0
_log = logging.getLogger(__name__)


class ModelLoader:
    def __init__(self, user: UserSettings, wake: Callable[[], None]) -> None:
        self.embedder: Embedder | None = None
        self.error: str | None = None
        self.message = None if user.model else "Text search only: the model is set to none."
        self._user = user
        self._wake = wake
        self._thread: threading.Thread | None = None
        self._retry_at = 0.0
        self._retry_seconds = _FIRST_RETRY_SECONDS

    @property
    def wanted(self) -> bool:
        return self._user.model is not None

    def load(self) -> None:
        """Begin loading, unless that is under way, done, or not yet due again."""
        busy = self._thread is not None and self._thread.is_alive()
        if self.wanted and not self.embedder and not busy and time.monotonic() >= self._retry_at:
            self._thread = threading.Thread(target=self._load, daemon=True)
            self._thread.start()

    def retry_now(self) -> None:
        self.error, self._retry_at = None, 0.0

    def _load(self) -> None:
        assert self._user.model
        try:
            files = locate(self._user.model, Path(self._user.home), self._report)
            from cardinal.embedding.embedder import Embedder

            embedder = Embedder(files, self._user.provider)
            self.embedder, self.error, self.message = embedder, None, embedder.notice
        except Exception as error:  # Whatever it is, the status must say so.
            _log.warning("%s", error)
            self._retry_at = time.monotonic() + self._retry_seconds
            self._retry_seconds = min(2 * self._retry_seconds, _LAST_RETRY_SECONDS)
            self.error, self.message = f"Search by meaning is off. {error}", None
        self._wake()

    def _report(self, message: str) -> None:
        self.message = message
        self._wake()
