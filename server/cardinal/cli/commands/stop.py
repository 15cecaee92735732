"""`cardinal stop`"""

from __future__ import annotations

import argparse

from cardinal.cli.output import counted, print_json
from cardinal.engine import find_root, stop


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="those of every workspace")


def run(args: argparse.Namespace) -> int:
    stopped = stop(None if args.all else find_root(args.root))
    if args.json:
        print_json({"stopped": stopped})
    else:
        print(f"Stopped {counted(stopped, 'indexer')}." if stopped else "No indexer was running.")
    return 0
