"""Follow the client's folders, documents and settings, and pass them on to the engines."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol import types

from cardinal.lsp.documents import Document
from cardinal.lsp.folders import Folder
from cardinal.lsp.server import Server


def register(server: Server, root: Path | None) -> None:
    """`root` serves a client that names no folder."""
    listeners = server.listeners

    def add_folder(uri: str, name: str) -> Folder | None:
        folder = server.folders.add(uri, name)
        if folder:
            loop = asyncio.get_running_loop()

            def on_status() -> None:
                if is_initialized.is_set():
                    _tell(listeners.status_changed, folder)

            _share(server, server.documents)
            folder.follow(partial(loop.call_soon_threadsafe, on_status))
        return folder

    is_initialized = asyncio.Event()

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        encoding = server.workspace.position_encoding or types.PositionEncodingKind.Utf16
        server.documents.encoding = types.PositionEncodingKind(encoding).value
        server.switches.update(params.initialization_options)
        named = [(folder.uri, folder.name) for folder in params.workspace_folders or ()]
        only = server.workspace.root_uri or (root.as_uri() if root else None)
        for uri, name in named or ([(only, "")] if only else []):
            add_folder(uri, name)

    @server.feature(types.INITIALIZED)
    def initialized(_: Any) -> None:
        is_initialized.set()
        _tell(listeners.initialized)
        for folder in server.folders:
            _tell(listeners.folder_added, folder)
            _tell(listeners.status_changed, folder)

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        for each in params.event.removed:
            if folder := server.folders.remove(each.uri):
                _tell(listeners.folder_removed, folder)
        for each in params.event.added:
            if folder := add_folder(each.uri, each.name):
                _tell(listeners.folder_added, folder)

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def change_settings(params: types.DidChangeConfigurationParams) -> None:
        server.switches.update(params.settings)
        _tell(listeners.switches_changed)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def open_document(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        document = server.documents.open(item.uri, item.version, item.text, item.language_id)
        _share(server, [document])
        server.spawn(_announce(server, document, saved=False))
        _tell(listeners.document_changed, document)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def change_document(params: types.DidChangeTextDocumentParams) -> None:
        item = params.text_document
        if document := server.documents.change(item.uri, item.version, params.content_changes):
            _share(server, [document])
            _tell(listeners.document_changed, document)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def save_document(params: types.DidSaveTextDocumentParams) -> None:
        if document := server.documents.get(params.text_document.uri):
            for folder, path in server.folders.holding(document.uri):
                folder.files.mark_saved(path)
            server.spawn(_announce(server, document, saved=True))
            _tell(listeners.document_saved, document)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def close_document(params: types.DidCloseTextDocumentParams) -> None:
        if document := server.documents.close(params.text_document.uri):
            for folder, path in server.folders.holding(document.uri):
                folder.files.drop(path)
            _tell(listeners.document_closed, document)


def _share(server: Server, documents: Iterable[Document]) -> None:
    for document in documents:
        for folder, path in server.folders.holding(document.uri):
            folder.files.set_text(path, document.text.removeprefix("\ufeff"))


async def _announce(server: Server, document: Document, saved: bool) -> None:
    # The watcher would see a save too, but later, and not on every file system.
    for folder, path in server.folders.holding(document.uri):
        if folder.engine:
            await server.run(folder.engine.announce_open_files, path if saved else None)


def _tell(listeners: Iterable[Callable[..., None]], *arguments: Any) -> None:
    for listener in listeners:
        listener(*arguments)
