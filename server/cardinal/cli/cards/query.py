"""`cardinal query`."""

from __future__ import annotations

import argparse

from cardinal.cli.cards.common import imports_for, print_lines
from cardinal.cli.output import print_json, warn
from cardinal.engine import SavedCards, find_card_root


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="TEXT", help="a task, a phrase or an ID")
    parser.add_argument("--top", type=int, default=5, metavar="N", help="1 to 100 (default: 5)")


def run(args: argparse.Namespace) -> int:
    cards = SavedCards(find_card_root(args.root))
    matches = cards.query(" ".join(args.words), args.top, imports_for(cards))
    if args.json:
        print_json([match.json for match in matches])
    elif not matches:
        cause = "No card matches." if cards.count else "This repository has no cards."
        warn(f"{cause} `cardinal search` looks through all the code.")
    else:
        for rank, match in enumerate(matches, 1):
            card = match.card
            details = (card.role, match.place, f"why {', '.join(match.reasons)}")
            print_lines([f"{rank}. @{card.id} score={match.score}", *(f"   {d}" for d in details)])
    return 0
