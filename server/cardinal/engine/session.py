"""The engine's hold on its index: catch up, follow the status, and run queries on snapshots."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from cardinal.engine.cancelling import is_cancelled
from cardinal.engine.preparing import prepare_search
from cardinal.errors import Cancelled, CardinalError, IndexDamaged, UsageError
from cardinal.indexer.client import IndexerClient, IndexerUnavailable
from cardinal.indexer.status import Stage, Status
from cardinal.store.location import Location
from cardinal.workspace.user import UserSettings
from cardinal.workspace.view import FileView

if TYPE_CHECKING:
    from cardinal.engine.index_reader import IndexReader
    from cardinal.engine.snapshots import Snapshot
    from cardinal.indexer.inquiries import Inquiry

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
OnProgress = Callable[[Status], None]

# A status older than this is asked for again before it vouches for an answer.
_STATUS_SECONDS = 1.0
# An indexer answers for its status within a second. One that is silent this long is not at work.
_SILENCE_SECONDS = 25.0
# Linking this few files takes no noticeable time, so even a search waits for exact dependents.
_QUICK_LINKS = 150
# Unless the files are long, and have more definitions than this between them.
_QUICK_DEFINITIONS = 1_500
# So few files are read in moments, and an editor's search does not wait for its pick of them.
_QUICK_FILES = 50
_MAX_RESTARTS = 5
# A backlog that has outlasted a caller's patience once is long, so later calls hardly wait for it.
_BACKLOG_SECONDS = 1.0
_BACKLOG_FILES = 200


class _Paused(CardinalError):
    """The stage will not be reached until someone resumes the indexer."""


class _Unfinished(Exception):
    """The caller takes the index as it is."""


class Session:
    """Safe to share between threads. An `interactive` one is kept current by `await_status`."""

    def __init__(
        self, location: Location, user: UserSettings, view: FileView, interactive: bool
    ) -> None:
        self.client = IndexerClient(location, user)
        self.status = Status()
        self._view = view
        self._interactive = interactive
        self._reader: IndexReader | None = None
        self._opening = threading.Lock()
        # The indexer's own last words, and when they came.
        self._reported = Status()
        self._reported_at = -math.inf
        # The indexer and the ticket of a request to catch up that nobody waited out.
        self._outstanding: tuple[int, int] | None = None
        self._is_behind = False

    def close(self) -> None:
        self.client.close()
        if self._reader:
            self._reader.close()

    def ask(
        self,
        query: Callable[Concatenate[Snapshot, Arguments], Value],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Value:
        with self.snapshot() as snapshot:
            return query(snapshot, *arguments, **options)

    def snapshot(self, drafts: Mapping[str, str] | None = None) -> AbstractContextManager[Snapshot]:
        from cardinal.engine.index_reader import IndexReader

        with self._opening:
            self._reader = self._reader or IndexReader(self.client, self._view, self._interactive)
        # The status is taken first, so that an unfinished index is never labelled complete.
        return self._reader.snapshot(self.current_status(), drafts)

    def when_fresh(
        self,
        stage: Stage,
        ask: Callable[[], Value],
        report: OnProgress,
        patience: float,
        is_hurried: bool,
        query: str | None,
    ) -> Value:
        self._freshen(stage, report, patience, is_hurried, query)
        try:
            return ask()
        except IndexDamaged:
            self._freshen(stage, report, patience, is_hurried, query)
            return ask()
        except UsageError:
            raise
        except CardinalError as error:
            from cardinal.engine import gaps

            # "No such definition" may only mean "not yet".
            if unfinished := gaps.of_index(self.status):
                raise CardinalError(f"{error}\n{unfinished[0].message}") from error
            raise

    def catch_up(
        self, stage: Stage, report: OnProgress, retry: bool = False, rebuild: bool = False
    ) -> Status:
        """The returned status counts only the vectors that came in meanwhile."""
        for _ in range(_MAX_RESTARTS):
            started = self.client.ask("catch_up", retry=retry, rebuild=rebuild)
            try:
                if status := self._await_stage(stage, started, report):
                    return status
            except _Unfinished:
                self._outstanding = started["pid"], started["ticket"]
                self._note({**started, "status": asdict(self._reported)})
                raise
        raise IndexerUnavailable("The indexer keeps stopping. `cardinal doctor` may say why.")

    def lead_with(self, query: str) -> None:
        """In an editor, have an unfinished index take up a search's likeliest files first."""
        status = self.status
        if not self._interactive or not status.is_working:
            return
        from cardinal.engine import inquiring
        from cardinal.store import listings

        inquiry = inquiring.inquiry_of_search(query)
        # Before its first report, an indexer may as well be checking an index that is whole.
        is_empty = (
            not status.files and not self.ask(lambda snapshot: listings.totals(snapshot.db))[0]
        )
        if not is_empty and status.pending_files <= _QUICK_FILES:
            self.inquire(inquiry)
        elif not inquiring.send(self.client, inquiry, start=True):
            prepare_search()
            inquiring.await_files(self.client, inquiry)

    def inquire(self, inquiry: Inquiry) -> None:
        """Does not wait, even for the indexer to take note."""
        from cardinal.engine.inquiring import send

        threading.Thread(target=send, args=(self.client, inquiry), daemon=True).start()

    def refresh(self, rebuild: bool) -> int:
        started = self._ask_or_stall("catch_up", retry=rebuild, rebuild=rebuild, awaited=False)
        self._outstanding = started["pid"], started["ticket"]
        return int(started["ticket"])

    def await_status(self) -> Status:
        known = asdict(self._reported)
        return self._note(self._ask_or_stall("status", known=known, timeout=_SILENCE_SECONDS))

    def running_status(self) -> Status | None:
        answer = self.client.tell("status")
        return self._note(answer) if answer else None

    def current_status(self) -> Status:
        is_recent = time.monotonic() - self._reported_at < _STATUS_SECONDS
        if self._interactive or is_recent or self.running_status() or self.status.stalled:
            return self.status
        return replace(self.status, state="degraded", stalled=True, reason="No indexer answers.")

    def _ask_or_stall(self, request: str, **values: Any) -> dict[str, Any]:
        try:
            return self.client.ask(request, **values)
        except IndexerUnavailable as error:
            self.status = Status("degraded", str(error), stalled=True)
            raise

    def _note(self, answer: dict[str, Any]) -> Status:
        status = self._reported = Status.from_json(answer["status"])
        pid, ticket = self._outstanding or (answer["pid"], 0)
        if pid == answer["pid"] and status.ticket < ticket and not status.stalled:
            # The last edit may be missing, although the indexer has not counted it yet.
            status = replace(status, state="scanning")
        self.status, self._reported_at = status, time.monotonic()
        return status

    def _await_stage(
        self, stage: Stage, started: dict[str, Any], report: OnProgress
    ) -> Status | None:
        """None if another indexer has taken over, which knows nothing of the ticket."""
        before = status = self._reported = Status.from_json(started["status"])
        report(status)
        while True:
            if is_cancelled():
                raise Cancelled
            answer = self.client.ask("status", known=asdict(status))
            if answer["pid"] != started["pid"]:
                return None
            self._note(answer)
            report(status := Status.from_json(answer["status"]))
            if status.ticket >= started["ticket"] and _has_reached(status, stage):
                self.status = _without_later_changes(status)
                return replace(
                    status,
                    embedded=status.embedded - before.embedded,
                    reused=status.reused - before.reused,
                    fetched=status.fetched - before.fetched,
                )

    def _freshen(
        self, stage: Stage, report: OnProgress, patience: float, is_hurried: bool, query: str | None
    ) -> None:
        """Catch up as far as can be done in time. What is left shows in the answer's gaps."""
        started = time.monotonic()
        inquiry = None

        def watch(status: Status) -> None:
            nonlocal inquiry
            if query and inquiry is None and status.is_working:
                from cardinal.engine.inquiring import inquiry_of_search, send

                send(self.client, inquiry := inquiry_of_search(query))
            report(status)
            is_backlog = max(status.pending_files, status.pending_links) > _BACKLOG_FILES
            waited = time.monotonic() - started
            self._is_behind = is_backlog and (self._is_behind or waited > patience)
            is_brief = is_backlog and (is_hurried or self._is_behind)
            if waited > (min(patience, _BACKLOG_SECONDS) if is_brief else patience):
                raise _Unfinished

        try:
            self.catch_up(stage, watch)
        except _Unfinished:
            if inquiry and self.status.pending_files:
                from cardinal.engine.inquiring import await_files

                await_files(self.client, inquiry)
                self.running_status()
        except _Paused:
            if stage == "vectors":
                raise
        except IndexerUnavailable as error:
            from cardinal.indexer.counts import counts

            self._reported_at = time.monotonic()
            with self.snapshot() as snapshot:
                stored = Status("degraded", str(error), stalled=True, **counts(snapshot.db))
            self.status = stored if self.client.user.model else replace(stored, pending_vectors=0)
            if not stored.files:
                raise


def _has_reached(status: Status, stage: Stage) -> bool:
    if status.stalled:
        raise IndexerUnavailable(status.reason)
    if stage == "text" and status.awaits_imports and not status.paused:
        return False
    if stage in ("search", "text"):
        definitions = status.pending_links * status.definitions / max(1, status.files)
        is_quick = status.pending_links <= _QUICK_LINKS and definitions <= _QUICK_DEFINITIONS
        return status.paused or not status.pending_links or not is_quick
    reached = (
        status.state in ("ready", "degraded") if stage == "vectors" else not status.pending_links
    )
    if not reached and status.paused:
        raise _Paused("Indexing is paused. Resume it in the editor, or run `cardinal index`.")
    return reached


def _without_later_changes(status: Status) -> Status:
    """Files that wait after a request to catch up was served are no gap in that caller's answer."""
    if status.state != "scanning" or status.pending_links or status.rebuilding:
        return status
    return replace(
        status, state="embedding" if status.pending_vectors else "ready", pending_files=0
    )
