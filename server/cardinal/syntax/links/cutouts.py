"""Make the body that a host language's reader found in a cutout's program that of the file."""

from __future__ import annotations

from bisect import bisect_right
from typing import Any

from cardinal.syntax.cutout import Cutout, Meaning
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, Reference


def adapt(body: Body, cutout: Cutout) -> None:
    """Drop the references that glue made, apply the meanings, and add the cutter's own uses."""
    starts = [cutout.position(start) for (start, _), _ in cutout.meanings]
    rewritings = [_Rewriting(meaning) for _, meaning in cutout.meanings]
    references = []
    for reference in body.references:
        line, column, length = reference.span
        at = bisect_right(starts, (line, column)) - 1
        if at >= 0 and cutout.offset(line, column) < cutout.meanings[at][0][1]:
            reference = reference._replace(expression=rewritings[at].of(reference.expression))
        if length and reference.expression != UNKNOWN:
            references.append(reference)
    body.references = references + [
        Reference(use.expression, cutout.span(use.start, use.end), use.kind) for use in cutout.uses
    ]
    # What definitions hold has no position, so only a meaning for the whole file reaches it.
    if [place for place, _ in cutout.meanings] == [(0, len(cutout.text))]:
        body.values = {name: rewritings[0].of(held) for name, held in body.values.items()}
        body.bases = {name: rewritings[0].of(bases) for name, bases in body.bases.items()}


class _Rewriting:
    def __init__(self, meaning: Meaning) -> None:
        self._meaning = meaning
        self._done: dict[Expression, Expression] = {}

    def of(self, part: tuple[Any, ...]) -> tuple[Any, ...]:
        """An expression, or a tuple with expressions in it, as the template means it."""
        if part not in self._done:
            meant = self._meaning(part) if part and type(part[0]) is int else None
            self._done[part] = meant or tuple(
                self.of(each) if type(each) is tuple else each for each in part
            )
        return self._done[part]
