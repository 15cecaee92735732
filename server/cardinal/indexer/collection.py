"""Keep a Chroma collection in step with SQLite's vectors, and answer nearest-neighbour queries.

Chroma can crash, and can open a damaged folder without complaint. So it runs in a worker, is probed
when it opens, and is refilled into a new folder at any sign of damage. What it does not hold yet is
scanned exactly, so an answer never depends on how far it has come.

A large collection holds projections of the vectors. It is asked for more neighbours than are
wanted, and the whole vectors choose among them.
"""

from __future__ import annotations

import logging
import os
import shutil
import sqlite3
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import Any

from cardinal.store import chroma, chroma_queue, vectors
from cardinal.store.cleanup import size_of
from cardinal.store.database import get_meta, set_meta, transaction
from cardinal.workers.native import runtime_remedy
from cardinal.workers.worker import Worker, WorkerError

_DEAD_SLOTS = "chroma_dead_slots"
# Present only during a write, which is when a kill can leave the folder unopenable.
_WRITING_MARK = "writing"
# A write blocks queries, so batches are small.
_BATCH = 200
_CALL_SECONDS = 120.0
# Projections halve the folder but slow each query a little, which pays only from this size on.
_LARGE = 30_000
# How many vectors the axes are fitted to.
_SAMPLE = 4_000
# Asking for so many times more neighbours makes up for what a projection loses.
_OVERFETCH = 1.4
_PROBES = 20
_PROBE_MISSES = 2
# Chroma never reuses a deleted vector's slot.
_MIN_DEAD_SLOTS = 5_000
_MAX_BYTES_PER_VECTOR = 50_000
_FAILURES_BEFORE_REST = 3
_REST_SECONDS = 300.0
# A query waits this long for a write in flight. After that, an exact scan is the quicker way.
_WRITE_PATIENCE_SECONDS = 0.5
_log = logging.getLogger(__name__)


class Mismatch(WorkerError):
    """Chroma answers, but does not hold what was written to it."""


class Collection:
    """`nearest` is for any thread. The rest runs on the writer's, and never waits for Chroma."""

    def __init__(self, db: sqlite3.Connection, generation: Path, wake: Callable[[], None]) -> None:
        # Set while Chroma rests after failing again and again.
        self.notice: str | None = None
        self._db = db
        self._generation = generation
        self._wake = wake
        self._worker = Worker()
        self._thread = ThreadPoolExecutor(1, "chroma")
        self._call: tuple[Future[Any], Callable[[Any], None]] | None = None
        self._called_at = 0.0
        self._call_seconds: float = _CALL_SECONDS
        self._max_results = sys.maxsize
        self._is_open = False
        self._is_projected = (self._folder() / chroma.PROJECTION_FILE).exists()
        self._query_error: WorkerError | None = None
        self._failures = 0
        self._rest_until = 0.0

    @property
    def is_settled(self) -> bool:
        """Whether nothing is left that waiting would bring."""
        if self.notice:
            return True
        return self._is_open and self._call is None and chroma_queue.is_empty(self._db)

    def nearest(self, db: sqlite3.Connection, vector: bytes, count: int) -> list[int]:
        """The keys of the `count` nearest, best first."""
        from cardinal.store.geometry import scan

        is_held_up = self._call and time.monotonic() > self._called_at + _WRITE_PATIENCE_SECONDS
        if self._is_open and count <= self._max_results and not is_held_up:
            # The backlog is read first: a vector that leaves it meanwhile is then in Chroma.
            waiting = scan(chroma_queue.waiting_vectors(db), vector, count)
            asked = round(count * _OVERFETCH) if self._is_projected else count
            try:
                held = self._ask(self._worker, [vector], asked)[0]
            except WorkerError as error:
                self._is_open, self._query_error = False, error
                self._wake()
            else:
                if not waiting and asked == count:
                    return held
                return scan(vectors.read(db, waiting + held), vector, count)
        return scan(vectors.read_all(db), vector, count)

    def step(self, more_is_coming: bool = False) -> None:
        if self._call:
            future, finish = self._call
            if not future.done():
                return
            self._call = None
            try:
                finish(future.result())
            except WorkerError as error:
                self._fail(error)
        if self._query_error and not self._call:
            self._fail(self._query_error)
        if self._call or time.monotonic() < self._rest_until:
            return
        if more_is_coming and self._awaits_sample():
            return
        if self._is_open and not self._is_outgrown():
            self._write(more_is_coming)
        else:
            self._open()

    def retry_now(self) -> None:
        self.notice, self._rest_until = None, 0.0

    def refill(self) -> None:
        """Start again from an empty collection."""
        self._disconnect()
        with transaction(self._db):
            set_meta(self._db, vectors.CHROMA_FOLDER, self._new_label())
            set_meta(self._db, _DEAD_SLOTS, 0)
            chroma_queue.queue_all(self._db)
        for folder in self._generation.glob("chroma-*"):
            shutil.rmtree(folder, ignore_errors=True)

    def close(self, wait_seconds: float = 0) -> None:
        """Waiting for a write in flight saves a refill."""
        self._is_open = False
        if self._call and any(self._generation.glob(f"*/{_WRITING_MARK}")):
            wait([self._call[0]], wait_seconds)
        self._thread.shutdown(wait=False, cancel_futures=True)
        self._worker.retire()

    def _disconnect(self) -> None:
        self._is_open = self._is_projected = False
        self._call = self._query_error = None
        # A search that still holds the old worker must not bring it back.
        self._worker.retire()
        self._worker = Worker()

    def _new_label(self) -> str:
        return f"chroma-{os.urandom(4).hex()}"

    def _folder(self) -> Path:
        return self._generation / (get_meta(self._db, vectors.CHROMA_FOLDER) or "chroma-none")

    def _writing_mark(self) -> Path | None:
        return self._folder() / _WRITING_MARK

    def _awaits_sample(self) -> bool:
        """Whether so many vectors are on their way that whole ones would be written in vain."""
        return self._lacks_projection() and vectors.count(self._db) < _SAMPLE

    def _is_outgrown(self) -> bool:
        return self._lacks_projection() and vectors.count(self._db) >= _SAMPLE

    def _lacks_projection(self) -> bool:
        db = self._db
        return not self._is_projected and vectors.count(db) + vectors.count_queued(db) >= _LARGE

    def _needs_refill(self) -> bool:
        slots = vectors.count(self._db) + int(get_meta(self._db, _DEAD_SLOTS) or 0)
        return (
            not (get_meta(self._db, vectors.CHROMA_FOLDER) or "").startswith("chroma-")
            or (self._folder() / _WRITING_MARK).exists()
            or self._is_outgrown()
            or size_of(self._folder()) > (slots + _MIN_DEAD_SLOTS) * _MAX_BYTES_PER_VECTOR
        )

    def _opener(self) -> Callable[[Worker], int]:
        folder = self._folder()
        sample = vectors.sample(self._db, _SAMPLE) if self._is_outgrown() else []
        self._is_projected |= bool(sample)
        return lambda worker: worker.call(chroma.open_folder, folder, sample, timeout=_CALL_SECONDS)

    def _open(self) -> None:
        if self._needs_refill():
            self.refill()
        self._start(partial(self._opener(), self._worker), self._probe)

    def _ask(self, worker: Worker, blobs: list[bytes], count: int) -> list[list[int]]:
        return worker.call(chroma.nearest, blobs, count, timeout=self._call_seconds)

    def _probe(self, held: int) -> None:
        """Check the count, then ask for some stored vectors and expect to get them back."""
        expected = chroma_queue.count_written(self._db)
        backlog = chroma_queue.count(self._db)
        if not expected <= held <= expected + backlog:
            raise Mismatch(f"it holds {held} vectors, not {expected}")
        probes = chroma_queue.sample_written(self._db, _PROBES)
        if not probes:
            self._is_open = True
            return
        call = partial(self._ask, self._worker, probes, 10)
        self._start(call, partial(self._judge_probes, probes))

    def _judge_probes(self, probes: list[bytes], answers: list[list[int]]) -> None:
        from cardinal.store.geometry import cosines

        misses = sum(
            max(cosines(probe, list(vectors.load(self._db, keys).values())), default=0) < 0.999
            for probe, keys in zip(probes, answers, strict=True)
        )
        if misses > min(_PROBE_MISSES, len(probes) // 4):
            raise Mismatch(f"it does not find {misses} of {len(probes)} stored vectors")
        self._is_open = True

    def _write(self, more_is_coming: bool) -> None:
        rows = chroma_queue.next_batch(self._db, _BATCH)
        if not rows:
            self._failures, self.notice = 0, None
        if not rows or (more_is_coming and len(rows) < _BATCH):
            return
        upserts = {key: vector for key, vector in rows if vector is not None}
        deletions = [key for key, vector in rows if vector is None]
        mark, worker = self._writing_mark(), self._worker
        if mark:
            mark.touch()

        def write() -> None:
            worker.call(chroma.write, upserts, deletions, timeout=self._call_seconds)
            if mark:
                mark.unlink(missing_ok=True)

        self._start(write, lambda _: self._note_written(list(upserts), deletions))

    def _note_written(self, upserts: list[int], deletions: list[int]) -> None:
        dead_slots = int(get_meta(self._db, _DEAD_SLOTS) or 0) + len(deletions)
        with transaction(self._db):
            chroma_queue.mark_written(self._db, upserts, deletions)
            set_meta(self._db, _DEAD_SLOTS, dead_slots)
        if deletions and dead_slots > max(_MIN_DEAD_SLOTS, vectors.count(self._db) // 3):
            self.refill()

    def _start(self, call: Callable[[], Any], finish: Callable[[Any], None]) -> None:
        future = self._thread.submit(call)
        self._call, self._called_at = (future, finish), time.monotonic()
        future.add_done_callback(lambda _: self._wake())

    def _fail(self, cause: WorkerError) -> None:
        _log.warning("Refilling Chroma, because %s", cause)
        self._failures += 1
        if self._failures >= _FAILURES_BEFORE_REST:
            self.notice = f"Chroma is not working ({cause}), so vectors are compared one by one."
            self.notice += f" {remedy}" if (remedy := runtime_remedy(cause)) else ""
            self._rest_until = time.monotonic() + _REST_SECONDS
        self.refill()
