"""Print hits, for `search`, `similar` and `sym`."""

from __future__ import annotations

import argparse
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from cardinal.cli.options import fraction, whole_number
from cardinal.cli.output import counted, paint, plain, print_json, warn
from cardinal.engine import Engine
from cardinal.indexer.status import Stage, Status
from cardinal.search.excerpts import matching_lines
from cardinal.search.limits import MAX_RESULTS
from cardinal.search.results import Answer, Hit

_RELATED = 3
_PIPED_WIDTH = 200


@dataclass(slots=True)
class Row:
    hit: Hit
    lines: Sequence[tuple[int, str]] = ()
    # Paths under `tests` and `docs`, where they were asked for.
    related: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Report:
    answer: Answer
    rows: Sequence[Row]
    status: Status
    model: str | None


def add_result_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--top",
        type=whole_number(1, MAX_RESULTS),
        default=10,
        metavar="N",
        help="how many results (default: 10)",
    )
    parser.add_argument(
        "--threshold", type=fraction, metavar="X", help="leave out hits whose similarity is below X"
    )
    parser.add_argument("--wait", action="store_true", help="wait until every vector is in")
    parser.add_argument(
        "--explain", action="store_true", help="show the plan and each signal's share"
    )
    parser.add_argument("--with-tests", action="store_true", help="add each hit's likeliest tests")
    parser.add_argument(
        "--with-docs", action="store_true", help="add the docs that mention each hit"
    )


def stage_for(args: argparse.Namespace) -> Stage:
    return "vectors" if args.wait else "links" if args.with_tests or args.with_docs else "text"


def report_on(engine: Engine, answer: Answer, args: argparse.Namespace) -> Report:
    rows = []
    with engine.snapshot() as snapshot:
        graph = snapshot.graph
        for hit in answer.hits:
            row = Row(hit, matching_lines(snapshot.text(hit.path) or "", hit, answer.plan.terms))
            if args.with_tests or args.with_docs:
                target = graph.target(hit.path, hit.qualified_name) or graph.target(hit.path)
            if args.with_tests:
                row.related["tests"] = (
                    [test.path for test in graph.tests([target]).tests] if target else []
                )
            if args.with_docs:
                mentions = graph.docs(target) if target else []
                row.related["docs"] = list(dict.fromkeys(mention.path for mention in mentions))
            rows.append(row)
    model = engine.user.model
    return Report(answer, rows, engine.status, model.name if model else None)


def print_report(report: Report, args: argparse.Namespace) -> None:
    if args.json:
        print_json(_report_json(report, args.explain))
        return
    if args.explain:
        _print_plan(report)
    for row in report.rows:
        print_row(row, args.explain)
        print()
    for note in _notes(report, args):
        warn(note)


def hit_json(hit: Hit) -> dict[str, Any]:
    return {
        "id": hit.id,
        "type": "file" if hit.kind == "file" else "symbol",
        "file_path": hit.path,
        "symbol_name": None if hit.kind == "file" else hit.name,
        "qualified_name": None if hit.kind == "file" else hit.qualified_name,
        "symbol_type": hit.kind,
        "signature": hit.signature,
        "language": hit.language,
        "role": hit.role,
        "line_start": hit.start_line,
        "line_end": hit.end_line,
        "purpose": hit.purpose,
        "score": hit.score,
        "similarity_score": hit.similarity,
        "graph_depth": hit.depth,
        "dependents_count": hit.dependents,
        "is_core_module": hit.is_core,
        "is_stale": hit.is_stale,
    }


def print_row(row: Row, explain: bool = False) -> None:
    hit = row.hit
    name = "file" if hit.kind == "file" else f"{hit.kind} {hit.qualified_name}"
    heading = [paint(f"{hit.path}:{hit.start_line}", "cyan"), paint(name, "bold")]
    if hit.is_core:
        heading.append(paint(f"[core, {counted(hit.dependents or 0, 'dependent')}]", "yellow"))
    elif hit.dependents is not None:
        label = counted(hit.dependents, "dependent") if hit.dependents else "leaf"
        heading.append(paint(f"[{label}]", "dim"))
    if hit.is_stale:
        heading.append(paint("[stale]", "red"))
    print("  ".join(heading))
    if hit.purpose:
        print(f"  {_fitted(plain(hit.purpose), 2)}")
    for number, line in row.lines:
        print(paint(f"  {number:>5} | {_fitted(plain(line), 10)}", "dim"))
    for label, paths in row.related.items():
        more = f" and {len(paths) - _RELATED} more" if len(paths) > _RELATED else ""
        print(plain(f"  {label}: {', '.join(paths[:_RELATED]) or 'none found'}{more}"))
    if explain:
        similarity = "" if hit.similarity is None else f", similarity {hit.similarity:.2f}"
        shares = ", ".join(f"{signal} {share:+.0%}" for signal, share in hit.signals)
        print(f"  score {hit.score:.2f}{similarity}: {shares}")


def _fitted(text: str, indent: int) -> str:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPED_WIDTH
    room = max(20, width - indent)
    return text if len(text) <= room else f"{text[: room - 1]}…"


def _print_plan(report: Report) -> None:
    plan = report.answer.plan
    print(f"Plan      {plan.kind} query, vagueness {plan.vagueness:.2f}")
    print(f"Channels  {', '.join(plan.channels) or 'none'}")
    print(f"Terms     {plain(' '.join(plan.terms))}")
    for word, guesses in plan.corrections:
        print(plain(f"          {word} was read as {' or '.join(guesses)}"))
    unused = "" if report.answer.semantic or not report.model else " (not used)"
    print(f"Model     {plain(report.model or 'none')}{unused}\n")


def _notes(report: Report, args: argparse.Namespace) -> list[str]:
    status, notes = report.status, []
    if not report.rows:
        notes.append("Nothing matches." if status.files else "This folder has no files to index.")
    elif report.answer.weak:
        asked = "it" if report.answer.plan.kind == "similar" else "the query"
        notes.append(f"These matches are weak: nothing here resembles {asked} closely.")
    if status.reason and not status.stalled:
        notes.append(status.reason)
    elif status.pending_vectors:
        missing = counted(status.pending_vectors, "vector")
        notes.append(f"Ranked partly by text: {missing} to go. Add --wait to have them all.")
    if args.threshold and report.rows and not report.answer.semantic:
        notes.append("The threshold was not applied, since no vectors took part.")
    return notes


def _report_json(report: Report, explain: bool) -> dict[str, Any]:
    results = []
    for row in report.rows:
        lines = [{"line": number, "text": text[:_PIPED_WIDTH]} for number, text in row.lines]
        signals = {"signals": dict(row.hit.signals)} if explain else {}
        results.append({**hit_json(row.hit), "matches": lines, **row.related, **signals})
    status, plan = report.status, report.answer.plan
    metadata: dict[str, Any] = {
        "semantic": report.answer.semantic,
        "weak": report.answer.weak,
        "model": report.model,
        "reason": status.reason,
        "pending_files": status.pending_files,
        "pending_links": status.pending_links,
        "pending_vectors": status.pending_vectors,
    }
    if explain:
        metadata["plan"] = {
            "kind": plan.kind,
            "vagueness": plan.vagueness,
            "channels": plan.channels,
            "terms": plan.terms,
            "corrections": dict(plan.corrections),
        }
    return {"results": results, "metadata": metadata}
