"""Warn, as the user types, of a definition that is gone while code still use it."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from lsprotocol import types

from cardinal.engine import Removal, explanation_uri, load_settings
from cardinal.errors import CardinalError
from cardinal.lsp import uris
from cardinal.lsp.cards.client import is_vscode
from cardinal.lsp.documents import Document
from cardinal.lsp.graph.coordinates import Coordinates, in_file, on_graph_change
from cardinal.lsp.server import Server

CODE = "CRD101"

_FEATURE = "removals"
# Each check parses the edited file, so it waits for a pause in the typing.
_PAUSE_SECONDS = 0.25
_MAX_RELATED = 100


def register(server: Server) -> None:
    warnings = _Warnings(server)
    server.listeners.document_changed.append(warnings.on_edit)
    server.listeners.document_closed.append(warnings.on_close)
    server.listeners.switches_changed.append(warnings.schedule)
    server.listeners.folder_removed.append(lambda _: warnings.schedule())
    on_graph_change(server, warnings.schedule)


class _Warnings:
    """An edit to one file can mend another's removal, so every open document is checked."""

    def __init__(self, server: Server) -> None:
        self._server = server
        # Each open document's last saved text that had broken nothing.
        self._sound: dict[str, str] = {}
        # The documents that have broken something since.
        self._suspects: set[str] = set()
        self._task: asyncio.Task[None] | None = None
        self._is_due = False
        self._is_typing = False

    def on_edit(self, document: Document) -> None:
        self._sound.setdefault(uris.key_of(document.uri), _text_of(document))
        self._is_typing = True
        self.schedule()

    def on_close(self, document: Document) -> None:
        self._sound.pop(uris.key_of(document.uri), None)
        self._suspects.discard(uris.key_of(document.uri))
        self._server.diagnostics.publish(_FEATURE, document.uri, [])
        self.schedule()

    def schedule(self) -> None:
        self._is_due = True
        if self._task is None or self._task.done():
            self._task = self._server.spawn(self._run())

    async def _run(self) -> None:
        while self._is_due:
            self._is_typing = False
            await asyncio.sleep(_PAUSE_SECONDS)
            if not self._is_typing:
                self._is_due = False
                for document in self._server.documents:
                    # The status reports a broken index or settings file.
                    with suppress(CardinalError):
                        await self._check(document)

    async def _check(self, document: Document) -> None:
        server, key = self._server, uris.key_of(document.uri)
        earlier, is_suspect = self._sound.get(key, ""), key in self._suspects

        def find(at: Coordinates, path: str) -> tuple[list[types.Diagnostic], bool]:
            answer = at.engine.removals(path, earlier)
            found = answer.removals
            # A mend in another file counts for good only once that file is saved.
            is_unsaved = answer.unsaved if is_suspect else path in answer.unsaved
            is_sound = not (found or any(gap.is_passing for gap in answer.gaps) or is_unsaved)
            if found and CODE in load_settings(at.folder.root).disabled_codes:
                found = ()
            return [_diagnostic(server, at, removal) for removal in found], is_sound

        is_on = server.switches.is_on("removalWarnings")
        checked = await in_file(server, document.uri, find) if is_on else None
        found, is_sound = checked or ([], False)
        if server.documents.get(document.uri) is document:
            server.diagnostics.publish(_FEATURE, document.uri, found)
            if is_sound:
                self._sound[key] = _text_of(document)
                self._suspects.discard(key)
            elif found:
                self._suspects.add(key)


def _text_of(document: Document) -> str:
    return document.text.removeprefix("\ufeff")


def _diagnostic(server: Server, at: Coordinates, removal: Removal) -> types.Diagnostic:
    target, successor = removal.target, removal.successor
    if successor:
        span = at.name_range(successor)
        is_hidden = successor.name == target.name
        fate = "is no longer exported" if is_hidden else f"was renamed to {successor.short_name}"
    else:
        text = at.lines(target.path).line(removal.line)
        span = at.range(target.path, removal.line, len(text) - len(text.lstrip()), len(text))
        fate = "was removed"
    files = sorted({"this file" if use.path == target.path else use.path for use in removal.uses})
    users = f"{files[0]} still uses" if len(files) == 1 else f"{len(files):,} files still use"
    related = [
        types.DiagnosticRelatedInformation(
            at.location(use),
            "Imported here" if use.kind == "import" else f"Used in {use.owner or 'the top level'}",
        )
        for use in sorted(removal.uses, key=lambda use: use.is_test)[:_MAX_RELATED]
    ]
    page = explanation_uri(CODE, by_line=is_vscode(server))
    return types.Diagnostic(
        span,
        f"{target.name} {fate}, but {users} {'the old name' if 'renamed' in fate else 'it'}.",
        types.DiagnosticSeverity.Warning,
        CODE,
        types.CodeDescription(page) if page else None,
        "cardinal",
        related_information=related,
    )
