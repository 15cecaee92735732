"""The index's state and size."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.graph.answers import ImportCounts
from cardinal.indexer.status import Status
from cardinal.results import Result
from cardinal.store import listings
from cardinal.store.cleanup import size_of

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot


@dataclass(frozen=True, slots=True)
class Overview(Result):
    status: Status
    skipped: int
    imports: ImportCounts
    # The most depended on first.
    core_modules: tuple[str, ...]
    folder: Path
    size_bytes: int


def overview(snapshot: Snapshot, folder: Path) -> Overview:
    status = snapshot.status
    # With nothing pending, a new indexer is only loading the model. The index itself is whole.
    is_whole = status.state == "embedding" and status.vectors and not status.pending_vectors
    return Overview(
        replace(status, state="ready") if is_whole else status,
        len(listings.skipped(snapshot.db)),
        snapshot.graph.import_counts(),
        tuple(snapshot.graph.core_modules()),
        folder,
        size_of(folder),
        gaps=gaps.of_graph(snapshot) + gaps.of_vectors(status),
    )
