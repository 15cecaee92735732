"""The loop that does all of an index's writing, most urgent work first."""

from __future__ import annotations

import contextlib
import logging
import sqlite3
import threading
import time
from dataclasses import replace
from pathlib import Path

from cardinal.errors import CardinalError
from cardinal.indexer.changes import compare_all, compare_some
from cardinal.indexer.client import unwritable
from cardinal.indexer.collection import Collection
from cardinal.indexer.generation import Generation, delete_other_generations
from cardinal.indexer.inbox import Inbox, Requests
from cardinal.indexer.model import ModelLoader
from cardinal.indexer.status import State, Status, counts
from cardinal.indexer.vector_stage import Tally, VectorStage
from cardinal.indexer.watcher import Watcher
from cardinal.store import vectors
from cardinal.store.cleanup import delete_orphans
from cardinal.store.database import is_damage, is_intact, transaction
from cardinal.store.location import Location
from cardinal.workers.pool import Pool
from cardinal.workers.priority import lower_process, lower_thread
from cardinal.workspace.fileset import FileSet
from cardinal.workspace.settings import load_settings
from cardinal.workspace.user import UserSettings

_REST_SECONDS = 2.0
_FAULT_RETRY_SECONDS = 3.0
_PUBLISH_SECONDS = 0.1
_CHROMA_GRACE_SECONDS = 3.0
# Damage that returns this often is not on the disk, and rebuilding again would not cure it.
_MAX_REPAIRS = 3
_log = logging.getLogger(__name__)


class Writer:
    def __init__(self, location: Location, user: UserSettings, inbox: Inbox) -> None:
        self.model = ModelLoader(user, inbox.wake)
        self.pool = Pool(on_start=lower_process)
        self.live: Generation | None = None
        # Set once the live generation is known to hold the loaded model's vectors.
        self.collection: Collection | None = None
        self._location = location
        self._home = Path(user.home)
        self._inbox = inbox
        self._watcher = Watcher(location.root, inbox.report_changes)
        self._files: FileSet | None = None
        self._rebuilt: Generation | None = None
        self._vectors: VectorStage | None = None
        self._tally = Tally()
        self._hurried: frozenset[str] = frozenset()
        self._requests = Requests()
        self._finished_ticket = 0
        self._has_scanned = False
        self._fault: str | None = None
        self._damaged: Generation | None = None
        self._repairs = 0
        self._past_revisions = 0
        self._published_at = 0.0

    def run(self) -> None:
        while not self._inbox.stopping:
            try:
                busy = self._step()
                self._publish(busy)
            except Exception as error:
                busy = self._recover(error)
            if not busy:
                self._inbox.rest(_FAULT_RETRY_SECONDS if self._fault else _REST_SECONDS)
        self._watcher.close()
        with contextlib.suppress(sqlite3.Error):
            self._retire_live(_CHROMA_GRACE_SECONDS)

    def _step(self) -> bool:
        """Do one bounded piece of work. Returns whether more is ready."""
        if self.live is None:
            self._make_live(Generation.open(self._location, self.pool))
        assert self.live
        if self._damaged is self.live:
            raise sqlite3.DatabaseError("database disk image is malformed")
        is_awaited = self._inbox.last_ticket > self._finished_ticket
        if self._inbox.paused and not is_awaited:
            self._step_vectors(self.live, start_more=False)
            return False
        if self.live.job is None and (requests := self._inbox.take()):
            self._requests = requests
            self._plan(self.live, requests)
        if self.live.step_text():
            # Stored vectors can serve searches in the meantime.
            self._adopt_model(self.live)
            return True
        self._fault = None
        if self._finished_ticket != self._requests.ticket or not self._has_scanned:
            self._finish_scan(self.live)
            return True
        self.model.load()
        busy = self._step_vectors(self.live, start_more=True)
        if self.live.step_links() or self._step_rebuild(self.live):
            return True
        self.pool.shrink()
        return busy

    def _plan(self, live: Generation, requests: Requests) -> None:
        if not live.file.exists() or (requests.check and not is_intact(live.file)):
            raise sqlite3.DatabaseError("database disk image is malformed")
        changes = None
        if self._files and not requests.walk:
            changes = compare_some(live.db, self._files, requests.touched)
        if changes is None:
            self._files = FileSet(
                self._location.root, load_settings(self._location.root), self._home
            )
            listing = self._files.walk()
            renew = any(Path(path).is_dir() for path in requests.touched)
            self._watcher.follow(listing.folders, self._files.rule_folders(), renew)
            changes = compare_all(live.db, listing, requests.retry_failures)
            if requests.rebuild and self._rebuilt is None:
                self._rebuilt = Generation.create(self._location, self.pool)
                self._rebuilt.begin(compare_all(self._rebuilt.db, listing))
        if requests.retry_failures:
            self.model.retry_now()
        live.begin(changes, self._inbox.open_files, requests.retry_failures)
        self._hurried = frozenset()

    def _finish_scan(self, live: Generation) -> None:
        if not self._has_scanned:
            threading.Thread(target=self._keep_house, args=(live,), daemon=True).start()
        self._has_scanned, self._finished_ticket = True, self._requests.ticket
        self._published_at = 0.0

    def _adopt_model(self, live: Generation) -> None:
        embedder = self.model.embedder
        if embedder and self.collection is None:
            with transaction(live.db):
                vectors.adopt_model(live.db, embedder.fingerprint)
            self._vectors = self._vectors or VectorStage(
                embedder, self._home, self._tally, self._inbox.wake
            )
            self.collection = Collection(live.db, live.folder, self._inbox.wake)

    def _step_vectors(self, live: Generation, start_more: bool) -> bool:
        self._adopt_model(live)
        if not self._vectors or not self.collection:
            return False
        if self._hurried != (open_files := self._inbox.open_files):
            with transaction(live.db):
                vectors.hurry(live.db, open_files - self._hurried)
            self._hurried = open_files
        busy = self._vectors.step(live.db, start_more)
        if start_more:
            queued = live.db.execute("SELECT 1 FROM vector_queue").fetchone()
            self.collection.step(more_is_coming=queued is not None)
        return busy

    def _step_rebuild(self, live: Generation) -> bool:
        rebuilt = self._rebuilt
        if rebuilt is None:
            return False
        if not rebuilt.step_text() and not rebuilt.step_links():
            self._tally.reused += rebuilt.take_vectors_from(live)
            self._rebuilt = None
            self._make_live(rebuilt)
        return True

    def _make_live(self, generation: Generation) -> None:
        self._location.switch_to(generation.folder)
        self._retire_live()
        self.live = generation
        delete_other_generations(self._location, generation)
        # The disk may have changed while this generation was built.
        self._has_scanned = False
        self._inbox.report_changes(None)
        if generation.db.execute("SELECT 1 FROM vectors").fetchone():
            self.model.load()

    def _retire_live(self, wait_seconds: float = 0) -> None:
        collection, self.collection = self.collection, None
        live, self.live = self.live, None
        if collection:
            collection.close(wait_seconds)
        if live:
            self._past_revisions += live.revision + 1
            live.close()

    def _recover(self, error: Exception) -> bool:
        """Returns whether work can go on at once."""
        self._inbox.put_back(self._requests)
        if self.live:
            self.live.job = None
        if self._rebuilt:
            self._rebuilt.close()
            self._rebuilt = None
        if is_damage(error) and self._repairs < _MAX_REPAIRS:
            _log.warning("Rebuilding the damaged index: %s", error)
            self._repairs += 1
            try:
                self._make_live(Generation.create(self._location, self.pool))
                return True
            except (OSError, sqlite3.Error) as failure:
                error = failure
        fault = self._describe(error)
        if fault != self._fault:
            _log.error("%s", fault, exc_info=not isinstance(error, CardinalError))
        self._fault = fault
        status = replace(self._inbox.status, ticket=self._inbox.last_ticket, rebuilding=False)
        self._inbox.publish(replace(status, state="degraded", reason=fault, stalled=True))
        return False

    def _describe(self, error: Exception) -> str:
        if isinstance(error, CardinalError):
            return str(error)
        if isinstance(error, OSError | sqlite3.OperationalError):
            return unwritable(str(self._home), error)
        return (
            f"Indexing failed ({error!r}). Run `cardinal clean`, or see {self._location.log_file}."
        )

    def _keep_house(self, generation: Generation) -> None:
        lower_thread()
        if not is_intact(generation.file):
            self._damaged = generation
            self._inbox.wake()
        delete_orphans(self._home)

    def _publish(self, busy: bool) -> None:
        # Counting is not free, so a busy writer reports at intervals.
        now = time.monotonic()
        if self.live is None or (busy and now - self._published_at < _PUBLISH_SECONDS):
            return
        self._published_at = now
        status = Status(**counts(self.live.db))
        jobs = (generation.job for generation in (self.live, self._rebuilt) if generation)
        status = replace(
            status,
            message=self.model.message or (self.collection and self.collection.notice),
            paused=self._inbox.paused,
            rebuilding=self._rebuilt is not None,
            pending_files=sum(job.pending for job in jobs if job),
            pending_vectors=status.pending_vectors if self.model.wanted else 0,
            embedded=self._tally.embedded,
            reused=self._tally.reused,
            ticket=self._finished_ticket,
            revision=self._past_revisions + self.live.revision,
        )
        state = self._state(status)
        reason = self._vector_fault() if state == "degraded" else None
        self._inbox.publish(replace(status, state=state, reason=reason))

    def _state(self, status: Status) -> State:
        if (
            not self._has_scanned
            or status.pending_files
            or status.pending_links
            or status.rebuilding
        ):
            return "scanning"
        if self._vector_fault():
            return "degraded"
        is_settled = self.collection is not None and self.collection.is_settled
        return (
            "embedding"
            if self.model.wanted and (status.pending_vectors or not is_settled)
            else "ready"
        )

    def _vector_fault(self) -> str | None:
        return self.model.error or (self._vectors.error if self._vectors else None)
