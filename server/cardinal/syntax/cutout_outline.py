"""Move the outline of a cutout's program to its places in the file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from cardinal.syntax.cutout import Cutout, Origins
from cardinal.syntax.facts import Definition, Field
from cardinal.syntax.windows import windows


class Placer:
    def __init__(self, origins: Origins) -> None:
        self._origins = origins
        self._position = origins.cutout.position
        rows = origins.source.split(b"\n")
        self.rows = [row.decode("utf-8", "replace") for row in rows]
        self._row_starts = [0, *accumulate(len(row) + 1 for row in rows)]

    def definitions(self, found: Sequence[Definition]) -> list[Definition]:
        """Those that the file spells, and the cutter's own, in the file's order."""
        placed: list[Definition] = []
        parents: dict[int | None, int] = {}
        for at, each in enumerate(found):
            line, column, length = self._name(each.name_line, each.name_column) or (0, 0, 0)
            if not line:
                continue
            # A class that the file as a whole stands for would hide the markup from search.
            first, last = self.lines(each.start_line, each.end_line) if length else (line, line)
            lead = self.lines(each.lead_line, each.end_line)[0] if length else line
            if length:
                parents[at] = len(placed)
            placed.append(
                replace(
                    each,
                    signature=each.signature if length else each.name,
                    lead_line=min(lead, line),
                    start_line=min(first, line),
                    end_line=max(last, line),
                    name_line=line,
                    name_column=column,
                    parent=parents.get(each.parent),
                )
            )
        return placed + self._origins.cutout.definitions

    def fields(self, found: Sequence[Field]) -> Iterator[Field]:
        for each in found:
            if name := self._name(each.name_line, each.name_column):
                first, last = self.lines(each.start_line, each.end_line)
                yield each._replace(
                    start_line=first, end_line=last, name_line=name[0], name_column=name[1]
                )

    def lines(self, first: int, last: int) -> tuple[int, int]:
        """The file's lines for a span of the program's."""
        start = self._origins.start_of(self._row_starts[first - 1])
        end = self._origins.end_of(self._row_starts[min(last, len(self.rows))] - 1)
        return self._position(start)[0], self._position(max(start, end))[0]

    def _name(self, line: int, column: int) -> tuple[int, int, int] | None:
        """Where a name starts in the file, and a length that is 0 if the file does not spell it."""
        byte = self._row_starts[line - 1] + len(self.rows[line - 1][:column].encode())
        if byte >= self._origins.outlined or self._origins.is_glue(byte, byte + 1):
            return None
        return self._origins.span(byte, byte + 1)


def prose_windows(
    cutout: Cutout, lines: Sequence[str], taken: list[tuple[int, int]]
) -> Iterator[Definition]:
    """Windows over the lines of the cutout's prose that lie outside the `taken` spans."""
    pending = sorted(taken, reverse=True)
    done = 0
    for start, end in cutout.prose or ():
        done, last = max(done, cutout.position(start)[0] - 1), cutout.position(end)[0]
        while pending and pending[-1][0] <= last:
            first_taken, last_taken = pending.pop()
            yield from windows(lines, done + 1, first_taken - 1)
            done = max(done, last_taken)
        yield from windows(lines, done + 1, last)
        done = max(done, last)
