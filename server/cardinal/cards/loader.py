# llmnav/1 module
# id=cards.load
# role=Turn the disk and unsaved buffers into a frozen deck, rereading only what changed.
# search=incremental card scan|unsaved card text
# invariant=A deck that was returned never changes.
# effect=fs.read|process.spawn
# rel=workflow>cards.locate
# stability=architecture
# /llmnav
"""Read a repository's cards, and on later calls only what has changed."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from cardinal.cards.config import Config, ConfigError, parse_config, salvage_config
from cardinal.cards.deck import CardFile, Deck
from cardinal.cards.findings import Finding
from cardinal.cards.graph_inputs import GraphInput, parse_graph_input, unusable_input
from cardinal.cards.lexicon import Lexicon
from cardinal.cards.locate import (
    MAX_CARDS,
    CardLayout,
    StoredText,
    locate,
    locate_stored,
    with_lf,
)
from cardinal.cards.mentions import mentions_cards
from cardinal.cards.model import FILE_START
from cardinal.cards.registry import Registry
from cardinal.cards.sources import (
    MAX_FILE_BYTES,
    Selection,
    in_code_unit_order,
    read_control_file,
    stored_text,
)
from cardinal.cards.vocabulary import CONFIG_PATH, CONTROL_FOLDER, LEXICON_PATH, REGISTRY_PATH
from cardinal.errors import CardinalError
from cardinal.workers.pool import Pool
from cardinal.workers.worker import WorkerError
from cardinal.workspace.paths import has_link

Parsed = TypeVar("Parsed")

# Two saves can share a timestamp, so a file touched this recently is read again next time.
_MTIME_DOUBT_NS = 2 * 10**9
_PARSE_SECONDS = 10.0
_BATCH_FILES = 32


def load_deck(root: Path, extra_paths: Sequence[str] = ()) -> Deck:
    """Read the cards on disk once. Raises `ConfigError` if the configuration is refused."""
    with Pool() as pool:
        return Loader(root, pool, extra_paths).load()


class Loader:
    """Keeps what it has read, for a server that asks again and again. Use it from one thread.

    Grammars run in `pool`, since they can crash. Without one they run in this process.
    `extra_paths` are scanned besides the configured source roots. A `lenient` loader goes on past a
    refused configuration, with the last sound one, and leaves the reasons in `config_faults`.
    `give_way` is called before each file is read, and may wait for more urgent work.
    """

    def __init__(
        self,
        root: Path,
        pool: Pool | None,
        extra_paths: Sequence[str] = (),
        lenient: bool = False,
        give_way: Callable[[], object] = lambda: None,
    ) -> None:
        self._give_way = give_way
        self._is_lenient = lenient
        self.config_faults: tuple[Finding, ...] = ()
        self._root = root
        self._pool = pool
        self._extra_paths = tuple(extra_paths)
        self._config: Config | None = None
        self._deck: Deck | None = None
        # The folders in which a change can matter, for a caller that watches them. A new object
        # after each walk.
        self.folders: Sequence[str] = (CONTROL_FOLDER,)
        self._files: dict[str, CardFile] = {}
        # What each file was read from: its status on disk, or the text of its buffer.
        self._stamps: dict[str, object] = {}
        self._buffered: set[str] = set()
        self._parsed: dict[str, tuple[str, Any]] = {}

    def load(
        self, buffers: Mapping[str, str] | None = None, changed: Collection[str] | None = None
    ) -> Deck:
        """The deck as it is now.

        `buffers` holds unsaved text, which hides the disk's. `changed` names the paths that may
        have changed on disk since the last call; None means any.
        """
        buffers = buffers or {}
        texts: dict[str, str] = {}

        def read(path: str, parse: Callable[[str], Parsed]) -> Parsed:
            return self._control_file(path, parse, buffers, texts)

        # If this call fails, its changes are lost, so the next one must look at everything.
        previous, self._deck = self._deck, None
        try:
            config, self.config_faults = read(CONFIG_PATH, parse_config), ()
        except ConfigError as error:
            if not self._is_lenient:
                raise
            config = self._config or salvage_config(texts[CONFIG_PATH])
            self.config_faults = error.findings
        if config != self._config:
            self._config, self._files, self._stamps, previous = config, {}, {}, None
        self._scan(config, buffers, changed if previous else None)
        registry, lexicon = read(REGISTRY_PATH, Registry), read(LEXICON_PATH, Lexicon)
        inputs = tuple(self._graph_input(path, buffers, texts) for path in config.graph_inputs)
        # Only renaming needs the queries, so nothing about them may stop a check.
        with suppress(CardinalError):
            self._text(config.query_file, buffers, texts)
        deck = Deck(self._root, config, self._files, texts, registry, lexicon, inputs)
        # The old deck has its findings worked out already.
        self._deck = previous if previous is not None and previous == deck else deck
        return self._deck

    def _text(self, path: str, buffers: Mapping[str, str], texts: dict[str, str]) -> str:
        """Read a hand-kept file, and record it in `texts` if it exists."""
        text = with_lf(buffers[path]) if path in buffers else read_control_file(self._root, path)
        if text is not None:
            texts[path] = text
        return text or ""

    def _control_file(
        self,
        path: str,
        parse: Callable[[str], Parsed],
        buffers: Mapping[str, str],
        texts: dict[str, str],
    ) -> Parsed:
        text = self._text(path, buffers, texts)
        if path not in self._parsed or self._parsed[path][0] != text:
            self._parsed[path] = (text, parse(text))
        parsed: Parsed = self._parsed[path][1]
        return parsed

    def _graph_input(
        self, path: str, buffers: Mapping[str, str], texts: dict[str, str]
    ) -> GraphInput:
        if has_link(self._root, path):
            return unusable_input(path, "This graph input lies behind a link. Name its target.")
        if path not in buffers and not (self._root / path).exists():
            message = "This graph input does not exist. Generate it, or drop it from the config."
            return unusable_input(path, message)
        if path in (CONFIG_PATH, REGISTRY_PATH, LEXICON_PATH):
            return unusable_input(path, "This is not a graph. Drop it from graph.indexFiles.")
        try:
            return self._control_file(path, lambda t: parse_graph_input(path, t), buffers, texts)
        except CardinalError as error:
            return unusable_input(path, str(error))

    def _scan(
        self, config: Config, buffers: Mapping[str, str], changed: Collection[str] | None
    ) -> None:
        selection = Selection(self._root, config, (*config.source_roots, *self._extra_paths))
        buffered = {path for path in buffers if selection.covers(path)}
        if changed is None or any(self._is_folder(path, selection) for path in changed):
            files, touched = {}, None
            suspects = selection.walk() | buffered
            self.folders = [*selection.folders, *_folders_above(config)]
        else:
            # Earlier decks still hold the old mapping.
            files = dict(self._files)
            suspects = {*filter(selection.covers, changed), *buffered, *self._buffered}
            touched = suspects.union(changed)
            for path in {*changed} - suspects:
                files.pop(path, None)
        sources = self._sources(in_code_unit_order(suspects), files, config, buffers)
        for source, layout in self._layouts(sources):
            if len(layout.placements) > MAX_CARDS:
                files[source.path] = _refused(source.path, f"has over {MAX_CARDS:,} cards")
            else:
                files[source.path] = CardFile.of(*source, layout, config)
        if touched is not None and all(files.get(p) == self._files.get(p) for p in touched):
            files = self._files  # The same object compares at once, however large.
        elif list(files) != list(self._files):
            files = {path: files[path] for path in in_code_unit_order(files)}
        self._files, self._buffered = files, buffered

    def _is_folder(self, path: str, selection: Selection) -> bool:
        """Whether `path` is or was a folder of sources, which move with it unannounced."""
        if path in self._files:
            return False
        if os.path.isdir(self._root / path):
            return selection.reaches(path) or path in self.folders
        prefix = f"{path}/"
        return selection.reaches(path) and any(known.startswith(prefix) for known in self._files)

    def _sources(
        self,
        paths: Sequence[str],
        files: dict[str, CardFile],
        config: Config,
        buffers: Mapping[str, str],
    ) -> Iterator[StoredText]:
        """Yield the files that need a parse. The others go straight into `files`."""
        for path in paths:
            self._give_way()
            source = self._read(path, buffers.get(path))
            known = self._files.get(path)
            if source is None:
                files.pop(path, None)
            elif isinstance(source, CardFile):
                files[path] = source
            elif known and (known.size, known.text) == source[1:] and known.text:
                files[path] = known
            elif mentions_cards(source.text):
                yield source
            else:
                files[path] = CardFile.of(path, source.size, "", CardLayout(), config)

    def _read(self, path: str, buffer: str | None) -> StoredText | CardFile | None:
        """A file's new text; or its final form, if that is known already; or None if it is gone."""
        stamp = self._stamps.pop(path, None) if path in self._files else None
        if buffer is not None:
            self._stamps[path] = buffer
            if buffer == stamp:
                return self._files[path]
            return StoredText(path, len(buffer.encode("utf-8", "replace")), buffer)
        file = os.path.join(self._root, path)
        try:
            status = os.stat(file)
            if not stat.S_ISREG(status.st_mode):
                return None
            current = (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
            if time.time_ns() - status.st_mtime_ns > _MTIME_DOUBT_NS:
                self._stamps[path] = current
            if current == stamp:
                return self._files[path]
            if status.st_size > MAX_FILE_BYTES:
                return _refused(path, f"is larger than {MAX_FILE_BYTES >> 20} MiB")
            with open(file, "rb", buffering=0) as stream:
                data = stream.readall()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            return _refused(path, f"cannot be read ({error.strerror})")
        return StoredText(path, len(data), stored_text(data) or "")

    def _layouts(self, sources: Iterator[StoredText]) -> Iterator[tuple[StoredText, CardLayout]]:
        if self._pool is None:
            yield from ((source, locate_stored(source)) for source in sources)
            return
        for source, layout in self._pool.map(locate_stored, sources, _BATCH_FILES, _PARSE_SECONDS):
            if isinstance(layout, WorkerError):
                layout = locate(source.path, with_lf(source.text), use_tree=False)
            yield source, layout


def _folders_above(config: Config) -> set[str]:
    """The folders on the way to the source roots and hand-kept files, which may not exist yet."""
    named = (*config.source_roots, *config.graph_inputs, config.query_file, CONFIG_PATH)
    return {folder.as_posix() for path in named for folder in Path(path).parents}


def _refused(path: str, reason: str) -> CardFile:
    message = f"{path} {reason}, so its cards cannot be checked. List it under excludeFiles."
    finding = Finding(path, "CRD004", message, FILE_START, "warning")
    return CardFile(path, 0, findings=(finding,), refusal=message)
