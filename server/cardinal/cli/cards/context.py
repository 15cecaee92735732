"""`cardinal context`."""

from __future__ import annotations

import argparse

from cardinal.cards.loader import load_deck
from cardinal.cards.navigation.context import build_context, context_json
from cardinal.cli.cards.common import card_root, linked_graph, print_lines
from cardinal.cli.output import print_json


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
    graph = linked_graph(load_deck(card_root(args)))
    context = build_context(graph, args.id, args.depth, args.budget, args.max_edges)
    if args.json:
        print_json(context_json(context))
    else:
        print_lines(context.text.split("\n"))
    return 0
