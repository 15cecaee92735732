"""Spread independent calls over a few workers."""

from __future__ import annotations

import operator
import os
import queue
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from cardinal.errors import Cancelled
from cardinal.workers.batches import batches_of, call_on_each
from cardinal.workers.worker import DEFAULT_TIMEOUT_SECONDS, Worker, WorkerError

Item = TypeVar("Item")
Result = TypeVar("Result")

# A container may show all of its host's cores and be allowed few, and each thread costs memory.
_MAX_CORES = 16
# The one process that stores their results keeps up with no more.
_MAX_WORKERS = 8
# Batches that may be finished or running ahead of the consumer, for each worker.
_LOOKAHEAD = 4


def spare_cores() -> int:
    """How many cores background work may use: all of two, else all but the writer's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(_MAX_CORES, cores - 1 if cores and cores > 2 else cores or 1)


class Pool:
    """Workers that start on demand, so that a small job pays for one."""

    def __init__(self, size: int | None = None, background: bool = False) -> None:
        self.size = size or min(_MAX_WORKERS, spare_cores())
        self._workers = [Worker(background) for _ in range(self.size)]
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(len(self._workers), "pool")
        self._closed = False

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        batch_size: int = 16,
        timeout: float = DEFAULT_TIMEOUT_SECONDS,
        size_of: Callable[[Item], int] = lambda _: 1,
    ) -> Iterator[tuple[Item, Result | WorkerError]]:
        """Yield each item, in order, with its result or with the failure that it alone caused."""
        batches = batches_of(items, batch_size, size_of)
        running: deque[tuple[list[Item], Future[list[Result | WorkerError]]]] = deque()
        try:
            while True:
                while len(running) < _LOOKAHEAD * len(self._workers) and (
                    batch := next(batches, None)
                ):
                    future = self._threads.submit(self._run, function, batch, timeout)
                    running.append((batch, future))
                if not running:
                    return
                batch, future = running.popleft()
                yield from zip(batch, future.result(), strict=True)
        finally:
            for _, future in running:
                future.cancel()

    def start(self, prepare: Callable[[], object]) -> None:
        """Have every worker start and call `prepare`, ahead of a large job. Does not wait."""
        for _ in self._workers:
            self._threads.submit(self._run, operator.call, [prepare], DEFAULT_TIMEOUT_SECONDS)

    def shrink(self) -> None:
        """Free the memory of all workers but the one that ran last. They restart on demand."""
        idle = [self._idle.get() for _ in self._workers]
        for worker in idle[1:]:
            worker.close()
        for worker in reversed(idle):
            self._idle.put(worker)

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.retire()

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(
        self, function: Callable[[Item], Result], batch: Sequence[Item], timeout: float
    ) -> list[Result | WorkerError]:
        worker = self._idle.get()
        try:
            return list(worker.call(call_on_each, function, batch, timeout=timeout))
        except WorkerError:
            # Each item gets a second try, alone: the worker may have been killed from outside.
            return [self._run_alone(worker, function, item, timeout) for item in batch]
        finally:
            self._idle.put(worker)

    def _run_alone(
        self, worker: Worker, function: Callable[[Item], Result], item: Item, timeout: float
    ) -> Result | WorkerError:
        try:
            return worker.call(function, item, timeout=timeout)
        except WorkerError as error:
            if self._closed:
                raise Cancelled from error  # The item is not to blame.
            return error
