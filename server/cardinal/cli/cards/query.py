"""`cardinal query`."""

from __future__ import annotations

import argparse

from cardinal.cards.loader import load_deck
from cardinal.cards.navigation import records
from cardinal.cards.navigation.query import CardRanker, match_json
from cardinal.cli.cards.common import card_root, linked_graph, print_lines
from cardinal.cli.output import print_json, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="TEXT", help="a task, a phrase or an ID")
    parser.add_argument("--top", type=int, default=5, metavar="N", help="1 to 100 (default: 5)")


def run(args: argparse.Namespace) -> int:
    graph = linked_graph(load_deck(card_root(args)))
    matches = CardRanker(graph).rank(" ".join(args.words), args.top)
    if args.json:
        print_json([match_json(match, graph) for match in matches])
    elif not matches:
        cause = "No card matches." if graph.deck.cards else "This repository has no cards."
        warn(f"{cause} `cardinal search` looks through all the code.")
    else:
        for rank, match in enumerate(matches, 1):
            card = match.card
            details = (card.role, records.place_text(card), f"why {', '.join(match.reasons)}")
            print_lines([f"{rank}. @{card.id} score={match.score}", *(f"   {d}" for d in details)])
    return 0
