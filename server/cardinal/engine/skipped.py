"""The names in code that is too large to index, so that an answer can say when it lacks them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from cardinal.languages import CODE_LANGUAGES, language_of
from cardinal.workspace.identity import stamp_of
from cardinal.workspace.roles import role_of
from cardinal.workspace.screening import Skip, read_source

_WORD = re.compile(r"\w+[?!]?")


def skipped_code(root: Path, skipped: Mapping[str, str]) -> dict[str, frozenset[str] | None]:
    """The words of each oversized file of the project's own code; None if it cannot be read."""
    return {
        path: _words(root, path)
        for path, reason in skipped.items()
        if reason.startswith(("oversized", "unreadable"))
        and language_of(path) in CODE_LANGUAGES
        and role_of(path) != "vendored"
    }


def _words(root: Path, path: str) -> frozenset[str] | None:
    try:
        return _read_words(root, path, stamp_of((root / path).lstat()))
    except OSError:
        return None


@lru_cache(32)
def _read_words(root: Path, path: str, stamp: str) -> frozenset[str] | None:
    try:
        words = set(_WORD.findall(read_source(root, path)))
    except Skip as skip:
        # A bundle or a dump spells everything, and uses nothing.
        return None if str(skip).startswith("unreadable") else frozenset()
    return frozenset(words | {word.rstrip("?!") for word in words})
