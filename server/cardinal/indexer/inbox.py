"""What other threads ask of the writer, and the status that it publishes in return."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field

from cardinal.indexer.inquiries import Inquiries
from cardinal.indexer.status import Status


@dataclass(slots=True)
class Requests:
    walk: bool = False
    # Full paths from the watcher or an editor's save.
    touched: set[str] = field(default_factory=set)
    retry_failures: bool = False
    rebuild: bool = False
    check: bool = False
    ticket: int = 0

    def __bool__(self) -> bool:
        return self.walk or bool(self.touched)


class Inbox:
    def __init__(self, paused: bool = False) -> None:
        self.paused = paused
        self.stopping = False
        self.open_files: frozenset[str] = frozenset()
        self.inquiries = Inquiries()
        self.status = Status()
        self.last_ticket = 0
        # The last one that a client waits for, which is served in spite of a pause.
        self.awaited_ticket = 0
        self._requests = Requests(walk=True)
        self._changed = threading.Condition()
        self._work = threading.Event()

    def ask_to_catch_up(
        self, retry_failures: bool = False, rebuild: bool = False, awaited: bool = True
    ) -> int:
        """Returns a ticket. `Status.ticket` reaches it when the disk as of now is in the index."""
        with self._changed:
            self.last_ticket += 1
            self.awaited_ticket = self.last_ticket if awaited else self.awaited_ticket
            self._requests.ticket = self.last_ticket
            self._requests.walk = True
            self._requests.retry_failures |= retry_failures
            self._requests.rebuild |= rebuild
            self.wake()
            return self.last_ticket

    def ask_to_check(self) -> int:
        with self._changed:
            self._requests.check = True
            return self.ask_to_catch_up()

    def report_changes(self, touched: set[str] | None) -> None:
        with self._changed:
            self._requests.walk |= touched is None
            self._requests.touched |= touched or set()
            self.wake()

    def take(self) -> Requests:
        with self._changed:
            taken, self._requests = self._requests, Requests(ticket=self.last_ticket)
            return taken

    def put_back(self, requests: Requests) -> None:
        with self._changed:
            self._requests.walk = True
            self._requests.retry_failures |= requests.retry_failures

    def wake(self) -> None:
        self._work.set()

    def rest(self, seconds: float) -> None:
        """Sleep until there may be work."""
        self._work.wait(seconds)
        self._work.clear()

    def publish(self, status: Status) -> None:
        with self._changed:
            if status != self.status:
                self.status = status
                self._changed.notify_all()

    def await_change(self, known: Status, seconds: float) -> Status:
        with self._changed:
            self._changed.wait_for(lambda: self.status != known, seconds)
            return self.status
