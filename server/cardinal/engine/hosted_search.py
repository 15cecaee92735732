"""Run the searches that commands hand over, inside the indexer's process.

The search code is loaded on first use, so an indexer that serves only editors never pays for it.
"""

from __future__ import annotations

import threading
import time
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from cardinal.engine.cancelling import cancellable
from cardinal.errors import Cancelled, CardinalError
from cardinal.indexer.client import IndexerClient
from cardinal.indexer.status import Status
from cardinal.store.location import Location
from cardinal.version import __version__
from cardinal.workspace.user import UserSettings

if TYPE_CHECKING:
    from cardinal.engine.index_reader import IndexReader

# Searches take turns, since threads would only slow each other. A command that would wait longer
# for its turn is better off on a core of its own.
_TURN_SECONDS = 1.0


class HostedSearch:
    """It reads the index as any front end does, so its answers are the same."""

    def __init__(self, location: Location, user: UserSettings) -> None:
        self._client = IndexerClient(location, user)
        self._reader: IndexReader | None = None
        self._turn = threading.Lock()
        self._used_at = 0.0

    def prepare(self) -> None:
        from cardinal.engine.preparing import prepare_search

        with self._turn:
            prepare_search()

    def search(self, version: str, status: dict[str, Any], arguments: list[Any]) -> dict[str, Any]:
        if version != __version__ or not self._turn.acquire(timeout=_TURN_SECONDS):
            return {}
        try:
            return self._search(Status.from_json(status), arguments)
        except (Cancelled, CardinalError):
            return {}
        finally:
            # The indexer would count this process among the clients that keep it alive.
            self._client.disconnect()
            self._used_at = time.monotonic()
            self._turn.release()

    def release(self, unused_seconds: float = 0) -> None:
        if time.monotonic() - self._used_at >= unused_seconds and self._turn.acquire(False):
            reader, self._reader = self._reader, None
            self._turn.release()
            if reader:
                reader.close()

    def _search(self, status: Status, arguments: list[Any]) -> dict[str, Any]:
        from cardinal.engine.handover import HANDOVER_SECONDS
        from cardinal.engine.index_reader import IndexReader
        from cardinal.engine.queries.search import search
        from cardinal.workspace.view import FileView

        deadline = time.monotonic() + HANDOVER_SECONDS
        if self._reader is None:
            view = FileView(self._client.location.root)
            self._reader = IndexReader(self._client, view, interactive=False)
        with (
            cancellable(lambda: time.monotonic() > deadline),
            self._reader.snapshot(status) as snapshot,
        ):
            return {"answer": asdict(search(snapshot, *arguments))}
