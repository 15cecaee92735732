"""References and the call hierarchy. LSP cannot mark a guess, so both list only certain uses."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from lsprotocol import types

from cardinal.engine.usage import Call, callees, callers
from cardinal.graph.answers import Target
from cardinal.lsp.graph.view import View, in_file
from cardinal.lsp.params import Params
from cardinal.lsp.search import symbol_kind
from cardinal.lsp.server import Server

Row = TypeVar("Row")


def register(server: Server) -> None:
    async def references(params: types.ReferenceParams) -> list[types.Location]:
        def find(view: View, path: str) -> list[types.Location]:
            return references_at(view, path, params.position, params.context.include_declaration)

        if not server.switches.is_on("references"):
            return []
        return await in_file(server, params.text_document.uri, find) or []

    server.reference_sources.append(references)

    @server.request(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
    async def prepare(
        params: types.CallHierarchyPrepareParams,
    ) -> list[types.CallHierarchyItem] | None:
        def find(view: View, path: str) -> list[types.CallHierarchyItem] | None:
            hit = view.hit(path, params.position)
            if hit and hit.target.name and view.graph.coverage(hit.target.path) != "unsupported":
                return [_item(view, hit.target)]
            return None

        if not server.switches.is_on("callHierarchy"):
            return None
        return await in_file(server, params.text_document.uri, find)

    async def follow(
        item: types.CallHierarchyItem, rows: Callable[[View, Target], list[Row]]
    ) -> list[Row]:
        name = Params(item.data, "item.data.").text("name")

        def find(view: View, path: str) -> list[Row]:
            target = view.graph.target(path, name)
            return rows(view, target) if target else []

        return await in_file(server, item.uri, find) or []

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
    view: View, path: str, position: types.Position, with_declaration: bool
) -> list[types.Location]:
    hit = view.hit(path, position)
    if hit is None or hit.via == "file" or view.graph.coverage(hit.target.path) == "unsupported":
        return []
    declaration = types.Location(view.uri(hit.target.path), view.name_range(hit.target))
    uses = [view.location(use) for use in view.graph.uses(hit.target, possible=False)]
    return [declaration, *uses] if with_declaration else uses


def _incoming(view: View, target: Target) -> list[types.CallHierarchyIncomingCall]:
    return [
        types.CallHierarchyIncomingCall(_item(view, call.other), _sites(view, call))
        for call in callers(view.graph, target)
        if call.certain
    ]


def _outgoing(view: View, target: Target) -> list[types.CallHierarchyOutgoingCall]:
    return [
        types.CallHierarchyOutgoingCall(_item(view, call.other), _sites(view, call))
        for call in callees(view.graph, target)
        if call.certain
    ]


def _sites(view: View, call: Call) -> list[types.Range]:
    return [view.use_range(site) for site in call.sites if site.certain]


def _item(view: View, target: Target) -> types.CallHierarchyItem:
    name = view.name_range(target)
    whole = view.lines(target.path).range(target.lead_line, 0, target.end_line)
    return types.CallHierarchyItem(
        name=target.name or target.path.rpartition("/")[2],
        kind=symbol_kind(target.kind),
        uri=view.uri(target.path),
        range=whole,
        selection_range=name,
        detail=target.path,
        data={"name": target.name},
    )
