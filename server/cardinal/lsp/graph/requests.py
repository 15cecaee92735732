"""`cardinal/impact`, `cardinal/diffImpact`, `cardinal/graph` and `cardinal/coreModules`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from lsprotocol import types

from cardinal.engine.file_graph import file_graph
from cardinal.engine.impact import MAX_DEPTH, Reach, core_among, impact
from cardinal.errors import UsageError
from cardinal.graph.answers import Target, Use
from cardinal.lsp.graph.view import Json, View, in_file, in_folder
from cardinal.lsp.params import Params
from cardinal.lsp.server import Server
from cardinal.workspace.git import GitError

_LISTS = ("dependents", "transitive", "dependencies", "tests", "docs", "cards")


def register(server: Server) -> None:
    @server.request("cardinal/impact")
    async def impact_request(values: Any) -> Json:
        params = Params(values)
        position, enclosing, depth = params.position(), params.flag("enclosing"), _depth(params)

        def answer(view: View, path: str) -> Json:
            return impact_reply(view, _target(view, path, position, enclosing), depth)

        reply = await in_file(server, params.uri(), answer)
        return reply or _unknown("This file is not in a folder that Cardinal indexes.")

    @server.request("cardinal/diffImpact")
    async def diff_impact_request(values: Any) -> Json:
        params = Params(values)
        revision, depth = (
            params.text("revision") if params.has("revision") else "HEAD",
            _depth(params),
        )
        replies, reason = [], "Open a folder that is under git to see what its changes reach."
        for folder in server.folders:
            try:
                replies.append(
                    await in_folder(server, folder, lambda view: _diff_reply(view, revision, depth))
                )
            except GitError as error:
                reason = str(error)
        return _merged(replies) if replies else _unknown(reason)

    @server.request("cardinal/graph")
    async def graph_request(values: Any) -> Json:
        params = Params(values)
        place = server.folders.find(params.uri()) if params.has("textDocument") else None
        folder = place[0] if place else next(iter(server.folders), None)
        if folder is None:
            raise UsageError("No folder is open. Open one to see its graph.")
        return await in_folder(server, folder, _graph_reply)

    @server.request("cardinal/coreModules")
    async def core_modules_request(_: Any) -> list[Json]:
        folders = [folder for folder in server.folders if folder.engine]
        return [each for folder in folders for each in await in_folder(server, folder, _core_reply)]


def impact_reply(view: View, target: Target, depth: int | None) -> Json:
    if not view.snapshot.has_file(target.path):
        return _unknown(f"{view.doubt or 'This file is not in the index'}.")
    found = impact(view.snapshot, target, depth)
    reply = {**_reach(view, found, found.own_uses), "target": _named(view, target)}
    if found.coverage == "unsupported":
        reply.update(
            known=False, reason="Cardinal does not follow dependents of this kind of file."
        )
    return reply


def _depth(params: Params) -> int | None:
    return params.whole("depth", 1, MAX_DEPTH) if params.has("depth") else None


def _target(view: View, path: str, position: types.Position | None, enclosing: bool) -> Target:
    if position is None:
        return Target(path)
    hit = None if enclosing else view.hit(path, position)
    return hit.target if hit else view.graph.enclosing(path, position.line + 1)


def _diff_reply(view: View, revision: str, depth: int | None) -> Json:
    from cardinal.engine.diff_impact import diff_impact

    found = diff_impact(view.snapshot, view.folder.require_engine().worker, revision, depth)
    changed = []
    for change in found.changes:
        named = {**_named(view, change.target), "change": change.status}
        # What is gone has no place in the present text.
        changed.append({**named, "range": None} if change.status == "removed" else named)
    return {**_reach(view, found), "changed": changed}


def _graph_reply(view: View) -> Json:
    files = file_graph(view.snapshot)
    numbers = {file.path: number for number, file in enumerate(files)}
    return {
        "root": view.folder.shown.as_uri(),
        "known": view.doubt is None,
        "files": [
            {
                "path": file.path,
                "dependents": None if view.doubt and not file.dependents else file.dependents,
                "isCoreModule": file.is_core,
                "isTest": file.is_test,
            }
            for file in files
        ],
        "edges": [[numbers[file.path], numbers[each]] for file in files for each in file.imports],
    }


def _core_reply(view: View) -> list[Json]:
    return [
        {"uri": view.uri(core.path), "dependents": core.dependents, "reason": core.reason}
        for core in core_among(view.graph, view.graph.core_modules())
    ]


def _unknown(reason: str) -> Json:
    empty: Json = {name: [] for name in _LISTS}
    return {"known": False, "reason": reason, "isCoreModule": False, "coreReason": None, **empty}


def _merged(replies: list[Json]) -> Json:
    merged = {
        name: [row for each in replies for row in each[name]] for name in (*_LISTS, "changed")
    }
    merged["tests"].sort(key=lambda test: -test["confidence"])
    return {
        **merged,
        "known": all(each["known"] for each in replies),
        "reason": next((each["reason"] for each in replies if each["reason"]), None),
        "isCoreModule": any(each["isCoreModule"] for each in replies),
        "coreReason": next((each["coreReason"] for each in replies if each["coreReason"]), None),
    }


def _reach(view: View, reach: Reach, own_uses: Iterable[Use] = ()) -> Json:
    uses = [*(use for each in reach.dependents for use in each.places), *own_uses]
    core = set(view.graph.core_modules())
    tests = []
    for test in reach.tests:
        closest = view.graph.target(test.path, test.name) if test.name else None
        place = _name_place(view, closest) if closest else _place(view, test.path)
        why = {"name": test.name or None, "confidence": test.confidence, "reason": test.reason}
        tests.append({**place, **why})
    return {
        "known": view.doubt is None,
        "reason": view.doubt and f"{view.doubt}.",
        "isCoreModule": reach.is_core_module,
        "coreReason": reach.core[0].reason if reach.core else None,
        "dependents": [_use(view, use) for use in uses],
        "transitive": [
            {**_place(view, each.path), "depth": each.depth, "isCoreModule": each.path in core}
            for each in reach.transitive
        ],
        "dependencies": [_place(view, path) for path in reach.dependencies],
        "tests": tests,
        "docs": [_use_place(view, use) for use in reach.docs],
        "cards": [
            {**_place(view, c.path, c.line), "id": c.id, "role": c.role} for c in reach.cards
        ],
    }


def _place(view: View, path: str, line: int = 0, column: int = 0, end_column: int = 0) -> Json:
    span = view.plain_range(path, line, column, end_column) if line else None
    return {"uri": view.uri(path), "path": path, "range": span}


def _name_place(view: View, target: Target) -> Json:
    end = target.column + len(target.short_name)
    return _place(view, target.path, target.line, target.column, end)


def _use_place(view: View, use: Use) -> Json:
    return _place(view, use.path, use.line, use.column, use.end_column)


def _named(view: View, target: Target) -> Json:
    return {**_name_place(view, target), "name": target.name or target.path, "kind": target.kind}


def _use(view: View, use: Use) -> Json:
    row = _use_place(view, use)
    row.update(certain=use.certain, isTest=use.is_test, kind=use.kind, container=use.owner or None)
    return row
