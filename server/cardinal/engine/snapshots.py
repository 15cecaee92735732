"""Consistent views of the index and the buffers, for one request each."""

from __future__ import annotations

import contextlib
import sqlite3
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cardinal.engine.buffers import Buffers
from cardinal.store.database import connect_to_read, is_disk_fault
from cardinal.store.location import DATABASE_NAME, Location
from cardinal.store.records import Buffer
from cardinal.store.schema import empty_index

if TYPE_CHECKING:
    from cardinal.graph.graph import Graph
    from cardinal.search.corpus import Corpus, Statistics


class Snapshot:
    """Valid inside its `with` block, on one thread."""

    def __init__(self, reader: _Reader, root: Path, buffers: Mapping[str, Buffer]) -> None:
        self.db = reader.db
        self.root = root
        self.buffers = buffers
        self._reader = reader
        self._wide_files: dict[int, frozenset[str]] = {}

    @cached_property
    def graph(self) -> Graph:
        from cardinal.graph.graph import Graph

        return Graph(self.db, self.root, self.buffers)

    @cached_property
    def corpus(self) -> Corpus:
        from cardinal.search.corpus import Corpus, Statistics

        self._reader.statistics = Statistics.current(self.db, self._reader.statistics)
        return Corpus(self.db, self.root, self.buffers, self._reader.statistics, self.graph)

    def wide_files(self, char_bytes: int) -> frozenset[str]:
        """The stored files that have a character of more than so many bytes in UTF-8."""
        if char_bytes not in self._wide_files:
            query = "SELECT path FROM files WHERE char_bytes > 1 AND char_bytes > ?"
            rows = self.db.execute(query, (char_bytes,))
            self._wide_files[char_bytes] = frozenset(row[0] for row in rows)
        return self._wide_files[char_bytes]

    def has_file(self, path: str) -> bool:
        stored = self.db.execute("SELECT 1 FROM files WHERE path = ?", (path,))
        return path in self.buffers or stored.fetchone() is not None

    def text(self, path: str) -> str | None:
        """An indexed file's present text. None for any other path, and when it is unreadable."""
        from cardinal.workspace.screening import Skip, read_source

        if path in self.buffers:
            return self.buffers[path].text
        try:
            return read_source(self.root, path) if self.has_file(path) else None
        except Skip:
            return None


class _Reader:
    """A connection, with what has been worked out from the state that it last saw."""

    def __init__(self, generation: Path | None, frozen: bool = False) -> None:
        self.generation = generation
        self.frozen = frozen
        # An empty index stands in for a missing one, so that no reader needs a special case.
        self.db = (
            connect_to_read(generation / DATABASE_NAME, frozen) if generation else empty_index()
        )
        self.statistics: Statistics | None = None
        self.snapshot: Snapshot | None = None
        self.data_version = -1

    def begin(self) -> _Reader:
        try:
            self.db.execute("BEGIN")
            self.db.execute("SELECT 1 FROM meta").fetchall()
        except sqlite3.Error:
            self.db.close()
            raise
        return self


class Snapshots:
    """Each concurrent request gets its own connection, so a hover never waits for a search."""

    def __init__(self, location: Location, buffers: Buffers) -> None:
        self._location = location
        self._buffers = buffers
        self._idle: list[_Reader] = []

    @contextlib.contextmanager
    def take(self) -> Iterator[Snapshot]:
        reader = self._begin()
        try:
            data_version = reader.db.execute("PRAGMA data_version").fetchone()[0]
            buffers = self._buffers.unsaved(reader.db)
            last = reader.snapshot
            if last is None or data_version != reader.data_version or last.buffers != buffers:
                last = Snapshot(reader, self._location.root, buffers)
                reader.snapshot, reader.data_version = last, data_version
            yield last
        except sqlite3.Error:
            reader.db.close()
            raise
        except BaseException:
            reader.snapshot = None
            self._end(reader)
            raise
        self._end(reader)

    def close(self) -> None:
        with contextlib.suppress(IndexError):
            while True:
                self._idle.pop().db.close()

    def _begin(self) -> _Reader:
        while True:
            generation = self._generation()
            try:
                return self._reader_of(generation).begin()
            except sqlite3.Error as error:
                # A rebuild may have switched generations and deleted this one just now.
                if self._generation() != generation:
                    continue
                if not is_disk_fault(error):
                    raise
                return _Reader(generation, frozen=True).begin()

    def _generation(self) -> Path | None:
        """Just after a change of model, the earlier model's index answers, by its text."""
        return self._location.generation() or next(iter(self._location.sibling_generations()), None)

    def _reader_of(self, generation: Path | None) -> _Reader:
        with contextlib.suppress(IndexError):
            while (reader := self._idle.pop()).generation != generation:
                reader.db.close()
            return reader
        return _Reader(generation)

    def _end(self, reader: _Reader) -> None:
        reader.db.rollback()
        if reader.frozen:
            reader.db.close()
        else:
            self._idle.append(reader)
