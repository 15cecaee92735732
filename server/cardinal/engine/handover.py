"""Hand a search to an idle indexer, since loading the search code takes far longer than running it.

This is the asking side, and `hosted_search` is the indexer's.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from cardinal.indexer.client import IndexerClient
from cardinal.indexer.status import Status
from cardinal.results import Gap
from cardinal.search.limits import READ_CHARS
from cardinal.search.results import Answer, Detail, Hit, PlanSummary
from cardinal.version import __version__

# After this long, the indexer gives up and the command searches by itself.
HANDOVER_SECONDS = 5.0


def hand_over(
    client: IndexerClient,
    status: Status,
    query: str,
    limit: int,
    threshold: float | None,
    explain: bool,
    details: Collection[Detail],
) -> Answer | None:
    """None if the indexer will not or cannot answer. Errors are left to the caller's own search."""
    if not status.is_idle or len(query) > READ_CHARS:
        return None
    reply = client.tell(
        "search",
        timeout=HANDOVER_SECONDS,
        version=__version__,
        status=asdict(status),
        arguments=[query, limit, threshold, explain, list(details)],
    )
    return _answer_from_json(reply["answer"]) if reply else None


def _answer_from_json(values: dict[str, Any]) -> Answer:
    """The inverse of `dataclasses.asdict`."""
    nested = {
        "hits": tuple(map(_hit_from_json, values["hits"])),
        "plan": PlanSummary(**_with_tuples(values["plan"])),
        "gaps": tuple(Gap(**gap) for gap in values["gaps"]),
    }
    return Answer(**{**_with_tuples(values), **nested})


def _hit_from_json(values: dict[str, Any]) -> Hit:
    fields = _with_tuples(values)
    if fields["cell"]:
        from cardinal.syntax.cell_positions import CellPosition

        fields["cell"] = CellPosition(*fields["cell"])
    return Hit(**fields)


def _with_tuples(values: dict[str, Any]) -> dict[str, Any]:
    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    return {name: frozen(value) for name, value in values.items()}
