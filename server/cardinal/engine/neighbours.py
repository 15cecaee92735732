"""Search's access to the model and to Chroma, which both live in the indexer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache

from cardinal.indexer.client import IndexerClient, IndexerUnavailable
from cardinal.search.semantics import Neighbourhood

# Beyond any wait for the model: an answer from text now beats a better one that comes late.
_ANSWER_SECONDS = 1.5
_MAX_REMEMBERED = 5_000
_MAX_EMBEDDED_AT_ONCE = 64


class IndexerSemantics:
    def __init__(self, client: IndexerClient, patience: float, keeps_vectors: bool) -> None:
        self.keeps_vectors = keeps_vectors
        self._client = client
        self._patience = patience
        self._timeout = patience + _ANSWER_SECONDS
        self._buffer_vectors: dict[int, bytes] = {}

    def nearest(self, query: str | bytes, count: int) -> Callable[[], Neighbourhood | None]:
        values = {"text": query} if isinstance(query, str) else {"vector": query.hex()}
        finish = self._client.begin(
            "nearest", timeout=self._timeout, count=count, patience=self._patience, **values
        )

        @cache
        def result() -> Neighbourhood | None:
            with suppress(IndexerUnavailable):
                if found := finish():
                    vector = bytes.fromhex(found["vector"])
                    return Neighbourhood(found["model"], vector, found["keys"])
            return None

        return result

    def embed(self, gists: Mapping[int, str]) -> dict[int, bytes]:
        if len(self._buffer_vectors) > _MAX_REMEMBERED:
            self._buffer_vectors = {}
        known = self._buffer_vectors
        if missing := [key for key in gists if key not in known][:_MAX_EMBEDDED_AT_ONCE]:
            with suppress(IndexerUnavailable):
                texts = [gists[key] for key in missing]
                answer = self._client.ask("embed", timeout=self._timeout, start=False, texts=texts)
                blobs = map(bytes.fromhex, answer.get("vectors", ()))
                known.update(zip(missing, blobs, strict=False))
        return {key: known[key] for key in gists if key in known}
