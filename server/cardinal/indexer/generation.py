"""One whole index on disk, and the work that brings its text and links up to date."""

from __future__ import annotations

import contextlib
import logging
import shutil
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from cardinal.indexer.changes import Changes
from cardinal.indexer.gist_stage import save_gists
from cardinal.indexer.text_stage import TextJob
from cardinal.linking.linker import Linker
from cardinal.store import gist_queue, links
from cardinal.store.database import connect, connect_to_read, empty_log, is_disk_fault, transaction
from cardinal.store.estimates import drop_estimate
from cardinal.store.location import DATABASE_NAME, Location
from cardinal.store.schema import create_schema, has_schema
from cardinal.store.seal import is_tampered, put_seal, take_seal
from cardinal.store.text_index import compact_some
from cardinal.store.vectors import copy_queued, drop_vectors
from cardinal.workers.pool import Pool

_BULK_COMMITS = 2
# About a fifth of a second's work.
_GIST_FILES_PER_WORKER = 100
_log = logging.getLogger(__name__)


class IndexBroken(sqlite3.DatabaseError):
    """The database is not as it was written."""


class Generation:
    def __init__(self, folder: Path, root: Path, pool: Pool, is_new: bool) -> None:
        self.folder = folder
        self.file = folder / DATABASE_NAME
        self.is_new = is_new
        if is_tampered(self.file):
            raise IndexBroken("it changed while no indexer had it open")
        self._seal = take_seal(self.file)
        # Otherwise the last indexer crashed, and the file needs a check.
        self.is_trusted = is_new or self._seal is not None
        self.db = connect(self.file)
        self.job: TextJob | None = None
        # The files that were found to differ from the index, until their owner has them read.
        self.outdated: list[str] = []
        # Counts the commits that changed files or links.
        self.revision = 0
        # Whether a bulk write has left the text indexes in pieces.
        self._is_scattered = False
        self._root = root
        self._pool = pool
        try:
            if not has_schema(self.db):
                if not is_new:
                    raise IndexBroken("it is empty or gone")
                create_schema(self.db)
            self._linker = Linker(self.db, root, pool, self.file)
        except BaseException:
            self.db.close()
            raise

    @classmethod
    def create(cls, location: Location, pool: Pool) -> Generation:
        folder = location.new_generation()
        try:
            return cls(folder, location.root, pool, is_new=True)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise

    @classmethod
    def open(cls, location: Location, pool: Pool) -> Generation:
        """The live generation. Failing that, a copy of another model's, or an empty one."""
        for find in (location.generation, lambda: _copy_of_sibling(location)):
            if (folder := find()) and folder.is_dir():
                try:
                    return cls(folder, location.root, pool, is_new=False)
                except sqlite3.DatabaseError as error:
                    if is_disk_fault(error):
                        raise
                    _log.warning("Rebuilding the damaged index: %s", error)
        return cls.create(location, pool)

    def begin(
        self,
        changes: Changes,
        first: Collection[str] = (),
        retry: bool = False,
        with_gists: bool = True,
    ) -> None:
        self.job = TextJob(self.db, self._root, self._pool, changes, first, retry, with_gists)

    def choose_core_threshold(self, dependents: int | None) -> None:
        self.revision += self._linker.choose_core_threshold(dependents)

    def read_ahead(self, paths: Iterable[str]) -> None:
        if self.job:
            commits = self.job.commits
            self.job.read_ahead(paths)
            self.revision += self.job.commits - commits

    def make_gists_ahead(self, paths: Iterable[str]) -> None:
        queued = gist_queue.among(self.db, paths)
        self.outdated += save_gists(self.db, self._root, self._pool, queued)

    def link_ahead(self, paths: Sequence[str]) -> None:
        self.revision += self._linker.link_ahead(paths)

    def step_text(self, for_search: bool = False) -> bool:
        """Returns whether text or imports have work left, but for any that `for_search` spares."""
        if self.job:
            job, commits = self.job, self.job.commits
            if not job.step():
                self.job = None
                drop_estimate(self.db)
            self.revision += job.commits - commits
            self._is_scattered |= job.commits > _BULK_COMMITS
            # A pause before linking lets a saved file's vectors begin.
            if self.job or job.commits:
                return True
        if links.pending(self.db)[0]:
            self._linker.link_imports(for_search)
            self.revision += 1
        return False

    def step_gists(self) -> bool:
        """Returns whether it had anything to do.

        Links come first, unless they would drop outlines that save the gists a second parse.
        """
        queued = gist_queue.first(self.db, _GIST_FILES_PER_WORKER * self._pool.size)
        is_outlined = any(links.get_part(self.db, links.OUTLINE, each.file_id) for each in queued)
        if not is_outlined and links.pending(self.db)[1]:
            return False
        self.outdated += save_gists(self.db, self._root, self._pool, queued)
        return bool(queued)

    def step_links(self) -> bool:
        """Returns whether it had anything to do."""
        if not links.pending(self.db)[1]:
            return self._is_scattered and self._compact()
        if not self._linker.link_uses():
            self.revision += 1
        return True

    def take_vectors_from(self, other: Generation) -> int:
        """Copy the vectors that this generation has queued, and return their number."""
        return copy_queued(self.db, other.file)

    def close(self, seal: bool = False) -> None:
        self.job = None
        with contextlib.closing(self.db):
            seal = seal and self.is_trusted and empty_log(self.db)
        if seal:
            put_seal(self.file, self._seal)

    def discard(self) -> None:
        self.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _compact(self) -> bool:
        with transaction(self.db):
            self._is_scattered = compact_some(self.db)
        return self._is_scattered


def delete_other_generations(location: Location, live: Generation) -> None:
    """On Windows a reader can hold one open. It then goes at a later call."""
    for folder in location.generations():
        if folder != live.folder:
            shutil.rmtree(folder, ignore_errors=True)


def _copy_of_sibling(location: Location) -> Path | None:
    """Text and links do not depend on the model, so a change of model keeps them."""
    for source in location.sibling_generations():
        if not is_tampered(source / DATABASE_NAME):
            folder = location.new_generation()
            with (
                contextlib.suppress(sqlite3.Error),
                contextlib.closing(connect_to_read(source / DATABASE_NAME)) as old,
                contextlib.closing(connect(folder / DATABASE_NAME)) as new,
            ):
                old.backup(new)
                with transaction(new):
                    drop_vectors(new)
                return folder
    return None
