"""git's ignore patterns.

A rule here matches one path and says nothing of what lies below it, as in git, where an ignored
folder is never entered. Libraries match descendants too, which goes wrong when a deeper file
re-includes something.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

_TOKEN = re.compile(r"\\.|\*+|\[[!^]?+\]?+(?:\[:\w+:\]|\\.|[^\]])*+\]|.", re.S)
_MEMBER = re.compile(r"\[:(\w+):\]|(\\.|.)(?:-(\\.|.))?", re.S)
_TRAILING_SPACES = re.compile(r"(\\.| ++(?!$))| +$")
_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}
_NEVER = "(?!)"


@dataclass(frozen=True, slots=True)
class Rule:
    # Where the rule stands, such as `site/.gitignore:3`, and its text there.
    source: str
    text: str
    negated: bool
    folders_only: bool
    anchored: bool
    expression: str


class Rules:
    """The rules of one file. Paths are relative to that file's folder."""

    def __init__(self, lines: Iterable[str], source: str, ignore_case: bool = False) -> None:
        parsed = (_parse(line, f"{source}:{number}") for number, line in enumerate(lines, 1))
        # The last matching rule decides, so it is tried first.
        self._rules = [rule for rule in parsed if rule][::-1]
        self._flags = re.S | (re.I if ignore_case else 0)
        # Nearly every path matches nothing, which these two settle at once.
        self._any_name = self._union(rule for rule in self._rules if not rule.anchored)
        self._any_path = self._union(rule for rule in self._rules if rule.anchored)

    def match(self, path: str, is_folder: bool) -> Rule | None:
        name = path.rpartition("/")[2]
        if not self._any_name.fullmatch(name) and not self._any_path.fullmatch(path):
            return None
        for rule in self._rules:
            text = path if rule.anchored else name
            if (is_folder or not rule.folders_only) and _compile(rule.expression, self._flags)(
                text
            ):
                return rule
        return None

    def _union(self, rules: Iterable[Rule]) -> re.Pattern[str]:
        return re.compile("|".join(rule.expression for rule in rules) or _NEVER, self._flags)


# `re` keeps only 512 patterns, and a longer file would compile all of its own for every path.
@lru_cache(maxsize=50_000)
def _compile(expression: str, flags: int) -> Callable[[str], re.Match[str] | None]:
    return re.compile(expression, flags).fullmatch


def _parse(line: str, source: str) -> Rule | None:
    text = _TRAILING_SPACES.sub(lambda found: found[1] or "", line)
    pattern = text.removeprefix("!").removesuffix("/")
    if not pattern or text.startswith("#"):
        return None
    segments = pattern.removeprefix("/").split("/")
    anchored = "/" in pattern
    # The stretches between one `**` and the next.
    stretches = [""]
    for position, segment in enumerate(segments, 1):
        last = position == len(segments)
        if anchored and len(segment) > 1 and not segment.strip("*"):
            stretches.append("[^/]+" if last else "")
        else:
            stretches[-1] += _segment(segment) + ("" if last else "/")
    expression = stretches[0]
    if len(stretches) > 1:
        # As within a name, each inner stretch takes the first place that fits, for good.
        inner = "".join(f"(?>(?:[^/]+/)*?{each})" for each in stretches[1:-1] if each)
        expression += f"{inner}(?:[^/]+/)*{stretches[-1]}"
    return Rule(source, text, text.startswith("!"), text.endswith("/"), anchored, expression)


def _segment(segment: str) -> str:
    pieces = [""]
    for token in (found[0] for found in _TOKEN.finditer(segment)):
        if token[0] == "*":
            pieces.append("")
        elif token in ("[", "\\"):
            return _NEVER
        elif token[0] == "[":
            pieces[-1] += _bracket(token[1:-1])
        else:
            pieces[-1] += "[^/]" if token == "?" else re.escape(token[-1])
    if len(pieces) == 1:
        return pieces[0]
    # Taking the first place for each inner piece, for good, keeps matching linear.
    inner = "".join(f"(?>[^/]*?{piece})" for piece in pieces[1:-1])
    return f"{pieces[0]}{inner}[^/]*{pieces[-1]}"


def _bracket(body: str) -> str:
    negated = body[:1] in ("!", "^")
    members = ""
    for name, low, high in _MEMBER.findall(body[negated:]):
        if name:
            members += _CLASSES.get(name, "")
        elif high and low[-1] <= high[-1]:
            members += f"{re.escape(low[-1])}-{re.escape(high[-1])}"
        else:
            members += re.escape(low[-1])
    return f"(?!/)[{'^' * negated}{members}]" if members else _NEVER
