"""`cardinal/impact`, `cardinal/diffImpact`, `cardinal/graph` and `cardinal/coreModules`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from lsprotocol import types

from cardinal.engine import (
    MAX_DEPTH,
    OUTSIDE_FOLDERS,
    Cursor,
    Gap,
    GitError,
    PlacedCard,
    Reach,
    Result,
    RunnerCommand,
    Target,
    Use,
    git_folder,
)
from cardinal.errors import UsageError
from cardinal.lsp.folders import joined_gaps
from cardinal.lsp.graph.coordinates import Coordinates, Json, in_file, in_folder
from cardinal.lsp.params import Params
from cardinal.lsp.server import Server

_LISTS = (
    *("dependents", "transitive", "dependencies", "docs", "cards", "relatedCards"),
    *("tests", "commands", "commandNotes", "entryPoints"),
)
_NO_FOLDER = Gap("unsupported", "Open a folder that is under git to see what its changes reach.")


def register(server: Server) -> None:
    @server.request("cardinal/impact")
    async def impact_request(values: Any) -> Json:
        params = Params(values)
        position, enclosing, depth = params.position(), params.flag("enclosing"), _depth(params)

        def answer(at: Coordinates, path: str) -> Json:
            found = at.engine.impact(_subject(at, path, position, enclosing), depth)
            return {**_reach(at, found, found.own_uses), "target": _named(at, found.target)}

        reply = await in_file(server, params.uri(), answer)
        return reply or _unknown(OUTSIDE_FOLDERS)

    @server.request("cardinal/diffImpact")
    async def diff_impact_request(values: Any) -> Json:
        params = Params(values)
        revision, depth = (
            params.text("revision") if params.has("revision") else "HEAD",
            _depth(params),
        )
        replies, failures = [], []
        for folder in server.folders:
            try:
                replies.append(
                    await in_folder(server, folder, lambda at: _diff_reply(at, revision, depth))
                )
            except GitError as error:
                failures.append(Gap("unsupported", str(error)))
        return (
            _merged(server, replies, failures) if replies else _unknown(*failures or [_NO_FOLDER])
        )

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


def _depth(params: Params) -> int | None:
    return params.whole("depth", 1, MAX_DEPTH) if params.has("depth") else None


def _subject(
    at: Coordinates, path: str, position: types.Position | None, enclosing: bool
) -> Target | Cursor:
    if position is None:
        return Target(path)
    return Cursor(path, position.line + 1) if enclosing else at.cursor(path, position)


def _diff_reply(at: Coordinates, revision: str, depth: int | None) -> tuple[Result, Json]:
    found = at.engine.diff_impact(revision, depth)
    changed = []
    for change in found.changes:
        named = {**_named(at, change.target), "change": change.status}
        # What is gone has no place in the present text.
        changed.append({**named, "range": None} if change.status == "removed" else named)
    broken = [
        {**_use(at, use), "target": {"uri": at.uri(use.target_path), "name": use.target_name}}
        for use in sorted(found.broken, key=lambda use: (use.kind == "citation", use.is_test))
    ]
    own = {
        "changed": changed,
        "broken": broken,
        "gitFolders": [git_folder(at.folder.root).as_uri()],
    }
    return found, {**_reach(at, found), **own}


def _graph_reply(at: Coordinates) -> Json:
    found = at.engine.file_graph()
    files = found.files
    numbers = {file.path: number for number, file in enumerate(files)}
    return {
        "root": at.folder.shown.as_uri(),
        "known": found.known,
        "gaps": found.gaps_json(),
        "files": [
            {
                "path": file.path,
                "dependents": file.dependents,
                "isCoreModule": file.is_core,
                "isTest": file.is_test,
                "role": file.role,
            }
            for file in files
        ],
        "edges": [[numbers[file.path], numbers[each]] for file in files for each in file.imports],
        "uses": [[numbers[file.path], numbers[each]] for file in files for each in file.uses],
    }


def _core_reply(at: Coordinates) -> list[Json]:
    found = at.engine.core_modules()
    gaps = found.gaps_json()
    return [
        {
            "uri": at.uri(core.path),
            "dependents": core.dependents,
            "reason": core.reason,
            "gaps": gaps,
        }
        for core in found.modules
    ]


def _gaps(result: Result) -> Json:
    return {"known": result.known, "reason": result.reason, "gaps": result.gaps_json()}


def _unknown(*gaps: Gap) -> Json:
    empty: Json = {name: [] for name in _LISTS}
    return {**_gaps(Result(gaps=gaps)), "isCoreModule": False, "coreReason": None, **empty}


def _merged(server: Server, answers: list[tuple[Result, Json]], failures: list[Gap]) -> Json:
    replies = [reply for _, reply in answers]
    merged = {
        name: [row for each in replies for row in each[name]]
        for name in (*_LISTS, "changed", "broken", "gitFolders")
    }
    merged["tests"].sort(key=lambda test: -test["confidence"])
    results = [*(result for result, _ in answers), Result(gaps=tuple(failures))]
    return {
        **merged,
        **_gaps(joined_gaps(server.folders, results)),
        "isCoreModule": any(each["isCoreModule"] for each in replies),
        "coreReason": next((each["coreReason"] for each in replies if each["coreReason"]), None),
    }


def _reach(at: Coordinates, reach: Reach, own_uses: Iterable[Use] = ()) -> Json:
    uses = [*(use for each in reach.dependents for use in each.places), *own_uses]
    core, cases = reach.transitive_core, {case.path: case for case in reach.test_cases}
    tests = []
    for test in reach.tests:
        closest = cases.get(test.path)
        place = _name_place(at, closest) if closest else _place(at, test.path)
        why = {"name": test.name or None, "confidence": test.confidence, "reason": test.reason}
        why |= {"why": test.why, "likely": test.is_likely}
        alone = reach.run_plan.by_test.get(test.path)
        tests.append({**place, **why, "command": alone and _command(at, alone)})
    return {
        **_gaps(reach),
        "isCoreModule": reach.is_core_module,
        "coreReason": reach.core[0].reason if reach.core else None,
        "dependents": [_use(at, use) for use in uses],
        "transitive": [
            {**_place(at, each.path), "depth": each.depth, "isCoreModule": each.path in core}
            for each in reach.transitive
        ],
        "entryPoints": [_named(at, each.key) for each in reach.entry_points],
        "dependencies": [_place(at, path) for path in reach.dependencies],
        "tests": tests,
        "commands": [_command(at, each) for each in reach.run_plan.commands],
        "commandNotes": reach.run_plan.notes,
        "docs": [_use_place(at, use) for use in reach.docs],
        "cards": [_card(at, card) for card in reach.cards],
        "relatedCards": [
            {
                **_card(at, each.card, each.reason != "removed"),
                "reason": each.reason,
                "why": each.why,
            }
            for each in reach.related_cards
        ],
    }


def _card(at: Coordinates, card: PlacedCard, is_there: bool = True) -> Json:
    return {
        **_place(at, card.path, card.line if is_there else 0),
        "id": card.id,
        "role": card.role,
        "invariants": list(card.invariants),
        "risks": list(card.risks),
    }


def _command(at: Coordinates, command: RunnerCommand) -> Json:
    return {
        "runner": command.runner,
        "folder": (at.folder.shown / command.folder).as_uri(),
        "arguments": list(command.arguments),
        "environment": [list(pair) for pair in command.environment],
        "text": command.text,
    }


def _place(at: Coordinates, path: str, line: int = 0, column: int = 0, end_column: int = 0) -> Json:
    span = at.plain_range(path, line, column, end_column) if line else None
    return {"uri": at.uri(path), "path": path, "range": span, **at.cell(path, line, column)}


def _name_place(at: Coordinates, target: Target) -> Json:
    end = target.column + len(target.short_name)
    return _place(at, target.path, target.line, target.column, end)


def _use_place(at: Coordinates, use: Use) -> Json:
    return _place(at, use.path, use.line, use.column, use.end_column)


def _named(at: Coordinates, target: Target) -> Json:
    return {**_name_place(at, target), "name": target.name or target.path, "kind": target.kind}


def _use(at: Coordinates, use: Use) -> Json:
    row = _use_place(at, use)
    row.update(certain=use.certain, isTest=use.is_test, kind=use.kind, container=use.owner or None)
    return row
