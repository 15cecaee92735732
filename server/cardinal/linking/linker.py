"""Turn stored facts into edges. It runs in the indexer, the one process that writes."""

from __future__ import annotations

import logging
import sqlite3
import time
from collections.abc import Sequence
from pathlib import Path

from cardinal.linking.edges import EdgeFinder, Edges
from cardinal.linking.evaluator import Evaluator
from cardinal.linking.facts import body_facts
from cardinal.linking.file_stats import update_file_stats
from cardinal.linking.owners import Owners
from cardinal.linking.project import Project
from cardinal.store import links, links_edges, links_keys, links_stats, links_work
from cardinal.store.database import transaction
from cardinal.store.links import LINK_IMPORTS, LINK_KEYS, LINK_USES, READ_BODY, EncodedBody
from cardinal.store.links_edges import BY_IMPORTS, BY_USES
from cardinal.store.links_work import WaitingFile
from cardinal.syntax.links.facts import Body, SourceFile, checksum_of
from cardinal.workers.pool import Pool
from cardinal.workers.worker import WorkerError
from cardinal.workspace.screening import Skip, read_source

STEP_SECONDS = 0.1
_FILES_PER_CALL = 4
_MAX_FILES_PER_STEP = 256
_log = logging.getLogger(__name__)


class Linker:
    """Links in two stages: imports at once, then the uses of definitions in small steps."""

    def __init__(self, db: sqlite3.Connection, root: Path, pool: Pool) -> None:
        self._db = db
        self._root = root
        self._pool = pool
        # Kept between the second stage's steps, for as long as no fact changes.
        self._finder: EdgeFinder | None = None
        self._files_per_read = 4 * _FILES_PER_CALL

    def choose_core_threshold(self, dependents: int | None) -> bool:
        """None scales it with the project. Returns whether the choice is new."""
        if links_stats.chosen_threshold(self._db) == dependents:
            return False
        with transaction(self._db):
            links_stats.choose_threshold(self._db, dependents)
            self._update_file_stats()
        return True

    def link_imports(self) -> None:
        """Bring the edges between files, and their statistics, up to date with every import."""
        with transaction(self._db):
            links_work.queue_bodies_that_were_too_new(self._db)
            self._link_imports()

    def link_uses(self) -> bool:
        """Do about a tenth of a second of the second stage. Returns whether more is left."""
        db = self._db
        if unread := links_work.waiting(db, READ_BODY, self._files_per_read):
            self._read_bodies(unread)
            return True
        with transaction(db):
            if links.pending(db)[0]:
                self._link_imports()
            # A key's consumers are linked once every key is known.
            stage = LINK_KEYS if links_work.waiting(db, LINK_KEYS, 1) else LINK_USES
            finder = self._finder = self._finder or self._new_finder()
            deadline, changes = time.monotonic() + STEP_SECONDS, []
            for file in links_work.waiting(db, stage, _MAX_FILES_PER_STEP):
                if stage == LINK_KEYS:
                    changes += self._link_keys_of(finder, file)
                else:
                    self._link_uses_of(finder, file)
                if time.monotonic() > deadline:
                    break
            links.record(db, changes)
            if links_work.waiting(db, LINK_USES, 1):
                return True
            self._finder = None
            self._update_file_stats()
        return False

    def link_ahead(self, paths: Sequence[str]) -> bool:
        """Give waiting files the uses that can be found so far. Returns whether any was waiting.

        They stay in the queue, since the files that are still to come may change their links.
        """
        db = self._db
        if unread := links_work.waiting_among(db, READ_BODY, paths):
            self._read_bodies(unread)
        files, finder = links_work.waiting_among(db, LINK_USES, paths), self._new_finder()
        with transaction(db):
            for file in files:
                self._store_uses_of(finder, file)
        return bool(files)

    def _link_imports(self) -> None:
        db = self._db
        if links_work.queue_watchers(db):
            self._finder = None
        finder = self._new_finder(with_shapes=False)
        for file in links_work.waiting(db, LINK_IMPORTS):
            edges = finder.link_imports(file.path, links.load_imports(db, file.file_id))
            self._store_edges(finder.project, file.file_id, BY_IMPORTS, edges)
            links_work.note_linked(db, file.file_id, LINK_IMPORTS, edges.consulted, edges.failed)
            links_work.count_imports(db, file.file_id, edges.imports, edges.unresolved)
        self._update_file_stats()

    def _read_bodies(self, files: list[WaitingFile]) -> None:
        started = time.monotonic()
        db, root = self._db, str(self._root)
        requests = [
            (root, file.path, file.family, links.get_part(db, links.OUTLINE, file.file_id))
            for file in files
        ]
        results = list(self._pool.map(read_body, requests, _FILES_PER_CALL))
        with transaction(db):
            for file, (_, result) in zip(files, results, strict=True):
                if isinstance(result, WorkerError):
                    _log.warning("could not read the references in %s: %s", file.path, result)
                    result = (None, links.encode_body(Body()))
                checksum, body = result
                links.save_body(db, file.file_id, file.path, body)
                links_work.note_body_read(db, file.file_id, checksum)
        fitting = int(len(files) * STEP_SECONDS / max(time.monotonic() - started, 0.001))
        self._files_per_read = min(max(fitting, 4 * _FILES_PER_CALL), _MAX_FILES_PER_STEP)

    def _new_finder(self, with_shapes: bool = True) -> EdgeFinder:
        return EdgeFinder(Evaluator(Project(self._db, self._root.name, with_shapes=with_shapes)))

    def _link_keys_of(self, finder: EdgeFinder, file: WaitingFile) -> list[int]:
        rows, edges = finder.link_keys(file.path, links.load_keys(self._db, file.file_id))
        links_work.note_linked(self._db, file.file_id, LINK_KEYS, edges.consulted, edges.failed)
        return links_keys.replace_keys(self._db, file.path, rows)

    def _link_uses_of(self, finder: EdgeFinder, file: WaitingFile) -> None:
        edges = self._store_uses_of(finder, file)
        links_work.note_linked(self._db, file.file_id, LINK_USES, edges.consulted, edges.failed)

    def _store_uses_of(self, finder: EdgeFinder, file: WaitingFile) -> Edges:
        db, project, file_id = self._db, finder.project, file.file_id
        owners = Owners(links_work.extents(db, file_id), is_shipped=file.named_role != "test")
        imports, body = links.load_imports(db, file_id), links.load_references(db, file_id)
        keys = links_keys.provided_by(db, file.path)
        edges = finder.link_uses(file.path, imports, body, keys, owners.test_lines)
        uses = {}
        for ((target, name), owner, kind, certain, in_test), spans, guards in edges.grouped(owners):
            target_id = project.file_id(target) if target else 0
            if target_id is not None:
                uses[target_id, name, owner, kind, certain, in_test] = spans, guards
        links_edges.replace_uses(db, file_id, uses)
        self._store_edges(project, file_id, BY_USES, edges)
        return edges

    def _store_edges(self, project: Project, file_id: int, stage: int, edges: Edges) -> None:
        flags = {project.file_id(path): each for path, each in edges.files.items()}
        known = {target: each for target, each in flags.items() if target is not None}
        if links_edges.replace_edges(self._db, file_id, stage, known):
            links_stats.mark_stale(self._db)

    def _update_file_stats(self) -> None:
        if links_stats.is_stale(self._db):
            update_file_stats(self._db, uses_linked=not links_work.waiting(self._db, LINK_USES, 1))


def read_body(request: tuple[str, str, str, bytes | None]) -> tuple[int | None, EncodedBody]:
    """In a worker: the checksum of a file's present text, and its encoded body."""
    from cardinal.syntax.outline import outline
    from cardinal.syntax.parse import parse

    root, path, family, encoded_outline = request
    try:
        text = read_source(Path(root), path)
    except Skip:
        return -1, links.encode_body(Body())
    parsed, checksum = parse(path, text), checksum_of(text)
    stored = links.decode_outline(encoded_outline, checksum) if encoded_outline else None
    body = body_facts(family, SourceFile(path, text, parsed, stored or outline(path, text, parsed)))
    encoded = links.encode_body(body)
    # A framework's terms form cycles that hold the body, and the collector is slow to free it.
    body.references.clear()
    return checksum, encoded
