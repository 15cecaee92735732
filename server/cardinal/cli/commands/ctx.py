"""`cardinal ctx`"""

from __future__ import annotations

import argparse
import sys

from cardinal.cli.hits import query_of
from cardinal.cli.options import whole_number
from cardinal.cli.reading import read
from cardinal.engine import (
    DEFAULT_BUDGET,
    FORMATS,
    MAX_BUDGET,
    Context,
    Engine,
    FormatName,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "task",
        nargs="*",
        metavar="TASK",
        help="what is to be done or understood; - reads it from standard input",
    )
    parser.add_argument(
        "--budget",
        type=whole_number(1, MAX_BUDGET),
        default=DEFAULT_BUDGET,
        metavar="N",
        help=f"print at most N tokens (default: {DEFAULT_BUDGET})",
    )
    parser.add_argument("--format", choices=tuple(FORMATS), default="text", help="default: text")
    parser.add_argument("--explain", action="store_true", help="say why each part is there")
    parser.add_argument("--wait", action="store_true", help="wait until every vector is in")
    parser.set_defaults(free_text=[])
    parser.epilog = "TASK may use the syntax of `search`, such as path:src/ or -is:test."


def run(args: argparse.Namespace) -> int:
    if flags := [word for word in args.free_text if word.startswith("--")]:
        args.usage_error(f"unknown option {flags[0]}; if it is part of the task, quote the task")
    task = query_of(args.task + args.free_text)

    def pack(engine: Engine) -> Context:
        format: FormatName = "json" if args.json else args.format
        return engine.context(task, args.budget, format=format, explain=args.explain)

    sys.stdout.write(read(args.root, "vectors" if args.wait else "links", pack).text)
    return 0
