"""`cardinal format`."""

from __future__ import annotations

import argparse

from cardinal.cli.cards.common import print_lines
from cardinal.cli.cards.reports import finding_line
from cardinal.cli.output import print_json
from cardinal.engine import find_card_root, format_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="only these files and folders")
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and fail if a file would change"
    )


def run(args: argparse.Namespace) -> int:
    done = format_files(find_card_root(args.root), args.paths, write=not args.check)
    ok = not done.refusals and not (args.check and done.changed)
    if args.json:
        errors = [
            {"file": f.path, "line": f.span.line, "message": f.message} for f in done.refusals
        ]
        print_json({"ok": ok, "changedFiles": done.changed, "errors": errors})
    elif done.changed or done.refusals:
        verb = "would format" if args.check else "formatted"
        print_lines(f"{verb} {path}" for path in done.changed)
        print_lines(map(finding_line, done.refusals), to_stderr=True)
    else:
        print("Every card is in canonical form.")
    return int(not ok)
