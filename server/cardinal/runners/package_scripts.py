"""How the scripts of a `package.json` start a test runner."""

from __future__ import annotations

import json
import re
import shlex
from functools import lru_cache
from typing import NamedTuple

_VARIABLE = re.compile(r"([A-Za-z_]\w*)=([^$`]*)", re.S)
# What runs a runner's own file, as in `node node_modules/jest/bin/jest.js`.
_PROGRAM = re.compile(r"_?([a-z-]+)(?:\.[cm]?js)?")
_OPERATORS = frozenset("&|;")


class Invocation(NamedTuple):
    """One command of a script."""

    script: str
    environment: tuple[tuple[str, str], ...]
    words: tuple[str, ...]

    def after(self, program: str) -> tuple[str, ...] | None:
        """The arguments that it gives to `program`, or None if it does not run that."""
        for at, word in enumerate(self.words):
            name = _PROGRAM.fullmatch(word.rpartition("/")[2] if "bin/" in word else word)
            if name and name[1] == program:
                return self.words[at + 1 :]
        return None


@lru_cache(64)
def invocations(package_text: str) -> tuple[Invocation, ...]:
    try:
        scripts = json.loads(package_text)["scripts"].items()
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        return ()
    return tuple(
        Invocation(name, _environment(words), tuple(words))
        for name, script in scripts
        if isinstance(script, str) and script.isprintable()
        for words in _commands(script)
    )


def kept_options(arguments: tuple[str, ...], flags: str, valued: str) -> tuple[str, ...]:
    """The options among `arguments` that are named in `flags` or, with a value, in `valued`."""
    kept: list[str] = []
    for at, word in enumerate(arguments):
        name, equals, _ = word.partition("=")
        if name in flags.split() or (equals and name in valued.split()):
            kept.append(word)
        elif name in valued.split() and at + 1 < len(arguments):
            kept += arguments[at : at + 2]
    return tuple(kept)


def _commands(script: str) -> list[list[str]]:
    reader = shlex.shlex(script, posix=True, punctuation_chars="&|;")
    reader.whitespace_split, reader.commenters = True, ""
    commands: list[list[str]] = [[]]
    try:
        for word in reader:
            if word and _OPERATORS.issuperset(word):
                commands.append([])
            else:
                commands[-1].append(word)
    except ValueError:
        return []
    return commands


def _environment(words: list[str]) -> tuple[tuple[str, str], ...]:
    found = {}
    for word in words:
        if variable := _VARIABLE.fullmatch(word):
            found[variable[1]] = variable[2]
        elif word not in ("cross-env", "env") and "=" not in word:
            break
    if "--experimental-vm-modules" in words:
        found["NODE_OPTIONS"] = f"{found.get('NODE_OPTIONS', '')} --experimental-vm-modules".strip()
    return tuple(found.items())
