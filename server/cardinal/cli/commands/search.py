"""`cardinal search`"""

from __future__ import annotations

import argparse

from cardinal.cli.hits import Report, add_result_arguments, print_report, report_on, stage_for
from cardinal.cli.reading import read
from cardinal.engine import Engine
from cardinal.search.limits import check_query


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="what the code does, or its name")
    add_result_arguments(parser)
    parser.set_defaults(free_text=[])
    parser.epilog = (
        'A query may hold "a phrase", +must, -not, prefix*, and the filters path:, lang:, kind:, '
        "is:test and is:core, each negatable with a leading minus."
    )


def run(args: argparse.Namespace) -> int:
    # Alone, `--flag` is something to search for. Beside a query, it is a mistyped option.
    flags = [word for word in args.free_text if word.startswith("--")]
    if flags and len(flags) < len(args.query + args.free_text):
        args.usage_error(f"unknown option {flags[0]}; to search for it, quote the whole query")
    query = " ".join(args.query + args.free_text)
    check_query(query)

    def search(engine: Engine) -> Report:
        return report_on(engine, engine.search(query, args.top, args.threshold), args)

    print_report(read(args.root, stage_for(args), search, "cardinal.search.searcher"), args)
    return 0
