"""One list of references, from every feature that knows of some."""

from __future__ import annotations

import asyncio

from lsprotocol import types

from cardinal.lsp.server import Server


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_REFERENCES)
    async def references(params: types.ReferenceParams) -> list[types.Location]:
        found = await asyncio.gather(*(source(params) for source in server.reference_sources))
        return [location for locations in found for location in locations]
