"""The state that the language server's features share, and how they are wired in."""

from __future__ import annotations

import asyncio
import logging
import os
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from cardinal import __version__
from cardinal.engine import FileView, cancellable
from cardinal.errors import CardinalError, UsageError
from cardinal.lsp.diagnostics import Diagnostics
from cardinal.lsp.documents import Document, Documents
from cardinal.lsp.folders import Folder, Folders
from cardinal.lsp.positions import Lines
from cardinal.lsp.protocol import Protocol, make_converter
from cardinal.lsp.switches import Switches
from cardinal.lsp.turns import Turns

Value = TypeVar("Value")
Handler = Callable[[Any], Awaitable[Any]]
# Gives Markdown for a position, and the range that it is about.
HoverSection = Callable[[str, types.Position], Awaitable[tuple[str, types.Range | None] | None]]
ReferenceSource = Callable[[types.ReferenceParams], Awaitable[list[types.Location]]]

_log = logging.getLogger(__name__)


@dataclass(slots=True)
class Listeners:
    """Called on the event loop, so each must be quick."""

    initialized: list[Callable[[], None]] = field(default_factory=list)
    # After a document is opened or edited.
    document_changed: list[Callable[[Document], None]] = field(default_factory=list)
    document_saved: list[Callable[[Document], None]] = field(default_factory=list)
    document_closed: list[Callable[[Document], None]] = field(default_factory=list)
    folder_added: list[Callable[[Folder], None]] = field(default_factory=list)
    folder_removed: list[Callable[[Folder], None]] = field(default_factory=list)
    # `folder.status.revision` tells whether files or links have changed.
    status_changed: list[Callable[[Folder], None]] = field(default_factory=list)
    switches_changed: list[Callable[[], None]] = field(default_factory=list)


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__(
            "cardinal", __version__, protocol_cls=Protocol, converter_factory=make_converter
        )
        self.folders = Folders()
        self.documents = Documents()
        self.switches = Switches()
        self.listeners = Listeners()
        self.hover_sections: list[HoverSection] = []
        self.reference_sources: list[ReferenceSource] = []
        self.diagnostics = Diagnostics(self.documents, self.text_document_publish_diagnostics)
        # Enough that slow requests never leave a new one without a thread. They start on demand.
        self._threads = ThreadPoolExecutor(32, "request")
        self._turns = Turns()
        self._tasks: set[asyncio.Task[None]] = set()

    def request(self, method: str, options: Any = None) -> Callable[[Handler], Handler]:
        """Register an async handler. It gets lsprotocol's params, or JSON for a custom method."""

        def register(handler: Handler) -> Handler:
            async def guarded(params: Any) -> Any:
                try:
                    return await handler(params)
                except UsageError as error:
                    raise JsonRpcInvalidParams(str(error)) from None
                except CardinalError as error:
                    raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None
                except Exception as error:
                    _log.exception("%s failed", method)
                    text = f"{method} failed ({error!r}). Cardinal's log has the details."
                    raise JsonRpcException(text, types.ErrorCodes.InternalError) from None

            self.feature(method, options)(guarded)
            return handler

        return register

    async def run(self, function: Callable[..., Value], *arguments: Any) -> Value:
        """Call `function` off the event loop. Its queries stop if the caller is cancelled."""
        is_over = threading.Event()

        def call() -> Value:
            def is_unwanted() -> bool:
                give_way()
                return is_over.is_set()

            with self._turns.taking() as give_way, cancellable(is_unwanted):
                return function(*arguments)

        try:
            return await asyncio.wrap_future(self._threads.submit(call))
        finally:
            is_over.set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run in the background. A failure goes to the log."""
        task = asyncio.get_running_loop().create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finish)
        return task

    def lines(self, folder: Folder, path: str) -> Lines:
        """A file's lines, from its open document or else the disk. Any thread may ask."""
        if document := self.documents.get(folder.uri_of(path)):
            return document.lines
        try:
            status = os.stat(folder.root / path)
        except OSError:
            return Lines("", self.documents.encoding)
        stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        return _saved_lines(folder.files, path, stamp, self.documents.encoding)

    def report_server_error(self, error: Exception, source: Any) -> None:
        """pygls would show a pop-up."""
        # Its reader's own failures, which include too long a number and too deep a nesting.
        if source is JsonRpcException and isinstance(error, ValueError | RecursionError):
            self.protocol.refuse(None, types.ErrorCodes.ParseError, f"That is not JSON: {error}.")
        elif source.__name__ != "FeatureRequestError":
            _log.error("%s", error, exc_info=error)

    def _finish(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            _log.error("%s", error, exc_info=None if isinstance(error, CardinalError) else error)


@lru_cache(maxsize=64)
def _saved_lines(files: FileView, path: str, stamp: object, encoding: str) -> Lines:
    return Lines(files.text(path) or "", encoding)
