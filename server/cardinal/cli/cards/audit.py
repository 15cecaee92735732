"""`cardinal audit`."""

from __future__ import annotations

import argparse
from typing import Any

from cardinal.cli.cards.common import print_lines
from cardinal.cli.output import counted, print_json
from cardinal.cli.reading import read, warn_of_gaps
from cardinal.engine import (
    PRIORITIES,
    Audit,
    AuditCandidate,
    find_card_root,
    relative_path,
    write_json,
)
from cardinal.errors import UsageError

_LISTED = 25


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
    root = find_card_root(args.root)
    output = args.output and relative_path(root, args.output)
    if args.output and not output:
        raise UsageError(f"{args.output} is outside {root}. Name a file inside it.")
    answer = read(root, "links", lambda engine: engine.audit_cards())
    warn_of_gaps(answer)
    result = answer.audit
    head = {
        "schemaVersion": 1,
        "repositoryId": answer.repository_id,
        "summary": _summary(result),
        "failOn": args.fail_on,
        "gaps": answer.gaps_json(),
    }
    report = head if args.summary else head | _details(result)
    if output:
        write_json(root, output, report)
    if args.json:
        print_json({**head, "output": output} if output else report)
    else:
        print_lines([_summary_line(result), *(() if args.summary else _detail_lines(result))])
        print_lines([f"wrote {output}"] if output else [])
    return int(result.reaches(args.fail_on))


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
            "authentication": "authentication" in candidate.reasons,
            "money": "money" in candidate.reasons,
            "routes": candidate.facts.routes,
            "dataWrites": candidate.facts.writes,
            "fixes": candidate.facts.fixes,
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
