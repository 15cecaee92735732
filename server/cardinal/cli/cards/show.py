"""`cardinal show`."""

from __future__ import annotations

import argparse

from cardinal.cards.loader import load_deck
from cardinal.cards.navigation import records
from cardinal.cards.navigation.graph import CardGraph
from cardinal.cli.cards.common import card_root, print_lines
from cardinal.cli.output import print_json, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a card's ID, a former one, or repository/ID")


def run(args: argparse.Namespace) -> int:
    graph = CardGraph(load_deck(card_root(args)))
    lookup = graph.find(args.id)
    if args.json:
        print_json(records.lookup_json(lookup, graph))
    elif node := lookup.node:
        redirect = [f"resolved {args.id} -> {node.name}", ""] if node.name != args.id else []
        print_lines([*redirect, *records.node_text(node).split("\n")])
    if lookup.failure:
        warn(lookup.failure)
    return int(lookup.node is None)
