# llmnav/1 module
# id=mcp.workspace
# role=Keep the agent's one root fresh, and refuse every path outside it.
# search=path refusal|unfinished index
# invariant=An answer either shows the last edit on disk or says that the index is unfinished.
# stability=contract
# /llmnav
"""The one folder that the server answers about, kept fresh without ever keeping a caller long."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from cardinal.engine import Engine, Stage, relative_path
from cardinal.errors import CardinalError, UsageError

Value = TypeVar("Value")

# An agent gains more from a whole answer than from a quick one, but its client gives up at last.
_PATIENCE_SECONDS = 20.0


class Workspace:
    """Safe to share between threads."""

    def __init__(self, root: Path, patience: float = _PATIENCE_SECONDS) -> None:
        self.root = root
        self._patience = patience
        self._engine: Engine | None = None
        self._opening = threading.Lock()

    @property
    def engine(self) -> Engine:
        """Opened on demand, so that a refused root or setting is told to the agent, each time."""
        with self._opening:
            self._engine = self._engine or Engine(self.root)
            return self._engine

    def warm_up(self) -> None:
        """Set the indexer going before the first question. Any failure will recur on that one."""
        with contextlib.suppress(CardinalError):
            self.engine.refresh()

    def read(
        self,
        stage: Stage,
        ask: Callable[[Engine], Value],
        is_hurried: bool = False,
        query: str | None = None,
    ) -> Value:
        return self.engine.when_fresh(stage, ask, None, self._patience, is_hurried, query)

    def path(self, given: str) -> str:
        """The root-relative form of an existing path that is given from the root or in full."""
        try:
            path = relative_path(self.root, given)
            if path is None or not (self.root / path).resolve().is_relative_to(self.root):
                raise UsageError(f"{given} is outside the root {self.root}. Give a path within it.")
            if not (self.root / path).exists():
                raise UsageError(f"{given} does not exist. Paths are relative to {self.root}.")
        except (OSError, ValueError, RuntimeError):
            raise UsageError(f"{given!r:.200} is not a path. Give one from the root.") from None
        return path

    def close(self) -> None:
        if self._engine:
            self._engine.close()
