"""One whole index on disk, and the work that brings its text and links up to date."""

from __future__ import annotations

import contextlib
import shutil
import sqlite3
from collections.abc import Collection
from pathlib import Path

from cardinal.graph.linker import Linker
from cardinal.indexer.changes import Changes
from cardinal.indexer.text_stage import TextJob
from cardinal.store import links
from cardinal.store.database import connect, connect_to_read, is_damage, transaction
from cardinal.store.location import DATABASE_NAME, INDEX_FORMAT, Location, locations_in
from cardinal.store.schema import create_schema, has_schema
from cardinal.store.vectors import MODEL, drop_vectors
from cardinal.workers.pool import Pool


class Generation:
    def __init__(self, folder: Path, root: Path, pool: Pool, is_new: bool) -> None:
        self.folder = folder
        self.file = folder / DATABASE_NAME
        self.db = connect(self.file)
        self.job: TextJob | None = None
        # Counts the commits that changed files or links.
        self.revision = 0
        self._root = root
        self._pool = pool
        try:
            if not has_schema(self.db):
                if not is_new:
                    raise sqlite3.DatabaseError("no such table: the index file is empty or gone")
                create_schema(self.db)
            self._linker = Linker(self.db, root, pool)
        except BaseException:
            self.db.close()
            raise

    @classmethod
    def create(cls, location: Location, pool: Pool) -> Generation:
        return cls(location.new_generation(), location.root, pool, is_new=True)

    @classmethod
    def open(cls, location: Location, pool: Pool) -> Generation:
        """The live generation. Failing that, a copy of another model's, or an empty one."""
        for find in (location.generation, lambda: _copy_of_sibling(location)):
            if (folder := find()) and folder.is_dir():
                try:
                    return cls(folder, location.root, pool, is_new=False)
                except sqlite3.DatabaseError as error:
                    if not is_damage(error):
                        raise
        return cls.create(location, pool)

    def begin(self, changes: Changes, first: Collection[str] = (), retry: bool = False) -> None:
        self.job = TextJob(self.db, self._root, self._pool, changes, first, retry)

    def step_text(self) -> bool:
        """Returns whether text or file-level links still have work left."""
        if self.job:
            job = self.job
            if not job.step():
                self.job = None
            self.revision += job.changed
            if self.job:
                return True
        if links.pending(self.db)[0]:
            self._linker.link_imports()
            self.revision += 1
        return False

    def step_links(self) -> bool:
        """Returns whether it had anything to do."""
        if not links.pending(self.db)[1]:
            return False
        if not self._linker.link_uses():
            self.revision += 1
        return True

    def take_vectors_from(self, other: Generation) -> int:
        """Copy the vectors that this generation has queued, and return their number."""
        self.db.execute("ATTACH ? AS other", (str(other.file),))
        try:
            with transaction(self.db):
                self.db.execute(
                    "REPLACE INTO meta SELECT * FROM other.meta WHERE name = ?", (MODEL,)
                )
                copied = self.db.execute(
                    "INSERT INTO vectors SELECT * FROM other.vectors"
                    " WHERE key IN (SELECT key FROM main.vector_queue)"
                ).rowcount
                self.db.execute("DELETE FROM vector_queue WHERE key IN (SELECT key FROM vectors)")
        finally:
            self.db.execute("DETACH other")
        return copied

    def close(self) -> None:
        self.job = None
        self.db.close()


def delete_other_generations(location: Location, live: Generation) -> None:
    """On Windows a reader can hold one open. It then goes at a later call."""
    for folder in location.generations():
        if folder != live.folder:
            shutil.rmtree(folder, ignore_errors=True)


def _copy_of_sibling(location: Location) -> Path | None:
    """Text and links do not depend on the model, so a change of model need not parse again."""
    for sibling in locations_in(location.folder.parent):
        source = sibling.generation()
        if (
            source
            and sibling.folder != location.folder
            and sibling.folder.name.startswith(f"v{INDEX_FORMAT}-")
        ):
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
