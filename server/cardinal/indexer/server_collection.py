"""A workspace's collection, kept on a Chroma server instead of in a local folder."""

from __future__ import annotations

import hashlib
import logging
import socket
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path

from cardinal.indexer.collection import Collection, Mismatch
from cardinal.indexer.shared_vectors import ServerError
from cardinal.store import chroma, chroma_queue, vectors
from cardinal.store.database import get_meta
from cardinal.store.location import INDEX_FORMAT
from cardinal.workers.worker import Worker, WorkerError
from cardinal.workspace.chroma_server import ChromaServer

_FIRST_REST_SECONDS = 5.0
_LAST_REST_SECONDS = 300.0
_log = logging.getLogger(__name__)


def collection_name(index_folder: Path) -> str:
    """One for each machine and index, so that a rebuild leaves nothing behind on the server."""
    return f"cardinal-v{INDEX_FORMAT}-workspace-{_hash(socket.gethostname(), index_folder)}"


class ServerCollection(Collection):
    """While the server is away, SQLite's vectors are scanned and the writes stay queued."""

    def __init__(
        self,
        db: sqlite3.Connection,
        generation: Path,
        wake: Callable[[], None],
        server: ChromaServer,
    ) -> None:
        super().__init__(db, generation, wake)
        self._server = server
        self._is_projected = False
        self._name = collection_name(generation.parent)
        self._call_seconds = server.timeout_seconds
        self._max_results = chroma.SERVER_QUOTA
        self._rest_seconds = _FIRST_REST_SECONDS

    def _new_label(self) -> str:
        server = self._server
        return f"server-{_hash(server.url, server.tenant, server.database, self._name)}"

    def _lacks_projection(self) -> bool:
        """A server's disk is not the user's, so it holds whole vectors however many there are."""
        return False

    def _needs_refill(self) -> bool:
        return get_meta(self._db, vectors.CHROMA_FOLDER) != self._new_label()

    def _opener(self) -> Callable[[Worker], int]:
        starts_empty, timeout = not chroma_queue.count_written(self._db), self._call_seconds

        def connect(worker: Worker) -> int:
            if starts_empty:
                worker.call(chroma.delete_on_server, self._server, self._name, timeout=timeout)
            held = worker.call(
                chroma.open_on_server, self._server, self._name, True, timeout=timeout
            )
            self._rest_seconds = _FIRST_REST_SECONDS
            return held

        return connect

    def _writing_mark(self) -> Path | None:
        return None

    def _fail(self, error: WorkerError) -> None:
        if isinstance(error, Mismatch):
            super()._fail(error)
            return
        self.notice = f"{ServerError(self._server, error)} Vectors are compared on this machine."
        _log.warning("%s", self.notice)
        self._disconnect()
        self._rest_until = time.monotonic() + self._rest_seconds
        self._rest_seconds = min(2 * self._rest_seconds, _LAST_REST_SECONDS)


def _hash(*parts: object) -> str:
    return hashlib.blake2b(ascii(list(map(str, parts))).encode(), digest_size=8).hexdigest()
