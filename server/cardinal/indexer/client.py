"""A front end's side of the indexer: start it, ask it, and start it again when it has died."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import subprocess
import sys
import threading
import time
from multiprocessing.connection import Connection
from typing import Any

from cardinal.errors import CardinalError
from cardinal.indexer import wire
from cardinal.store.location import Location
from cardinal.workers.launch import launch
from cardinal.workspace.user import UserSettings

_START_SECONDS = 60.0
_ANSWER_SECONDS = 60.0
_POLL_SECONDS = 0.01
_ATTEMPTS = 3
_MAX_LOG_BYTES = 2_000_000


class IndexerUnavailable(CardinalError):
    """The indexer cannot be started, or did not answer in time."""


class IndexerClient:
    """Safe to share between threads. The indexer lives for as long as a connection is open."""

    def __init__(self, location: Location, user: UserSettings) -> None:
        self._location = location
        self._user = user
        self._idle: list[Connection] = []
        self._starting = threading.Lock()
        self._closed = False

    def ask(
        self, request: str, *, timeout: float = _ANSWER_SECONDS, start: bool = True, **values: Any
    ) -> wire.Message:
        """With `start` false, a missing indexer is reported at once instead of being started."""
        for _ in range(_ATTEMPTS):
            connection = self._connection(start)
            try:
                wire.send(connection, {"request": request, **values})
                if not connection.poll(timeout):
                    # The late answer would be taken for the next request's. The new connection
                    # opens first, so that the indexer is never left without a client.
                    self._idle.extend(filter(None, [wire.dial(self._location)]))
                    connection.close()
                    raise IndexerUnavailable("The indexer is busy and did not answer in time.")
                answer = wire.receive(connection)
            except (EOFError, OSError):
                connection.close()
                self._drop_idle()
                continue
            self._idle.append(connection)
            if self._closed:
                self._drop_idle()
            if "error" in answer:
                raise IndexerUnavailable(answer["error"])
            return answer
        raise IndexerUnavailable(f"The indexer keeps stopping. See {self._location.log_file}.")

    def close(self) -> None:
        self._closed = True
        self._drop_idle()

    def _drop_idle(self) -> None:
        with contextlib.suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _connection(self, start: bool) -> Connection:
        with contextlib.suppress(IndexError):
            return self._idle.pop()
        if not self._closed:
            if connection := wire.dial(self._location):
                return connection
            if start:
                with self._starting:
                    return self._start()
        raise IndexerUnavailable("The indexer is not running.")

    def _start(self) -> Connection:
        deadline = time.monotonic() + _START_SECONDS
        process = None
        crashes = 0
        while not (connection := wire.dial(self._location)):
            status = process.poll() if process else wire.ALREADY_RUNNING
            crashes += status not in (None, 0, wire.ALREADY_RUNNING)
            if crashes == _ATTEMPTS or time.monotonic() > deadline or self._closed:
                raise IndexerUnavailable(f"The indexer did not start: {self._last_words()}")
            # The holder of the lock may have been on its way out, so another try is due.
            if status is not None:
                process = self._spawn()
            time.sleep(_POLL_SECONDS)
        return connection

    def _spawn(self) -> subprocess.Popen[bytes]:
        detached: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
            detached = {"creationflags": flags}
        log_file = self._location.log_file
        try:
            self._location.create()
            is_long = log_file.exists() and log_file.stat().st_size > _MAX_LOG_BYTES
            with log_file.open("wb" if is_long else "ab") as log:
                process = launch(
                    "cardinal.indexer",
                    str(self._location.root),
                    json.dumps(dataclasses.asdict(self._user)),
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    **detached,
                )
        except OSError as error:
            raise IndexerUnavailable(unwritable(self._user.home, error)) from error
        # Collects the exit status, so that a long-lived client gathers no zombies.
        threading.Thread(target=process.wait, daemon=True).start()
        return process

    def _last_words(self) -> str:
        log_file = self._location.log_file
        with contextlib.suppress(OSError, IndexError):
            last = log_file.read_text("utf-8", "replace").strip().splitlines()[-1]
            return f"{last.rstrip('.')}. Its log is {log_file}."
        return f"it left no log in {log_file.parent}. Is that disk full?"


def stop_indexer(location: Location, wait_seconds: float = 15.0) -> bool:
    """End the indexer and wait until it has gone. Returns whether one was running."""
    connection = wire.dial(location)
    if connection is None:
        return False
    with connection, contextlib.suppress(EOFError, OSError):
        wire.send(connection, {"request": "stop"})
        # The connection closes when the process ends.
        while connection.poll(wait_seconds):
            wire.receive(connection)
        raise IndexerUnavailable(f"The indexer does not stop. See {location.log_file}.")
    return True


def unwritable(home: str, error: Exception) -> str:
    cause = getattr(error, "strerror", None) or error
    return (
        f"The index cannot be written under {home}: {cause}. "
        "Free some space or allow writing there, or set CARDINAL_HOME to another folder."
    )
