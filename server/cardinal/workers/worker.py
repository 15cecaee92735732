"""One child process that makes calls on request, and is replaced when it crashes or hangs."""

from __future__ import annotations

import contextlib
import logging
import pickle
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from cardinal.errors import CardinalError
from cardinal.workers.launch import launch, pipes
from cardinal.workers.processor_time import Allowance

Result = TypeVar("Result")

DEFAULT_TIMEOUT_SECONDS = 30.0
# A child's start does not count toward its first call's time.
_START_SECONDS = 120.0
# On a crowded machine, a child that is still computing gets this many timeouts more.
_EXTENSIONS = 8
_log = logging.getLogger(__name__)


class WorkerError(CardinalError):
    """The call crashed its worker, ran out of time or raised."""


class Worker:
    """Calls module-level functions in a child, one at a time. Safe to share between threads.

    Pickles are safe here: the pipes join a process to its own child and nothing else.
    """

    def __init__(self, background: bool = False) -> None:
        self._flags = ["--background"] if background else []
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()
        # Guards the deadline, and wakes the watchdog.
        self._alarm = threading.Condition()
        self._deadline: float | None = None
        self._watchdog_wakes: float | None = None
        self._timeout = 0.0
        self._extensions = 0
        self._allowance: Allowance | None = None
        self._timed_out = False
        self._has_called = False
        self._is_retired = False

    def call(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        timeout: float = DEFAULT_TIMEOUT_SECONDS,
    ) -> Result:
        request = pickle.dumps((function, arguments, timeout), pickle.HIGHEST_PROTOCOL)
        with self._turn:
            process = self._ensure_started()
            reader, writer = pipes(process)
            self._timeout, self._extensions = timeout, 0
            self._allowance = Allowance(process.pid, timeout)
            is_starting, self._has_called = not self._has_called, True
            self._set_deadline(time.monotonic() + timeout + _START_SECONDS * is_starting)
            try:
                writer.write(request)
                writer.flush()
                if is_starting:
                    pickle.load(reader)
                    self._allowance = Allowance(process.pid, timeout)
                    self._set_deadline(time.monotonic() + timeout)
                succeeded, value = pickle.load(reader)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                self.close()
                if self._timed_out or -process.wait() == getattr(signal, "SIGPROF", None):
                    raise WorkerError(f"no answer within {timeout:g} seconds") from None
                raise WorkerError(f"the worker crashed with status {process.wait()}") from None
            except BaseException:
                self.close()  # An interrupted call would leave its answer in the pipe.
                raise
            finally:
                self._set_deadline(None)
        if not succeeded:
            message, trace = value
            _log.debug("%s", trace)
            raise WorkerError(message)
        result: Result = value
        return result

    def close(self) -> None:
        """End the child. A later call starts a new one."""
        with self._alarm:
            process, self._process = self._process, None
            self._alarm.notify_all()
        if process is not None:
            process.kill()
            process.wait()
            for pipe in pipes(process):
                with contextlib.suppress(OSError, ValueError):
                    pipe.close()

    def retire(self) -> None:
        """End the child for good. Calls that are waiting for their turn fail."""
        self._is_retired = True
        self.close()

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ensure_started(self) -> subprocess.Popen[bytes]:
        if self._is_retired:
            raise WorkerError("the worker was stopped")
        process = self._process
        if process is None or process.poll() is not None:
            self.close()
            process = launch(
                "cardinal.workers.child",
                *self._flags,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            self._process, self._has_called = process, False
            threading.Thread(target=self._watch, args=(process,), daemon=True).start()
        return process

    def _set_deadline(self, deadline: float | None) -> None:
        with self._alarm:
            self._deadline = deadline
            if deadline is not None:
                self._timed_out = False
                # A watchdog that wakes in time anyway is left asleep: calls can be very short.
                if self._watchdog_wakes is None or deadline < self._watchdog_wakes:
                    self._alarm.notify_all()

    def _watch(self, process: subprocess.Popen[bytes]) -> None:
        with self._alarm:
            while self._process is process:
                self._watchdog_wakes = self._deadline
                if self._deadline is None:
                    self._alarm.wait()
                elif (remaining := self._deadline - time.monotonic()) > 0:
                    self._alarm.wait(remaining)
                elif (
                    self._extensions < _EXTENSIONS
                    and self._allowance
                    and self._allowance.deserves_more_time()
                ):
                    self._extensions += 1
                    self._deadline = time.monotonic() + self._timeout
                else:
                    self._timed_out = True
                    process.kill()
                    return
