"""Between the engine's positions (1-based lines, code points) and the client's."""

from __future__ import annotations

from typing import Any

from lsprotocol import types

from cardinal.engine import CellPosition

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
# Characters of up to so many bytes in UTF-8 are one unit each. In a file that has no others, the
# engine's columns are the client's, and its text need not be read.
PLAIN_CHAR_BYTES = {"utf-8": 1, "utf-16": 3, "utf-32": 4}


class Lines:
    """A text with LF line ends, in the client's encoding. Out-of-range input is clamped."""

    def __init__(self, text: str, encoding: str) -> None:
        self.text = text
        self._lines = text.split("\n")
        self._codec, self._unit = _CODECS[encoding]

    def __len__(self) -> int:
        return len(self._lines)

    def line(self, line: int) -> str:
        return self._lines[line - 1] if 0 < line <= len(self._lines) else ""

    def position(self, line: int, column: int | None = None) -> types.Position:
        """Without a column, the end of the line."""
        before = self.line(line)[:column]
        units = len(before) if before.isascii() else len(self._encode(before)) // self._unit
        return types.Position(max(0, line - 1), units)

    def range(
        self, line: int, column: int, end_line: int, end_column: int | None = None
    ) -> types.Range:
        return types.Range(self.position(line, column), self.position(end_line, end_column))

    def locate(self, position: types.Position) -> tuple[int, int]:
        """The line and column of a client's position."""
        text = self.line(position.line + 1)
        if text.isascii():
            return position.line + 1, min(position.character, len(text))
        remaining = position.character * self._unit
        for column, character in enumerate(text):
            remaining -= len(self._encode(character))
            if remaining < 0:
                return position.line + 1, column
        return position.line + 1, len(text)

    def offset(self, position: types.Position) -> int:
        line, column = self.locate(position)
        before = self._lines[: line - 1]
        return sum(map(len, before)) + min(len(before), len(self._lines) - 1) + column

    def _encode(self, text: str) -> bytes:
        return text.encode(self._codec, "surrogatepass")


def cell_json(found: CellPosition | None, encoding: str) -> dict[str, Any]:
    """The `cell` of a result in a notebook. Other results have none."""
    if found is None:
        return {}
    character = Lines(found.text, encoding).position(1, found.column).character
    position = {"line": found.line - 1, "character": character}
    return {"cell": {"index": found.cell - 1, "position": position}}
