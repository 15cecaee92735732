"""Give queued entries their vectors: from the shared cache if it has them, else from the model."""

from __future__ import annotations

import logging
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cardinal.store import vectors
from cardinal.store.database import transaction
from cardinal.store.vector_cache import VectorCache
from cardinal.workers.pool import spare_cores
from cardinal.workers.priority import lower_thread

if TYPE_CHECKING:
    from cardinal.embedding.embedder import Embedder

_JOB_TEXTS = 64
_JOBS_PER_THREAD = 3
_RETRY_SECONDS = 2.0
# One failure is retried in silence. This many in a row are the user's business.
_FAILURES_TO_REPORT = 3
_log = logging.getLogger(__name__)


@dataclass(slots=True)
class Tally:
    embedded: int = 0
    reused: int = 0


class VectorStage:
    """Embeds on background threads. Only `step`, on the writer's thread, touches the database."""

    def __init__(
        self, embedder: Embedder, home: Path, tally: Tally, wake: Callable[[], None]
    ) -> None:
        self.error: str | None = None
        self._embedder = embedder
        self._tally = tally
        self._wake = wake
        self._cache = VectorCache(home, embedder.fingerprint)
        self._threads = ThreadPoolExecutor(spare_cores(), "embed", lower_thread)
        self._jobs: dict[Future[list[bytes]], list[int]] = {}
        self._failures = 0
        self._retry_at = 0.0
        self._cache.trim()

    def step(self, db: sqlite3.Connection, start_more: bool = True) -> bool:
        """Returns whether there is more to do right now. A finished job calls `wake`."""
        self._collect(db)
        while start_more and time.monotonic() >= self._retry_at:
            if len(self._jobs) >= _JOBS_PER_THREAD * spare_cores():
                break
            taken = (key for keys in self._jobs.values() for key in keys)
            gists = vectors.next_queued(db, _JOB_TEXTS, taken)
            if not gists:
                break
            cached = self._cache.get(list(gists))
            if missing := {key: gist for key, gist in gists.items() if key not in cached}:
                job = self._threads.submit(self._embed, list(missing.values()))
                self._jobs[job] = list(missing)
                job.add_done_callback(lambda _: self._wake())
            if cached:
                with transaction(db):
                    vectors.save(db, cached)
                self._tally.reused += len(cached)
                return True
        return False

    def retry_now(self) -> None:
        self.error, self._failures, self._retry_at = None, 0, 0.0

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._cache.close()

    def _collect(self, db: sqlite3.Connection) -> None:
        made: dict[int, bytes] = {}
        for job in [job for job in self._jobs if job.done()]:
            keys = self._jobs.pop(job)
            if error := job.exception():
                # The keys are still queued, so they come up again.
                _log.warning("Embedding failed: %s", error)
                self._failures += 1
                self._retry_at = time.monotonic() + _RETRY_SECONDS * min(self._failures, 30)
                if self._failures >= _FAILURES_TO_REPORT:
                    self.error = f"The model keeps failing ({error}). Try another model."
            else:
                made.update(zip(keys, job.result(), strict=True))
                self._failures, self.error = 0, None
        if made:
            self._cache.put(made)
            with transaction(db):
                vectors.save(db, made)
            self._tally.embedded += len(made)

    def _embed(self, gists: list[str]) -> list[bytes]:
        from cardinal.store.geometry import to_blobs

        return to_blobs(self._embedder.embed_documents(gists))
