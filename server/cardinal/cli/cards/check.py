"""`cardinal check`."""

from __future__ import annotations

import argparse
import gc
from functools import partial
from pathlib import Path

from cardinal import __version__
from cardinal.cards import reports
from cardinal.cards.check import check
from cardinal.cards.sources import read_control_file
from cardinal.cli.cards.common import card_root, disabled_codes, print_lines
from cardinal.cli.output import print_json
from cardinal.errors import CardinalError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="report on these files and folders only"
    )
    parser.add_argument("--format", choices=reports.FORMATS, default="text", help="default: text")


def run(args: argparse.Namespace) -> int:
    # Every card lives until the process ends, so collecting would only walk them again and again.
    gc.disable()
    root = card_root(args)
    try:
        report = check(root, args.paths, disabled_codes(root))
    finally:
        gc.enable()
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


def _text_of(root: Path, path: str) -> str:
    try:
        return read_control_file(root, path) or ""
    except CardinalError:
        return ""
