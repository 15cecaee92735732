"""`cardinal check`."""

from __future__ import annotations

import argparse
import gc
from dataclasses import replace
from functools import partial
from pathlib import Path

from cardinal import __version__
from cardinal.cards import reports
from cardinal.cards.check import Report, check
from cardinal.cards.sources import read_control_file
from cardinal.cli.cards.common import card_root, disabled_codes, print_lines
from cardinal.cli.output import print_json
from cardinal.errors import CardinalError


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
    root = card_root(args)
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
    disabled = disabled_codes(root)
    # Every card lives until the check ends, so collecting would only walk them again and again.
    gc.disable()
    try:
        report = check(root, args.paths, disabled)
    finally:
        gc.enable()
    findings = list(report.findings)
    if args.docs:
        from cardinal.cli.cards.docs import doc_findings

        findings += [each for each in doc_findings(root, args.paths) if each.code not in disabled]
    if args.strict:
        findings = [
            replace(f, severity="error") if f.severity == "warning" else f for f in findings
        ]
    return Report.of(findings, report.card_count)


def _text_of(root: Path, path: str) -> str:
    try:
        return read_control_file(root, path) or ""
    except CardinalError:
        return ""
