"""Search's access to the model and to Chroma, which both live in the indexer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from cardinal.indexer.client import IndexerClient, IndexerUnavailable
from cardinal.search.semantics import Neighbourhood

# Beyond any wait for the model: an answer from text now beats a better one that comes late.
_ANSWER_SECONDS = 1.5
_MAX_REMEMBERED = 5_000
_MAX_EMBEDDED_AT_ONCE = 64


class IndexerSemantics:
    def __init__(self, client: IndexerClient, patience: float) -> None:
        self._client = client
        self._patience = patience
        self._threads = ThreadPoolExecutor(4, "neighbours")
        self._buffer_vectors: dict[int, bytes] = {}

    def nearest(self, query: str | bytes, count: int) -> Callable[[], Neighbourhood | None]:
        values = {"text": query} if isinstance(query, str) else {"vector": query.hex()}
        return self._threads.submit(self._nearest, count, values).result

    def embed(self, gists: Mapping[int, str]) -> dict[int, bytes]:
        if len(self._buffer_vectors) > _MAX_REMEMBERED:
            self._buffer_vectors = {}
        known = self._buffer_vectors
        if missing := [key for key in gists if key not in known][:_MAX_EMBEDDED_AT_ONCE]:
            answer = self._ask("embed", texts=[gists[key] for key in missing])
            known.update(zip(missing, map(bytes.fromhex, answer.get("vectors", ())), strict=False))
        return {key: known[key] for key in gists if key in known}

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _nearest(self, count: int, values: dict[str, str]) -> Neighbourhood | None:
        answer = self._ask("nearest", count=count, patience=self._patience, **values)
        if not answer:
            return None
        return Neighbourhood(answer["model"], bytes.fromhex(answer["vector"]), answer["keys"])

    def _ask(self, request: str, **values: Any) -> dict[str, Any]:
        timeout = self._patience + _ANSWER_SECONDS
        try:
            return self._client.ask(request, timeout=timeout, start=False, **values)
        except IndexerUnavailable:
            return {}
