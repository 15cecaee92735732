"""`cardinal audit`."""

from __future__ import annotations

import argparse
from typing import Any

from cardinal.cards.jsontext import to_json
from cardinal.cards.loader import load_deck
from cardinal.cards.navigation.audit import PRIORITIES, Audit, AuditCandidate, AuditFacts, audit
from cardinal.cards.sources import write_file
from cardinal.cli.cards.common import card_root, print_lines
from cardinal.cli.output import counted, print_json
from cardinal.cli.reading import read
from cardinal.engine import Engine
from cardinal.errors import UsageError
from cardinal.workspace.paths import relative_path

_LISTED = 25
_COUNTS = """
    SELECT path, definitions,
        (SELECT count(*) FROM entries WHERE file_id = files.id AND public AND kind != 'file')
    FROM files
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fail-on",
        choices=("none", *PRIORITIES),
        default="none",
        help="fail if a file has this priority or a higher one (default: none)",
    )
    parser.add_argument("--summary", action="store_true", help="give the counts only")
    parser.add_argument("--output", metavar="FILE", help="write the JSON report to this file")


def run(args: argparse.Namespace) -> int:
    root = card_root(args)
    output = args.output and relative_path(root, args.output)
    if args.output and not output:
        raise UsageError(f"{args.output} is outside {root}. Name a file inside it.")
    deck = load_deck(root)
    result = audit(deck, read(root, "links", _facts))
    head = {
        "schemaVersion": 1,
        "repositoryId": deck.config.repository_id,
        "summary": _summary(result),
        "failOn": args.fail_on,
    }
    report = head if args.summary else head | _details(result)
    if output:
        write_file(root, output, to_json(report).encode("utf-8", "replace"))
    if args.json:
        print_json({**head, "output": output} if output else report)
    else:
        print_lines([_summary_line(result), *(() if args.summary else _detail_lines(result))])
        print_lines([f"wrote {output}"] if output else [])
    return int(result.reaches(args.fail_on))


def _facts(engine: Engine) -> dict[str, AuditFacts]:
    with engine.snapshot() as snapshot:
        counts = {path: rest for path, *rest in snapshot.db.execute(_COUNTS)}
        return {
            path: AuditFacts(stats.dependents or 0, stats.is_core, *counts[path])
            for path, stats in snapshot.graph.file_stats(counts).items()
        }


def _summary(result: Audit) -> dict[str, int]:
    priorities = [candidate.priority for candidate in result.candidates]
    stale = sum(each.stale_because is not None for each in result.dispositions)
    return {
        "analyzedFiles": result.file_count,
        "cardedFiles": result.carded_count,
        "filesWithoutModuleCards": result.file_count - result.carded_count,
        "candidates": len(priorities),
        **{priority: priorities.count(priority) for priority in PRIORITIES},
        "coverageSuggestions": len(priorities) - priorities.count("low"),
        "suppressedCandidates": len(result.dispositions) - stale,
        "staleDispositions": stale,
    }


def _details(result: Audit) -> dict[str, Any]:
    dispositions = [
        {
            "path": each.path,
            "reason": each.reason,
            "status": "stale" if each.stale_because else "suppressed",
            "staleReason": each.stale_because,
        }
        for each in result.dispositions
    ]
    return {"candidates": list(map(_candidate, result.candidates)), "dispositions": dispositions}


def _candidate(candidate: AuditCandidate) -> dict[str, Any]:
    rule = {"name": candidate.path, "match": [candidate.path], "scope": "module"}
    return {
        "path": candidate.path,
        "priority": candidate.priority,
        "score": candidate.score,
        "reasons": candidate.reasons,
        "signals": {
            "coreModule": candidate.facts.is_core,
            "importedBy": candidate.facts.dependents,
            "exportedDeclarations": candidate.facts.public_definitions,
            "packageEntrypoint": candidate.is_entry_point,
            "largeSource": candidate.is_large,
        },
        "suggestedCoverageRule": None if candidate.priority == "low" else rule,
    }


def _summary_line(result: Audit) -> str:
    return (
        "audit files={analyzedFiles} carded={cardedFiles} candidates={candidates} high={high}"
        " medium={medium} low={low} suppressed={suppressedCandidates}"
        " stale-dispositions={staleDispositions}"
    ).format_map(_summary(result))


def _detail_lines(result: Audit) -> list[str]:
    listed = [each for each in result.candidates if each.priority != "low"][:_LISTED]
    lines = [f"{c.priority} {c.path} score={c.score} {', '.join(c.reasons[1:])}" for c in listed]
    lines += [f"stale {d.path} {d.stale_because}" for d in result.dispositions if d.stale_because]
    if rest := len(result.candidates) - len(listed):
        lines.append(f"--json lists {counted(rest, 'more file')}.")
    return lines
