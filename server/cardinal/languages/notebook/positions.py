"""From a line and column of a notebook's file to those in a cell."""

from __future__ import annotations

from functools import lru_cache
from itertools import accumulate

from cardinal.languages.notebook.cells import Cell, cells, source_lines, strip
from cardinal.syntax.cell_positions import CellPosition


def cell_at(text: str, line: int, column: int) -> CellPosition | None:
    stripped, line_starts, found = _read(text)
    offset = line_starts[min(line, len(line_starts)) - 1] + column
    for number, cell in enumerate(found, 1):
        if cell.strings and offset <= cell.strings[-1][1]:
            return _within(stripped, number, cell, offset)
    return None


def _within(stripped: str, number: int, cell: Cell, offset: int) -> CellPosition:
    for line, pieces in enumerate(source_lines(stripped, cell), 1):
        if offset < pieces[-1].end:
            column = sum(min(max(offset - each.start, 0), len(each.code)) for each in pieces)
            text = "".join(each.code for each in pieces).rstrip("\n")
            return CellPosition(number, line, column, text)
    return CellPosition(number, 1, 0, "")


# One answer often has many places in one notebook.
@lru_cache(maxsize=2)
def _read(text: str) -> tuple[str, list[int], list[Cell]]:
    stripped = strip(text)
    return (
        stripped,
        [0, *accumulate(len(line) + 1 for line in stripped.split("\n"))],
        cells(stripped),
    )
