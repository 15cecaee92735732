"""Warn of a definition or a file that is gone, for as long as code still uses it."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from lsprotocol import types

from cardinal.engine import (
    EarlierTexts,
    Removal,
    Removals,
    explanation_uri,
    load_settings,
    of_index,
)
from cardinal.errors import CardinalError
from cardinal.lsp.cards.client import is_vscode
from cardinal.lsp.documents import Document
from cardinal.lsp.folders import Folder
from cardinal.lsp.graph.coordinates import Coordinates, in_folder, on_graph_change
from cardinal.lsp.server import Server

CODE = "CRD101"

_FEATURE = "removals"
# Each check parses the edited file, so it waits for a pause in the typing.
_PAUSE_SECONDS = 0.25
# Asking git looks at every file, so it rests for this many times as long as that took.
_GIT_REST_FACTOR = 10
_MAX_RELATED = 100

# By the URI of the file that they are shown in.
Found = dict[str, list[types.Diagnostic]]


def register(server: Server) -> None:
    warnings = _Warnings(server)
    server.listeners.document_changed.append(warnings.on_edit)
    server.listeners.document_saved.append(warnings.note)
    server.listeners.document_closed.append(warnings.on_close)
    server.listeners.switches_changed.append(warnings.schedule)
    server.listeners.folder_removed.append(lambda _: warnings.schedule())
    on_graph_change(server, warnings.schedule)


@dataclass(slots=True)
class _Past:
    """What is known of one folder's earlier states."""

    # None until the folder has an engine.
    texts: EarlierTexts | None = None
    # The paths and texts of documents as they were opened or saved, since the last check.
    noted: list[tuple[str, str]] = field(default_factory=list)
    # The index's revision when git was last asked, and the time before which it is not.
    git_revision: int | None = None
    git_rests_until: float = 0.0
    found: Found = field(default_factory=dict)


class _Warnings:
    """An edit to one file can mend another's removal, so each check covers the whole folder."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._pasts: dict[Folder, _Past] = {}
        self._open: set[str] = set()
        self._published: set[str] = set()
        self._task: asyncio.Task[None] | None = None
        self._is_due = False
        self._is_typing = False

    def on_edit(self, document: Document) -> None:
        if document.uri not in self._open:
            self._open.add(document.uri)
            self.note(document)
        self._is_typing = True
        self.schedule()

    def on_close(self, document: Document) -> None:
        self._open.discard(document.uri)
        self.schedule()

    def note(self, document: Document) -> None:
        if place := self._server.folders.find(document.uri):
            folder, path = place
            past = self._pasts.setdefault(folder, _Past())
            past.noted.append((path, document.text.removeprefix("\ufeff")))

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
                self._pasts = {
                    each: self._pasts.get(each, _Past()) for each in self._server.folders
                }
                for folder, past in list(self._pasts.items()):
                    # The status reports a broken index or settings file.
                    with suppress(CardinalError):
                        await self._check(folder, past)
                # After an edit, the positions may be wrong already.
                if not self._is_typing:
                    self._publish()

    async def _check(self, folder: Folder, past: _Past) -> None:
        if past.texts is None:
            past.texts = await self._server.run(folder.require_engine().earlier_texts)
        texts = past.texts
        while past.noted:
            await self._server.run(texts.remember_opened, *past.noted.pop(0))
        if not self._server.switches.is_on("removalWarnings"):
            past.found = {}
            return
        await self._ask_git(folder, past, texts)
        past.found = await in_folder(self._server, folder, lambda at: self._find(at, texts))

    async def _ask_git(self, folder: Folder, past: _Past, texts: EarlierTexts) -> None:
        status, started = folder.status, time.monotonic()
        if status.revision == past.git_revision or of_index(status):
            return
        if started < past.git_rests_until:
            asyncio.get_running_loop().call_later(past.git_rests_until - started, self.schedule)
            return
        await self._server.run(texts.remember_committed, folder.root)
        past.git_revision = status.revision
        past.git_rests_until = started + _GIT_REST_FACTOR * (time.monotonic() - started)

    def _find(self, at: Coordinates, earlier: EarlierTexts) -> Found:
        warnings = list(_warnings(at, at.engine.removals(earlier)))
        found: Found = {}
        if warnings and CODE not in load_settings(at.folder.root).disabled_codes:
            page = explanation_uri(CODE, by_line=is_vscode(self._server))
            for path, warning in warnings:
                warning.code_description = types.CodeDescription(page) if page else None
                found.setdefault(at.uri(path), []).append(warning)
        return found

    def _publish(self) -> None:
        found = {uri: each for past in self._pasts.values() for uri, each in past.found.items()}
        for uri in {*self._published, *found}:
            self._server.diagnostics.publish(_FEATURE, uri, found.get(uri, []))
        self._published = set(found)


def _warnings(at: Coordinates, found: Removals) -> Iterator[tuple[str, types.Diagnostic]]:
    for removal in found.removals:
        yield from _of_removal(at, removal)
    if found.unchecked:
        existing = (path for path in found.unchecked if (at.folder.root / path).exists())
        start = types.Position(0, 0)
        notice = _warning(types.Range(start, start), found.gaps[-1].message)
        notice.severity = types.DiagnosticSeverity.Information
        yield next(existing, found.unchecked[0]), notice


def _of_removal(at: Coordinates, removal: Removal) -> Iterator[tuple[str, types.Diagnostic]]:
    """A deleted file cannot carry its warning, so each of its users does."""
    target = removal.target
    if target.name:
        yield target.path, _at_definition(at, removal)
        return
    for use in {use.path: use for use in reversed(removal.uses)}.values():
        message = f"{target.path} was deleted or moved, but this file still uses it."
        yield use.path, _warning(at.use_range(use), message)


def _at_definition(at: Coordinates, removal: Removal) -> types.Diagnostic:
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
    what = "the old name" if fate.startswith("was renamed") else "it"
    warning = _warning(span, f"{target.name} {fate}, but {users} {what}.")
    warning.related_information = [
        types.DiagnosticRelatedInformation(
            at.location(use),
            "Imported here" if use.kind == "import" else f"Used in {use.owner or 'the top level'}",
        )
        for use in sorted(removal.uses, key=lambda use: use.is_test)[:_MAX_RELATED]
    ]
    return warning


def _warning(span: types.Range, message: str) -> types.Diagnostic:
    return types.Diagnostic(
        span, message, types.DiagnosticSeverity.Warning, CODE, source="cardinal"
    )
