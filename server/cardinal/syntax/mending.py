"""Close the brackets and quotes that half-typed code leaves open, going by its indentation.

A grammar recovers well from a bad statement, but one open brace makes it nest the rest of the file.
Lines keep their numbers, and text keeps its column.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from cardinal.syntax.lexer import Lexer

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_MARK = re.compile(r'[][(){}"]')


class _Mark(NamedTuple):
    text: str
    row: int
    column: int
    # Of the line on which its statement begins.
    margin: int


def mend(path: str, text: str) -> str | None:
    """`text` with its brackets in pairs, or None if they seem to be so already."""
    bare = Lexer(path, text).code()
    if '"' not in bare and all(bare.count(a) == bare.count(b) for a, b in _CLOSERS.items()):
        return None
    code, lines = bare.split("\n"), text.split("\n")
    endings: dict[int, str] = {}
    for mark, row, column, margin in _unpaired(code):
        if mark == '"':
            lines[row] += mark
            code[row] = lines[row]
        elif mark in _CLOSERS:
            last = _last_row_under(code, row, margin)
            endings[last] = endings.get(last, "") + _CLOSERS[mark]
        else:
            lines[row] = f"{lines[row][:column]} {lines[row][column + 1 :]}"
    for row, ending in endings.items():
        end = len(code[row].rstrip())
        lines[row] = lines[row][:end] + ending + lines[row][end:]
    mended = "\n".join(lines)
    return None if mended == text else mended


def _unpaired(code: list[str]) -> Iterator[_Mark]:
    """Open quotes, stray closers, and open brackets from the innermost outwards."""
    opened: list[_Mark] = []
    for row, line in enumerate(code):
        margin = indent = _margin(line)
        for found in _MARK.finditer(line):
            mark = _Mark(found[0], row, found.start(), margin)
            if mark.text == '"':
                yield mark
                break
            if mark.text in _CLOSERS:
                opened.append(mark)
                continue
            depth = _opener_depth(
                opened, mark, is_aligned=mark.text == "}" and mark.column == indent
            )
            if depth is None:
                yield mark
                continue
            yield from reversed(opened[depth + 1 :])
            margin = opened[depth].margin
            del opened[depth:]
    yield from reversed(opened)


def _opener_depth(opened: list[_Mark], closer: _Mark, is_aligned: bool) -> int | None:
    """Which bracket `closer` closes. An aligned one closes a bracket at its own margin."""
    for depth in reversed(range(len(opened))):
        opener = opened[depth]
        if _CLOSERS[opener.text] == closer.text:
            if not is_aligned or opener.margin == closer.margin:
                return depth
            if opener.margin < closer.margin:
                return None
        elif opener.text == "{":
            return None
    return None


def _last_row_under(code: list[str], row: int, margin: int) -> int:
    for below in range(row + 1, len(code)):
        if code[below].strip():
            if _margin(code[below]) <= margin:
                break
            row = below
    return row


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())
