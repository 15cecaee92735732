"""References and the call hierarchy. LSP cannot mark a guess, so both list only certain uses."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from lsprotocol import types

from cardinal.engine import Call, Target
from cardinal.lsp.graph.coordinates import Coordinates, in_file
from cardinal.lsp.params import Params
from cardinal.lsp.search import symbol_kind
from cardinal.lsp.server import Server

Row = TypeVar("Row")


def register(server: Server) -> None:
    async def references(params: types.ReferenceParams) -> list[types.Location]:
        def find(at: Coordinates, path: str) -> list[types.Location]:
            return references_at(at, path, params.position, params.context.include_declaration)

        if not server.switches.is_on("references"):
            return []
        return await in_file(server, params.text_document.uri, find) or []

    server.reference_sources.append(references)

    @server.request(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
    async def prepare(
        params: types.CallHierarchyPrepareParams,
    ) -> list[types.CallHierarchyItem] | None:
        def find(at: Coordinates, path: str) -> list[types.CallHierarchyItem] | None:
            hit = at.engine.occurrence_at(at.cursor(path, params.position))
            return [_item(at, hit.target)] if hit and hit.target.name else None

        if not server.switches.is_on("callHierarchy"):
            return None
        return await in_file(server, params.text_document.uri, find)

    async def follow(
        item: types.CallHierarchyItem, rows: Callable[[Coordinates, Target], list[Row]]
    ) -> list[Row]:
        name = Params(item.data, "item.data.").text("name")
        return await in_file(server, item.uri, lambda at, path: rows(at, Target(path, name))) or []

    @server.request(types.CALL_HIERARCHY_INCOMING_CALLS)
    async def incoming(
        params: types.CallHierarchyIncomingCallsParams,
    ) -> list[types.CallHierarchyIncomingCall]:
        return await follow(params.item, _incoming)

    @server.request(types.CALL_HIERARCHY_OUTGOING_CALLS)
    async def outgoing(
        params: types.CallHierarchyOutgoingCallsParams,
    ) -> list[types.CallHierarchyOutgoingCall]:
        return await follow(params.item, _outgoing)


def references_at(
    at: Coordinates, path: str, position: types.Position, with_declaration: bool
) -> list[types.Location]:
    hit = at.engine.occurrence_at(at.cursor(path, position))
    if hit is None or hit.via == "file":
        return []
    declaration = types.Location(at.uri(hit.target.path), at.name_range(hit.target))
    uses = [at.location(use) for use in at.engine.references(hit.target).uses if use.certain]
    return [declaration, *uses] if with_declaration else uses


def _incoming(at: Coordinates, target: Target) -> list[types.CallHierarchyIncomingCall]:
    return [
        types.CallHierarchyIncomingCall(_item(at, call.other), _sites(at, call))
        for call in at.engine.calls(target).callers
        if call.certain
    ]


def _outgoing(at: Coordinates, target: Target) -> list[types.CallHierarchyOutgoingCall]:
    return [
        types.CallHierarchyOutgoingCall(_item(at, call.other), _sites(at, call))
        for call in at.engine.calls(target).callees
        if call.certain
    ]


def _sites(at: Coordinates, call: Call) -> list[types.Range]:
    return [at.use_range(site) for site in call.sites if site.certain]


def _item(at: Coordinates, target: Target) -> types.CallHierarchyItem:
    name = at.name_range(target)
    whole = at.lines(target.path).range(target.lead_line, 0, target.end_line)
    return types.CallHierarchyItem(
        name=target.name or target.path.rpartition("/")[2],
        kind=symbol_kind(target.kind),
        uri=at.uri(target.path),
        range=whole,
        selection_range=name,
        detail=target.path,
        data={"name": target.name},
    )
