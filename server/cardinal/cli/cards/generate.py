"""`cardinal generate`."""

from __future__ import annotations

import argparse

from cardinal.cli.cards.common import print_lines
from cardinal.cli.cards.reports import finding_line
from cardinal.cli.output import print_json, warn
from cardinal.engine import SavedCards, find_card_root


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--check", "--verify", action="store_true", help="write nothing, and fail on any drift"
    )
    parser.add_argument("--full", action="store_true", help="no effect: every run is a full one")


def run(args: argparse.Namespace) -> int:
    done = SavedCards(find_card_root(args.root)).generate(write=not args.check)
    ok = done.report.ok and not (args.check and done.changed)
    if args.json:
        diagnostics = [finding.to_json() for finding in done.report.findings]
        print_json({"ok": ok, "changedFiles": done.changed, "diagnostics": diagnostics})
        return int(not ok)
    print_lines(map(finding_line, done.report.findings))
    print_lines(f"{'stale' if args.check else 'generated'} {path}" for path in done.changed)
    if not done.report.ok:
        warn("Nothing was generated. Correct the errors first.")
    elif not ok:
        warn("Run `cardinal generate`, and commit what it changes.")
    elif not done.changed:
        print("The catalogs are up to date.")
    return int(not ok)
