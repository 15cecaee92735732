"""What a check of the documentation reports."""

from __future__ import annotations

from typing import Literal, NamedTuple

Fault = Literal["missing-path", "missing-definition", "wrong-parameter", "undocumented"]


class DocProblem(NamedTuple):
    path: str
    line: int
    column: int
    length: int
    fault: Fault
    message: str
