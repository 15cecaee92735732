"""Semantic tokens for cards, in editors that have no grammar for them.

VS Code takes a file's tokens from one server only, so the extension leaves these unasked.
"""

from __future__ import annotations

from lsprotocol import types

from cardinal.lsp.cards.followers import CardFollowers
from cardinal.lsp.server import Server

_TOKEN_TYPES = {"header": "keyword", "key": "property", "id": "namespace", "word": "enumMember"}
_INDEXES = {part: index for index, part in enumerate(_TOKEN_TYPES)}


def register(server: Server, followers: CardFollowers) -> None:
    legend = types.SemanticTokensLegend(list(_TOKEN_TYPES.values()), [])

    @server.request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, legend)
    async def tokens(params: types.SemanticTokensParams) -> types.SemanticTokens | None:
        found = await followers.current(params.text_document.uri)
        if found is None:
            return None
        here, path = found
        data: list[int] = []
        previous = types.Position(0, 0)
        for span, part in here.cards.highlights(path):
            covered = here.range(path, span)
            start = covered.start
            origin = previous.character if start.line == previous.line else 0
            data += [start.line - previous.line, start.character - origin]
            data += [covered.end.character - start.character, _INDEXES[part], 0]
            previous = start
        return types.SemanticTokens(data)
