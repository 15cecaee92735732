"""Vectors that a team shares on a Chroma server, under the keys of the texts that they embed."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence

from cardinal.errors import CardinalError
from cardinal.store import chroma
from cardinal.store.vector_cache import CACHE_FORMAT
from cardinal.store.vectors import read_all
from cardinal.workers.worker import Worker, WorkerError
from cardinal.workspace.chroma_server import ChromaServer

_CAUSE_CHARS = 200


class ServerError(CardinalError):
    """The Chroma server is down, or refused a request."""

    def __init__(self, server: ChromaServer, cause: WorkerError) -> None:
        # A proxy can answer with a whole page.
        words = " ".join(str(cause).split())[:_CAUSE_CHARS].rstrip(".")
        super().__init__(f"The Chroma server {server.url} cannot be used ({words}).")


class SharedVectors:
    """One collection for each model, whatever the project. For one thread at a time."""

    def __init__(self, server: ChromaServer, fingerprint: str) -> None:
        self._server = server
        self._name = f"cardinal-v{CACHE_FORMAT}-shared-{fingerprint}"
        self._worker = Worker(background=True)
        self._held: int | None = None

    def fetch(self, keys: Sequence[int]) -> dict[int, bytes]:
        """Those of at most `SERVER_QUOTA` vectors that the server has."""
        timeout = self._server.timeout_seconds
        try:
            if self._held is None:
                self._held = self._open(create=False)
            return self._worker.call(chroma.read, keys, timeout=timeout) if self._held else {}
        except WorkerError as error:
            self.close()
            raise ServerError(self._server, error) from None

    def publish(self, db: sqlite3.Connection) -> int:
        """Send an index's vectors that the server lacks, and return their number."""
        sent, timeout = 0, self._server.timeout_seconds
        rows = read_all(db)
        try:
            self._open(create=True)
            while batch := dict(rows.fetchmany(chroma.SERVER_QUOTA)):
                sent += self._worker.call(chroma.add_missing, batch, timeout=timeout)
        except WorkerError as error:
            raise ServerError(self._server, error) from None
        return sent

    def close(self) -> None:
        """Free the worker's memory. A later call connects again."""
        self._held = None
        self._worker.close()

    def _open(self, create: bool) -> int:
        arguments, timeout = (self._server, self._name, create), self._server.timeout_seconds
        return self._worker.call(chroma.open_on_server, *arguments, timeout=timeout)
