"""`cardinal routes`"""

from __future__ import annotations

import argparse
from typing import Any

from cardinal.cli import dependents as shared
from cardinal.cli.output import print_json
from cardinal.cli.reading import read, warn_of_gaps
from cardinal.engine import Engine, ProvidedKey, Routes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "url",
        nargs="*",
        metavar="URL",
        help="only the routes that serve it, such as POST /issues/42",
    )
    parser.add_argument(
        "--path", metavar="PATH", help="only those declared or handled in this file or folder"
    )


def run(args: argparse.Namespace) -> int:
    def find(engine: Engine) -> Routes:
        return engine.routes(" ".join(args.url) or None, shared.path_filter(engine, args.path))

    found = read(args.root, "links", find)
    if args.json:
        print_json({"routes": list(map(_route_json, found.routes)), **shared.gaps_json(found)})
        return 0
    if found.routes:
        rows = [(f"{each.method:6} {each.pattern}", _note(each)) for each in found.routes]
        shared.print_section(f"Routes ({len(rows):,})", rows)
    warn_of_gaps(found)
    return 0


def _note(route: ProvidedKey) -> str:
    names = f"  ({', '.join(route.names)})" if route.names else ""
    return shared.holder_text(route) + names


def _route_json(route: ProvidedKey) -> dict[str, Any]:
    return {
        "method": route.method,
        "pattern": route.pattern,
        "names": route.names,
        "file_path": route.key.path,
        "line": route.key.line,
        "handler": route.holder and shared.target_json(route.holder),
    }
