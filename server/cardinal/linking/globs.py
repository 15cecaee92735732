"""Find the files that a pattern in a program stands for."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from itertools import takewhile

from cardinal.linking.project import Project

_CHOICE = re.compile(r"\{([^{}]*)\}|[@+]?\(([^()|]*\|[^()]*)\)")
_MAX_CHOICES = 64


def files_matching(project: Project, pattern: str) -> list[str]:
    """`pattern` starts at the root, and may hold `*`, `?`, `**`, `{a,b}` and `(a|b)`."""
    found: set[str] = set()
    for each in _choices(pattern):
        fixed = takewhile(lambda part: not {"*", "?"} & set(part), each.split("/")[:-1])
        found.update(path for path in project.files_below("/".join(fixed)) if _fits(path, each))
    return sorted(found)


def matches(path: str, pattern: str) -> bool:
    return any(_fits(path, each) for each in _choices(pattern))


def _choices(pattern: str) -> list[str]:
    done, pending = [], [pattern]
    for _ in range(_MAX_CHOICES):
        if not pending:
            break
        text = pending.pop()
        if choice := _CHOICE.search(text):
            options = choice[1].split(",") if choice[2] is None else choice[2].split("|")
            pending += [text[: choice.start()] + each + text[choice.end() :] for each in options]
        else:
            done.append(text)
    return done


def _fits(path: str, pattern: str) -> bool:
    names = path.split("/")
    # How many of the names the pattern's parts so far can have taken.
    taken = {0}
    for part in pattern.split("/"):
        if part == "**":
            taken = set(range(min(taken), len(names) + 1))
        else:
            # Brackets are far more often a route's folder than a set of characters.
            part = part.replace("[", "[[]")
            taken = {at + 1 for at in taken if at < len(names) and fnmatchcase(names[at], part)}
        if not taken:
            return False
    return len(names) in taken
