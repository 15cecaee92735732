"""What the card commands share."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from cardinal.cli.output import plain, warn
from cardinal.errors import CardinalError

if TYPE_CHECKING:
    from cardinal.engine import SavedCards


def imports_for(cards: SavedCards) -> Mapping[str, Sequence[str]]:
    """The imports between the cards' files, which the index knows."""
    if not cards.can_use_imports:
        return {}

    from cardinal.cli.reading import read, warn_of_gaps

    try:
        found = read(cards.root, "text", lambda engine: engine.imports())
    except CardinalError as error:
        warn(f"{error}\nAnswering from the cards alone, without the imports between their files.")
        return {}
    warn_of_gaps(found)
    return found.by_path


def print_lines(lines: Iterable[str], *, to_stderr: bool = False) -> None:
    stream = sys.stderr if to_stderr else sys.stdout
    stream.write("".join(f"{plain(line)}\n" for line in lines))
