"""Terms that stand for much the same thing, such as `photo` and `imag`.

`related.txt` is computed by `tests/benchmarks/related_words.py`. Each line holds a term and then
its neighbours in the default model, each with its closeness in per cent.
"""

from __future__ import annotations

from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path

from cardinal.words.abbreviations import LONG_FORMS
from cardinal.words.terms import stem

TABLE = Path(__file__).with_name("related.txt")


def is_english(term: str) -> bool:
    """Whether the term is an ordinary word, and so no slip, even where a project lacks it."""
    return _line(term) is not None


@lru_cache(4096)
def related(term: str) -> dict[str, float]:
    """The closeness of each neighbour, from 0 to 1, closest first."""
    pairs = (pair.partition(":") for pair in (_line(term) or "").split())
    return {other: int(percent) / 100 for other, _, percent in pairs}


def other_forms(term: str) -> tuple[str, ...]:
    """The abbreviations of a word, or the word behind an abbreviation."""
    return _other_forms().get(term, ())


@cache
def _other_forms() -> dict[str, tuple[str, ...]]:
    pairs = sorted({(stem(short), stem(long)) for short, long in LONG_FORMS.items()})
    forms: dict[str, tuple[str, ...]] = {}
    for one, other in (*pairs, *((long, short) for short, long in pairs)):
        if one != other:
            forms[one] = (*forms.get(one, ()), other)
    return forms


def _line(term: str) -> str | None:
    # Searching the sorted lines is far quicker than parsing them, and a query has few terms.
    lines, start = _lines(), f"{term}\t"
    at = bisect_left(lines, start)
    return lines[at][len(start) :] if at < len(lines) and lines[at].startswith(start) else None


@cache
def _lines() -> list[str]:
    return sorted(TABLE.read_text("ascii").splitlines())
