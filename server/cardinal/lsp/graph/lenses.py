"""A lens on a core file and on each widely used definition, which opens the list of uses."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from cardinal.engine import Lens
from cardinal.errors import CardinalError
from cardinal.lsp.graph.coordinates import Coordinates, in_file, on_graph_change
from cardinal.lsp.params import Params
from cardinal.lsp.server import Server

COMMAND = "cardinal.showDependents"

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
        found = await in_file(server, data.text("uri"), lambda at, path: lenses_of(at, path, name))
        # The definition may have gone since. A lens without a command shows as an error.
        lens.command = found[0].command if found else types.Command("", "")
        return lens

    refresher = _Refresher(server)
    server.listeners.switches_changed.append(refresher.schedule)
    on_graph_change(server, refresher.schedule)


def lenses_of(at: Coordinates, path: str, name: str | None = None) -> list[types.CodeLens]:
    found = at.engine.lenses(path, name)
    return [
        types.CodeLens(
            at.name_range(lens.target),
            _command(at, lens, found.known),
            {"uri": at.uri(path), "name": lens.target.name, "gaps": found.gaps_json()},
        )
        for lens in found.lenses
    ]


def _command(at: Coordinates, lens: Lens, is_known: bool) -> types.Command | None:
    if lens.dependents is None:
        return None
    target = lens.target
    locations = [at.plain_location(use) for each in lens.dependents for use in each.places]
    count = f"{len(lens.dependents):,}{'' if is_known else '+'}"
    title = f"{count} dependent{'' if count == '1' else 's'}"
    arguments = [at.uri(target.path), at.name_range(target).start, locations]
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
