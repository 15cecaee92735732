"""`cardinal similar`"""

from __future__ import annotations

import argparse

from cardinal.cli.dependents import TARGET_HELP, typed_target
from cardinal.cli.hits import Report, add_result_arguments, print_report, report_on, stage_for
from cardinal.cli.reading import read
from cardinal.engine import Engine
from cardinal.engine.targets import find_place


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help=TARGET_HELP)
    add_result_arguments(parser)


def run(args: argparse.Namespace) -> int:
    def find(engine: Engine) -> Report:
        with engine.snapshot() as snapshot:
            path, line = find_place(snapshot, typed_target(engine, args.target))
        return report_on(engine, engine.similar(path, line, args.top, args.threshold), args)

    print_report(read(args.root, stage_for(args), find), args)
    return 0
