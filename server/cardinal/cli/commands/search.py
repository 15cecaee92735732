"""`cardinal search`"""

from __future__ import annotations

import argparse

from cardinal.cli.hits import (
    Outcome,
    add_result_arguments,
    details_for,
    print_outcome,
    query_of,
    stage_for,
)
from cardinal.cli.numpy_threads import keep_to_one_thread
from cardinal.cli.reading import read
from cardinal.engine import Engine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query",
        nargs="*",
        metavar="QUERY",
        help="what the code does, its name, a URL or a message; - reads a text from standard input",
    )
    add_result_arguments(parser)
    parser.add_argument(
        "--no-wait",
        action="store_true",
        help="on an unfinished index, answer from the likeliest files and mark the answer partial",
    )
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
    if args.wait and args.no_wait:
        args.usage_error("--wait and --no-wait exclude each other")
    query = query_of(args.query + args.free_text)
    keep_to_one_thread()

    def search(engine: Engine) -> Outcome:
        answer = engine.search(query, args.top, args.threshold, details=details_for(args))
        return Outcome.of(engine, answer)

    stage, hurried = stage_for(args, query), query if args.no_wait else None
    print_outcome(read(args.root, stage, search, Engine.expect_search, hurried_query=hurried), args)
    return 0
