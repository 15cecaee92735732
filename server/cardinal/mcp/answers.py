"""Ask the engine, and fit its answers to the tools' outputs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from cardinal.engine import (
    GRADES,
    Answer,
    Call,
    Dependent,
    DiffImpact,
    Engine,
    Impact,
    Pattern,
    PlacedCard,
    Result,
    Stage,
    Target,
    Use,
    needs_links,
)
from cardinal.errors import CardinalError, UsageError
from cardinal.mcp import shapes
from cardinal.mcp.workspace import Workspace

Item = TypeVar("Item")

_MAX_TEXT_CHARS = 160
_MAX_SIGNATURE_CHARS = 500


class Limit:
    """Cuts lists to a length, and remembers what each of them lost."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self.omitted: dict[str, int] = {}

    def __call__(self, name: str, items: Sequence[Item]) -> list[Item]:
        if len(items) > self._limit:
            self.omitted[name] = len(items) - self._limit
        return list(items[: self._limit])


def search(workspace: Workspace, asked: shapes.SearchInput) -> shapes.SearchOutput:
    def ask(engine: Engine) -> Answer:
        return engine.search(asked.query, asked.limit, details=["matches"])

    # No choice of files stands in for the links.
    if needs_links(asked.query):
        return _found(workspace.read("links", ask, query=asked.query))
    return _found(workspace.read("search", ask, is_hurried=True, query=asked.query))


def grep(workspace: Workspace, asked: shapes.GrepInput) -> shapes.GrepOutput:
    pattern = Pattern(asked.pattern, asked.regex, asked.ignore_case, asked.whole_word)
    stage: Stage = "links" if needs_links(asked.filters) else "text"
    found = workspace.read(stage, lambda engine: engine.grep(pattern, asked.filters, asked.limit))
    matches = [
        shapes.LineShape(file_path=m.path, line=m.line, name=m.definition or "", text=m.excerpt)
        for m in found.matches
    ]
    omitted = {"matches": found.total - len(matches)} if found.total > len(matches) else {}
    return shapes.GrepOutput(matches=matches, omitted=omitted, **gaps_of(found))


def similar(workspace: Workspace, asked: shapes.SimilarInput) -> shapes.SearchOutput:
    path, line, limit = workspace.path(asked.path), asked.line, asked.limit
    return _found(
        workspace.read("text", lambda e: e.similar(path, line, limit, details=["matches"]))
    )


def context(workspace: Workspace, asked: shapes.ContextInput) -> shapes.ContextOutput:
    packed = workspace.read("links", lambda engine: engine.context(asked.task, asked.budget))
    return shapes.ContextOutput(
        markdown=packed.text, tokens=packed.tokens, gaps=gaps_of(packed)["gaps"]
    )


def impact(workspace: Workspace, asked: shapes.ImpactInput) -> shapes.ImpactOutput:
    target, revision, limit = asked.target, asked.revision, Limit(asked.limit)
    if target and revision:
        raise UsageError("Give `target` or `revision`, not both.")
    if target:
        return _reach(workspace.read("links", lambda engine: engine.impact(target)), limit)
    return _reach(workspace.read("links", lambda e: e.diff_impact(revision or "HEAD")), limit)


def references(workspace: Workspace, asked: shapes.UsageInput) -> shapes.ReferencesOutput:
    under, limit = workspace.path(asked.under), Limit(asked.limit)
    found = workspace.read("links", lambda e: e.references(asked.target, under, with_text=True))
    ranked = sorted(found.uses, key=lambda use: (GRADES.index(use.grade), use.is_test))
    return shapes.ReferencesOutput(
        target=place_of(found.target),
        references=[use_of(use, found.texts[use]) for use in limit("references", ranked)],
        omitted=limit.omitted,
        **gaps_of(found),
    )


def calls(workspace: Workspace, asked: shapes.UsageInput) -> shapes.CallsOutput:
    under, limit = workspace.path(asked.under), Limit(asked.limit)
    found = workspace.read("links", lambda e: e.calls(asked.target, under, with_text=True))
    sites = [call.sites[0] for call in limit("callers", found.callers)]
    return shapes.CallsOutput(
        target=place_of(found.target),
        callers=[use_of(site, found.texts[site]) for site in sites],
        callees=[_callee(call) for call in limit("callees", found.callees)],
        omitted=limit.omitted,
        **gaps_of(found),
    )


def show_card(workspace: Workspace, asked: shapes.CardInput) -> shapes.CardOutput:
    from cardinal.engine import SavedCards

    shown = SavedCards(workspace.engine.root).show(asked.id)
    if (card := shown.card) is None:
        elsewhere = f"{shown.name} has no card here. Look in its own repository."
        raise CardinalError(shown.failure or elsewhere)
    attached = card.declaration
    return shapes.CardOutput(
        id=card.id,
        fields=shown.fields,
        place=shapes.PlaceShape(
            file_path=card.path,
            line=attached.line if attached else card.start_line,
            name=(attached and attached.name) or "",
        ),
        signature=_clipped(attached.signature, _MAX_SIGNATURE_CHARS) if attached else "",
    )


def check_cards(workspace: Workspace, asked: shapes.CheckInput) -> shapes.CheckOutput:
    report = workspace.engine.check([workspace.path(path) for path in asked.paths])
    limit = Limit(asked.limit)
    errors_first = sorted(report.findings, key=lambda finding: finding.severity != "error")
    return shapes.CheckOutput(
        ok=report.ok,
        cards=report.card_count,
        counts=report.counts,
        diagnostics=[
            shapes.Diagnostic(**each.to_json()) for each in limit("diagnostics", errors_first)
        ],
        omitted=limit.omitted,
    )


def status(workspace: Workspace, _: shapes.Input) -> shapes.StatusOutput:
    # It is asked for during a first index, so it must not wait for the end of that.
    found = workspace.read("text", lambda engine: engine.overview(), is_hurried=True)
    now = found.status
    return shapes.StatusOutput(
        root=str(workspace.root),
        state=now.state,
        files=now.files,
        definitions=now.definitions,
        pending_files=now.pending_files,
        pending_links=now.pending_links,
        pending_vectors=now.pending_vectors,
        **gaps_of(found, now.message),
    )


def gaps_of(result: Result, *remarks: str | None) -> dict[str, Any]:
    notes = dict.fromkeys([*result.notes, *filter(None, remarks)])
    return {"gaps": result.gaps_json(), "notes": list(notes)}


def _found(answer: Answer) -> shapes.SearchOutput:
    results = [
        shapes.Found(
            file_path=hit.path,
            line_start=hit.start_line,
            line_end=hit.end_line,
            symbol_type=hit.kind,
            qualified_name="" if hit.kind == "file" else _clipped(hit.qualified_name),
            purpose=hit.purpose,
            matches=[f"{number}: {_clipped(text)}" for number, text in hit.matches],
            is_core_module=hit.is_core,
            is_stale=hit.is_stale,
            cell=hit.cell.cell if hit.cell else 0,
            cell_line=hit.cell.line if hit.cell else 0,
            reason=hit.reason or "",
            is_apart=hit.is_apart,
        )
        for hit in answer.hits
    ]
    return shapes.SearchOutput(results=results, **gaps_of(answer, *answer.remarks, answer.caution))


def _reach(found: Impact | DiffImpact, limit: Limit) -> shapes.ImpactOutput:
    if isinstance(found, Impact):
        targets, own_uses, broken = [found.target], list(found.own_uses), []
    else:
        targets, own_uses, broken = [each.target for each in found.changes], [], list(found.broken)
    return shapes.ImpactOutput(
        targets=[place_of(target) for target in limit("targets", targets)],
        is_core_module=found.is_core_module,
        entry_points=[each.label for each in limit("entry_points", found.entry_points)],
        dependents=[_dependent(each) for each in limit("dependents", found.dependents)],
        own_uses=[use_of(use) for use in limit("own_uses", own_uses)],
        transitive=[each.path for each in limit("transitive", found.transitive)],
        dependencies=limit("dependencies", found.dependencies),
        tests=[
            shapes.AffectedTestShape(
                file_path=t.path, name=t.name, reason=t.why, likely=t.is_likely
            )
            for t in limit("tests", found.tests)
        ],
        commands=[each.text for each in limit("commands", found.run_plan.commands)],
        command_notes=found.run_plan.notes,
        docs=[shapes.PlaceShape(file_path=u.path, line=u.line) for u in limit("docs", found.docs)],
        cards=[_card(card) for card in limit("cards", found.cards)],
        related_cards=[_card(e.card, e.why) for e in limit("related_cards", found.related_cards)],
        broken=[use_of(use) for use in limit("broken", broken)],
        omitted=limit.omitted,
        **gaps_of(found, None if targets else "Nothing has changed."),
    )


def place_of(target: Target) -> shapes.PlaceShape:
    return shapes.PlaceShape(
        file_path=target.path, line=target.line if target.name else None, name=target.name
    )


def _card(card: PlacedCard, why: str = "") -> shapes.CardBrief:
    invariants, risks = list(card.invariants), list(card.risks)
    return shapes.CardBrief(id=card.id, role=card.role, invariants=invariants, risks=risks, why=why)


def _dependent(dependent: Dependent) -> shapes.UseShape:
    """At its first use that is more than an import."""
    use = dependent.best_uses[0]
    return shapes.UseShape(
        file_path=dependent.path,
        line=use.line if dependent.uses else None,
        name=use.owner,
        kind="mention" if dependent.grade == "mention" else "",
        certain=dependent.certain,
        is_test=dependent.is_test,
    )


def use_of(use: Use, text: str = "") -> shapes.UseShape:
    return shapes.UseShape(
        file_path=use.path,
        line=use.line,
        name=use.owner,
        kind=use.kind,
        certain=use.certain,
        is_test=use.is_test,
        text=text,
    )


def _callee(call: Call) -> shapes.UseShape:
    return shapes.UseShape(**dict(place_of(call.other)), certain=call.certain)


def _clipped(text: str, length: int = _MAX_TEXT_CHARS) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
