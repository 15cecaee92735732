# llmnav/1 module
# id=lsp.cards.session
# role=Keep one folder's card diagnostics in step with the editor and the disk.
# search=live card diagnostics|debounce typing
# invariant=Findings for an outdated version of a document are never sent.
# risk=concurrency
# rel=workflow>cards.load
# stability=architecture
# /llmnav
"""Keep one folder's cards, and their diagnostics, in step with the editor and the disk."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from typing import Any

from cardinal.engine import Finding, LiveCards
from cardinal.errors import CardinalError
from cardinal.lsp.cards.folder_cards import FolderCards
from cardinal.lsp.documents import Document
from cardinal.lsp.folders import Folder
from cardinal.lsp.server import Server

DEBOUNCE_SECONDS = 0.1
# Code is wrong in many ways while it is typed, and only its final form is news.
_NOTICE_DEBOUNCE_SECONDS = 0.5
_PATIENCE_SECONDS = 0.3

Findings = Mapping[str, tuple[Finding, ...]]


class CardFollower:
    """For the event loop only. `owns` says whether this folder answers for a URI."""

    def __init__(self, server: Server, folder: Folder, owns: Callable[[str], bool]) -> None:
        self._server = server
        self._folder = folder
        self._owns = owns
        self._loop = asyncio.get_running_loop()
        self.live = LiveCards(folder.files, self._on_disk_change)
        self._latest: FolderCards | None = None
        self._loading: asyncio.Task[None] | None = None
        self._is_stale = True
        self._is_closed = False
        self._documents: dict[str, Document] = {}
        self._edited: set[str] = set()
        # Paths that changed on disk since the last load. None means any.
        self._changed: set[str] | None = None
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._links = (0, False)
        self._comparing = asyncio.Lock()
        # By feature and path: the findings that the client has, and the document they were for.
        self._shown: dict[str, dict[str, tuple[tuple[Finding, ...], Document | None] | None]] = {}

    async def loads_soon(self) -> bool:
        """Whether the first scan is done, or ends before a user would notice the wait."""
        if self._latest is None:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.current(), _PATIENCE_SECONDS)
        return self._latest is not None

    async def current(self) -> FolderCards:
        """The cards with every edit so far, without waiting for the debounce."""
        while True:
            if self._loading is None and self._is_stale:
                self._loading = self._server.spawn(self._refresh())
            if self._loading is None:
                break
            # Shielded, since a cancelled request must not stop a load that others wait for.
            await asyncio.shield(self._loading)
        if self._latest is None:
            raise CardinalError("The cards could not be read. Cardinal's log has the details.")
        return self._latest

    def set_document(self, path: str, document: Document | None) -> None:
        """An open or edited document, or None for one that was closed."""
        if document and path in self._documents:
            self._edited.add(path)
        else:
            self._edited.discard(path)
        if self._changed is not None:
            # The editor may have reloaded it before the watcher has spoken.
            self._changed.add(path)
        others = {other: kept for other, kept in self._documents.items() if other != path}
        self._documents = {**others, path: document} if document else others
        if timer := self._timers.pop("notices", None):
            timer.cancel()
        self.invalidate()

    def invalidate(self, delay: float = DEBOUNCE_SECONDS) -> None:
        self._is_stale = True
        self._after("load", delay, self._catch_up)

    def republish(self) -> None:
        """The switches or the folders have changed, so the same findings may show differently."""
        self._shown = {feature: dict.fromkeys(shown) for feature, shown in self._shown.items()}
        self.invalidate(0)

    def note_status(self) -> None:
        """A notice names dependents, so it follows the graph, though not every step of indexing."""
        status = self._folder.status
        if self._links != (links := (status.revision, status.pending_links == 0)):
            self._links = links
            self._review_changes()

    def close(self) -> None:
        self._is_closed = True
        for timer in self._timers.values():
            timer.cancel()
        self.live.close()
        for feature, shown in self._shown.items():
            for path in shown:
                self._server.diagnostics.publish(feature, self._folder.uri_of(path), [])

    def _after(
        self, name: str, delay: float, work: Callable[[], Coroutine[Any, Any, None]]
    ) -> None:
        if timer := self._timers.get(name):
            timer.cancel()
        if not self._is_closed:
            self._timers[name] = self._loop.call_later(delay, lambda: self._server.spawn(work()))

    def _on_disk_change(self, paths: set[str] | None) -> None:
        """Runs on the watcher's thread."""
        self._loop.call_soon_threadsafe(self._note_changes, paths)

    def _note_changes(self, paths: set[str] | None) -> None:
        is_unknown = paths is None or self._changed is None
        self._changed = None if is_unknown else {*(self._changed or ()), *(paths or ())}
        # The watcher has waited already, and a steady stream of changes must not put this off.
        self.invalidate(0)

    async def _catch_up(self) -> None:
        await self.current()

    async def _refresh(self) -> None:
        changed, self._changed, self._is_stale = self._changed, set(), False
        documents = self._documents
        crlf = {path for path, document in documents.items() if document.newline == "\r\n"}
        try:
            cards = await self._server.run(self.live.load, changed, crlf)
            self._latest = latest = FolderCards(self._server, self._folder, documents, cards)
        finally:
            self._loading = None
        self._publish("cards", latest, cards.findings)
        self._review_changes()

    def _review_changes(self) -> None:
        """Only typing puts off a comparison that is due, or a busy log file could for ever."""
        timer = self._timers.get("notices")
        if timer is None or timer.when() <= self._loop.time():
            self._after("notices", _NOTICE_DEBOUNCE_SECONDS, self._compare_with_head)

    async def _compare_with_head(self) -> None:
        async with self._comparing:
            latest = await self.current()
            found = await self._server.run(self.live.notices, latest.cards, self._folder.engine)
            self._publish("notices", latest, found)

    def _publish(self, kind: str, latest: FolderCards, findings: Findings) -> None:
        if self._is_closed:
            return
        if not self._server.switches.is_on("cards"):
            findings = {}
        feature = f"{kind}:{self._folder.root}"
        shown = self._shown.setdefault(feature, {})
        # An edited card is answered even if nothing changed, so that the client knows it was read.
        # One that was only opened is not, since new diagnostics cancel a request for quick fixes.
        edited = self._edited & latest.documents.keys() if kind == "cards" else ()
        answered = set(filter(latest.cards.has_cards, edited))
        for path in sorted({*findings, *shown, *answered}):
            document, found = latest.documents.get(path), findings.get(path, ())
            if document is not self._documents.get(path) or shown.get(path) == (found, document):
                continue
            if found or path in answered:
                shown[path] = (found, document)
            else:
                del shown[path]
            uri = latest.uri(path)
            diagnostics = list(map(latest.diagnostic, found)) if self._owns(uri) else []
            self._server.diagnostics.publish(feature, uri, diagnostics, always=path in answered)
