"""Read, parse and store changed files, in small commits. They are searchable from then on."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from pathlib import Path

from cardinal.indexer.changes import Changes
from cardinal.indexer.reading import FileToRead, Reading, read_file
from cardinal.store import files, listings
from cardinal.store.database import transaction
from cardinal.store.text_index import TextChanges
from cardinal.workers.pool import Pool
from cardinal.workers.worker import WorkerError
from cardinal.workspace.identity import as_unverified, digest_of, size_in
from cardinal.workspace.roles import role_of
from cardinal.workspace.screening import Skip, read_source

_COMMIT_SECONDS = 0.3
_COMMIT_FILES = 300
_LAST_FILES = 50
_PARSE_SECONDS = 15.0
_FEW_FILES = 12
# Results come in order, so a batch that takes much longer than the others leaves workers idle.
_BATCH_BYTES = 100_000
# Small batches spread a few files evenly over the workers.
_BATCH_BYTES_AHEAD = 20_000
# Any file costs as much as so many bytes more.
_FILE_BYTES = 2_000


class TextJob:
    """Applies one set of changes, a commit at a time."""

    def __init__(
        self,
        db: sqlite3.Connection,
        root: Path,
        pool: Pool,
        changes: Changes,
        first: Collection[str] = (),
        retry_failures: bool = False,
        with_gists: bool = True,
    ) -> None:
        # Counts the commits that readers can see.
        self.commits = 0
        self._unsettled = changes.to_read.keys() - changes.to_verify
        # Those that `read_ahead` has dealt with.
        self._taken: set[str] = set()
        self._is_visible = False
        self._db = db
        self._root = root
        self._pool = pool
        self._changes = changes
        # In the order in which they are read.
        self.paths = sorted(
            changes.to_read, key=lambda path: (path not in first, role_of(path) != "source", path)
        )
        self._retry_failures = retry_failures
        self._with_gists = with_gists
        self._writes: list[Callable[[], None]] = []
        self._text_changes = TextChanges()
        self._steps = self._run()

    @property
    def pending(self) -> int:
        return len(self._unsettled)

    @property
    def unread(self) -> Collection[str]:
        return self._unsettled

    @property
    def sizes(self) -> dict[str, int]:
        """Of all the job's files, read or not, in bytes."""
        return {path: size_in(self._changes.to_read[path]) for path in self.paths}

    def read_ahead(self, paths: Iterable[str]) -> None:
        """Store those of the files that still wait, now."""
        wanted = [path for path in dict.fromkeys(paths) if path in self._unsettled]
        for file, result in self._read(wanted, _BATCH_BYTES_AHEAD, with_gists=True):
            self._save(file, result)
        self._taken.update(wanted)
        self._commit()

    def step(self) -> bool:
        """Returns whether there is more to do."""
        return next(self._steps, False)

    def _run(self) -> Iterator[bool]:
        for path in self._changes.to_delete:
            self._write(files.delete_file, path)
        for path, reason in self._changes.to_skip.items():
            self._write(files.skip_file, path, reason)
        if self.pending > _FEW_FILES:
            yield True  # Lets the total be shown before the work begins.
        due = time.monotonic() + _COMMIT_SECONDS
        remaining = (path for path in self.paths if path not in self._taken)
        for file, result in self._read(remaining, _BATCH_BYTES, self._with_gists):
            # It may have been on its way through a worker when it was taken.
            if file.path not in self._taken:
                self._save(file, result)
            # The workers idle during the last commit, so little is left for it.
            is_near_end = self.pending == _LAST_FILES and len(self._writes) > _LAST_FILES
            if len(self._writes) >= _COMMIT_FILES or time.monotonic() > due or is_near_end:
                self._commit()
                yield True
                due = time.monotonic() + _COMMIT_SECONDS
        self._commit()

    def _read(
        self, paths: Iterable[str], batch_bytes: int, with_gists: bool
    ) -> Iterator[tuple[FileToRead, Reading | WorkerError]]:
        root, roles = str(self._root), self._changes.roles
        wanted = (
            FileToRead(root, path, roles.of(path), with_gists)
            for path in paths
            if self._is_new(path)
        )
        return self._pool.map(read_file, wanted, batch_bytes, _PARSE_SECONDS, self._size_of)

    def _size_of(self, file: FileToRead) -> int:
        return _FILE_BYTES + size_in(self._changes.to_read[file.path])

    def _is_new(self, path: str) -> bool:
        """Whether a file must be parsed. If not, it is settled here, which starts no worker."""
        if path in self._changes.unknown or not listings.is_known(self._db, path):
            return True
        wanted_stamp = self._changes.to_read[path]
        try:
            text = read_source(self._root, path)
        except Skip as skip:
            self._skip(path, str(skip), wanted_stamp)
            return False
        digest, stamp, failure = listings.version(self._db, path) or (None, None, None)
        is_new = digest != digest_of(text) or path in self._changes.recast
        if is_new or (failure and self._retry_failures):
            return True
        self._unsettled.discard(path)
        if stamp != wanted_stamp:
            self._writes.append(partial(files.restamp_file, self._db, path, wanted_stamp))
        return False

    def _skip(self, path: str, reason: str, stamp: str) -> None:
        self._unsettled.discard(path)
        # A failure to read can pass without any change to the file.
        row = (path, reason, as_unverified(stamp) if reason.startswith("unreadable") else stamp)
        if not listings.is_skipped_as(self._db, *row):
            self._write(files.skip_file, *row)

    def _save(self, file: FileToRead, result: Reading | WorkerError) -> None:
        failure, stamp = None, self._changes.to_read[file.path]
        if isinstance(result, WorkerError):
            failure = f"parsing failed: {result}"
            try:
                result = read_file(file, parses=False)
            except Exception:  # One file must not hold up the rest.
                result = failure
        if isinstance(result, str):
            self._skip(file.path, result, stamp)
        else:
            self._unsettled.discard(file.path)
            self._write(files.save_rows, file.path, result[0], stamp, result[1], failure)

    def _write(self, write: Callable[..., None], *arguments: object) -> None:
        self._writes.append(partial(write, self._db, self._text_changes, *arguments))
        self._is_visible = True

    def _commit(self) -> None:
        if not self._writes:
            return
        with transaction(self._db):
            for write in self._writes:
                write()
            self._text_changes.save(self._db)
            if self._is_visible:
                files.note_text_change(self._db)
        self.commits += self._is_visible
        self._writes, self._is_visible = [], False
