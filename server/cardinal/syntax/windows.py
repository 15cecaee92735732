"""Cut text that has no structure of its own into pieces that can be found."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cardinal.syntax.facts import Definition, Outline

# A window ends at the first blank line past the target, and at the limit in any case.
_TARGET_LINES = 30
_MAX_LINES = 60
_MAX_CHARACTERS = 6000
_MAX_SIGNATURE = 120


def plain_outline(lines: Sequence[str]) -> Outline:
    return Outline("", tuple(windows(lines, 1, len(lines))))


def windows(lines: Sequence[str], first: int, last: int) -> Iterator[Definition]:
    """Nameless windows over lines `first` to `last`, with their first line as the signature."""
    start = end = size = 0
    for number in range(first, last + 1):
        line = lines[number - 1]
        is_blank = not line or line.isspace()
        if not is_blank:
            start, end, size = start or number, number, size + len(line)
        limit = _TARGET_LINES if is_blank else _MAX_LINES
        if start and (number == last or number - start + 1 >= limit or size > _MAX_CHARACTERS):
            signature = lines[start - 1].strip()[:_MAX_SIGNATURE]
            yield Definition(
                "", "", "window", signature, "", start, start, end, start, 0, None, False
            )
            start = size = 0
