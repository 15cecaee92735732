"""`cardinal sym`"""

from __future__ import annotations

import argparse

from cardinal.cli.dependents import path_filter
from cardinal.cli.hits import Row, hit_json, print_row
from cardinal.cli.options import whole_number
from cardinal.cli.output import print_json, warn
from cardinal.cli.reading import read
from cardinal.engine import Engine
from cardinal.search.limits import MAX_RESULTS
from cardinal.search.results import Hit

_SUGGESTIONS = 3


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
    def find(engine: Engine) -> tuple[tuple[Hit, ...], tuple[Hit, ...]]:
        under = path_filter(engine, args.path)
        hits = engine.symbols(args.name, args.top, under)
        return hits, () if hits else engine.symbols(args.name, _SUGGESTIONS, under, partial=True)

    hits, near = read(args.root, "text", find)
    suggestions = list(dict.fromkeys(hit.qualified_name for hit in near))
    if args.json:
        print_json({"results": [hit_json(hit) for hit in hits], "suggestions": suggestions})
        return 0
    for hit in hits:
        print_row(Row(hit))
    if not hits:
        hint = f" Did you mean {' or '.join(suggestions)}?" if suggestions else ""
        warn(f"No definition is named {args.name}.{hint}")
    return 0
