"""The tools that look at a whole project: routes, unused code, cycles and chains of calls."""

from __future__ import annotations

from pydantic import Field

from cardinal.mcp import shapes
from cardinal.mcp.answers import Limit, gaps_of, place_of, use_of
from cardinal.mcp.workspace import Workspace


class RoutesInput(shapes.FolderInput):
    url: shapes.Name | None = Field(
        default=None, description="Such as POST /issues/42; omit for all"
    )


class RouteShape(shapes.PlaceShape):
    names: list[str] = Field(default=[])
    handler: shapes.PlaceShape | None = None


class RoutesOutput(shapes.CutOutput):
    routes: list[RouteShape]


class UnsureShape(shapes.PlaceShape):
    caveat: str


class UnusedOutput(shapes.CutOutput):
    unused: list[shapes.PlaceShape]
    unsure: list[UnsureShape] = Field(default=[], description="No use was found, but one may exist")


class CycleShape(shapes.OutputPart):
    size: int
    example: list[str] = Field(description="Each imports the next, and the last the first")


class CyclesOutput(shapes.CutOutput):
    cycles: list[CycleShape]


class ChainInput(shapes.Input):
    start: shapes.Name
    end: shapes.Name


class ChainOutput(shapes.Output):
    calls: list[shapes.UseShape] = Field(description="Each call's site, from start to end")
    end: shapes.PlaceShape


def routes(workspace: Workspace, asked: RoutesInput) -> RoutesOutput:
    under, limit = workspace.path(asked.under), Limit(asked.limit)
    found = workspace.read("links", lambda engine: engine.routes(asked.url, under))
    listed = [
        RouteShape(
            **dict(place_of(each.key)),
            names=list(each.names),
            handler=place_of(each.holder) if each.holder else None,
        )
        for each in limit("routes", found.routes)
    ]
    return RoutesOutput(routes=listed, omitted=limit.omitted, **gaps_of(found))


def unused(workspace: Workspace, asked: shapes.FolderInput) -> UnusedOutput:
    under, limit = workspace.path(asked.under), Limit(asked.limit)
    found = workspace.read("links", lambda engine: engine.unused(under))
    return UnusedOutput(
        unused=[place_of(each) for each in limit("unused", found.definitions)],
        unsure=[
            UnsureShape(**dict(place_of(each.target)), caveat=each.caveat)
            for each in limit("unsure", found.unsure)
        ],
        omitted=limit.omitted,
        **gaps_of(found),
    )


def cycles(workspace: Workspace, asked: shapes.FolderInput) -> CyclesOutput:
    under, limit = workspace.path(asked.under), Limit(asked.limit)
    found = workspace.read("links", lambda engine: engine.cycles(under))
    listed = [
        CycleShape(size=len(each.files), example=list(each.example))
        for each in limit("cycles", found.cycles)
    ]
    return CyclesOutput(cycles=listed, omitted=limit.omitted, **gaps_of(found))


def call_chain(workspace: Workspace, asked: ChainInput) -> ChainOutput:
    found = workspace.read("links", lambda engine: engine.call_chain(asked.start, asked.end))
    return ChainOutput(
        calls=[use_of(step.site) for step in found.steps],
        end=place_of(found.steps[-1].callee if found.steps else found.end),
        **gaps_of(found),
    )
