"""`cardinal grep`"""

from __future__ import annotations

import argparse
import sys
from itertools import groupby

from cardinal.cli.options import whole_number
from cardinal.cli.output import counted, paint, plain, print_json, warn
from cardinal.cli.reading import read, warn_of_gaps
from cardinal.engine import Engine, LineMatch, LineMatches, Pattern, needs_links


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pattern", metavar="PATTERN", help="a literal text, unless --regex is given"
    )
    parser.add_argument("filters", nargs="*", metavar="FILTER", help="as for `search`")
    parser.add_argument("--regex", action="store_true", help="read PATTERN in RE2's syntax")
    parser.add_argument("--ignore-case", action="store_true", help="let any case match")
    parser.add_argument("--word", action="store_true", help="match only whole words")
    parser.add_argument(
        "--top",
        type=whole_number(1, sys.maxsize),
        metavar="N",
        help="print only the first N lines (default: all)",
    )
    parser.set_defaults(free_text=[])
    parser.epilog = "The filters are path:, lang:, kind: and is:. Put -- before a PATTERN like -x."


def run(args: argparse.Namespace) -> int:
    if flags := [word for word in args.free_text if word.startswith("-") and ":" not in word]:
        args.usage_error(f"unknown option {flags[0]}")
    pattern = Pattern(args.pattern, args.regex, args.ignore_case, args.word)
    filters = " ".join(args.filters + args.free_text)

    def find(engine: Engine) -> LineMatches:
        return engine.grep(pattern, filters, args.top)

    found = read(args.root, "links" if needs_links(filters) else "text", find)
    if args.json:
        matches = [_match_json(match) for match in found.matches]
        print_json({"matches": matches, "total": found.total, "gaps": found.gaps_json()})
        return 0
    for (path, definition), group in groupby(found.matches, lambda m: (m.path, m.definition)):
        lines = list(group)
        owner = f"  {paint(f'{lines[0].kind} {definition}', 'bold')}" if definition else ""
        print(paint(f"{path}:{lines[0].line}", "cyan") + owner)
        for match in lines:
            print(f"  {match.line:>5} | {plain(match.excerpt)}")
    if not found.total:
        warn("No line matches.")
    elif found.total > len(found.matches):
        warn(f"{counted(found.total, 'line')} match. Leave out --top to have them all.")
    warn_of_gaps(found)
    return 0


def _match_json(match: LineMatch) -> dict[str, object]:
    return {
        "file_path": match.path,
        "line": match.line,
        "text": match.text,
        "spans": match.spans,
        "symbol_type": match.kind,
        "qualified_name": match.definition,
        "definition_line": match.definition_line,
    }
