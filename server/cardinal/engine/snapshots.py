"""Consistent views of the index and the buffers, for one request each."""

from __future__ import annotations

import contextlib
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from cardinal.engine.buffers import Buffers
from cardinal.engine.cancelling import is_cancelled
from cardinal.engine.skipped import skipped_code
from cardinal.errors import Cancelled
from cardinal.indexer.status import Status
from cardinal.lazy import lazy
from cardinal.search.texts import SavedTexts, read_text
from cardinal.store import listings
from cardinal.store.database import begin_reading, connect_to_read, data_version, is_disk_fault
from cardinal.store.location import DATABASE_NAME, Location
from cardinal.store.records import Buffer
from cardinal.store.schema import empty_index
from cardinal.workspace.screening import Skip

if TYPE_CHECKING:
    from cardinal.graph.answers import Target
    from cardinal.graph.graph import Graph
    from cardinal.search.cache import SearchCache
    from cardinal.search.corpus import Corpus
    from cardinal.search.semantics import Semantics
    from cardinal.workers.worker import Worker
    from cardinal.workspace.view import FileView


# How many of SQLite's steps pass between two looks at whether the query is still wanted.
_STEPS_PER_CHECK = 5_000


class Snapshot:
    """All that a query may read. Valid inside its `with` block, on one thread."""

    def __init__(
        self,
        reader: _Connection,
        view: FileView,
        buffers: Mapping[str, Buffer],
        worker: Worker,
        semantics: Semantics | None = None,
    ) -> None:
        self.db = reader.db
        self.root = view.root
        self.view = view
        self.buffers = buffers
        # For parsing text that is not in the index.
        self.worker = worker
        # None without a model.
        self.semantics = semantics
        # How far the indexer had come just before this snapshot was taken.
        self.status = Status("ready")
        # For each target that search has asked about: whether it is certain to have no dependents.
        self.sure_leaves: dict[Target, bool] = {}
        self._reader = reader
        self._wide_files: dict[int, frozenset[str]] = {}
        self._graphs_with: dict[frozenset[tuple[str, str | None]], Graph] = {}

    @lazy
    def graph(self) -> Graph:
        from cardinal.graph.graph import Graph

        return Graph(self.db, self.root, self.buffers)

    @lazy
    def corpus(self) -> Corpus:
        from cardinal.search.cache import SearchCache
        from cardinal.search.corpus import Corpus

        shared = self._reader.shared
        with shared.renewing:
            cache = shared.search_cache = SearchCache.current(self.db, shared.search_cache)
        return Corpus(self.db, self.root, self.buffers, cache, self.graph, shared.texts)

    @lazy
    def skipped_code(self) -> dict[str, frozenset[str] | None]:
        return skipped_code(self.root, listings.skipped(self.db))

    @lazy
    def failed_files(self) -> list[str]:
        """The files whose uses of other code are missing from the graph."""
        from cardinal.languages import DOCS, family_of

        unparsed = (
            path
            for path, buffer in self.buffers.items()
            if buffer.links is None and family_of(buffer.analysis.language) not in (None, "", DOCS)
        )
        return sorted({*self.graph.link_failures(), *unparsed})

    def graph_with(self, texts: Mapping[str, str | None]) -> Graph:
        """The graph as it would be if files had those texts. None stands for the stored one."""
        key = frozenset(texts.items())
        if key not in self._graphs_with:
            # The parts of one answer ask for the same graph in turn, so the last is enough.
            self._graphs_with = {key: self._build_graph(texts)}
        return self._graphs_with[key]

    def _build_graph(self, texts: Mapping[str, str | None]) -> Graph:
        from cardinal.analysis.source import FileText, analyse_buffer
        from cardinal.graph.graph import Graph

        buffers = {path: each for path, each in self.buffers.items() if path not in texts}
        for path, text in texts.items():
            if text is not None:
                buffers[path] = self.worker.call(analyse_buffer, FileText(path, text))
        return Graph(self.db, self.root, buffers)

    def with_drafts(self, drafts: Mapping[str, Buffer]) -> Snapshot:
        """The same, with more text to search. It depends on nothing, so the graph is this one."""
        buffers = {**drafts, **self.buffers}
        wider = Snapshot(self._reader, self.view, buffers, self.worker, self.semantics)
        wider.status, wider.graph = self.status, self.graph
        return wider

    def wide_files(self, char_bytes: int) -> frozenset[str]:
        """The stored files that have a character of more than so many bytes in UTF-8."""
        if char_bytes not in self._wide_files:
            self._wide_files[char_bytes] = listings.wide_paths(self.db, char_bytes)
        return self._wide_files[char_bytes]

    def has_file(self, path: str) -> bool:
        return path in self.buffers or listings.digest(self.db, path) is not None

    def text(self, path: str) -> str | None:
        """An indexed file's present text. None for any other path, and when it is unreadable."""
        if path in self.buffers:
            return self.buffers[path].text
        digest = listings.digest(self.db, path)
        try:
            return None if digest is None else read_text(self.root, path, digest)
        except Skip:
            return None

    def lines(self, path: str) -> Sequence[str]:
        """Those of `text`, which are kept for as long as the file stays the same."""
        if path in self.buffers:
            return self.buffers[path].text.split("\n")
        digest = listings.digest(self.db, path)
        texts = self._reader.shared.texts
        return [""] if digest is None else texts.lines(self.root, path, lambda: digest)


@dataclass(slots=True)
class SharedByReaders:
    """What all connections to one generation have in common."""

    generation: Path | None
    search_cache: SearchCache | None = None
    texts: SavedTexts = field(default_factory=SavedTexts)
    renewing: threading.Lock = field(default_factory=threading.Lock)


class _Connection:
    """A connection, with what has been worked out from the state that it last saw."""

    def __init__(self, shared: SharedByReaders, frozen: bool = False) -> None:
        self.shared = shared
        self.generation = generation = shared.generation
        self.frozen = frozen
        # An empty index stands in for a missing one, so that no reader needs a special case.
        self.db = (
            connect_to_read(generation / DATABASE_NAME, frozen) if generation else empty_index()
        )
        self.snapshot: Snapshot | None = None
        self.data_version = -1

    def begin(self) -> _Connection:
        try:
            begin_reading(self.db)
        except sqlite3.Error:
            self.db.close()
            raise
        return self


class Snapshots:
    """Each concurrent request gets its own connection, so a hover never waits for a search."""

    def __init__(self, location: Location, buffers: Buffers, semantics: Semantics | None) -> None:
        self._location = location
        self._buffers = buffers
        self._semantics = semantics
        self._idle: list[_Connection] = []
        self._shared = SharedByReaders(None)

    @contextlib.contextmanager
    def take(self, status: Status) -> Iterator[Snapshot]:
        if is_cancelled():
            raise Cancelled
        reader = self._begin()
        try:
            snapshot = self._snapshot_of(reader)
            # After `clean`, the last status still describes an index that is gone.
            is_gone = reader.generation is None and status.files and not status.stalled
            snapshot.status = replace(status, state="scanning") if is_gone else status
            # Every long query reads as it goes, so none needs checks of its own.
            reader.db.set_progress_handler(is_cancelled, _STEPS_PER_CHECK)
            yield snapshot
            if is_cancelled():
                raise Cancelled  # Something may have taken the interruption for an empty answer.
        except sqlite3.Error as error:
            reader.db.close()
            if is_cancelled():
                raise Cancelled from None
            # Ctrl-C strikes in the check above, and SQLite swallows whatever that raises.
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT:
                raise KeyboardInterrupt from None
            raise
        except BaseException:
            reader.snapshot = None
            self._end(reader)
            raise
        self._end(reader)

    def close(self) -> None:
        self._shared = SharedByReaders(None)
        with contextlib.suppress(IndexError):
            while True:
                self._idle.pop().db.close()

    def _snapshot_of(self, reader: _Connection) -> Snapshot:
        """The reader's last one, with all that it has worked out, if nothing has changed since."""
        version, buffers = data_version(reader.db), self._buffers.over(reader.db)
        last = reader.snapshot
        if last is None or version != reader.data_version or last.buffers != buffers:
            view, worker = self._buffers.view, self._buffers.worker
            last = Snapshot(reader, view, buffers, worker, self._semantics)
            reader.snapshot, reader.data_version = last, version
        return last

    def _begin(self) -> _Connection:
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
                return _Connection(SharedByReaders(generation), frozen=True).begin()

    def _generation(self) -> Path | None:
        """Just after a change of model, the earlier model's index answers, by its text."""
        return self._location.generation() or next(iter(self._location.sibling_generations()), None)

    def _reader_of(self, generation: Path | None) -> _Connection:
        with contextlib.suppress(IndexError):
            while (reader := self._idle.pop()).generation != generation:
                reader.db.close()
            return reader
        if (shared := self._shared).generation != generation:
            shared = self._shared = SharedByReaders(generation)
        return _Connection(shared)

    def _end(self, reader: _Connection) -> None:
        reader.db.set_progress_handler(None, 0)
        reader.db.rollback()
        if reader.frozen:
            reader.db.close()
        else:
            self._idle.append(reader)
