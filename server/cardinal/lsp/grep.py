"""Exact search, over all folders."""

from __future__ import annotations

from typing import Any

from lsprotocol import types

from cardinal.engine import LineMatch, Pattern
from cardinal.lsp import status
from cardinal.lsp.folders import Folder, joined_gaps
from cardinal.lsp.params import Params
from cardinal.lsp.server import Server

_DEFAULT_LIMIT = 2_000
_MAX_LIMIT = 100_000


def register(server: Server) -> None:
    @server.request("cardinal/grep")
    async def grep(values: Any) -> dict[str, Any]:
        params = Params(values)
        flags = params.flag("regex"), params.flag("ignoreCase"), params.flag("wholeWord")
        pattern = Pattern(params.text("pattern"), *flags)
        filters = params.text("filters") if params.has("filters") else ""
        limit = params.whole("limit", 1, _MAX_LIMIT, _DEFAULT_LIMIT)
        return await server.run(_reply, server, pattern, filters, limit)


def _reply(server: Server, pattern: Pattern, filters: str, limit: int) -> dict[str, Any]:
    folders = list(server.folders)
    state = status.to_json(status.overall(server.folders))
    answers = [(each, each.engine.grep(pattern, filters, limit)) for each in folders if each.engine]
    found = [(folder, match) for folder, answer in answers for match in answer.matches]
    # Where one folder lies in another, both find the same lines.
    once = {(folder.root / match.path, match.line): (folder, match) for folder, match in found}
    return {
        "matches": [_match_json(server, *each) for each in list(once.values())[:limit]],
        "total": sum(answer.total for _, answer in answers) - (len(found) - len(once)),
        "status": state,
        "gaps": joined_gaps(folders, [answer for _, answer in answers]).gaps_json(),
    }


def _match_json(server: Server, folder: Folder, match: LineMatch) -> dict[str, Any]:
    def position(column: int) -> types.Position:
        if match.text.isascii():
            return types.Position(match.line - 1, column)
        return server.lines(folder, match.path).position(match.line, column)

    ranges = [types.Range(position(start), position(end)) for start, end in match.spans]
    return {
        "location": {"uri": folder.uri_of(match.path), "range": ranges[0]},
        "ranges": ranges,
        "path": match.path,
        "folder": folder.name,
        "text": match.text,
        "kind": match.kind,
        "definition": match.definition,
    }
