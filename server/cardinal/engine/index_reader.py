"""What a process needs to answer queries itself. A command that hands its search over has none."""

from __future__ import annotations

import contextlib
import sqlite3
from collections.abc import Iterator, Mapping

from cardinal.engine.buffers import Buffers
from cardinal.engine.neighbours import IndexerSemantics
from cardinal.engine.snapshots import Snapshot, Snapshots
from cardinal.errors import IndexDamaged
from cardinal.indexer.client import IndexerClient
from cardinal.indexer.status import Status
from cardinal.workspace.view import FileView

# How long a search waits for a model that is still loading, when its vectors are already stored.
_MODEL_PATIENCE_SECONDS = 20.0


class IndexReader:
    """Safe to share between threads. An `interactive` one does not wait for the model."""

    def __init__(self, client: IndexerClient, view: FileView, interactive: bool) -> None:
        self._client = client
        self._buffers = Buffers(view)
        patience = 0.0 if interactive else _MODEL_PATIENCE_SECONDS
        server = client.user.chroma
        keeps_vectors = interactive and not (server and server.search == "server")
        semantics = IndexerSemantics(client, patience, keeps_vectors) if client.user.model else None
        self._snapshots = Snapshots(client.location, self._buffers, semantics)

    def close(self) -> None:
        self._snapshots.close()
        self._buffers.worker.close()

    @contextlib.contextmanager
    def snapshot(
        self, status: Status, drafts: Mapping[str, str] | None = None
    ) -> Iterator[Snapshot]:
        try:
            with self._snapshots.take(status) as snapshot:
                yield snapshot.with_drafts(self._buffers.of_drafts(drafts)) if drafts else snapshot
        except sqlite3.DatabaseError as error:
            self._snapshots.close()
            self._client.tell("check")
            raise IndexDamaged(
                f"The index could not be read ({error}). It repairs itself, so try again; "
                "if this stays, run `cardinal clean`."
            ) from error
