"""One follower of cards for each of the workspace's folders."""

from __future__ import annotations

from functools import partial

from cardinal.engine import LiveCards
from cardinal.errors import UsageError
from cardinal.lsp.cards.folder_cards import FolderCards
from cardinal.lsp.cards.follower import CardFollower
from cardinal.lsp.documents import Document
from cardinal.lsp.folders import Folder
from cardinal.lsp.server import Server


class CardFollowers:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._followers: dict[Folder, CardFollower] = {}
        listeners = server.listeners
        listeners.folder_added.append(self._add)
        listeners.folder_removed.append(self._remove)
        listeners.document_changed.append(lambda document: self._share(document.uri, document))
        listeners.document_closed.append(lambda document: self._share(document.uri, None))
        listeners.status_changed.append(self._on_status)
        listeners.switches_changed.append(self._invalidate)

    async def current(
        self, uri: str, *, in_code: bool = False, is_asked: bool = False
    ) -> tuple[FolderCards, str] | None:
        """The folder's cards and the file's path among them, or None if there is nothing to say.

        An open source file that never mentions a card gets None, so that typing in it costs
        nothing. A feature that also works `in_code` is served there once the first scan is done,
        and one that `is_asked` for by name waits for that.
        """
        found = self._owner(uri)
        if found is None or not self._server.switches.is_on("cards"):
            return None
        follower, path = found
        document = self._server.documents.get(uri)
        has_ids = not document or LiveCards.may_name_cards(path, document.text)
        if has_ids or is_asked or (in_code and await follower.loads_soon()):
            return await follower.current(), path
        return None

    def create_empty(self, folder: Folder, path: str) -> None:
        if follower := self._followers.get(folder):
            follower.live.create_empty(path)

    def _owner(self, uri: str) -> tuple[CardFollower, str] | None:
        """Of nested folders, the innermost with `.llmnav`, as `check` would choose."""
        places = [
            place for place in self._server.folders.holding(uri) if place[0] in self._followers
        ]
        if len(places) > 1:
            places.sort(key=lambda place: not self._followers[place[0]].live.has_config_folder)
        return (self._followers[places[0][0]], places[0][1]) if places else None

    def _owns(self, folder: Folder, uri: str) -> bool:
        found = self._owner(uri)
        return found is not None and found[0] is self._followers.get(folder)

    def _add(self, folder: Folder) -> None:
        try:
            follower = CardFollower(self._server, folder, partial(self._owns, folder))
        except UsageError:
            return  # The folder is too broad to scan.
        self._followers[folder] = follower
        for document in self._server.documents:
            self._share(document.uri, document)
        self._invalidate()

    def _remove(self, folder: Folder) -> None:
        if follower := self._followers.pop(folder, None):
            follower.close()
            self._invalidate()

    def _share(self, uri: str, document: Document | None) -> None:
        for folder, path in self._server.folders.holding(uri):
            if follower := self._followers.get(folder):
                follower.set_document(path, document)

    def _on_status(self, folder: Folder) -> None:
        if follower := self._followers.get(folder):
            follower.note_status()

    def _invalidate(self) -> None:
        for follower in self._followers.values():
            follower.republish()
