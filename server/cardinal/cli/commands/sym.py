"""`cardinal sym`"""

from __future__ import annotations

import argparse

from cardinal.cli.dependents import path_filter
from cardinal.cli.hits import hit_json, print_hit
from cardinal.cli.options import whole_number
from cardinal.cli.output import print_json, warn
from cardinal.cli.reading import read, warn_of_gaps
from cardinal.engine import MAX_RESULTS, Engine, Symbols


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as total, Cart.total or cart::total")
    parser.add_argument("--path", metavar="PATH", help="only in this file or folder")
    parser.add_argument(
        "--top",
        type=whole_number(1, MAX_RESULTS),
        default=50,
        metavar="N",
        help="at most N (default: 50)",
    )


def run(args: argparse.Namespace) -> int:
    def find(engine: Engine) -> Symbols:
        return engine.symbols(args.name, args.top, path_filter(engine, args.path))

    found = read(args.root, "text", find)
    if args.json:
        results = [hit_json(hit) for hit in found.hits]
        print_json(
            {"results": results, "suggestions": found.suggestions, "gaps": found.gaps_json()}
        )
        return 0
    for hit in found.hits:
        print_hit(hit)
    if not found.hits:
        hint = f" Did you mean {' or '.join(found.suggestions)}?" if found.suggestions else ""
        warn(
            f"No definition {'is' if found.known else 'that was found is'} named {args.name}.{hint}"
        )
    warn_of_gaps(found)
    return 0
