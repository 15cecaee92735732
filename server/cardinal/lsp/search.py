"""Search, similar code and workspace symbols, over all folders."""

from __future__ import annotations

import asyncio
import gc
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from lsprotocol import types

from cardinal.engine import MAX_RESULTS, Answer, Engine, Hit, check_query
from cardinal.errors import CardinalError, UsageError
from cardinal.lsp import status
from cardinal.lsp.documents import Document
from cardinal.lsp.folders import Folder, joined_gaps
from cardinal.lsp.params import Params
from cardinal.lsp.positions import PLAIN_CHAR_BYTES, cell_json
from cardinal.lsp.server import Server

_DEFAULT_LIMIT = 20
_SYMBOL_LIMIT = 100
# A warm-up takes up to 50 MB and about half a second.
_WARM_FOLDERS = 2
_WARM_UP_SECONDS = 1.0
_SYMBOL_KINDS = {
    "function": types.SymbolKind.Function,
    "method": types.SymbolKind.Method,
    "class": types.SymbolKind.Class,
    "interface": types.SymbolKind.Interface,
    "trait": types.SymbolKind.Interface,
    "struct": types.SymbolKind.Struct,
    "table": types.SymbolKind.Struct,
    "enum": types.SymbolKind.Enum,
    "type": types.SymbolKind.TypeParameter,
    "module": types.SymbolKind.Module,
    "constant": types.SymbolKind.Constant,
    "variable": types.SymbolKind.Variable,
    "field": types.SymbolKind.Field,
    "property": types.SymbolKind.Property,
    "enum_member": types.SymbolKind.EnumMember,
}


def symbol_kind(kind: str) -> types.SymbolKind:
    return _SYMBOL_KINDS.get(
        kind, types.SymbolKind.File if kind == "file" else types.SymbolKind.Function
    )


def register(server: Server) -> None:
    warm_ups: WeakKeyDictionary[Engine, asyncio.Task[None]] = WeakKeyDictionary()

    def warm_up(folder: Folder) -> None:
        """The first search loads code and entries, which the user need not wait for."""
        engine, has_room = folder.engine, len(warm_ups) < _WARM_FOLDERS
        is_read = folder.status.state in ("embedding", "ready")
        if engine and has_room and is_read and engine not in warm_ups:
            warm_ups[engine] = server.spawn(_warm_up(server, engine))

    server.listeners.status_changed.append(warm_up)

    @server.request("workspace/semanticSearch")
    async def search(values: Any) -> dict[str, Any]:
        params = Params(values)
        query, threshold = params.text("query"), params.fraction("threshold")
        limit = params.whole("limit", 1, MAX_RESULTS, _DEFAULT_LIMIT)
        check_query(query)
        # Beside a warm-up, it would load the same things, and each would hold up the other.
        if running := [task for task in warm_ups.values() if not task.done()]:
            await asyncio.wait(running, timeout=_WARM_UP_SECONDS)

        untitled = server.documents.untitled()
        drafts = {path: document.text for path, document in untitled.items()}
        first = next((folder.engine for folder in server.folders if folder.engine), None)

        def ask(engine: Engine) -> Answer:
            own = drafts if engine is first else None
            return engine.search(query, limit, threshold, explain=False, drafts=own)

        return await server.run(_reply, server, list(server.folders), ask, limit, untitled)

    @server.request("cardinal/similar")
    async def similar(values: Any) -> dict[str, Any]:
        params = Params(values)
        place, position = server.folders.find(params.uri()), params.position()
        limit = params.whole("limit", 1, MAX_RESULTS, _DEFAULT_LIMIT)
        if place is None:
            raise UsageError("That file is not in a workspace folder.")
        folder, path = place
        engine, line = folder.require_engine(), position.line + 1 if position else None

        def ask(engine: Engine) -> Answer:
            return engine.similar(path, line, limit)

        reply = await server.run(_reply, server, [folder], ask, limit, {})
        subject = await server.run(engine.enclosing, path, line) if line else None
        return {**reply, "subject": subject.name or None if subject else None}

    @server.request(types.WORKSPACE_SYMBOL)
    async def symbols(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        if not server.switches.is_on("workspaceSymbols") or not params.query.strip():
            return []
        return await server.run(_symbols, server, params.query)


async def _warm_up(server: Server, engine: Engine) -> None:
    with suppress(CardinalError):
        await server.run(engine.warm_up)
    # What is loaded by now stays for good, and a full collection would pause to go through it.
    gc.freeze()


def _reply(
    server: Server,
    folders: list[Folder],
    ask: Callable[[Engine], Answer],
    limit: int,
    untitled: Mapping[str, Document],
) -> dict[str, Any]:
    # Taken first, so that an answer from an unfinished index is never labelled complete.
    state = status.to_json(status.overall(server.folders))
    answers = [(folder, ask(folder.engine)) for folder in folders if folder.engine]
    hits = _merge((folder, hit) for folder, answer in answers for hit in answer.hits)[:limit]
    return {
        "results": [_result(server, folder, hit, untitled.get(hit.path)) for folder, hit in hits],
        "semantic": any(answer.semantic for _, answer in answers),
        "weak": bool(hits) and all(answer.weak for _, answer in answers if answer.hits),
        "remarks": list(dict.fromkeys(r for _, answer in answers for r in answer.remarks)),
        "status": state,
        "gaps": joined_gaps(folders, [answer for _, answer in answers]).gaps_json(),
    }


def _merge(hits: Iterable[tuple[Folder, Hit]]) -> list[tuple[Folder, Hit]]:
    """Best first. Where one folder lies in another, both find the same code, and one is kept."""
    unique: dict[tuple[object, int, str], tuple[Folder, Hit]] = {}
    for folder, hit in sorted(hits, key=lambda pair: (pair[1].is_apart, -pair[1].score)):
        unique.setdefault((folder.root / hit.path, hit.start_line, hit.name), (folder, hit))
    return list(unique.values())


def _result(server: Server, folder: Folder, hit: Hit, draft: Document | None) -> dict[str, Any]:
    whole, name = _ranges(server, folder, hit, draft)
    return {
        "location": {"uri": draft.uri if draft else folder.uri_of(hit.path), "range": whole},
        "selectionRange": name,
        "path": hit.path,
        "folder": "" if draft else folder.name,
        "name": hit.name,
        "qualifiedName": hit.qualified_name,
        "kind": hit.kind,
        "purpose": hit.purpose,
        "score": hit.score,
        "similarity": hit.similarity,
        "dependentsCount": hit.dependents,
        "ownDependentsCount": hit.own_dependents,
        "graphDepth": hit.depth,
        "isCoreModule": hit.is_core,
        "isStale": hit.is_stale,
        **cell_json(hit.cell, server.documents.encoding),
        "reason": hit.reason,
        "isApart": hit.is_apart,
    }


def _ranges(
    server: Server, folder: Folder, hit: Hit, draft: Document | None = None
) -> tuple[types.Range, types.Range]:
    is_plain = hit.char_bytes <= PLAIN_CHAR_BYTES[server.documents.encoding]
    lines = None if is_plain else draft.lines if draft else server.lines(folder, hit.path)
    place = lines.position if lines else _plain_position
    start = place(hit.start_line, hit.start_column)
    name = types.Range(start, start)
    if hit.reason_line and hit.reason_line > hit.name_line:
        name = types.Range(*[types.Position(hit.reason_line - 1, 0)] * 2)
    elif hit.name_end_column > hit.name_column:
        name = types.Range(
            place(hit.name_line, hit.name_column), place(hit.name_line, hit.name_end_column)
        )
    return types.Range(start, place(hit.end_line, hit.end_column)), name


def _plain_position(line: int, column: int) -> types.Position:
    return types.Position(line - 1, column)


def _symbols(server: Server, query: str) -> list[types.SymbolInformation]:
    found = (
        (folder, hit)
        for folder in server.folders
        if folder.engine
        for hit in folder.engine.symbols(query, _SYMBOL_LIMIT, partial=True).hits
    )
    return [
        types.SymbolInformation(
            name=hit.name,
            kind=symbol_kind(hit.kind),
            location=types.Location(folder.uri_of(hit.path), _ranges(server, folder, hit)[0]),
            container_name=hit.qualified_name.removesuffix(hit.name).rstrip(".") or None,
        )
        for folder, hit in _merge(found)[:_SYMBOL_LIMIT]
    ]
