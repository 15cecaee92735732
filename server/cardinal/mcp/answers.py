"""Ask the engine, and fit its answers to the tools' outputs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from cardinal.engine import Engine
from cardinal.engine.caveats import graph_caveats, search_caveats
from cardinal.engine.diff_impact import DiffImpact
from cardinal.engine.impact import Dependent, Impact
from cardinal.engine.snapshots import Snapshot
from cardinal.errors import CardinalError, UsageError
from cardinal.graph.answers import Coverage, Target, Use
from cardinal.indexer.status import Status
from cardinal.mcp import shapes
from cardinal.mcp.workspace import Workspace
from cardinal.search.excerpts import matching_lines
from cardinal.search.results import Answer

Item = TypeVar("Item")

_MAX_TEXT_CHARS = 160
_MAX_SIGNATURE_CHARS = 500
_WEAK = "These matches are weak: nothing here resembles the query closely."
_UNSUPPORTED = "Cardinal cannot follow uses in this kind of file, so empty lists prove nothing."


class _Limit:
    """Cuts lists to a length, and remembers what each of them lost."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self.omitted: dict[str, int] = {}

    def __call__(self, name: str, items: Sequence[Item]) -> list[Item]:
        if len(items) > self._limit:
            self.omitted[name] = len(items) - self._limit
        return list(items[: self._limit])


def search(workspace: Workspace, asked: shapes.SearchInput) -> shapes.SearchOutput:
    def read(engine: Engine, status: Status) -> shapes.SearchOutput:
        return _found(engine, status, engine.search(asked.query, asked.limit))

    return workspace.read("text", read)


def similar(workspace: Workspace, asked: shapes.SimilarInput) -> shapes.SearchOutput:
    path = workspace.path(asked.path)

    def read(engine: Engine, status: Status) -> shapes.SearchOutput:
        return _found(engine, status, engine.similar(path, asked.line, asked.limit))

    return workspace.read("text", read)


def context(workspace: Workspace, asked: shapes.ContextInput) -> shapes.ContextOutput:
    packed = workspace.read("links", lambda engine, _: engine.context(asked.task, asked.budget))
    return shapes.ContextOutput(markdown=packed.text, tokens=packed.tokens)


def impact(workspace: Workspace, asked: shapes.ImpactInput) -> shapes.ImpactOutput:
    if asked.target and asked.revision:
        raise UsageError("Give `target` or `revision`, not both.")

    def read(engine: Engine, status: Status) -> shapes.ImpactOutput:
        if asked.target:
            return _reach(engine.impact(asked.target), status, _Limit(asked.limit))
        return _reach(engine.diff_impact(asked.revision or "HEAD"), status, _Limit(asked.limit))

    return workspace.read("links", read)


def references(workspace: Workspace, asked: shapes.UsageInput) -> shapes.ReferencesOutput:
    under, limit = workspace.path(asked.under), _Limit(asked.limit)

    def read(engine: Engine, status: Status) -> shapes.ReferencesOutput:
        found = engine.references(asked.target, under)
        ranked = sorted(found.uses, key=lambda use: (not use.certain, use.is_test))
        with engine.snapshot() as snapshot:
            line_of = _line_reader(snapshot)
            uses = [_use(use, line_of(use)) for use in limit("references", ranked)]
        return shapes.ReferencesOutput(
            target=_place(found.target),
            references=uses,
            omitted=limit.omitted,
            notes=_graph_notes(status, found.coverage),
        )

    return workspace.read("links", read)


def calls(workspace: Workspace, asked: shapes.UsageInput) -> shapes.CallsOutput:
    under, limit = workspace.path(asked.under), _Limit(asked.limit)

    def read(engine: Engine, status: Status) -> shapes.CallsOutput:
        found = engine.calls(asked.target, under)
        with engine.snapshot() as snapshot:
            line_of = _line_reader(snapshot)
            sites = [call.sites[0] for call in limit("callers", found.callers)]
            callers = [_use(site, line_of(site)) for site in sites]
        callees = [
            shapes.Use(**dict(_place(call.other)), certain=call.certain)
            for call in limit("callees", found.callees)
        ]
        return shapes.CallsOutput(
            target=_place(found.target),
            callers=callers,
            callees=callees,
            omitted=limit.omitted,
            notes=_graph_notes(status, found.coverage),
        )

    return workspace.read("links", read)


def show_card(workspace: Workspace, asked: shapes.CardInput) -> shapes.CardOutput:
    from cardinal.cards.loader import load_deck
    from cardinal.cards.navigation import records
    from cardinal.cards.navigation.graph import CardGraph

    lookup = CardGraph(load_deck(workspace.engine.root)).find(asked.id)
    if lookup.node is None:
        raise CardinalError(lookup.failure)
    if (card := lookup.node.card) is None:
        raise CardinalError(f"{lookup.node.key} has no card here. Look in its own repository.")
    attached = card.declaration
    return shapes.CardOutput(
        id=card.id,
        fields={key: value for key, value in records.fields_json(card).items() if key != "id"},
        place=shapes.Place(
            file_path=card.path,
            line=attached.line if attached else card.start_line,
            name=(attached and attached.name) or "",
        ),
        signature=_clipped(attached.signature, _MAX_SIGNATURE_CHARS) if attached else "",
    )


def check_cards(workspace: Workspace, asked: shapes.CheckInput) -> shapes.CheckOutput:
    from cardinal.cards.reports import finding_json

    report = workspace.engine.check([workspace.path(path) for path in asked.paths])
    limit = _Limit(asked.limit)
    errors_first = sorted(report.findings, key=lambda finding: finding.severity != "error")
    return shapes.CheckOutput(
        ok=report.ok,
        cards=report.card_count,
        counts=report.counts,
        diagnostics=[
            shapes.Diagnostic(**finding_json(each)) for each in limit("diagnostics", errors_first)
        ],
        omitted=limit.omitted,
    )


def status(workspace: Workspace, _: shapes.Input) -> shapes.StatusOutput:
    now = workspace.status()
    return shapes.StatusOutput(
        root=str(workspace.root),
        state=now.state,
        files=now.files,
        definitions=now.definitions,
        pending_files=now.pending_files,
        pending_links=now.pending_links,
        pending_vectors=now.pending_vectors,
        notes=list(dict.fromkeys([*search_caveats(now), *filter(None, [now.message])])),
    )


def _found(engine: Engine, status: Status, answer: Answer) -> shapes.SearchOutput:
    results = []
    with engine.snapshot() as snapshot:
        for hit in answer.hits:
            lines = matching_lines(snapshot.text(hit.path) or "", hit, answer.plan.terms)
            found = shapes.Found(
                file_path=hit.path,
                line_start=hit.start_line,
                line_end=hit.end_line,
                symbol_type=hit.kind,
                qualified_name="" if hit.kind == "file" else _clipped(hit.qualified_name),
                purpose=hit.purpose,
                matches=[f"{number}: {_clipped(text)}" for number, text in lines],
                is_core_module=hit.is_core,
                is_stale=hit.is_stale,
            )
            results.append(found)
    weak = [_WEAK] if answer.weak and results else []
    return shapes.SearchOutput(results=results, notes=search_caveats(status) + weak)


def _reach(found: Impact | DiffImpact, status: Status, limit: _Limit) -> shapes.ImpactOutput:
    notes = _graph_notes(status, found.coverage)
    if isinstance(found, Impact):
        targets, own_uses, broken = [found.target], list(found.own_uses), []
    else:
        targets, own_uses, broken = [each.target for each in found.changes], [], list(found.broken)
        if not found.changes and not found.unfollowed:
            notes.append("Nothing has changed.")
        if unfollowed := limit("unfollowed", found.unfollowed):
            notes.append(f"The effect of these changes cannot be followed: {', '.join(unfollowed)}")
    return shapes.ImpactOutput(
        targets=[_place(target) for target in limit("targets", targets)],
        is_core_module=found.is_core_module,
        dependents=[_dependent(each) for each in limit("dependents", found.dependents)],
        own_uses=[_use(use) for use in limit("own_uses", own_uses)],
        transitive=[each.path for each in limit("transitive", found.transitive)],
        dependencies=limit("dependencies", found.dependencies),
        tests=[shapes.Place(file_path=t.path, name=t.name) for t in limit("tests", found.tests)],
        docs=[shapes.Place(file_path=u.path, line=u.line) for u in limit("docs", found.docs)],
        cards=[
            shapes.CardBrief(id=card.id, role=card.role, invariants=list(card.invariants))
            for card in limit("cards", found.cards)
        ],
        broken=[_use(use) for use in limit("broken", broken)],
        omitted=limit.omitted,
        notes=notes,
    )


def _graph_notes(status: Status, coverage: Coverage) -> list[str]:
    if coverage == "unsupported":
        return [*graph_caveats(status), _UNSUPPORTED]
    # A file may have been saved since `status` was taken.
    return graph_caveats(status) or (graph_caveats(Status()) if coverage == "indexing" else [])


def _place(target: Target) -> shapes.Place:
    return shapes.Place(
        file_path=target.path, line=target.line if target.name else None, name=target.name
    )


def _dependent(dependent: Dependent) -> shapes.Use:
    """At its first use that is more than an import."""
    use = min(dependent.uses, key=lambda use: use.kind == "import", default=None)
    return shapes.Use(
        file_path=dependent.path,
        line=use.line if use else None,
        name=use.owner if use else "",
        certain=dependent.certain,
        is_test=dependent.is_test,
    )


def _use(use: Use, text: str = "") -> shapes.Use:
    return shapes.Use(
        file_path=use.path,
        line=use.line,
        name=use.owner,
        kind=use.kind,
        certain=use.certain,
        is_test=use.is_test,
        text=text,
    )


def _line_reader(snapshot: Snapshot) -> Callable[[Use], str]:
    lines_of = cache(lambda path: (snapshot.text(path) or "").split("\n"))
    return lambda use: _clipped("".join(lines_of(use.path)[use.line - 1 : use.line]).strip())


def _clipped(text: str, length: int = _MAX_TEXT_CHARS) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
