"""A lens on a core file and on each widely used definition, which opens the list of uses."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from cardinal.engine.impact import dependents_of
from cardinal.errors import CardinalError
from cardinal.graph.answers import Target
from cardinal.lsp.graph.view import View, in_file, on_graph_change
from cardinal.lsp.params import Params
from cardinal.lsp.server import Server

COMMAND = "cardinal.showDependents"

_WIDELY_USED = 5
# Locating uses reads each dependent. Past this many, that waits until a lens comes into view.
_EAGER_DEPENDENTS = 100
_REFRESH_SECONDS = 0.5


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_CODE_LENS, types.CodeLensOptions(resolve_provider=True))
    async def code_lens(params: types.CodeLensParams) -> list[types.CodeLens]:
        if server.switches.is_on("codeLens"):
            with suppress(CardinalError):
                return await in_file(server, params.text_document.uri, lenses_of) or []
        return []

    @server.request(types.CODE_LENS_RESOLVE)
    async def resolve(lens: types.CodeLens) -> types.CodeLens:
        data = Params(lens.data, "data.")
        name = data.text("name")

        def command(view: View, path: str) -> types.Command | None:
            target = view.graph.target(path, name)
            return _command(view, target) if target else None

        # The definition may have gone since. A lens without a command shows as an error.
        lens.command = await in_file(server, data.text("uri"), command) or types.Command("", "")
        return lens

    refresher = _Refresher(server)
    server.listeners.switches_changed.append(refresher.schedule)
    on_graph_change(server, refresher.schedule)


def lenses_of(view: View, path: str) -> list[types.CodeLens]:
    used = sorted(view.graph.most_used(_WIDELY_USED, path), key=lambda pair: pair[0].line)
    stats = view.graph.file_stats([path])[path]
    if stats.is_core:
        used.insert(0, (Target(path), stats.dependents or 0))
    is_eager = sum(count for _, count in used) <= _EAGER_DEPENDENTS
    return [
        types.CodeLens(
            view.name_range(target),
            _command(view, target) if is_eager else None,
            {"uri": view.uri(path), "name": target.name},
        )
        for target, _ in used
    ]


def _command(view: View, target: Target) -> types.Command:
    found = dependents_of(view.graph, target, view.graph.uses(target, possible=False))
    dependents = [each for each in found if not each.is_test]
    locations = [view.plain_location(use) for each in dependents for use in each.places]
    count = f"{len(dependents):,}{'+' if view.doubt else ''}"
    title = f"{count} dependent{'' if count == '1' else 's'}"
    arguments = [view.uri(target.path), view.name_range(target).start, locations]
    return types.Command(
        title if target.name else f"Core module · {title}", COMMAND, arguments=arguments
    )


class _Refresher:
    """Ask the client to fetch its lenses again, at a calm pace."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._is_waiting = False

    def schedule(self) -> None:
        workspace = self._server.client_capabilities.workspace
        is_supported = workspace and workspace.code_lens and workspace.code_lens.refresh_support
        if is_supported and not self._is_waiting:
            self._is_waiting = True
            self._server.spawn(self._refresh())

    async def _refresh(self) -> None:
        await asyncio.sleep(_REFRESH_SECONDS)
        self._is_waiting = False
        if any(self._server.documents):
            with suppress(JsonRpcException):
                await self._server.workspace_code_lens_refresh_async(None)
