"""The workspace's folders, each with its engine."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from cardinal.engine import (
    Engine,
    FileView,
    Result,
    Status,
    is_storable,
    of_index,
    real_path,
    relative_path,
    true_spelling,
)
from cardinal.errors import CardinalError
from cardinal.lsp import uris

_FIRST_RETRY_SECONDS = 1.0
_LAST_RETRY_SECONDS = 30.0


class Folder:
    def __init__(self, shown: Path, name: str) -> None:
        self.name = name
        # The client's own spelling, which answers must use. `root` is the real path.
        self.shown = shown
        self.root = real_path(shown)
        self._uri = shown.as_uri().removesuffix("/")
        self.files = FileView(self.root)
        # None while the folder cannot be opened. The status then says why.
        self.engine: Engine | None = None
        self.status = Status()
        self._closed = threading.Event()
        self._open()

    def uri_of(self, path: str) -> str:
        # As `as_uri` spells it, at a tenth of the cost; a reply can hold thousands.
        return f"{self._uri}/{quote(os.fsencode(path))}"

    def require_engine(self) -> Engine:
        if self.engine is None:
            raise CardinalError(self.status.reason)
        return self.engine

    def follow(self, on_status: Callable[[], object]) -> None:
        """Keep the indexer running, and call `on_status`, from another thread, as it progresses."""
        threading.Thread(target=self._follow, args=(on_status,), daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self.files.close()
        if self.engine:
            self.engine.close()

    def _open(self) -> None:
        try:
            self.engine = Engine(self.root, interactive=True, view=self.files)
        except CardinalError as error:
            self.status = Status("degraded", str(error), stalled=True)

    def _follow(self, on_status: Callable[[], object]) -> None:
        delay, is_current, reported = _FIRST_RETRY_SECONDS, False, None
        while not self._closed.is_set():
            try:
                engine = self.require_engine()
                if not is_current:
                    # An indexer that was already running may not have seen the latest changes yet.
                    engine.refresh()
                    engine.announce_open_files()
                status, is_current = engine.await_status(), True
                self.status = _with_notice(status, self.files.notice)
                delay = _FIRST_RETRY_SECONDS
            except CardinalError as error:
                self.status, is_current = Status("degraded", str(error), stalled=True), False
            if self.status != reported and not self._closed.is_set():
                reported = self.status
                on_status()
            if not is_current and not self._closed.wait(delay):
                delay = min(2 * delay, _LAST_RETRY_SECONDS)
                if self.engine is None:
                    self._open()


class Folders:
    def __init__(self) -> None:
        self._folders: list[Folder] = []

    def __iter__(self) -> Iterator[Folder]:
        return iter(self._folders)

    def __len__(self) -> int:
        return len(self._folders)

    def add(self, uri: str, name: str) -> Folder | None:
        shown = uris.to_path(uri)
        if shown is None or any(folder.root == real_path(shown) for folder in self._folders):
            return None
        self._folders = [*self._folders, Folder(shown, name or shown.name)]
        return self._folders[-1]

    def remove(self, uri: str) -> Folder | None:
        found = next((each for each in self._folders if each.shown == uris.to_path(uri)), None)
        self._folders = [folder for folder in self._folders if folder is not found]
        if found:
            found.close()
        return found

    def holding(self, uri: str) -> list[tuple[Folder, str]]:
        """Each folder that holds the file, innermost first, with the file's path in it."""
        file = uris.to_path(uri)
        if file is None:
            return []
        places = []
        for folder in sorted(self._folders, key=lambda folder: -len(folder.root.parts)):
            if file.is_relative_to(folder.shown):
                inside = file.relative_to(folder.shown).as_posix()
                places.append((folder, true_spelling(folder.root, inside)))
            elif path := relative_path(folder.root, file):
                places.append((folder, path))
        return [(folder, path) for folder, path in places if is_storable(path)]

    def find(self, uri: str) -> tuple[Folder, str] | None:
        """The innermost folder that holds the file, and the file's path in it."""
        return next(iter(self.holding(uri)), None)


def _with_notice(status: Status, notice: str | None) -> Status:
    """The cards have a watcher of their own, which may be the only one in trouble."""
    message = status.message or ""
    if notice is None or notice in message:
        return status
    return replace(status, message=f"{message} For cards: {notice}".lstrip())


def joined_gaps(folders: Iterable[Folder], answers: Iterable[Result]) -> Result:
    """The gaps of several folders' answers, and of the folders that could give none."""
    silent = (gap for each in folders if not each.engine for gap in of_index(each.status))
    return Result(gaps=tuple(dict.fromkeys([*(g for each in answers for g in each.gaps), *silent])))
