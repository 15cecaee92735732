"""One session for each of the workspace's folders."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from cardinal.cards.deck import Deck
from cardinal.cards.locate import mentions_cards
from cardinal.cards.vocabulary import CONTROL_FOLDER
from cardinal.errors import UsageError
from cardinal.lsp.cards.session import Session
from cardinal.lsp.cards.view import View
from cardinal.lsp.documents import Document
from cardinal.lsp.folders import Folder
from cardinal.lsp.server import Server
from cardinal.workers.pool import Pool
from cardinal.workspace.paths import refuse_broad_root


class Place(NamedTuple):
    """A file, in the cards as they are now."""

    view: View
    deck: Deck
    path: str
    pool: Pool


class Sessions:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._sessions: dict[Folder, Session] = {}
        listeners = server.listeners
        listeners.folder_added.append(self._add)
        listeners.folder_removed.append(self._remove)
        listeners.document_changed.append(lambda document: self._share(document.uri, document))
        listeners.document_closed.append(lambda document: self._share(document.uri, None))
        listeners.status_changed.append(self._on_status)
        listeners.switches_changed.append(self._invalidate)

    async def view(self, uri: str, *, in_code: bool = False) -> tuple[View, str] | None:
        """The current view and the file's path in it, or None if there is nothing to say.

        An open source file that never occurrences a card gets None, so that typing in it costs
        nothing. A feature that also works `in_code` gets a view there, once the first scan is done.
        """
        found = self._owner(uri)
        if found is None or not self._server.switches.is_on("cards"):
            return None
        session, path = found
        document = self._server.documents.get(uri)
        has_ids = (
            not document or path.endswith((".json", ".jsonl")) or mentions_cards(document.text)
        )
        if has_ids or (in_code and await session.loads_soon()):
            return await session.current(), path
        return None

    async def place(self, uri: str, *, in_code: bool = False) -> Place | None:
        """As `view`, unless the configuration is refused."""
        found = await self.view(uri, in_code=in_code)
        if found is None or found[0].deck is None or found[0].folder not in self._sessions:
            return None
        view, path = found
        return Place(view, found[0].deck, path, self._sessions[view.folder].pool)

    def _owner(self, uri: str) -> tuple[Session, str] | None:
        """Of nested folders, the innermost with `.llmnav`, as `check` would choose."""
        places = [
            place for place in self._server.folders.holding(uri) if place[0] in self._sessions
        ]
        if len(places) > 1:
            places.sort(key=lambda place: not (place[0].root / CONTROL_FOLDER).is_dir())
        return (self._sessions[places[0][0]], places[0][1]) if places else None

    def _owns(self, folder: Folder, uri: str) -> bool:
        found = self._owner(uri)
        return found is not None and found[0] is self._sessions.get(folder)

    def _add(self, folder: Folder) -> None:
        try:
            refuse_broad_root(folder.root)
        except UsageError:
            return
        session = Session(self._server, folder, partial(self._owns, folder))
        self._sessions[folder] = session
        for document in self._server.documents:
            self._share(document.uri, document)
        self._invalidate()

    def _remove(self, folder: Folder) -> None:
        if session := self._sessions.pop(folder, None):
            session.close()
            self._invalidate()

    def _share(self, uri: str, document: Document | None) -> None:
        for folder, path in self._server.folders.holding(uri):
            if session := self._sessions.get(folder):
                session.set_document(path, document)

    def _on_status(self, folder: Folder) -> None:
        if session := self._sessions.get(folder):
            session.note_status()

    def _invalidate(self) -> None:
        for session in self._sessions.values():
            session.republish()
