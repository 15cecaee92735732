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
import os
from collections.abc import Callable, Coroutine, Mapping, Sequence
from contextlib import suppress
from typing import Any

from cardinal.cards.config import ConfigError
from cardinal.cards.editing.contracts import CommittedCards, git_folders
from cardinal.cards.findings import CONFIG, Finding
from cardinal.cards.loader import Loader
from cardinal.cards.model import FILE_START
from cardinal.cards.rules.repository import findings_of
from cardinal.cards.vocabulary import CONFIG_PATH
from cardinal.errors import CardinalError
from cardinal.lsp.cards.contracts import contract_notices
from cardinal.lsp.cards.view import View
from cardinal.lsp.documents import Document
from cardinal.lsp.folders import Folder
from cardinal.lsp.server import Server
from cardinal.workers.pool import Pool
from cardinal.workspace.settings import load_settings
from cardinal.workspace.watcher import Watcher

DEBOUNCE_SECONDS = 0.1
# A signature is wrong in many ways while it is typed, and only its final form is news.
_CONTRACT_DEBOUNCE_SECONDS = 0.5
_PATIENCE_SECONDS = 0.3
_PARSERS = 2

Findings = Mapping[str, tuple[Finding, ...]]


class Session:
    """For the event loop only. `owns` says whether this folder answers for a URI."""

    def __init__(self, server: Server, folder: Folder, owns: Callable[[str], bool]) -> None:
        self._server = server
        self._folder = folder
        self._owns = owns
        self._loop = asyncio.get_running_loop()
        self.pool = Pool(_PARSERS)
        self._loader = Loader(folder.root, self.pool)
        self._baseline = CommittedCards(folder.root, self.pool)
        self._watcher = Watcher(folder.root, self._on_disk_change)
        self._view: View | None = None
        self._loading: asyncio.Task[None] | None = None
        self._is_stale = True
        self._is_closed = False
        self._documents: dict[str, Document] = {}
        # Paths that changed on disk since the last load. None means any.
        self._changed: set[str] | None = None
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._links = (0, False)
        self._comparing = asyncio.Lock()
        # By feature and path: the findings that the client has, and the document they were for.
        self._shown: dict[str, dict[str, tuple[tuple[Finding, ...], Document | None] | None]] = {}

    async def loads_soon(self) -> bool:
        """Whether the first scan is done, or ends before a user would notice the wait."""
        if self._view is None:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.current(), _PATIENCE_SECONDS)
        return self._view is not None

    async def current(self) -> View:
        """The view with every edit so far, without waiting for the debounce."""
        while True:
            if self._loading is None and self._is_stale:
                self._loading = self._server.spawn(self._refresh())
            if self._loading is None:
                break
            # Shielded, since a cancelled request must not stop a load that others wait for.
            await asyncio.shield(self._loading)
        if self._view is None:
            raise CardinalError("The cards could not be read. Cardinal's log has the details.")
        return self._view

    def set_document(self, path: str, document: Document | None) -> None:
        """An open or edited document, or None for one that was closed."""
        others = {other: kept for other, kept in self._documents.items() if other != path}
        self._documents = {**others, path: document} if document else others
        if timer := self._timers.pop("contracts", None):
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
            self._review_contracts()

    def close(self) -> None:
        self._is_closed = True
        for timer in self._timers.values():
            timer.cancel()
        self._watcher.close()
        self.pool.close()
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

    def _on_disk_change(self, files: set[str] | None) -> None:
        """Runs on the watcher's thread."""
        root = self._folder.root
        paths = files and {os.path.relpath(file, root).replace(os.sep, "/") for file in files}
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
        try:
            self._view = view = await self._server.run(self._load, self._documents, changed)
        finally:
            self._loading = None
        self._publish("cards", view, view.findings)
        self._review_contracts()

    def _load(self, documents: Mapping[str, Document], changed: set[str] | None) -> View:
        """Runs off the event loop."""
        folders, deck = self._loader.folders, None
        try:
            buffers = {path: _stored_text(document) for path, document in documents.items()}
            deck = self._loader.load(buffers, changed)
            found: Sequence[Finding] = findings_of(deck, for_editor=True, disabled=self._disabled())
        except ConfigError as error:
            found = error.findings
        except CardinalError as error:
            found = [Finding(CONFIG_PATH, CONFIG, str(error), FILE_START)]
        if self._view is None or self._loader.folders is not folders:
            self._watch(renew=changed is not None)
        return View(self._server, self._folder, documents, deck, _by_path(found))

    def _watch(self, renew: bool) -> None:
        if not self._is_closed:
            # A commit changes what contracts are compared with.
            self._watcher.follow(self._loader.folders, git_folders(self._folder.root), renew)
            self.pool.shrink()

    def _disabled(self) -> frozenset[str]:
        # The status reports a faulty settings file.
        with suppress(CardinalError):
            return load_settings(self._folder.root).disabled_codes
        return frozenset()

    def _review_contracts(self) -> None:
        """Only typing puts off a comparison that is due, or a busy log file could for ever."""
        timer = self._timers.get("contracts")
        if timer is None or timer.when() <= self._loop.time():
            self._after("contracts", _CONTRACT_DEBOUNCE_SECONDS, self._compare_contracts)

    async def _compare_contracts(self) -> None:
        async with self._comparing:
            view = await self.current()
            found = []
            if view.deck and view.deck.cards and "CRD005" not in self._disabled():
                engine = self._folder.engine
                found = await self._server.run(contract_notices, view.deck, self._baseline, engine)
            self._publish("contracts", view, _by_path(found))

    def _publish(self, kind: str, view: View, findings: Findings) -> None:
        if self._is_closed:
            return
        if not self._server.switches.is_on("cards"):
            findings = {}
        feature = f"{kind}:{self._folder.root}"
        shown = self._shown.setdefault(feature, {})
        # An edited card is answered even if nothing changed, so that the client knows it was read.
        answered = {
            p for p in view.documents if kind == "cards" and view.deck and view.deck.cards_in(p)
        }
        for path in sorted({*findings, *shown, *answered}):
            document, found = view.documents.get(path), findings.get(path, ())
            if document is not self._documents.get(path) or shown.get(path) == (found, document):
                continue
            if found or path in answered:
                shown[path] = (found, document)
            else:
                del shown[path]
            uri = view.uri(path)
            diagnostics = list(map(view.diagnostic, found)) if self._owns(uri) else []
            self._server.diagnostics.publish(feature, uri, diagnostics, always=path in answered)


def _stored_text(document: Document) -> str:
    """As saving would write it, since a CR counts towards a card's size."""
    return document.text.removeprefix("\ufeff").replace("\n", document.newline)


def _by_path(findings: Sequence[Finding]) -> Findings:
    grouped: dict[str, list[Finding]] = {}
    for finding in findings:
        grouped.setdefault(finding.path, []).append(finding)
    return {path: tuple(group) for path, group in grouped.items()}
