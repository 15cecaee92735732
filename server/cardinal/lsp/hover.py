"""One hover, made of the sections that features have for a position."""

from __future__ import annotations

import asyncio

from lsprotocol import types

from cardinal.lsp.markdown import to_plain
from cardinal.lsp.server import Server


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        if not server.switches.is_on("hover"):
            return None
        asked = (each(params.text_document.uri, params.position) for each in server.hover_sections)
        sections = [section for section in await asyncio.gather(*asked) if section]
        if not sections:
            return None
        text = "\n\n---\n\n".join(section for section, _ in sections)
        covered = next((span for _, span in sections if span), None)
        if _wants_plain_text(server):
            return types.Hover(
                types.MarkupContent(types.MarkupKind.PlainText, to_plain(text)), covered
            )
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), covered)


def _wants_plain_text(server: Server) -> bool:
    """A client lists formats by preference. One that lists none gets Markdown."""
    documents = server.client_capabilities.text_document
    formats = documents.hover.content_format if documents and documents.hover else None
    return bool(formats and formats[0] == types.MarkupKind.PlainText)
