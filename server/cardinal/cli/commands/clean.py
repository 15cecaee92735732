"""`cardinal clean`"""

from __future__ import annotations

import argparse

from cardinal.cli.output import print_json
from cardinal.engine import clean, find_root


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--all", action="store_true", help="those of every workspace, and the cached vectors"
    )


def run(args: argparse.Namespace) -> int:
    cleaned = clean(None if args.all else find_root(args.root))
    if args.json:
        print_json({"indexes": cleaned.indexes, "bytes_freed": cleaned.bytes_freed})
    elif cleaned.indexes or cleaned.bytes_freed:
        noun = "index" if cleaned.indexes == 1 else "indexes"
        print(f"Deleted {cleaned.indexes} {noun} and freed {cleaned.bytes_freed / 1e6:,.1f} MB.")
    else:
        print("There was no index to delete.")
    return 0
