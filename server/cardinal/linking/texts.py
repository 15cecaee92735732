"""Fill the holes of a URL or a route with the constants of other files."""

from __future__ import annotations

import re
from collections.abc import Callable

from cardinal.linking import values as v
from cardinal.linking.memo import Memo, remembered
from cardinal.linking.project import Project
from cardinal.linking.values import Values
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.keys import HOLE
from cardinal.syntax.links.well_known import text_key

_MAX_LENGTH = 400
_HOLES = re.compile(rf"(?:{re.escape(HOLE)})+")


class Texts:
    def __init__(
        self, project: Project, memo: Memo, evaluate: Callable[[str, Expression], Values]
    ) -> None:
        self.memo = memo
        self._project = project
        self._evaluate = evaluate

    def fill(self, path: str, text: str, fillers: tuple[Expression, ...]) -> str:
        """`text`, with each hole whose filler is a known constant replaced by its value."""
        first, *rest = text.split(HOLE)
        values = [self.held(path, each) or HOLE for each in fillers] + [HOLE] * len(rest)
        filled = first + "".join(value + after for value, after in zip(values, rest, strict=False))
        return _HOLES.sub(HOLE, filled if len(filled) < _MAX_LENGTH else text)

    def held(self, path: str, expression: Expression) -> str:
        """The value of a constant, or the base URL of a client, or else ""."""
        found = self._evaluate(path, expression)
        is_one = len(found) == 1 and found[0].form == v.DEFINITION and found[0].path
        return "".join(self._constant(found[0].path, found[0].name)) if is_one else ""

    @remembered
    def _constant(self, path: str, name: str) -> tuple[str, ...]:
        held = self._project.value(path, text_key(name))
        return (self.fill(path, *held),) if held else ()
