"""Strict JSON, with the place of each key and value for messages."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, NoReturn

from cardinal.cards.model import FILE_START, Span
from cardinal.lazy import lazy

# The keys and indexes that lead to a value.
Trail = tuple[str | int, ...]

_CONSTANTS = ("NaN", "Infinity", "-Infinity")
_TOKEN = r'"(?:\\.|[^"\\])*+"|[][{}]|[^][{}\s,:"]+'


class JsonText:
    """One JSON document that begins on `line`. `fault` says why it could not be read."""

    def __init__(self, text: str, line: int = 1) -> None:
        self._text = text
        self._line = line
        self.value: Any = None
        self.fault: tuple[str, Span] | None = None
        try:
            self.value = json.loads(text, parse_constant=_refuse)
        except json.JSONDecodeError as error:
            end = min(error.pos + 1, len(text.rstrip()))
            self.fault = (_explain(error), self._span(max(0, min(error.pos, end - 1)), end))
        except (ValueError, RecursionError) as error:
            reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
            constants = (t.span() for t in re.finditer(_TOKEN, text) if t[0] in _CONSTANTS)
            place = next(constants, (0, 1))
            self.fault = (f"This is not valid JSON: {reason}.", self._span(*place))

    def span(self, trail: Trail = (), of_key: bool = False) -> Span:
        """The place of a value or its key; failing that, of the nearest enclosing one."""
        while trail and (trail, of_key) not in self._places:
            trail, of_key = trail[:-1], False
        place = self._places.get((trail, of_key and bool(trail)))
        if place is None:
            return FILE_START
        start, end = place
        # A long container is marked by its opening bracket alone.
        return self._span(start, start + 1 if "\n" in self._text[start:end] else end)

    def extent(self, trail: Trail) -> tuple[int, int]:
        """The offsets between which a value stands."""
        return self._places[trail, False]

    @lazy
    def _places(self) -> dict[tuple[Trail, bool], tuple[int, int]]:
        places: dict[tuple[Trail, bool], tuple[int, int]] = {}
        # For each open container: the next index of an array, or an object's pending key.
        steps: list[Any] = []
        starts: list[int] = []
        for token in re.finditer(_TOKEN, self._text):
            start = token.start()
            if token[0] in ("}", "]"):
                steps.pop()
                start = starts.pop()
            elif steps and steps[-1] is None:
                steps[-1] = json.loads(token[0])
                places[tuple(steps), True] = token.span()
                continue
            elif token[0] in ("{", "["):
                steps.append(None if token[0] == "{" else 0)
                starts.append(start)
                continue
            places[tuple(steps), False] = (start, token.end())
            if steps:
                steps[-1] = steps[-1] + 1 if isinstance(steps[-1], int) else None
        return places

    def _span(self, start: int, end: int) -> Span:
        column = start - self._text.rfind("\n", 0, start) - 1
        line = self._line + self._text.count("\n", 0, start)
        return Span(line, column, line, column + end - start)


def json_lines(text: str) -> Iterator[JsonText]:
    """The records of a JSONL file, past blank lines and `#` comments."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            yield JsonText(line, number)


def to_json(value: object, *, compact: bool = False) -> str:
    """Deterministic JSON for a file that is committed, with its final newline."""
    indent, separators = (None, (",", ":")) if compact else (2, (",", ": "))
    text = json.dumps(
        value, ensure_ascii=False, sort_keys=True, indent=indent, separators=separators
    )
    return text + "\n"


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")


def _explain(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments. Remove this one."
    if before.endswith(",") and after.startswith(("}", "]")):
        return "JSON allows no comma before a closing bracket. Remove the comma."
    if after.startswith(("'", "“", "”", "‘")):
        return 'JSON strings need straight double quotes (").'
    reason = error.msg.removesuffix(" at").removesuffix(" starting")
    return f"This is not valid JSON: {reason[0].lower()}{reason[1:]}."
