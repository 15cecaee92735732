"""Places in a notebook, as its editor counts them."""

from __future__ import annotations

from typing import NamedTuple

from cardinal.languages import language_for, load


class CellPosition(NamedTuple):
    """The cell and its line count from 1, and the column counts code points from 0."""

    cell: int
    line: int
    column: int
    # That line, without the file's quotes and escapes.
    text: str


def has_cells(path: str) -> bool:
    return bool(language_for(path).cell_at)


def cell_at(path: str, text: str, line: int, column: int) -> CellPosition | None:
    """The first place in a cell's source that is at or after a place in the notebook's file."""
    found: CellPosition | None = load(language_for(path).cell_at)(text, line, column)
    return found
