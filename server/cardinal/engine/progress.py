"""Wait for the indexer to reach a stage."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable

from cardinal.errors import CardinalError
from cardinal.indexer.client import IndexerClient, IndexerUnavailable
from cardinal.indexer.status import Stage, Status

# Linking this few files takes no noticeable time, so even a search waits for exact dependents.
_QUICK_LINKS = 150
_MAX_RESTARTS = 5


def catch_up(
    client: IndexerClient,
    stage: Stage,
    report: Callable[[Status], None],
    retry: bool = False,
    rebuild: bool = False,
) -> Status:
    """The returned status counts only the vectors that came in meanwhile."""
    for _ in range(_MAX_RESTARTS):
        started = client.ask("catch_up", retry=retry, rebuild=rebuild)
        before = status = Status.from_json(started["status"])
        report(status)
        while True:
            answer = client.ask("status", known=dataclasses.asdict(status))
            if answer["pid"] != started["pid"]:
                break  # A new indexer knows nothing of the ticket.
            report(status := Status.from_json(answer["status"]))
            if status.ticket >= started["ticket"] and _has_reached(status, stage):
                return dataclasses.replace(
                    status,
                    embedded=status.embedded - before.embedded,
                    reused=status.reused - before.reused,
                    fetched=status.fetched - before.fetched,
                )
    raise IndexerUnavailable("The indexer keeps stopping. `cardinal doctor` may say why.")


def _has_reached(status: Status, stage: Stage) -> bool:
    if status.stalled:
        raise IndexerUnavailable(status.reason)
    if stage == "text":
        return status.paused or not 0 < status.pending_links <= _QUICK_LINKS
    reached = (
        status.state in ("ready", "degraded") if stage == "vectors" else not status.pending_links
    )
    if not reached and status.paused:
        raise CardinalError("Indexing is paused. Resume it in the editor, or run `cardinal index`.")
    return reached
