"""Turn stored facts into edges. It runs in the indexer, the one process that writes."""

from __future__ import annotations

import logging
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cardinal.linking.bodies import BodyToRead, read_body
from cardinal.linking.file_links import FileLinks, LinkFinder, Round, end_round, links_in_worker
from cardinal.linking.file_stats import update_file_stats
from cardinal.linking.resolver import resolver_class
from cardinal.store import links, links_edges, links_keys, links_questions, links_stats, links_work
from cardinal.store.database import transaction
from cardinal.store.links import LINK_IMPORTS, LINK_KEYS, LINK_USES, READ_BODY, EncodedBody
from cardinal.store.links_edges import BY_IMPORTS, BY_USES
from cardinal.store.links_work import WaitingFile
from cardinal.syntax.links.facts import Body
from cardinal.workers.pool import Pool
from cardinal.workers.worker import WorkerError

STEP_SECONDS = 0.1
_BODIES_PER_CALL = 4
# Neighbours ask the same questions, and a worker remembers its answers.
_LINKS_PER_CALL = {LINK_IMPORTS: 100, LINK_USES: 16}
# Each worker must load the facts for itself, which pays only for many files.
_FILES_WORTH_WORKERS = 400
_log = logging.getLogger(__name__)


class _Stream(NamedTuple):
    """One stage's results for the files that awaited it. Workers run ahead of whoever reads it."""

    stage: int
    results: Iterator[tuple[WaitingFile, Any]]


class Linker:
    """Links in two stages: imports at once, then the uses of definitions in small steps.

    Given the `database`'s file, it has workers find the links of many files.
    """

    def __init__(
        self, db: sqlite3.Connection, root: Path, pool: Pool, database: Path | None = None
    ) -> None:
        self._db = db
        self._root = root
        self._pool = pool
        self._database = database
        # Kept between the second stage's steps, for as long as no fact changes.
        self._stream: _Stream | None = None
        self._workers_hold_index = False

    def choose_core_threshold(self, dependents: int | None) -> bool:
        """None scales it with the project. Returns whether the choice is new."""
        if links_stats.chosen_threshold(self._db) == dependents:
            return False
        with transaction(self._db):
            links_stats.choose_threshold(self._db, dependents)
            self._update_file_stats()
        return True

    def link_imports(self, for_search: bool = False) -> None:
        """Bring the edges between files, and their statistics, up to date with every import.

        `for_search` leaves those of a large backlog that a hit would not show, because in their
        language imports alone say too little.
        """
        with transaction(self._db):
            links_work.queue_bodies_that_were_too_new(self._db)
            unread = links_work.waiting(self._db, READ_BODY, _FILES_WORTH_WORKERS)
            self._link_imports(only_shown=for_search and len(unread) == _FILES_WORTH_WORKERS)

    def link_uses(self) -> bool:
        """Do about a tenth of a second of the second stage. Returns whether more is left."""
        db = self._db
        if not links_work.waiting(db, READ_BODY, 1) and links.pending(db)[0]:
            with transaction(db):
                self._link_imports()
        # A key's consumers are linked once every key is known.
        stages = (READ_BODY, LINK_KEYS, LINK_USES)
        if stage := next((each for each in stages if links_work.waiting(db, each, 1)), None):
            self._advance(stage)
        if stage == READ_BODY or links_work.waiting(db, LINK_USES, 1):
            return True
        self._stream = None
        with transaction(db):
            self._update_file_stats()
        if self._workers_hold_index:
            self._workers_hold_index = False
            self._pool.shrink()
            list(self._pool.map(end_round, [None]))
        return False

    def link_ahead(self, paths: Sequence[str]) -> bool:
        """Give waiting files the uses that can be found so far. Returns whether any was waiting.

        They stay in the queue, since the files that are still to come may change their links.
        """
        db = self._db
        if unread := links_work.waiting_among(db, READ_BODY, paths):
            bodies = list(self._bodies(unread))
            with transaction(db):
                for file, body in bodies:
                    self._save_body(file, body)
            if self._stream and self._stream.stage != READ_BODY:
                self._stream = None
        files, finder = links_work.waiting_among(db, LINK_USES, paths), self._finder(LINK_USES)
        with transaction(db):
            for file in files:
                self._store(file, LINK_USES, finder.links_of(file))
        return bool(files)

    def _link_imports(self, only_shown: bool = False) -> None:
        db = self._db
        if links_work.queue_watchers(db) and self._stream and self._stream.stage != READ_BODY:
            self._stream = None
        files = links_work.waiting(db, LINK_IMPORTS)
        if only_shown:
            files = [file for file in files if not resolver_class(file.family).needs_uses]
        for file, found in self._links(LINK_IMPORTS, files):
            self._save_links(file, LINK_IMPORTS, found)
            links_work.count_imports(db, file.file_id, found.imports, found.unresolved)
        self._update_file_stats()

    def _advance(self, stage: int) -> None:
        db, deadline = self._db, time.monotonic() + STEP_SECONDS
        if self._stream is None or self._stream.stage != stage:
            self._stream = _Stream(stage, self._results(stage, links_work.waiting(db, stage)))
        # After a failure, what was taken from the stream is lost, and it must begin again.
        stream, self._stream = self._stream, None
        with transaction(db):
            for file, result in stream.results:
                # It may have been saved again since its work began.
                if links_work.waiting_among(db, stage, [file.path]) == [file]:
                    self._save(file, stage, result)
                if time.monotonic() > deadline:
                    break
            else:
                return
        self._stream = stream

    def _results(self, stage: int, files: list[WaitingFile]) -> Iterator[tuple[WaitingFile, Any]]:
        if stage == READ_BODY:
            return self._bodies(files)
        if stage == LINK_USES:
            return self._links(stage, files)
        link_keys, db = self._finder(stage).edge_finder.link_keys, self._db
        return ((file, link_keys(file.path, links.load_keys(db, file.file_id))) for file in files)

    def _save(self, file: WaitingFile, stage: int, result: Any) -> None:
        if stage == READ_BODY:
            self._save_body(file, result)
        elif stage == LINK_USES:
            self._save_links(file, stage, result)
        else:
            rows, edges = result
            consulted = links_questions.pack(edges.consulted)
            links_work.note_linked(self._db, file.file_id, stage, consulted, edges.failed)
            links.record(self._db, links_keys.replace_keys(self._db, file.path, rows))

    def _bodies(
        self, files: Iterable[WaitingFile]
    ) -> Iterator[tuple[WaitingFile, tuple[int | None, EncodedBody]]]:
        db, root, parts = self._db, str(self._root), (links.OUTLINE, links.SURFACE)
        requests = (
            BodyToRead(root, file, *(links.get_part(db, each, file.file_id) for each in parts))
            for file in files
        )
        for request, result in self._pool.map(read_body, requests, _BODIES_PER_CALL):
            if isinstance(result, WorkerError):
                _log.warning("could not read the references in %s: %s", request.file.path, result)
                result = (None, links.encode_body(Body()))
            yield request.file, result

    def _save_body(self, file: WaitingFile, read: tuple[int | None, EncodedBody]) -> None:
        checksum, body = read
        links.save_body(self._db, file.file_id, file.path, body)
        links_work.note_body_read(self._db, file.file_id, checksum)

    def _links(
        self, stage: int, files: list[WaitingFile]
    ) -> Iterator[tuple[WaitingFile, FileLinks]]:
        finder = self._finder(stage)
        if not self._database or len(files) < _FILES_WORTH_WORKERS or self._pool.size < 2:
            yield from ((file, finder.links_of(file)) for file in files)
            return
        self._workers_hold_index = True
        current = Round(str(self._database), self._root.name, stage, os.urandom(8))
        requests = ((current, file) for file in files)
        for (_, file), found in self._pool.map(links_in_worker, requests, _LINKS_PER_CALL[stage]):
            yield file, finder.links_of(file) if isinstance(found, WorkerError) else found

    def _finder(self, stage: int) -> LinkFinder:
        return LinkFinder(self._db, self._root.name, stage)

    def _save_links(self, file: WaitingFile, stage: int, found: FileLinks) -> None:
        self._store(file, stage, found)
        links_work.note_linked(self._db, file.file_id, stage, found.consulted, found.failed)

    def _store(self, file: WaitingFile, stage: int, found: FileLinks) -> None:
        if stage == LINK_USES:
            links_edges.replace_uses(self._db, file.file_id, found.uses)
        owned_bits = BY_USES if stage == LINK_USES else BY_IMPORTS
        if links_edges.replace_edges(self._db, file.file_id, owned_bits, found.edges):
            links_stats.mark_stale(self._db)

    def _update_file_stats(self) -> None:
        if links_stats.is_stale(self._db):
            update_file_stats(self._db, uses_linked=not links_work.waiting(self._db, LINK_USES, 1))
