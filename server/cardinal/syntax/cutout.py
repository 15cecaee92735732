"""Code that is cut out of a template or a notebook, and the way back to its place in the file.

A cutter writes a program in the host language from three kinds of pieces: text copied from the
file, other spellings of the file's text, and glue. `v-for="a in b"` becomes
`for (const a of b) {`, in which `a` and `b` are copies. The host's grammar and readers then work as
on any file, and `Origins` turns each position in the program into one in the file.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple

from cardinal.syntax.facts import Definition, Span
from cardinal.syntax.links.edge_kinds import UseKind
from cardinal.syntax.links.expressions import Expression

# From and up to, in code points.
Range = tuple[int, int]
# What an expression means in a template, where names are not those of the host's file scope. It is
# asked about each part of an expression, outermost first, and None leaves that part as it is.
Meaning = Callable[[Expression], Expression | None]

# A position within a piece that is not ASCII costs a decoding of that piece.
_MAX_DECODED = 256


class Piece(NamedTuple):
    code: str
    # Its place in the file. Glue has none.
    start: int = -1
    end: int = -1


class TemplateUse(NamedTuple):
    """A use that a cutter reports itself, since the host language has no way to say it."""

    expression: Expression
    start: int
    end: int
    kind: UseKind


class Cutout:
    """What a cutter makes of a file's text."""

    def __init__(self, text: str, grammar: str) -> None:
        self.text = text
        self.grammar = grammar
        self.pieces: list[Piece] = []
        # How many of the pieces may hold the file's definitions. None stands for all of them.
        self.outlined: int | None = 0
        # Definitions that only the template language knows, such as macros.
        self.definitions: list[Definition] = []
        # The parts of the file that are searched in windows, as plain text is. With None, only long
        # stretches between definitions are, as in code.
        self.prose: list[Range] | None = [(0, len(text))]
        self.uses: list[TemplateUse] = []
        # In order, and without overlaps.
        self.meanings: list[tuple[Range, Meaning]] = []
        self._line_starts = [0, *(each.end() for each in re.finditer("\n", text))]

    def glue(self, code: str) -> None:
        self.pieces.append(Piece(code))

    def copy(self, start: int, end: int) -> None:
        if code := self.text[start:end]:
            self.pieces.append(Piece(code, start, start + len(code)))

    def respell(self, code: str, start: int, end: int) -> None:
        self.pieces.append(Piece(code, start, end))

    def wrap(self, before: str, start: int, end: int, after: str) -> None:
        """Copy code with glue around it, unless it is blank."""
        if self.text[start:end].strip():
            self.glue(before)
            self.copy(start, end)
            self.glue(after)

    def use(self, expression: Expression, start: int, end: int, kind: UseKind = "call") -> None:
        self.uses.append(TemplateUse(expression, start, end, kind))

    def mean(self, meaning: Meaning) -> None:
        """Let `meaning` hold throughout the file."""
        self.meanings = [((0, len(self.text)), meaning)]

    def position(self, offset: int) -> tuple[int, int]:
        """The 1-based line and the column of an offset in the file."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1]

    def offset(self, line: int, column: int) -> int:
        return self._line_starts[min(line, len(self._line_starts)) - 1] + column

    def span(self, start: int, end: int) -> Span:
        """The line, column and length of a range, which is cut at the end of its first line."""
        line, column = self.position(start)
        if line < len(self._line_starts):
            end = min(end, self._line_starts[line] - 1)
        return line, column, max(end - start, 0)


class Origins:
    """A cutout's program, and where in the file each of its bytes came from."""

    def __init__(self, cutout: Cutout) -> None:
        self.cutout = cutout
        pieces = cutout.pieces
        head = list(_short(pieces[: cutout.outlined]))
        pieces = head if cutout.outlined is None else head + list(_short(pieces[cutout.outlined :]))
        encoded = [piece.code.encode("utf-8", "replace") for piece in pieces]
        bounds = [0, *accumulate(map(len, encoded))]
        self.source = b"".join(encoded)
        # The byte at which the code with the file's definitions ends.
        self.outlined = bounds[len(head)]
        placed = [at for at, piece in enumerate(pieces) if piece.start >= 0]
        self._pieces = [pieces[at] for at in placed]
        self._starts = [bounds[at] for at in placed]
        self._ends = [bounds[at + 1] for at in placed]

    def start_of(self, byte: int) -> int:
        """The offset in the file of the first text at or after `byte` that is not glue."""
        at = bisect_right(self._ends, byte)
        if at == len(self._pieces):
            return self._pieces[-1].end if at else 0
        return self._within(at, byte, self._pieces[at].start)

    def end_of(self, byte: int) -> int:
        """The offset in the file at which the last such text before `byte` ends."""
        at = bisect_left(self._starts, byte) - 1
        return self._within(at, byte, self._pieces[at].end) if at >= 0 else 0

    def byte_of(self, offset: int) -> int | None:
        """Where the program has the file's text at `offset`, if that was copied into it."""
        for (code, start, end), byte in zip(self._pieces, self._starts, strict=True):
            if start <= offset < end and len(code) == end - start:
                return byte + len(code[: offset - start].encode("utf-8", "replace"))
        return None

    def is_glue(self, start: int, end: int) -> bool:
        at = bisect_right(self._ends, start)
        return at == len(self._pieces) or self._starts[at] >= end

    def span(self, start: int, end: int) -> Span:
        """The line, column and length in the file of a range of bytes. Glue has no length."""
        first = self.start_of(start)
        return self.cutout.span(first, first if self.is_glue(start, end) else self.end_of(end))

    def _within(self, at: int, byte: int, otherwise: int) -> int:
        piece, first = self._pieces[at], self._starts[at]
        if len(piece.code) != piece.end - piece.start or not first < byte < self._ends[at]:
            return otherwise
        if self._ends[at] - first == len(piece.code):
            return piece.start + byte - first
        return piece.start + len(self.source[first:byte].decode("utf-8", "ignore"))


def _short(pieces: Iterable[Piece]) -> Iterable[Piece]:
    for piece in pieces:
        code, start, end = piece
        if len(code) <= _MAX_DECODED or len(code) != end - start or code.isascii():
            yield piece
            continue
        for at in range(0, len(code), _MAX_DECODED):
            part = code[at : at + _MAX_DECODED]
            yield Piece(part, start + at, start + at + len(part))
