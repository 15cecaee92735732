"""`cardinal similar`"""

from __future__ import annotations

import argparse
import re

from cardinal.cli.hits import Report, add_result_arguments, print_report, report_on, stage_for
from cardinal.cli.reading import read
from cardinal.engine import Engine
from cardinal.workspace.paths import typed_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("place", metavar="PATH:LINE", help="without a line, the whole file")
    add_result_arguments(parser)


def run(args: argparse.Namespace) -> int:
    place = re.fullmatch(r"(.+?):([0-9]{1,9})(:[0-9]+)?", args.place)
    typed, line = (place[1], int(place[2])) if place else (args.place, None)

    def find(engine: Engine) -> Report:
        path = typed_path(engine.root, typed)
        return report_on(engine, engine.similar(path, line, args.top, args.threshold), args)

    print_report(read(args.root, stage_for(args), find), args)
    return 0
