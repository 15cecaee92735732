"""`cardinal bundle`"""

from __future__ import annotations

import argparse
import json

from cardinal.cli.cards.common import print_lines
from cardinal.cli.output import print_json
from cardinal.engine import SavedCards, find_card_root

# What a model needs to call a tool. The outputs' schemas would triple the size.
_TOOL_KEYS = ("name", "description", "inputSchema")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--module",
        action="append",
        default=[],
        metavar="NAME",
        help="add this module's catalog; may be repeated",
    )
    choice.add_argument("--all", action="store_true", help="add every module's catalog")


def run(args: argparse.Namespace) -> int:
    from cardinal.mcp.tools import USAGE, definitions

    cards = SavedCards(find_card_root(args.root))
    tools = [{key: tool[key] for key in _TOOL_KEYS} for tool in definitions()["tools"]]
    package = {
        "package:tool-definitions": json.dumps(tools, separators=(",", ":")) + "\n",
        "package:agent-protocol": USAGE,
    }
    bundle = cards.bundle(package, None if args.all else args.module)
    if args.json:
        print_json(bundle)
        return 0
    # The whole bundle's hash is left out, since it would change the start of every prompt.
    for part in bundle["partitions"]:
        heading = f"--- {part['id']} sha256={part['contentHash']}"
        print_lines([heading, *part["content"].split("\n")])
    return 0
