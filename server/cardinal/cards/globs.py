"""llmnav's globs, in which `**` may stand anywhere and crosses folders."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

_PART = re.compile(r"\*\*/?|.", re.S)
_EXPRESSIONS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
# Each star multiplies what a regular expression may try by the length of the path.
_MOST_STARS = 3


def matches_glob(path: str, globs: tuple[str, ...]) -> bool:
    simple, intricate = _compile(globs)
    return bool(simple.fullmatch(path)) or any(_matches(path, parts) for parts in intricate)


@cache
def _compile(globs: tuple[str, ...]) -> tuple[re.Pattern[str], list[list[str]]]:
    simple, intricate = [], []
    for glob in globs:
        parts = _PART.findall(glob.replace("\\", "/"))
        if sum(part.startswith("*") for part in parts) > _MOST_STARS:
            intricate.append(parts)
        else:
            simple.append("".join(_EXPRESSIONS.get(part) or re.escape(part) for part in parts))
    return re.compile("|".join(simple) or "(?!)", re.S), intricate


def _matches(path: str, parts: Sequence[str]) -> bool:
    """Follows every way to match at once, so that none is tried twice."""
    # For each length, whether the parts so far match that much of the path.
    reached = [True, *(False for _ in path)]
    for part in parts:
        before, reached = reached, [reached[0] and part.startswith("*")]
        has_begun = False
        for at, char in enumerate(path):
            has_begun = has_begun or before[at]
            if part == "**/":
                reached.append(before[at + 1] or (has_begun and char == "/"))
            elif part.startswith("*"):
                reached.append(before[at + 1] or (reached[at] and (part == "**" or char != "/")))
            else:
                reached.append(before[at] and (char != "/" if part == "?" else char == part))
        if not any(reached):
            return False
    return reached[-1]
