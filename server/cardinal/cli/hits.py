"""Print hits, for `search`, `similar` and `sym`."""

from __future__ import annotations

import argparse
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cardinal.cli.options import fraction, whole_number
from cardinal.cli.output import counted, paint, plain, print_json, warn
from cardinal.cli.reading import warn_of_gaps
from cardinal.engine import MAX_QUERY_CHARS, MAX_RESULTS, check_query, needs_links

if TYPE_CHECKING:
    from cardinal.engine import Answer, Detail, Engine, Hit, Stage, Status

_RELATED = 3
_PIPED_WIDTH = 200


@dataclass(frozen=True, slots=True)
class Outcome:
    """An answer, with the state of the engine that gave it."""

    answer: Answer
    status: Status
    model: str | None

    @classmethod
    def of(cls, engine: Engine, answer: Answer) -> Outcome:
        return cls(answer, engine.status, engine.user.model.name if engine.user.model else None)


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


def stage_for(args: argparse.Namespace, query: str = "") -> Stage:
    is_linked = args.with_tests or args.with_docs or needs_links(query)
    return "vectors" if args.wait else "links" if is_linked else "search"


def query_of(words: Sequence[str]) -> str:
    """The words as one text. If the first is `-`, standard input stands in its place."""
    if words[:1] == ["-"]:
        # A character has up to four bytes, and what is too long need not be read to its end.
        data = sys.stdin.buffer.read(4 * MAX_QUERY_CHARS + 1)
        words = [data.decode("utf-8", "replace"), *words[1:]]
    query = " ".join(words)
    check_query(query)
    return query


def details_for(args: argparse.Namespace) -> list[Detail]:
    wanted: dict[Detail, bool] = {"matches": True, "tests": args.with_tests, "docs": args.with_docs}
    return [detail for detail, is_wanted in wanted.items() if is_wanted]


def print_outcome(outcome: Outcome, args: argparse.Namespace) -> None:
    if args.json:
        print_json(_outcome_json(outcome, args.explain))
        return
    if args.explain:
        _print_plan(outcome)
    first_apart = next((hit for hit in outcome.answer.hits if hit.is_apart), None)
    for hit in outcome.answer.hits:
        if hit is first_apart:
            print(paint("Other names:", "dim"), end="\n\n")
        print_hit(hit, args.explain)
        print()
    for note in _notes(outcome, args):
        warn(note)
    warn_of_gaps(outcome.answer)
    if outcome.status.pending_vectors and not outcome.status.reason:
        warn("Add --wait to search by meaning throughout.")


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
        "cell": hit.cell.cell if hit.cell else None,
        "cell_line": hit.cell.line if hit.cell else None,
        "purpose": hit.purpose,
        "score": hit.score,
        "similarity_score": hit.similarity,
        "graph_depth": hit.depth,
        "dependents_count": hit.dependents,
        "own_dependents_count": hit.own_dependents,
        "is_core_module": hit.is_core,
        "is_stale": hit.is_stale,
        "reason": hit.reason,
        "is_apart": hit.is_apart,
    }


def print_hit(hit: Hit, explain: bool = False) -> None:
    kind = "lines in" if hit.kind == "window" else hit.kind
    name = "file" if hit.kind == "file" else f"{kind} {hit.qualified_name}"
    heading = [paint(f"{hit.path}:{hit.start_line}", "cyan"), paint(name, "bold")]
    if hit.cell:
        heading.append(paint(f"[cell {hit.cell.cell}, line {hit.cell.line}]", "dim"))
    labels = ["core"] * hit.is_core
    if hit.own_dependents or (hit.own_dependents == 0 and not hit.is_core):
        labels.append(counted(hit.own_dependents, "dependent") if hit.own_dependents else "leaf")
    if labels:
        heading.append(paint(f"[{', '.join(labels)}]", "yellow" if hit.is_core else "dim"))
    if hit.is_stale:
        heading.append(paint("[stale]", "red"))
    print("  ".join(heading))
    if hit.reason:
        print(paint(f"  {_fitted(plain(hit.reason), 2)}", "yellow"))
    if hit.purpose:
        print(f"  {_fitted(plain(hit.purpose), 2)}")
    for number, line in hit.matches:
        print(paint(f"  {number:>5} | {_fitted(plain(line), 10)}", "dim"))
    for label, paths in _related(hit).items():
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


def _print_plan(outcome: Outcome) -> None:
    plan = outcome.answer.plan
    print(f"Plan      {plan.kind} query, vagueness {plan.vagueness:.2f}")
    print(f"Channels  {', '.join(plan.channels) or 'none'}")
    print(f"Terms     {plain(' '.join(plan.terms))}")
    for word, guesses in plan.corrections:
        print(plain(f"          {word} was read as {' or '.join(guesses)}"))
    unused = "" if outcome.answer.semantic or not outcome.model else " (not used)"
    print(f"Model     {plain(outcome.model or 'none')}{unused}\n")


def _notes(outcome: Outcome, args: argparse.Namespace) -> list[str]:
    answer = outcome.answer
    nothing = "Nothing matches." if outcome.status.files else "This folder has no files to index."
    notes = list(filter(None, [*answer.remarks, answer.caution if answer.hits else nothing]))
    if args.threshold and answer.hits and not answer.semantic:
        notes.append("The threshold was not applied, since no vectors took part.")
    return notes


def _related(hit: Hit) -> dict[str, tuple[str, ...]]:
    lists = {"tests": hit.tests, "docs": hit.docs}
    return {label: paths for label, paths in lists.items() if paths is not None}


def _outcome_json(outcome: Outcome, explain: bool) -> dict[str, Any]:
    results = []
    for hit in outcome.answer.hits:
        lines = [{"line": number, "text": text[:_PIPED_WIDTH]} for number, text in hit.matches]
        signals = {"signals": dict(hit.signals)} if explain else {}
        results.append({**hit_json(hit), "matches": lines, **_related(hit), **signals})
    status, plan = outcome.status, outcome.answer.plan
    metadata: dict[str, Any] = {
        "semantic": outcome.answer.semantic,
        "weak": outcome.answer.weak,
        "remarks": outcome.answer.remarks,
        "model": outcome.model,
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
    return {"results": results, "metadata": metadata, "gaps": outcome.answer.gaps_json()}
