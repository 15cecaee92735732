"""The index's state, as `cardinal/status` and as work-done progress, and the controls over it."""

from __future__ import annotations

import asyncio
import contextlib
import itertools
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from cardinal.engine import Status, config_file, settings_file
from cardinal.lsp.folders import Folder, Folders
from cardinal.lsp.params import Params
from cardinal.lsp.server import Server

STATUS = "cardinal/status"

_WORST_FIRST = ("scanning", "degraded", "embedding", "ready")
_SUMMED = (
    *("files", "definitions", "vectors", "revision"),
    *("pending_files", "pending_links", "pending_vectors"),
)
# A save is indexed in moments, and is not worth a progress bar.
_FEW_FILES = 20
_FEW_VECTORS = 200
_CREATE_SECONDS = 5.0


def overall(folders: Folders) -> Status:
    statuses = [folder.status for folder in folders] or [
        Status("ready", message="Open a folder to index it.")
    ]
    worst = min(statuses, key=lambda status: _WORST_FIRST.index(status.state))
    sums: dict[str, Any] = {name: sum(getattr(each, name) for each in statuses) for name in _SUMMED}
    paused, rebuilding = any(s.paused for s in statuses), any(s.rebuilding for s in statuses)
    return replace(worst, paused=paused, rebuilding=rebuilding, **sums)


def to_json(status: Status) -> dict[str, Any]:
    notes = {"reason": status.reason, "message": status.message}
    return {
        "state": status.state,
        "paused": status.paused,
        "rebuilding": status.rebuilding,
        "revision": status.revision,
        "files": status.files,
        "definitions": status.definitions,
        "vectors": status.vectors,
        "pendingFiles": status.pending_files,
        "pendingLinks": status.pending_links,
        "pendingVectors": status.pending_vectors,
        **{name: note for name, note in notes.items() if note},
    }


def _report(folders: Folders) -> dict[str, Any]:
    """The status, with the settings file that its reason finds fault with."""
    status = overall(folders)
    files = {settings_file(each.root): settings_file(each.shown) for each in folders}
    for file, shown in {**files, config_file(): config_file()}.items() if status.reason else ():
        if str(file) in str(status.reason) and file.is_file():
            return {**to_json(status), "settingsFile": shown.as_uri()}
    return to_json(status)


def register(server: Server) -> None:
    progress = _Progress(server)

    def report(_: Folder) -> None:
        server.protocol.notify(STATUS, _report(server.folders))
        progress.show(overall(server.folders))

    server.listeners.status_changed.append(report)
    server.listeners.folder_removed.append(report)

    @server.request(STATUS)
    async def status(_: Any) -> dict[str, Any]:
        return _report(server.folders)

    @server.request("cardinal/pause")
    async def pause(params: Any) -> None:
        await _pause(server, Params(params).flag("paused", default=True))

    @server.request("cardinal/rebuild")
    async def rebuild(_: Any) -> None:
        for folder in server.folders:
            await server.run(folder.require_engine().refresh, True)

    @server.feature("cardinal/windowFocused")
    async def window_focused(_: Any) -> None:
        for engine in filter(None, (folder.engine for folder in server.folders)):
            await server.run(engine.sweep)

    @server.request("cardinal/explainFile")
    async def explain_file(params: Any) -> dict[str, Any]:
        place = server.folders.find(Params(params).uri())
        if place is None:
            return {"indexed": False, "reason": "it is not in a workspace folder"}
        folder, path = place
        found = await server.run(folder.require_engine().files, path)
        reasons = [reason for _, reason in (*found.skipped, *found.quarantined)]
        waiting = None if found.files else "it has not been read yet"
        return {"indexed": bool(found.files), "reason": reasons[0] if reasons else waiting}

    @server.request("cardinal/doctor")
    async def doctor(_: Any) -> dict[str, Any]:
        from cardinal.engine import examine

        checks = []
        roots: list[Path | None] = [folder.root for folder in server.folders]
        for root in roots or [None]:
            checks += [each for each in await server.run(examine, root) if each not in checks]
        return {"ok": all(check.ok for check in checks), "checks": list(map(asdict, checks))}

    @server.feature(types.WINDOW_WORK_DONE_PROGRESS_CANCEL)
    async def cancel_progress(_: types.WorkDoneProgressCancelParams) -> None:
        await _pause(server, True)


async def _pause(server: Server, paused: bool) -> None:
    for folder in server.folders:
        await server.run(folder.require_engine().pause, paused)


class _Progress:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._numbers = itertools.count(1)
        self._statuses: asyncio.Queue[Status] | None = None
        self._has_shown = False

    def show(self, status: Status) -> None:
        window = self._server.client_capabilities.window
        pending = max(status.pending_files, status.pending_links)
        is_long = pending > _FEW_FILES or status.pending_vectors > _FEW_VECTORS
        is_due = not self._has_shown or (is_long and status.is_working)
        if is_due and self._statuses is None and window and window.work_done_progress:
            self._has_shown, self._statuses = True, asyncio.Queue()
            self._server.spawn(self._run(self._statuses))
        if self._statuses is not None:
            self._statuses.put_nowait(status)
            if not status.is_working:
                self._statuses = None

    async def _run(self, statuses: asyncio.Queue[Status]) -> None:
        token, progress = (
            f"cardinal/indexing/{next(self._numbers)}",
            self._server.work_done_progress,
        )
        with contextlib.suppress(TimeoutError, JsonRpcException):
            await asyncio.wait_for(progress.create_async(token), _CREATE_SECONDS)
            progress.begin(
                token, types.WorkDoneProgressBegin(title="Cardinal", cancellable=True, percentage=0)
            )
            while (status := await statuses.get()).is_working:
                label, done, total = status.progress()
                text = f"{label} {done:,}/{total:,}" if total else label
                percentage = 100 * done // max(1, total)
                progress.report(
                    token, types.WorkDoneProgressReport(message=text, percentage=percentage)
                )
            progress.end(token, types.WorkDoneProgressEnd())
