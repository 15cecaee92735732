"""Give queued entries their vectors: from the cache, else the team's server, else the model."""

from __future__ import annotations

import logging
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from cardinal.indexer.shared_vectors import ServerError, SharedVectors
from cardinal.store import vectors
from cardinal.store.chroma import SERVER_QUOTA
from cardinal.store.database import transaction
from cardinal.store.vector_cache import VectorCache
from cardinal.workers.pool import spare_cores
from cardinal.workers.priority import lower_thread
from cardinal.workspace.user import UserSettings

if TYPE_CHECKING:
    from cardinal.embedding.embedder import Embedder

# Keys with the texts that they stand for.
Gists = dict[int, str]

_JOB_TEXTS = 64
_JOBS_PER_THREAD = 3
_RETRY_SECONDS = 2.0
# One failure is retried in silence. This many in a row are the user's business.
_FAILURES_TO_REPORT = 3
_SERVER_REST_SECONDS = 300.0
_log = logging.getLogger(__name__)


@dataclass(slots=True)
class Tally:
    embedded: int = 0
    reused: int = 0
    fetched: int = 0


class VectorStage:
    """Works on background threads. Only `step`, on the writer's thread, touches the database."""

    def __init__(
        self, embedder: Embedder, user: UserSettings, tally: Tally, wake: Callable[[], None]
    ) -> None:
        self.error: str | None = None
        # Says why the server is not being asked.
        self.notice: str | None = None
        self._embedder = embedder
        self._tally = tally
        self._wake = wake
        self._cache = VectorCache(Path(user.home), embedder.fingerprint)
        self._threads = ThreadPoolExecutor(spare_cores(), "embed", lower_thread)
        self._jobs: dict[Future[list[bytes]], Gists] = {}
        self._failures = 0
        self._retry_at = 0.0
        self._shared = user.chroma and SharedVectors(user.chroma, embedder.fingerprint)
        self._fetch_thread = ThreadPoolExecutor(1, "fetch")
        self._fetch: tuple[Future[dict[int, bytes]], Gists] | None = None
        self._server_rests_until = 0.0
        self._has_caught_up = False
        # What neither the cache nor the server has.
        self._unknown: Gists = {}
        self._cache.trim()

    def step(self, db: sqlite3.Connection, start_more: bool = True) -> bool:
        """Returns whether there is more to do right now. A finished job calls `wake`."""
        self._collect_embedded(db)
        self._collect_fetched(db)
        while start_more and time.monotonic() >= self._retry_at:
            if len(self._jobs) >= _JOBS_PER_THREAD * spare_cores():
                break
            if self._unknown:
                self._start_embedding()
            elif self._fetch or not (gists := self._next_queued(db)):
                break
            elif self._look_up(db, gists):
                return True
        return False

    def retry_now(self) -> None:
        self.error, self._failures, self._retry_at = None, 0, 0.0
        self.notice, self._server_rests_until, self._has_caught_up = None, 0.0, False

    def _next_queued(self, db: sqlite3.Connection) -> Gists:
        limit = SERVER_QUOTA if self._shared else _JOB_TEXTS
        gists = vectors.next_queued(db, limit, chain(*self._jobs.values()))
        if not gists:
            self._has_caught_up = True
            if self._shared:
                self._shared.close()
        return gists

    def _look_up(self, db: sqlite3.Connection, gists: Gists) -> bool:
        """Save what the cache has, and pass on the rest. Returns whether it had any."""
        if cached := self._cache.get(list(gists)):
            with transaction(db):
                vectors.save(db, cached)
            self._tally.reused += len(cached)
        missing = {key: gist for key, gist in gists.items() if key not in cached}
        # Nobody has published the user's own edit, and embedding it is quicker than asking.
        is_edit = self._has_caught_up and len(gists) < _JOB_TEXTS
        is_resting = time.monotonic() < self._server_rests_until
        if self._shared and missing and not is_edit and not is_resting:
            self._has_caught_up = False
            self._fetch = (self._fetch_thread.submit(self._shared.fetch, list(missing)), missing)
            self._fetch[0].add_done_callback(lambda _: self._wake())
        else:
            self._unknown |= missing
        return bool(cached)

    def _collect_fetched(self, db: sqlite3.Connection) -> None:
        if self._fetch is None or not self._fetch[0].done():
            return
        (job, gists), self._fetch = self._fetch, None
        try:
            answer, self.notice = job.result(), None
        except ServerError as error:
            _log.warning("%s", error)
            answer, self.notice = {}, f"{error} Vectors are computed on this machine."
            self._server_rests_until = time.monotonic() + _SERVER_REST_SECONDS
        size = self._embedder.dimensions
        found = {key: answer[key] for key in gists if len(answer.get(key, b"")) == size}
        self._unknown |= {key: gist for key, gist in gists.items() if key not in found}
        self._keep(db, found)
        self._tally.fetched += len(found)

    def _start_embedding(self) -> None:
        gists = {key: self._unknown.pop(key) for key in list(islice(self._unknown, _JOB_TEXTS))}
        job = self._threads.submit(self._embed, list(gists.values()))
        self._jobs[job] = gists
        job.add_done_callback(lambda _: self._wake())

    def _collect_embedded(self, db: sqlite3.Connection) -> None:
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
        self._keep(db, made)
        self._tally.embedded += len(made)

    def _keep(self, db: sqlite3.Connection, blobs: dict[int, bytes]) -> None:
        if blobs:
            self._cache.put(blobs)
            with transaction(db):
                vectors.save(db, blobs)

    def _embed(self, gists: list[str]) -> list[bytes]:
        from cardinal.store.geometry import to_blobs

        return to_blobs(self._embedder.embed_documents(gists))
