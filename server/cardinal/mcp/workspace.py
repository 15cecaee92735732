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
import dataclasses
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from cardinal.engine import Engine
from cardinal.engine.caveats import graph_caveats
from cardinal.engine.facade import IndexDamaged
from cardinal.errors import CardinalError, UsageError
from cardinal.indexer.client import IndexerUnavailable
from cardinal.indexer.status import Stage, Status
from cardinal.workspace.paths import relative_path

Result = TypeVar("Result")

# An agent gains more from a whole answer than from a quick one, but its client gives up at last.
_PATIENCE_SECONDS = 20.0
# A backlog that has outlasted the patience once is a long one, so later calls hardly wait for it.
_BACKLOG_SECONDS = 1.0
_BACKLOG_FILES = 200


class _OutOfTime(Exception):
    def __init__(self, status: Status) -> None:
        self.status = status


class Workspace:
    """Safe to share between threads."""

    def __init__(self, root: Path, patience: float = _PATIENCE_SECONDS) -> None:
        self.root = root
        self._patience = patience
        self._is_behind = False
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

    def read(self, stage: Stage, reader: Callable[[Engine, Status], Result]) -> Result:
        """What `reader` makes of the index, given how complete that was when it began."""
        status = self._freshen(stage)
        try:
            return reader(self.engine, status)
        except IndexDamaged:
            return reader(self.engine, self._freshen(stage))
        except UsageError:
            raise
        except CardinalError as error:
            # "No such definition" may only mean "not yet".
            raise CardinalError("\n".join([str(error), *graph_caveats(status)])) from error

    def status(self) -> Status:
        """Prompt even during a first index, which is when it is asked for."""
        return self._freshen("text", is_hurried=True)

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

    def _freshen(self, stage: Stage, is_hurried: bool = False) -> Status:
        engine, started = self.engine, time.monotonic()

        def watch(status: Status) -> None:
            is_backlog = max(status.pending_files, status.pending_links) > _BACKLOG_FILES
            waited = time.monotonic() - started
            self._is_behind = is_backlog and (self._is_behind or waited > self._patience)
            is_brief = is_backlog and (is_hurried or self._is_behind)
            is_stuck = status.paused and status.pending_links
            if is_stuck or waited > (_BACKLOG_SECONDS if is_brief else self._patience):
                raise _OutOfTime(status)

        try:
            return engine.catch_up(stage, watch)
        except _OutOfTime as stop:
            # The last edit may be missing, even where the indexer has not counted it yet.
            engine.status = dataclasses.replace(stop.status, state="scanning")
            return engine.status
        except IndexerUnavailable as error:
            if not engine.stored_status(str(error)).files:
                raise
            return engine.status
