"""Choose which of a file's lines to show for a hit. No line is shown twice."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import groupby

from cardinal.context.results import Excerpt
from cardinal.context.tokens import count_tokens
from cardinal.languages import LANGUAGES
from cardinal.lazy import lazy
from cardinal.search.results import Hit
from cardinal.words.terms import joined_of, terms_of

_MAX_LINE_CHARS = 300
_MAX_SCANNED_LINES = 3_000
_MAX_HEAD_LINES = 3
_DOCSTRING = re.compile(r"""\s*[rRuU]?("{3}|'{3})""")
_COMMENT = re.compile(r"\s*(#(?![\[a-z])|//|/\*|\*[ /]|\*$|--)")
_UNNAMED = ("file", "window")


def encloses(outer: Hit, inner: Hit) -> bool:
    is_within = outer.lead_line <= inner.lead_line and inner.end_line <= outer.end_line
    is_same = (outer.lead_line, outer.end_line) == (inner.lead_line, inner.end_line)
    return outer.path == inner.path and is_within and not is_same


class Excerpter:
    """One file's text. `weights` gives the rarity of each of the task's terms."""

    def __init__(self, text: str, weights: Mapping[str, float], hidden: Iterable[int]) -> None:
        self._lines = ["", *text.split("\n")]
        self._weights = weights
        # The cards' comments, which are given in short instead.
        self._hidden = frozenset(hidden)
        self._cost = cache(lambda number: count_tokens(self._clipped(number)) + 1)
        # The hits that have a part, and the lines that those show.
        self.hits: list[Hit] = []
        self.shown: set[int] = set()

    def extent(self, hit: Hit) -> list[int]:
        """A hit's lines, without blank ones at either end."""
        last = min(hit.end_line, len(self._lines) - 1)
        return self._trimmed([n for n in range(hit.lead_line, last + 1) if n not in self._hidden])

    def missing(self, hit: Hit, shown: Collection[int]) -> list[int]:
        """The hit's lines that hold something, and that `shown` lacks or gives only in part."""
        return [
            number
            for number in self.extent(hit)
            if self._lines[number].strip()
            and (number not in shown or len(self._lines[number]) > _MAX_LINE_CHARS)
        ]

    def rest(self, hit: Hit, own: Collection[int] = ()) -> list[int]:
        """A hit's lines that are left to it. `own` holds those that its own part shows."""
        taken = self.shown.difference(own)
        taken.update(*(self.extent(inner) for inner in self.hits if encloses(hit, inner)))
        return self._trimmed([number for number in self.extent(hit) if number not in taken])

    def choose(self, hit: Hit, tokens: int, own: Collection[int] = (), focus: int = 0) -> list[int]:
        """`rest`, if `tokens` allow. Else the hit's head and one stretch.

        That starts at the line `focus`, such as a call, or else where it best suits the task.
        """
        free = self.rest(hit, own)[:_MAX_SCANNED_LINES]
        if len(self._stretch(free, 0, tokens)) == len(free):
            return free
        head = [number for number in self._head(hit) if number in free]
        below = 0 if hit.kind in _UNNAMED else max([hit.name_line, *head])
        body = [number for number in free if number > below]
        body = [number for number in body if number not in self._docstrings(hit)] or body
        tokens -= sum(map(self._cost, head))
        if focus in body:
            return head + self._stretch_around(body, body.index(focus), tokens)
        return head + self._best_stretch(body, tokens)

    def excerpts(self, numbers: Iterable[int]) -> tuple[Excerpt, ...]:
        runs = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
        trimmed = (self._trimmed([number for _, number in run]) for _, run in runs)
        return tuple(
            Excerpt(run[0], run[-1], "\n".join(map(self._clipped, run))) for run in trimmed if run
        )

    def _head(self, hit: Hit) -> list[int]:
        """The signature's opening."""
        if hit.kind in _UNNAMED:
            return []
        return list(range(hit.start_line, hit.name_line + 1))[-_MAX_HEAD_LINES:]

    def _best_stretch(self, body: list[int], tokens: int) -> list[int]:
        """The stretch with the rarest of the task's terms; of equals, the first with most code."""
        terms = {number: self._terms(number) for number in body}
        code = {n for n in body if self._lines[n].strip() and not _COMMENT.match(self._lines[n])}
        first = next((at for at, number in enumerate(body) if number in code), 0)
        starts = sorted({first, *(at for at, number in enumerate(body) if terms[number])})

        def worth(stretch: list[int]) -> tuple[bool, float]:
            held = sorted(set().union(*(terms[number] for number in stretch)))
            is_code = 2 * len(code.intersection(stretch)) >= len(stretch) > 0
            return is_code, sum(self._weights[term] for term in held)

        return max((self._stretch_around(body, at, tokens) for at in starts), key=worth)

    def _stretch_around(self, body: list[int], start: int, tokens: int) -> list[int]:
        """Near the body's end, what is left of `tokens` goes to the lines before `start`."""
        after = self._stretch(body, start, tokens)
        if start + len(after) < len(body):
            return after
        before = self._stretch(body[:start][::-1], 0, tokens - sum(map(self._cost, after)))
        return before[::-1] + after

    def _stretch(self, numbers: list[int], start: int, tokens: int) -> list[int]:
        end = start
        while end < len(numbers) and (tokens := tokens - self._cost(numbers[end])) >= 0:
            end += 1
        return numbers[start:end]

    def _terms(self, number: int) -> set[str]:
        line = self._clipped(number)
        return self._weights.keys() & {*terms_of(line), *joined_of(line)}

    def _docstrings(self, hit: Hit) -> Collection[int]:
        return self._docstring_lines if LANGUAGES[hit.language].documenting.has_docstrings else ()

    @lazy
    def _docstring_lines(self) -> frozenset[int]:
        """The lines of each triple-quoted string that opens a block or the file."""
        found: set[int] = set()
        quotes, may_open = "", True
        for number, line in enumerate(self._lines):
            if not quotes and may_open and (opening := _DOCSTRING.match(line)):
                quotes, line = opening[1], line[opening.end() :]
            if quotes:
                found.add(number)
                quotes, may_open = "" if quotes in line else quotes, False
            elif code := line.partition("#")[0].rstrip():
                may_open = code.endswith(":")
        return frozenset(found)

    def _trimmed(self, numbers: list[int]) -> list[int]:
        filled = [at for at, number in enumerate(numbers) if self._lines[number].strip()]
        return numbers[filled[0] : filled[-1] + 1] if filled else []

    def _clipped(self, number: int) -> str:
        line = self._lines[number]
        return line if len(line) <= _MAX_LINE_CHARS else f"{line[:_MAX_LINE_CHARS]}…"
