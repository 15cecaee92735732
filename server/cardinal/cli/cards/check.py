"""`cardinal check`."""

from __future__ import annotations

import argparse
import gc
from dataclasses import replace
from functools import partial
from pathlib import Path

from cardinal import __version__
from cardinal.cli.cards import reports
from cardinal.cli.cards.common import print_lines
from cardinal.cli.output import print_json
from cardinal.engine import Report, check_cards, find_card_root


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="report on these files and folders only"
    )
    parser.add_argument("--format", choices=reports.FORMATS, default="text", help="default: text")
    parser.add_argument(
        "--docs", action="store_true", help="also find stale documents and doc comments"
    )
    parser.add_argument("--strict", action="store_true", help="treat warnings as errors")


def run(args: argparse.Namespace) -> int:
    root = find_card_root(args.root)
    report = _report(root, args)
    if args.json or args.format == "json":
        print_json(reports.report_json(report))
    elif args.format == "editor":
        print_json(reports.editor_json(report, partial(_text_of, root)))
    elif args.format == "sarif":
        print_json(reports.sarif_json(report, __version__))
    elif args.format == "github":
        print_lines(reports.github_lines(report))
    else:
        print_lines(reports.text_lines(report))
    return int(not report.ok)


def _report(root: Path, args: argparse.Namespace) -> Report:
    # Every card lives until the check ends, so collecting would only walk them again and again.
    gc.disable()
    try:
        report = check_cards(root, args.paths)
    finally:
        gc.enable()
    findings = list(report.findings)
    if args.docs:
        from cardinal.cli.reading import read, warn_of_gaps

        stale = read(root, "links", lambda engine: engine.check_docs(args.paths))
        warn_of_gaps(stale)
        findings += stale.findings
    if args.strict:
        findings = [
            replace(f, severity="error") if f.severity == "warning" else f for f in findings
        ]
    return Report.of(findings, report.card_count)


def _text_of(root: Path, path: str) -> str:
    from cardinal.engine import FileView

    return FileView(root).text(path) or ""
