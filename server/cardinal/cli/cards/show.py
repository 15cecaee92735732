"""`cardinal show`."""

from __future__ import annotations

import argparse

from cardinal.cli.cards.common import print_lines
from cardinal.cli.output import print_json, warn
from cardinal.engine import SavedCards, find_card_root


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a card's ID, a former one, or repository/ID")


def run(args: argparse.Namespace) -> int:
    shown = SavedCards(find_card_root(args.root)).show(args.id)
    if args.json:
        print_json(shown.json)
    elif shown.name:
        redirect = [f"resolved {args.id} -> {shown.name}", ""] if shown.name != args.id else []
        print_lines([*redirect, *shown.text.split("\n")])
    if shown.failure:
        warn(shown.failure)
    return int(shown.name is None)
