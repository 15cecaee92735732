"""How complete an index is."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

State = Literal["scanning", "embedding", "ready", "degraded"]
# Each stage includes those before it: all that a search needs of the text, the imports between
# files, the links between definitions, and the vectors.
Stage = Literal["search", "text", "links", "vectors"]

# What one edit leaves to do is over in a moment.
_LITTLE_WORK = 50


@dataclass(frozen=True, slots=True)
class Status:
    state: State = "scanning"
    # Why the state is `degraded`.
    reason: str | None = None
    # Something that the user may want to know, such as a download's progress.
    message: str | None = None
    paused: bool = False
    rebuilding: bool = False
    files: int = 0
    definitions: int = 0
    failures: int = 0
    vectors: int = 0
    pending_files: int = 0
    pending_links: int = 0
    awaits_imports: bool = False
    pending_vectors: int = 0
    # Vectors that this indexer has computed, taken from a cache, and fetched from a server.
    embedded: int = 0
    reused: int = 0
    fetched: int = 0
    # Whether the degradation keeps even text from being brought up to date.
    stalled: bool = False
    # The last request to catch up whose text is in.
    ticket: int = 0
    # Grows whenever files or links change, also when the counts stay the same.
    revision: int = 0

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Status:
        """The other side may be a later release, with more to say."""
        return cls(**{name: values[name] for name in cls.__slots__ if name in values})

    @property
    def is_working(self) -> bool:
        return self.state in ("scanning", "embedding") and not self.paused

    @property
    def is_idle(self) -> bool:
        """Whether the indexer has an index to search, and time to spare for that."""
        if not self.files or self.paused or self.stalled or self.rebuilding:
            return False
        waiting = self.pending_files + self.pending_links + self.pending_vectors
        return not self.is_working or waiting <= _LITTLE_WORK

    def progress(self) -> tuple[str, int, int]:
        """What is going on, how much of it is done, and of how much. The total may be 0."""
        if self.pending_files:
            return "Reading files", self.files, self.files + self.pending_files
        if self.pending_links:
            return "Finding dependents", max(0, self.files - self.pending_links), self.files
        if self.state == "scanning":
            return "Scanning", 0, 0
        if self.message and not self.vectors:
            return self.message, 0, 0
        if self.pending_vectors:
            return "Preparing search by meaning", self.vectors, self.vectors + self.pending_vectors
        return "Starting search by meaning", 0, 0
