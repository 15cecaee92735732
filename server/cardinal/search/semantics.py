"""What search needs from the model and the vector index."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol


class Neighbourhood(NamedTuple):
    # The fingerprint of the model, so that its vector is never compared with another model's.
    model: str
    vector: bytes
    keys: Sequence[int]


class Semantics(Protocol):
    # Whether this process may keep a small project's vectors, and find neighbours among them.
    keeps_vectors: bool

    def nearest(self, query: str | bytes, count: int) -> Callable[[], Neighbourhood | None]:
        """Start a look-up by text or by vector. The returned function waits for its result."""

    def embed(self, gists: Mapping[int, str]) -> dict[int, bytes]:
        """Vectors for unsaved text, by key. It leaves out those that it cannot make in time."""
