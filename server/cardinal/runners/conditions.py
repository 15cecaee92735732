"""Conditions under which a compiler builds a file: Go's constraints and Rust's `cfg`."""

from __future__ import annotations

import platform
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, combinations, islice

_MAX_CHOICES = 256
_MAX_DEPTH = 20
_MACHINES = {"amd64": "x86_64", "arm64": "aarch64"}


def host() -> tuple[str, str]:
    """This machine's system and processor, such as `linux` and `x86_64`."""
    system = "windows" if sys.platform == "win32" else sys.platform.rstrip("0123456789")
    machine = platform.machine().lower()
    return system, _MACHINES.get(machine, machine)


def choices(names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Sets of names to turn on, the smallest first."""
    sets = (combinations(names, size) for size in range(len(names) + 1))
    return chain(islice(chain.from_iterable(sets), _MAX_CHOICES), [tuple(names)])


def holds(condition: str, true: Collection[str], depth: int = 0) -> bool:
    """It reads both `a&&!(b||c)` and `all(a,not(any(b,c)))`, without white space."""
    if depth > _MAX_DEPTH:
        return False
    for operator, combine in (("||", any), ("&&", all)):
        if len(parts := _split(condition, operator)) > 1:
            return combine(holds(each, true, depth + 1) for each in parts)
    if condition.startswith("!"):
        return not holds(condition[1:], true, depth + 1)
    if call := re.fullmatch(r"(all|any|not|)\((.*)\)", condition):
        values = [holds(each, true, depth + 1) for each in _split(call[2], ",") if each]
        return any(values) if call[1] == "any" else all(values) != (call[1] == "not")
    return condition in true


def _split(text: str, separator: str) -> list[str]:
    """At each separator that is outside parentheses."""
    parts: list[list[str]] = []
    depth = 0
    for piece in text.split(separator):
        if depth == 0:
            parts.append([])
        parts[-1].append(piece)
        depth += piece.count("(") - piece.count(")")
    return [separator.join(each) for each in parts]
