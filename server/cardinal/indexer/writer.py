"""The loop that does all of an index's writing, most urgent work first."""

from __future__ import annotations

import contextlib
import os
import sqlite3
import threading
import time
from dataclasses import asdict, replace
from pathlib import Path

from cardinal.errors import CardinalError
from cardinal.indexer.backoff import Backoff
from cardinal.indexer.changes import compare_all, compare_some
from cardinal.indexer.collection import Collection
from cardinal.indexer.counts import counts
from cardinal.indexer.faults import Faults
from cardinal.indexer.generation import Generation, IndexBroken, delete_other_generations
from cardinal.indexer.inbox import Inbox, Requests
from cardinal.indexer.inquiry_stage import InquiryStage
from cardinal.indexer.model import ModelLoader
from cardinal.indexer.reading import load_readers
from cardinal.indexer.server_collection import ServerCollection
from cardinal.indexer.status import State, Status
from cardinal.indexer.vector_stage import Tally, VectorStage
from cardinal.store import listings, vectors
from cardinal.store.cleanup import reclaim
from cardinal.store.database import check_text_index, is_intact, transaction
from cardinal.store.earlier_formats import cache_earlier_vectors
from cardinal.store.location import Location
from cardinal.workers.pool import Pool
from cardinal.workers.priority import lower_thread
from cardinal.workspace.fileset import FileSet
from cardinal.workspace.settings import load_settings
from cardinal.workspace.user import UserSettings
from cardinal.workspace.watcher import Watcher

_REST_SECONDS = 2.0
# A first index of more needs every worker at once, and leaves its gists for later.
_MANY_FILES = 200
_MANY_BYTES = 1_000_000
_PUBLISH_SECONDS = 0.1
_CHROMA_GRACE_SECONDS = 3.0


class Writer:
    def __init__(self, location: Location, user: UserSettings, inbox: Inbox) -> None:
        self.model = ModelLoader(user, inbox.wake)
        self.pool = Pool(background=True)
        self.watcher = Watcher(location.root, inbox.report_changes)
        self.live: Generation | None = None
        # Set once the live generation is known to hold the loaded model's vectors.
        self.collection: Collection | None = None
        self._location = location
        self._user = user
        self._home = Path(user.home)
        self._inbox = inbox
        self._backoff = Backoff()
        self._inquiries = InquiryStage(location.root, inbox.inquiries, self.pool)
        self._files: FileSet | None = None
        self._rebuilt: Generation | None = None
        self._vectors: VectorStage | None = None
        self._tally = Tally()
        self._hurried: frozenset[str] = frozenset()
        self._requests = Requests()
        self._finished_ticket = 0
        self._has_scanned = False
        self._faults = Faults(self._home, location.log_file)
        self._damaged: Generation | None = None
        self._past_revisions = 0
        self._published_at = 0.0
        self._counted: tuple[tuple[Generation, int], Status] | None = None

    def run(self) -> None:
        while not self._inbox.stopping:
            busy = False
            if due := self._backoff.release():
                self._inbox.report_changes({str(self._location.root / path) for path in due})
            if not self._faults.holds_back(self._inbox.last_ticket):
                try:
                    busy = self._step()
                    self._publish(busy)
                except Exception as error:
                    busy = not self._inbox.stopping and self._recover(error)
            if not busy and not self._inbox.stopping:
                self._inbox.rest(min(_REST_SECONDS, self._backoff.seconds_to_next()))
        self.watcher.close()
        with contextlib.suppress(sqlite3.Error, OSError):
            self._drop_rebuilt()
            if self.collection:
                self.collection.close(_CHROMA_GRACE_SECONDS)
            if self.live:
                self.live.close(seal=self._damaged is not self.live)
                # If the cache was deleted, the other generations are a successor's.
                if self._location.generation() == self.live.folder:
                    delete_other_generations(self._location, self.live)

    def _step(self) -> bool:
        """Do one bounded piece of work. Returns whether more is ready."""
        if self.live is None:
            if self._location.generation() is None:
                cache_earlier_vectors(self._location, self._home)
            self._make_live(Generation.open(self._location, self.pool))
        assert self.live
        if self._damaged is self.live:
            raise IndexBroken("it fails SQLite's check")
        is_awaited = self._inbox.awaited_ticket > self._finished_ticket
        if self._inbox.paused and not is_awaited:
            self._step_vectors(self.live, start_more=False)
            return False
        if outdated := self.live.outdated:
            self._inbox.report_changes({str(self._location.root / path) for path in outdated})
            outdated.clear()
        # Whoever waits for a ticket is not kept waiting for what was reported after it.
        is_free = self.live.job is None and self._requests.ticket == self._finished_ticket
        if is_free and (requests := self._inbox.take()):
            self._requests = requests
            self._plan(self.live, requests)
        if self._inquiries.step(self.live):
            self._published_at = 0.0
            return True
        is_scanning = self._finished_ticket != self._requests.ticket or not self._has_scanned
        if self.live.step_text(for_search=is_scanning):
            # Stored vectors can serve searches in the meantime.
            self._step_vectors(self.live, start_more=self._has_scanned and not self.live.job)
            return True
        self._faults.reason = None
        if is_scanning:
            self._finish_scan(self.live)
            return True
        if self.model.wanted and self.live.step_gists():
            self._hurried = frozenset()
            return True
        self.model.load()
        busy = self._step_vectors(self.live, start_more=True)
        if self.live.step_links() or self._step_rebuild(self.live):
            return True
        self.pool.shrink()
        return busy

    def _plan(self, live: Generation, requests: Requests) -> None:
        if not live.file.exists() or (requests.check and not is_intact(live.file)):
            raise IndexBroken("it is gone, or fails SQLite's check")
        if requests.check:
            check_text_index(live.db)
        if not os.path.isdir(self._location.root):
            # The index is kept, since the folder is often about to be cloned or mounted again.
            raise CardinalError(f"The folder {self._location.root} is gone.")
        changes, is_bulk = None, False
        if self._files and not requests.walk:
            changes = compare_some(live.db, self._files, requests.touched)
        if changes is None:
            settings = load_settings(self._location.root)
            self._files = FileSet(self._location.root, settings, self._home)
            listing = self._files.walk()
            renew = any(map(os.path.isdir, requests.touched))
            outside, markers = self._files.rule_folders(), self._files.markers()
            self.watcher.follow(listing.folders, outside, renew, markers)
            size = sum(status.st_size for status in listing.files.values())
            is_large = len(listing.files) > _MANY_FILES or size > _MANY_BYTES
            if is_bulk := is_large and not listings.totals(live.db)[0]:
                self.pool.start(load_readers)
            changes = compare_all(live.db, listing, settings.roles, requests.retry_failures)
            if requests.rebuild and self._rebuilt is None:
                self._rebuilt = Generation.create(self._location, self.pool)
                self._rebuilt.begin(compare_all(self._rebuilt.db, listing, settings.roles))
            for generation in filter(None, (live, self._rebuilt)):
                generation.choose_core_threshold(settings.core_dependents)
        if requests.retry_failures:
            for part in (self.model, self._vectors, self.collection):
                if part:
                    part.retry_now()
        if self._has_scanned and requests.ticket == self._finished_ticket:
            self._backoff.hold_back(changes, exempt=self._inbox.open_files)
        live.begin(changes, self._inbox.open_files, requests.retry_failures, not is_bulk)
        self._hurried = frozenset()
        if changes.to_read.keys() - changes.to_verify:
            self._inbox.inquiries.forget_served()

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
                embedder, self._user, self._tally, self._inbox.wake
            )
            server, arguments = self._user.chroma, (live.db, live.folder, self._inbox.wake)
            self.collection = (
                ServerCollection(*arguments, server)
                if server and server.search == "server"
                else Collection(*arguments)
            )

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
            self.collection.step(more_is_coming=vectors.any_queued(live.db))
        return busy

    def _step_rebuild(self, live: Generation) -> bool:
        rebuilt = self._rebuilt
        if rebuilt is None:
            return False
        if not rebuilt.step_text() and not rebuilt.step_links():
            self._tally.reused += rebuilt.take_vectors_from(live)
            self._make_live(rebuilt)
        return True

    def _make_live(self, generation: Generation) -> None:
        self._location.switch_to(generation.folder)
        self._retire_live()
        self.live, self._rebuilt = generation, None
        delete_other_generations(self._location, generation)
        # The disk may have changed while this generation was built.
        self._has_scanned = False
        self._inbox.report_changes(None)
        if vectors.any_stored(generation.db):
            self.model.load()
        self._adopt_model(generation)

    def _retire_live(self) -> None:
        collection, self.collection = self.collection, None
        live, self.live = self.live, None
        if collection:
            collection.close()
        if live:
            self._past_revisions += live.revision + 1
            live.close()

    def _drop_rebuilt(self) -> None:
        rebuilt, self._rebuilt = self._rebuilt, None
        if rebuilt:
            rebuilt.discard()

    def _recover(self, error: Exception) -> bool:
        """Returns whether work can go on at once."""
        self._inbox.put_back(self._requests)
        self._requests = Requests(ticket=self._finished_ticket)
        if self.live:
            self.live.job = None
        self._drop_rebuilt()
        if self._faults.calls_for_rebuild(error, self.live):
            self._damaged = self.live
            try:
                self._make_live(Generation.create(self._location, self.pool))
                return True
            except (OSError, sqlite3.Error) as failure:
                error = failure
        ticket = self._inbox.last_ticket
        self._faults.note(error, ticket)
        status = replace(self._inbox.status, ticket=ticket, rebuilding=False, pending_files=0)
        self._inbox.publish(
            replace(status, state="degraded", reason=self._faults.reason, stalled=True)
        )
        return False

    def _keep_house(self, generation: Generation) -> None:
        lower_thread()
        if generation.is_trusted or is_intact(generation.file):
            generation.is_trusted = True
        else:
            self._damaged = generation
            self._inbox.wake()
        reclaim(self._home)

    def _publish(self, busy: bool) -> None:
        # Counting is not free, so a busy writer reports at intervals.
        now = time.monotonic()
        if self.live is None or (busy and now - self._published_at < _PUBLISH_SECONDS):
            return
        self._published_at = now
        version = (self.live, self.live.db.total_changes)
        if self._counted is None or self._counted[0] != version:
            self._counted = (version, Status(**counts(self.live.db)))
        status = self._counted[1]
        jobs = (generation.job for generation in (self.live, self._rebuilt) if generation)
        status = replace(
            status,
            message=self._message(),
            paused=self._inbox.paused,
            rebuilding=self._rebuilt is not None,
            pending_files=sum(job.pending for job in jobs if job),
            pending_vectors=status.pending_vectors if self.model.wanted else 0,
            **asdict(self._tally),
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

    def _message(self) -> str | None:
        notices = (part.notice for part in (self._vectors, self.collection, self.watcher) if part)
        return " ".join(filter(None, [self.model.message, *notices])) or None

    def _vector_fault(self) -> str | None:
        return self.model.error or (self._vectors.error if self._vectors else None)
