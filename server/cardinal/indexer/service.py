"""Answer clients, and end the process once they have all gone."""

from __future__ import annotations

import contextlib
import dataclasses
import hmac
import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Protocol

import cardinal
from cardinal.indexer import wire
from cardinal.indexer.inbox import Inbox
from cardinal.indexer.inquiries import Inquiry
from cardinal.indexer.status import Status
from cardinal.indexer.writer import Writer
from cardinal.store.database import connect_to_read
from cardinal.store.location import Location
from cardinal.workspace.user import UserSettings

_FIRST_CLIENT_SECONDS = 10.0
_GREETING_SECONDS = 5.0
_CHECK_SECONDS = 2.0
_STOP_SECONDS = 4.0
# A waiting client's death goes unnoticed for at most this long.
_MAX_WAIT_SECONDS = 1.0
# Searches from a shell come in bursts. After one, what they worked out is dropped again.
_SEARCH_MEMORY_SECONDS = 120.0
_log = logging.getLogger(__name__)


class SearchHost(Protocol):
    """Runs searches for commands. Search lies outside the indexer, and is passed in."""

    def prepare(self) -> None:
        """Load the code."""

    def search(self, version: str, status: wire.Message, arguments: list[Any]) -> wire.Message:
        """Empty if the command should search by itself."""

    def release(self, unused_seconds: float = 0) -> None:
        """Let go of the index and of what was read from it, if no search came for so long."""


class Service:
    def __init__(self, location: Location, user: UserSettings, searches: SearchHost) -> None:
        self._location = location
        self._searches = searches
        self._preparing = threading.Thread(target=searches.prepare, daemon=True)
        self._linger_seconds = user.linger_seconds
        self._inbox = Inbox(paused=location.pause_file.exists())
        self._writer = Writer(location, user, self._inbox)
        self._writer_thread = threading.Thread(target=self._writer.run, daemon=True)
        self._listener, self._endpoint = wire.listen(location)
        self._presence = threading.Condition()
        # The client behind each open connection.
        self._clients: list[str] = []
        self._leave_at = time.monotonic() + _FIRST_CLIENT_SECONDS
        self._readers = threading.local()
        self._installation = _installation()
        self._handlers: dict[str, Callable[..., wire.Message]] = {
            "catch_up": self._catch_up,
            "check": self._check,
            "embed": self._embed,
            "focus": self._focus,
            "inquire": self._inquire,
            "leave": self._leave,
            "nearest": self._nearest,
            "pause": self._pause,
            "saved": self._saved,
            "search": searches.search,
            "status": self._status,
            "stop": self._stop,
            "sweep": self._sweep,
        }

    def run(self) -> None:
        threading.Thread(target=self._accept, daemon=True).start()
        is_current = True
        with self._presence:
            while is_current and not self._inbox.stopping and not self._is_outdated():
                remaining = _CHECK_SECONDS if self._clients else self._leave_at - time.monotonic()
                # Nobody could connect again, so a client must be free to start a new indexer.
                if remaining <= 0 or wire.is_deleted(self._endpoint):
                    break
                self._tend_searches()
                self._presence.wait(min(remaining, _CHECK_SECONDS))
                # Deleting the cache folder takes the lock with it, so another indexer may start.
                is_current = wire.read_endpoint(self._location) == self._endpoint
            self._inbox.stopping = True
        if is_current:
            wire.withdraw(self._location)
        self._searches.release()
        self._inbox.wake()
        # The writer may be waiting for a worker that hangs.
        self._writer.pool.close()
        if self._writer_thread.is_alive():
            self._writer_thread.join(_STOP_SECONDS)
        if collection := self._writer.collection:
            collection.close()

    def _tend_searches(self) -> None:
        self._searches.release(_SEARCH_MEMORY_SECONDS)
        # Only commands and programs wait for a catch-up, and one command tends to follow another.
        is_lingering = not self._clients and self._inbox.awaited_ticket > 0
        if is_lingering and self._inbox.status.is_idle and self._preparing.ident is None:
            self._preparing.start()

    def _is_outdated(self) -> bool:
        """An upgrade took away the code that workers and later imports would load."""
        return _installation() != self._installation

    def _accept(self) -> None:
        while True:
            try:
                connection = self._listener.accept()
            except OSError as error:
                _log.warning("Cannot accept a client: %s", error)
                time.sleep(_CHECK_SECONDS)
                continue
            threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection: Connection) -> None:
        with connection, contextlib.suppress(EOFError, OSError, ValueError, TypeError):
            greeting = wire.receive(connection) if connection.poll(_GREETING_SECONDS) else {}
            if not hmac.compare_digest(greeting.get("token", ""), self._endpoint.token):
                return
            client = str(greeting.get("client"))
            with self._presence:
                if self._inbox.stopping or self._is_outdated():
                    self._stop()
                    return
                self._clients.append(client)
            try:
                while True:
                    wire.send(connection, self._answer(wire.receive(connection)))
            finally:
                self._close_reader()
                with self._presence:
                    self._clients.remove(client)
                    self._leave_at = time.monotonic() + self._linger_seconds
                    self._presence.notify()

    def _answer(self, message: wire.Message) -> wire.Message:
        try:
            return self._handlers[message.pop("request")](**message)
        except Exception as error:
            _log.exception("A request failed")
            return {
                "error": f"The indexer could not answer: {error}. See {self._location.log_file}."
            }
        finally:
            # Starting after the first request lets the first scan serve that request too.
            self._start_writer()

    def _start_writer(self) -> None:
        with self._presence:
            if self._writer_thread.ident is None and not self._inbox.stopping:
                self._writer_thread.start()

    def _catch_up(
        self, retry: bool = False, rebuild: bool = False, awaited: bool = True
    ) -> wire.Message:
        if awaited and (retry or rebuild):
            self._pause(False)
        before = dataclasses.asdict(self._inbox.status)
        ticket = self._inbox.ask_to_catch_up(retry, rebuild, awaited)
        return {"ticket": ticket, "pid": self._endpoint.pid, "status": before}

    def _check(self) -> wire.Message:
        return {"ticket": self._inbox.ask_to_check()}

    def _status(self, known: dict[str, Any] | None = None) -> wire.Message:
        """With `known`, waits a moment for the status to differ from it."""
        status = self._inbox.status
        if known is not None:
            status = self._inbox.await_change(Status.from_json(known), _MAX_WAIT_SECONDS)
        return {"status": dataclasses.asdict(status), "pid": self._endpoint.pid}

    def _saved(self, paths: list[str]) -> wire.Message:
        self._inbox.report_changes({str(self._location.root / path) for path in paths})
        return {}

    def _sweep(self) -> wire.Message:
        self._writer.watcher.sweep_now()
        return {}

    def _focus(self, paths: list[str]) -> wire.Message:
        self._inbox.open_files = frozenset(paths)
        self._inbox.wake()
        return {}

    def _inquire(self, inquiry: list[Any], seconds: float) -> wire.Message:
        asked, inbox = Inquiry.from_json(inquiry), self._inbox
        inbox.inquiries.add(asked)
        inbox.wake()
        is_halted = inbox.paused or inbox.status.stalled
        return {"done": is_halted or inbox.inquiries.await_served(asked, seconds)}

    def _pause(self, paused: bool) -> wire.Message:
        self._inbox.paused = paused
        # A full disk is a likely reason for a pause, and must not prevent it.
        with contextlib.suppress(OSError):
            (self._location.pause_file.touch if paused else self._location.pause_file.unlink)()
        self._inbox.wake()
        return {}

    def _leave(self) -> wire.Message:
        """The user interrupted the client, and does not want the work to go on unseen."""
        with self._presence:
            return self._stop() if len(set(self._clients)) == 1 else {}

    def _stop(self) -> wire.Message:
        with self._presence:
            self._inbox.stopping = True
            self._presence.notify()
        return {}

    def _embed(self, texts: list[str]) -> wire.Message:
        embedder = self._writer.model.embedder
        if embedder is None:
            return {}
        from cardinal.store.geometry import to_blobs

        return {"vectors": [blob.hex() for blob in to_blobs(embedder.embed_documents(texts))]}

    def _nearest(
        self, count: int, text: str = "", vector: str = "", patience: float = 0
    ) -> wire.Message:
        """The neighbours of a query's text or of a vector. Empty while there is no model."""
        deadline = time.monotonic() + patience
        while not (collection := self._writer.collection) or not (live := self._writer.live):
            status = self._inbox.status
            # With no vectors stored, the model would have nothing to compare its answer with.
            is_hopeless = self._writer.model.error or status.stalled or not status.vectors
            if is_hopeless or time.monotonic() >= deadline:
                return {}
            time.sleep(0.01)
        from cardinal.store.geometry import to_blobs

        embedder = self._writer.model.embedder
        assert embedder
        blob = bytes.fromhex(vector) or to_blobs(embedder.embed_query(text))[0]
        keys = collection.nearest(self._reader(live.file), blob, count) if count else []
        return {"vector": blob.hex(), "keys": keys, "model": embedder.fingerprint}

    def _reader(self, file: Path) -> sqlite3.Connection:
        """This client's own connection to the live generation."""
        if getattr(self._readers, "file", None) != file:
            self._close_reader()
            self._readers.db, self._readers.file = connect_to_read(file), file
        db: sqlite3.Connection = self._readers.db
        return db

    def _close_reader(self) -> None:
        if getattr(self._readers, "file", None):
            self._readers.db.close()
            self._readers.file = None


def _installation() -> tuple[int, int] | None:
    try:
        status = os.stat(cardinal.__file__)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns
