"""`cardinal similar`"""

from __future__ import annotations

import argparse

from cardinal.cli.dependents import TARGET_HELP, typed_target
from cardinal.cli.hits import Outcome, add_result_arguments, details_for, print_outcome, stage_for
from cardinal.cli.reading import read
from cardinal.engine import Engine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help=TARGET_HELP)
    add_result_arguments(parser)


def run(args: argparse.Namespace) -> int:
    def find(engine: Engine) -> Outcome:
        target = typed_target(engine, args.target)
        answer = engine.similar_to(target, args.top, args.threshold, details=details_for(args))
        return Outcome.of(engine, answer)

    print_outcome(read(args.root, stage_for(args), find), args)
    return 0
