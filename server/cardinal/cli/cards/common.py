"""What the card commands share."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from cardinal.cards.deck import Deck
from cardinal.cards.vocabulary import CONTROL_FOLDER
from cardinal.cli.output import plain, warn
from cardinal.errors import CardinalError
from cardinal.workspace.paths import find_root

if TYPE_CHECKING:
    from cardinal.cards.navigation.graph import CardGraph


def card_root(args: argparse.Namespace) -> Path:
    """`--root`, else the nearest folder with `.llmnav`, else the usual root."""
    if args.root is None:
        here = Path.cwd().resolve()
        for folder in (here, *here.parents):
            if (folder / CONTROL_FOLDER).is_dir():
                return folder
    return find_root(args.root)


def disabled_codes(root: Path) -> frozenset[str]:
    from cardinal.workspace.settings import load_settings

    return load_settings(root).disabled_codes


def linked_graph(deck: Deck) -> CardGraph:
    """The card graph with the imports between the cards' files, which the index knows."""
    from cardinal.cards.navigation.graph import CardGraph

    if len({card.path for card in deck.cards}) < 2:
        return CardGraph(deck)

    from cardinal.cli.reading import read
    from cardinal.engine import Engine

    def imports(engine: Engine) -> dict[str, list[str]]:
        with engine.snapshot() as snapshot:
            return snapshot.graph.imports()

    try:
        return CardGraph(deck, read(deck.root, "text", imports))
    except CardinalError as error:
        warn(f"{error}\nAnswering from the cards alone, without the imports between their files.")
        return CardGraph(deck)


def print_lines(lines: Iterable[str], *, to_stderr: bool = False) -> None:
    stream = sys.stderr if to_stderr else sys.stdout
    stream.write("".join(f"{plain(line)}\n" for line in lines))
