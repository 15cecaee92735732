"""A front end's side of the indexer: start it, ask it, and start it again when it has died."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from cardinal.errors import CardinalError
from cardinal.indexer import wire
from cardinal.store.location import Location, write_atomically
from cardinal.workers.launch import launch
from cardinal.workspace.user import UserSettings

_START_SECONDS = 60.0
_ANSWER_SECONDS = 60.0
_POLL_SECONDS = 0.01
_ATTEMPTS = 6
# An indexer that dies more often than this is not restarted until the window has moved on.
_MAX_CRASHES = 4
_CRASH_WINDOW_SECONDS = 60.0
_MAX_LOG_BYTES = 2_000_000
_PROBE_BYTES = 65_536


class IndexerUnavailable(CardinalError):
    """The indexer cannot be started, or did not answer in time."""


class IndexerClient:
    """Safe to share between threads. The indexer lives for as long as a connection is open."""

    def __init__(self, location: Location, user: UserSettings) -> None:
        self.location = location
        self.user = user
        self._idle: list[Connection] = []
        self._starting = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._name = os.urandom(8).hex()
        self._crashes: list[float] = []

    def ask(
        self, request: str, *, timeout: float = _ANSWER_SECONDS, start: bool = True, **values: Any
    ) -> wire.Message:
        """With `start` false, a missing indexer is reported at once instead of being started."""
        return self._exchange({"request": request, **values}, timeout, start)

    def tell(self, request: str, *, timeout: float = 5, **values: Any) -> wire.Message | None:
        """Ask a running indexer something that is pointless to start one for."""
        with contextlib.suppress(IndexerUnavailable):
            return self.ask(request, start=False, timeout=timeout, **values)
        return None

    def begin(self, request: str, *, timeout: float, **values: Any) -> Callable[[], wire.Message]:
        """Ask a running indexer now, and wait for its answer later, by calling the result."""
        message, sent_on = {"request": request, **values}, None
        with contextlib.suppress(IndexerUnavailable, OSError):
            connection = self._connection(start=False)
            wire.send(connection, message)
            sent_on = connection
        return partial(self._exchange, message, timeout, False, sent_on)

    def start(self) -> None:
        """Start an indexer without waiting for it. If that fails, the next request says why."""
        with self._starting, contextlib.suppress(IndexerUnavailable):
            self._process = self._spawn()

    def disconnect(self) -> None:
        """Close the connections that are not in use. A later request opens a new one."""
        with contextlib.suppress(IndexError):
            while True:
                self._idle.pop().close()

    def close(self) -> None:
        self._closed = True
        self.disconnect()

    def _exchange(
        self, message: wire.Message, timeout: float, start: bool, sent_on: Connection | None = None
    ) -> wire.Message:
        for attempt in range(_ATTEMPTS):
            connection = sent_on if sent_on and attempt == 0 else self._connection(start)
            try:
                if connection is not sent_on:
                    wire.send(connection, message)
                if not connection.poll(timeout):
                    # The late answer would be taken for the next request's. The new connection
                    # opens first, so that the indexer is never left without a client.
                    self._dial_spare()
                    connection.close()
                    raise IndexerUnavailable("The indexer is busy and did not answer in time.")
                answer = wire.receive(connection)
            except (EOFError, OSError):
                connection.close()
                self.disconnect()
                # An indexer on its way out still accepts connections for a moment.
                time.sleep(_POLL_SECONDS * (2**attempt - 1))
                continue
            except KeyboardInterrupt:
                self._dial_spare()
                connection.close()
                raise
            self._idle.append(connection)
            if self._closed:
                self.disconnect()
            if "error" in answer:
                raise IndexerUnavailable(answer["error"])
            return answer
        raise IndexerUnavailable(f"The indexer keeps stopping. See {self.location.log_file}.")

    def _dial(self) -> Connection | None:
        return _dial(self.location, self._name)

    def _dial_spare(self) -> None:
        with contextlib.suppress(IndexerUnavailable):
            self._idle.extend(filter(None, [self._dial()]))

    def _connection(self, start: bool) -> Connection:
        with contextlib.suppress(IndexError):
            return self._idle.pop()
        if not self._closed:
            if connection := self._dial():
                return connection
            if start:
                with self._starting:
                    return self._start()
        raise IndexerUnavailable("The indexer is not running.")

    def _start(self) -> Connection:
        deadline = time.monotonic() + _START_SECONDS
        while not (connection := self._dial()):
            now = time.monotonic()
            crashes = sum(now - at < _CRASH_WINDOW_SECONDS for at in self._crashes)
            if crashes >= _MAX_CRASHES or now > deadline or self._closed:
                raise IndexerUnavailable(f"The indexer does not stay up: {self._last_words()}")
            # The holder of the lock may have been on its way out, so another try is due.
            if self._process is None or self._process.returncode is not None:
                self._process = self._spawn()
            time.sleep(_POLL_SECONDS)
        self._process = None
        return connection

    def _spawn(self) -> subprocess.Popen[bytes]:
        detached: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
            detached = {"creationflags": flags}
        log_file = self.location.log_file
        try:
            self.location.create()
            # The log of an indexer that finds the disk full or read-only could not say so.
            write_atomically(log_file.with_name("probe"), bytes(_PROBE_BYTES))
            log_file.with_name("probe").unlink(missing_ok=True)
            is_long = log_file.exists() and log_file.stat().st_size > _MAX_LOG_BYTES
            with log_file.open("wb" if is_long else "ab") as log:
                process = launch(
                    "cardinal.indexer",
                    str(self.location.root),
                    json.dumps(dataclasses.asdict(self.user)),
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    **detached,
                )
        except OSError as error:
            raise IndexerUnavailable(unwritable(self.user.home, error)) from error
        threading.Thread(target=self._await_exit, args=(process,), daemon=True).start()
        return process

    def _await_exit(self, process: subprocess.Popen[bytes]) -> None:
        if process.wait() not in (0, wire.ALREADY_RUNNING):
            self._crashes.append(time.monotonic())

    def _last_words(self) -> str:
        log_file = self.location.log_file
        with contextlib.suppress(OSError, IndexError):
            last = log_file.read_text("utf-8", "replace").strip().splitlines()[-1]
            return f"{last.rstrip('.')}. Its log is {log_file}."
        return f"it left no word in {log_file}. Is that disk or the memory full?"


def stop_indexer(location: Location, wait_seconds: float = 30.0) -> bool:
    """End the indexer and wait until it has gone. Returns whether one was running."""
    deadline, stopped = time.monotonic() + wait_seconds, None
    # One that holds the lock and takes no clients is starting or ending.
    while _is_locked(location):
        endpoint = wire.read_endpoint(location)
        if stopped and endpoint not in (stopped, None):
            break  # An open editor has started the next one.
        if not stopped and endpoint and (connection := _dial(location)):
            stopped = endpoint
            with connection, contextlib.suppress(EOFError, OSError):
                wire.send(connection, {"request": "stop"})
                connection.poll(wait_seconds)
        elif time.monotonic() > deadline:
            raise IndexerUnavailable(f"The indexer does not stop. See {location.log_file}.")
        time.sleep(_POLL_SECONDS)
    return stopped is not None


def _dial(location: Location, client: str = "") -> Connection | None:
    try:
        return wire.dial(location, client)
    except wire.Frozen:
        endpoint = wire.read_endpoint(location)
        process = f", process {endpoint.pid}," if endpoint else ""
        raise IndexerUnavailable(f"The indexer{process} is frozen. Resume or end it.") from None


def _is_locked(location: Location) -> bool:
    import filelock

    try:
        with filelock.FileLock(location.lock_file, blocking=False):
            return False
    except OSError as error:
        return isinstance(error, filelock.Timeout)


def unwritable(home: str, error: Exception) -> str:
    cause = getattr(error, "strerror", None) or error
    return (
        f"The index cannot be written under {home}: {cause}. "
        "Free some space or allow writing there, or set CARDINAL_HOME to another folder."
    )
