"""One open workspace."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardinal.context import DEFAULT_BUDGET
from cardinal.engine import progress
from cardinal.engine.buffers import Buffers
from cardinal.engine.neighbours import IndexerSemantics
from cardinal.engine.snapshots import Snapshot, Snapshots
from cardinal.errors import CardinalError
from cardinal.indexer.client import IndexerClient, IndexerUnavailable
from cardinal.indexer.status import Stage, Status, counts
from cardinal.search.results import Answer, Hit
from cardinal.store.location import Location
from cardinal.workers.worker import Worker
from cardinal.workspace.paths import find_root, refuse_broad_root
from cardinal.workspace.settings import load_settings
from cardinal.workspace.user import load_user_settings

if TYPE_CHECKING:
    from cardinal.cards.check import Report
    from cardinal.context.results import Context, FormatName
    from cardinal.engine.diff_impact import DiffImpact
    from cardinal.engine.file_graph import GraphFile
    from cardinal.engine.impact import Impact
    from cardinal.engine.inventory import Inventory, Preview
    from cardinal.engine.usage import Calls, References, Untested
    from cardinal.graph.answers import Target

# How long a search waits for a model that is still loading, when its vectors are already stored.
_MODEL_PATIENCE_SECONDS = 20.0


class IndexDamaged(CardinalError):
    """The index could not be read. The indexer has been told, and `catch_up` awaits the repair."""


class Engine:
    """Safe to share between threads. Paths are relative to the root, with `/`.

    Reading methods answer from the index as it is. Call `catch_up` first to include the disk's
    latest state. An `interactive` engine never waits for the model to load.
    """

    def __init__(self, root: str | os.PathLike[str] | None = None, interactive: bool = False):
        self.root = find_root(root)
        refuse_broad_root(self.root)
        self.user = load_user_settings()
        self.location = Location.of(self.root, self.user)
        # What the indexer last reported.
        self.status = Status()
        self._client = IndexerClient(self.location, self.user)
        self._buffers = Buffers(self.root)
        self._snapshots = Snapshots(self.location, self._buffers)
        patience = 0.0 if interactive else _MODEL_PATIENCE_SECONDS
        self._semantics = IndexerSemantics(self._client, patience)

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is KeyboardInterrupt:
            self._tell("leave")
        self.close()

    def close(self) -> None:
        self._client.close()
        self._snapshots.close()
        self._buffers.worker.close()

    def catch_up(
        self, stage: Stage = "text", report: Callable[[Status], None] | None = None
    ) -> Status:
        """Bring the index up to date with the disk as far as `stage`, building it if need be."""
        return self._catch_up(stage, report)

    def index(self, force: bool = False, report: Callable[[Status], None] | None = None) -> Status:
        """Bring everything up to date, and retry what failed. `force` parses every file again."""
        return self._catch_up("vectors", report, retry=True, rebuild=force)

    def publish(self) -> int:
        """Send the vectors that the user's Chroma server lacks to it, and return their number."""
        from cardinal.engine.upkeep import publish

        with self.snapshot() as snapshot:
            return publish(snapshot.db, self.user)

    def await_status(self) -> Status:
        """Return the indexer's status once it changes, or in a second. Starts it if need be."""
        answer = self._client.ask("status", known=dataclasses.asdict(self.status))
        self.status = Status.from_json(answer["status"])
        return self.status

    def running_status(self) -> Status | None:
        """The indexer's status, or None when it is not running."""
        answer = self._tell("status")
        return Status.from_json(answer["status"]) if answer else None

    def stored_status(self, reason: str) -> Status:
        """The status of an index that no indexer is keeping, for `reason`."""
        with self.snapshot() as snapshot:
            stored = Status("degraded", reason, stalled=True, **counts(snapshot.db))
        self.status = stored if self.user.model else dataclasses.replace(stored, pending_vectors=0)
        return self.status

    def refresh(self, rebuild: bool = False) -> int:
        """Catch up without waiting. `Status.ticket` reaches the result once the text is in."""
        return int(self._client.ask("catch_up", retry=rebuild, rebuild=rebuild)["ticket"])

    def pause(self, paused: bool) -> None:
        self._client.ask("pause", paused=paused)

    def set_buffer(self, path: str, text: str) -> None:
        """Let `text` stand in for the file in every answer. Its lines must end in LF."""
        self._buffers.put(path, text)

    def drop_buffer(self, path: str) -> None:
        self._buffers.drop(path)

    def announce_buffers(self, saved: str | None = None) -> None:
        """Tell the indexer which files are open, so that they come first, and which was saved."""
        self._tell("focus", paths=self._buffers.paths)
        if saved:
            self._tell("saved", paths=[saved])

    @property
    def worker(self) -> Worker:
        """For parsing text that is not in the index."""
        return self._buffers.worker

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        try:
            with self._snapshots.take() as snapshot:
                yield snapshot
        except sqlite3.DatabaseError as error:
            self._snapshots.close()
            self._tell("check")
            raise IndexDamaged(
                f"The index could not be read ({error}). It repairs itself, so try again; "
                "if this stays, run `cardinal clean`."
            ) from error

    def search(
        self,
        query: str,
        limit: int = 10,
        threshold: float | None = None,
        *,
        cancelled: Callable[[], bool] | None = None,
        explain: bool = True,
    ) -> Answer:
        """The best matches for a description, a name or a query in the search syntax.

        Without `explain`, it is a little quicker and the hits have no `signals`.
        """
        from cardinal.search.searcher import Searcher

        threshold = self._default_threshold() if threshold is None else threshold
        with self.snapshot() as snapshot:
            searcher = Searcher(snapshot.corpus, self._semantics_if_any(), cancelled)
            return searcher.search(query, limit, threshold, explain)

    def similar(
        self, path: str, line: int | None = None, limit: int = 10, threshold: float | None = None
    ) -> Answer:
        """Code like the definition around `line`, or like the file."""
        from cardinal.search.similar import similar

        with self.snapshot() as snapshot:
            return similar(snapshot.corpus, self._semantics_if_any(), path, line, limit, threshold)

    def symbols(
        self, name: str, limit: int = 50, under: str = ".", partial: bool = False
    ) -> tuple[Hit, ...]:
        """Definitions by name or qualified name. `partial` adds those that contain it."""
        from cardinal.search.symbols import look_up

        with self.snapshot() as snapshot:
            return look_up(snapshot.corpus, name, limit, under, partial)

    def impact(
        self, target: str | Target, depth: int | None = None, thorough: bool = False
    ) -> Impact:
        """What a change reaches. `target` is `PATH`, `PATH:LINE`, a name or a card ID.

        This and the other graph queries need `catch_up("links")`. `thorough` follows every trail
        to a test, for a list that a test runner will rely on.
        """
        from cardinal.engine.impact import impact
        from cardinal.engine.targets import find_target

        with self.snapshot() as snapshot:
            return impact(snapshot, find_target(snapshot, target), depth, thorough)

    def diff_impact(
        self, revision: str = "HEAD", depth: int | None = None, thorough: bool = False
    ) -> DiffImpact:
        """What the difference between a git revision and the work tree reaches."""
        from cardinal.engine.diff_impact import diff_impact

        with self.snapshot() as snapshot:
            return diff_impact(snapshot, self.worker, revision, depth, thorough)

    def references(self, target: str | Target, under: str = ".") -> References:
        """The uses of a target that lie in the file or folder `under`."""
        from cardinal.engine.targets import find_target
        from cardinal.engine.usage import references

        with self.snapshot() as snapshot:
            return references(snapshot, find_target(snapshot, target, under), under)

    def calls(self, target: str | Target, under: str = ".") -> Calls:
        """The callers and callees of a target that lie in the file or folder `under`."""
        from cardinal.engine.targets import find_target
        from cardinal.engine.usage import calls

        with self.snapshot() as snapshot:
            return calls(snapshot, find_target(snapshot, target, under), under)

    def untested(self, least: int = 3, under: str = ".") -> tuple[Untested, ...]:
        """Definitions with at least `least` dependents that no test reaches, most used first."""
        from cardinal.engine.usage import untested

        with self.snapshot() as snapshot:
            return untested(snapshot, least, under)

    def file_graph(self, under: str = ".", tests: bool = True) -> tuple[GraphFile, ...]:
        from cardinal.engine.file_graph import file_graph

        with self.snapshot() as snapshot:
            return file_graph(snapshot, under, tests)

    def context(
        self,
        task: str,
        budget: int = DEFAULT_BUDGET,
        *,
        format: FormatName = "markdown",
        explain: bool = False,
    ) -> Context:
        """What `task` needs, written out in at most `budget` tokens."""
        from cardinal.engine.context import context

        return context(self, task, budget, format, explain)

    def check(self, paths: Sequence[str] = ()) -> Report:
        """Check the cards on disk, or those below `paths`. This needs no index."""
        from cardinal.cards.check import check

        wanted = [str(self.root / path) for path in paths]
        return check(self.root, wanted, load_settings(self.root).disabled_codes)

    def files(self, under: str = ".") -> Inventory:
        from cardinal.engine.inventory import inventory

        with self.snapshot() as snapshot:
            return inventory(snapshot.db, self.root, under)

    def preview(self, force: bool = False) -> Preview:
        """What `index` would do. Starts nothing and writes nothing."""
        from cardinal.engine.inventory import preview

        with self.snapshot() as snapshot:
            return preview(snapshot.db, self.root, Path(self.user.home), force)

    def _catch_up(
        self, stage: Stage, report: Callable[[Status], None] | None, **options: bool
    ) -> Status:
        self.status = progress.catch_up(self._client, stage, report or (lambda _: None), **options)
        return self.status

    def _default_threshold(self) -> float | None:
        # A faulty settings file is reported in the status, and must not also stop every search.
        with contextlib.suppress(CardinalError):
            return load_settings(self.root).threshold
        return None

    def _semantics_if_any(self) -> IndexerSemantics | None:
        return self._semantics if self.user.model else None

    def _tell(self, request: str, **values: Any) -> dict[str, Any] | None:
        """Ask a running indexer something that is pointless to start one for."""
        with contextlib.suppress(IndexerUnavailable):
            return self._client.ask(request, start=False, timeout=5, **values)
        return None
