"""A notebook without its outputs, and the cells in that.

The stripped text keeps each string of a cell's source where the file has it, quotes and escapes
included, so that every line and column is the file's. A mark stands in place of each cell's opening
brace, and all else is blank. A JSON parser would neither give positions nor read a broken file.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cardinal.syntax.cutout import Piece

_PYTHON_CELL, _OTHER_CELL = "%", "#"
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_JSON_TOKEN = re.compile(rf"(?P<string>{_STRING})(?P<colon>\s*:)?|[\[\]{{}}]")
_STRIPPED_TOKEN = re.compile(rf"{_STRING}|[{_PYTHON_CELL}{_OTHER_CELL}]")
# The keys that lead to a cell, in format 4 and in format 3. "" stands for an item of a list.
_CELL_PATHS = (["cells", ""], ["worksheets", "", "cells", ""])
_LANGUAGE_PATHS = (["metadata", "kernelspec", "language"], ["metadata", "language_info", "name"])
# Search would read `a\nb` as `a` and `nb`, so the stripped text spells these escapes another way.
_JOINING_ESCAPE = re.compile(r"\\(?:\\|([nt])(?=\w))")
_PARTING_ESCAPES = {"n": "\\;", "t": "\\>"}
_ESCAPE = re.compile(r"\\(?:u[dD][89abAB]\w\w\\u\w{4}|u\w{4}|.)")
_UNESCAPED = {"\\;": "\n", "\\>": "\t", "\\r": ""}
# In a notebook that is all one line, the room that a plot took is not kept.
_MAX_GAP = 2_000


class Cell(NamedTuple):
    is_python: bool
    start: int
    # The ranges of its source's strings, within their quotes.
    strings: list[tuple[int, int]]


@dataclass(slots=True)
class _CellDraft:
    start: int
    is_code: bool = False
    strings: list[tuple[int, int]] = field(default_factory=list)


def strip(text: str) -> str:
    """The text of a notebook's cells alone. Stripping it again changes nothing."""
    if not text.lstrip().startswith("{"):
        return text if text.lstrip()[:1] in (_PYTHON_CELL, _OTHER_CELL) else ""
    drafts, language = _read_json(text)
    is_python = language.lower() in ("", "python", "python2", "python3", "ipython")
    parts, at, column = [], 0, 0
    for draft in drafts:
        mark = _PYTHON_CELL if draft.is_code and is_python else _OTHER_CELL
        for start, end in [(draft.start, draft.start + 1), *draft.strings]:
            if lines := text.count("\n", at, start):
                at = text.rindex("\n", at, start) + 1
            column = start - at
            parts += ["\n" * lines, " " * (column if column <= _MAX_GAP else 1)]
            parts.append(mark or _JOINING_ESCAPE.sub(_parted, text[start:end]))
            at, mark = end, ""
    return "".join(parts) + "\n"


def _parted(escape: re.Match[str]) -> str:
    return _PARTING_ESCAPES.get(escape[1], escape[0])


def _read_json(text: str) -> tuple[list[_CellDraft], str]:
    """The cells, and the kernel's language."""
    drafts: list[_CellDraft] = []
    language = ""
    # The present key in each open object, or "" for each open list.
    path: list[str] = []
    cell_depth = 0
    for token in _JSON_TOKEN.finditer(text):
        mark = text[token.start()]
        if mark in "[{":
            if mark == "{" and path in _CELL_PATHS:
                drafts.append(_CellDraft(token.start()))
                cell_depth = len(path)
            path.append("")
        elif mark in "]}":
            del path[-1:]
            cell_depth = cell_depth if len(path) > cell_depth else 0
        elif token["colon"]:
            path[-1:] = [token["string"][1:-1]]
        elif cell_depth and len(path) <= cell_depth + 2:
            if path[cell_depth] in ("source", "input"):
                drafts[-1].strings.append(token.span())
            elif path[cell_depth] == "cell_type":
                drafts[-1].is_code = token[0] == '"code"'
        elif path in _LANGUAGE_PATHS:
            language = token[0].strip('"')
    return drafts, language


def cells(stripped: str) -> list[Cell]:
    found: list[Cell] = []
    for token in _STRIPPED_TOKEN.finditer(stripped):
        if token[0][0] != '"':
            found.append(Cell(token[0] == _PYTHON_CELL, token.start(), []))
        elif found:
            found[-1].strings.append((token.start() + 1, max(token.end() - 1, token.start() + 1)))
    return found


def source_lines(stripped: str, cell: Cell) -> list[list[Piece]]:
    """Each line of a cell as its author wrote it, in pieces, with its line end."""
    lines: list[list[Piece]] = [[]]
    for piece in _pieces(stripped, cell):
        lines[-1].append(piece)
        if piece.code == "\n":
            lines.append([])
    return lines if lines[-1] else lines[:-1]


def _pieces(stripped: str, cell: Cell) -> Iterator[Piece]:
    for at, end in cell.strings:
        for escape in _ESCAPE.finditer(stripped, at, end):
            if at < escape.start():
                yield Piece(stripped[at : escape.start()], at, escape.start())
            if character := _unescaped(escape[0]):
                yield Piece(character, *escape.span())
            at = escape.end()
        if at < end:
            yield Piece(stripped[at:end], at, end)


def _unescaped(escape: str) -> str:
    if escape in _UNESCAPED:
        return _UNESCAPED[escape]
    try:
        return str(json.loads(f'"{escape}"')).encode("utf-8", "replace").decode()
    except ValueError:
        return " "
