"""`cardinal context`."""

from __future__ import annotations

import argparse

from cardinal.cli.cards.common import imports_for, print_lines
from cardinal.cli.output import print_json
from cardinal.engine import SavedCards, find_card_root


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a card's ID, a former one, or repository/ID")
    for flag, default, meaning in (
        ("--depth", 1, "steps along edges, 0 to 8"),
        ("--budget", 2500, "tokens, 128 to 100000"),
        ("--max-edges", 24, "edges to follow, 0 to 1000"),
    ):
        described = f"{meaning} (default: {default})"
        parser.add_argument(flag, type=int, default=default, metavar="N", help=described)


def run(args: argparse.Namespace) -> int:
    cards = SavedCards(find_card_root(args.root))
    context = cards.context(args.id, args.depth, args.budget, args.max_edges, imports_for(cards))
    if args.json:
        print_json(context)
    else:
        print_lines(context["text"].split("\n"))
    return 0
