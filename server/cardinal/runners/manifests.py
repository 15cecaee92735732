"""The files that say how a project's tests are run."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from cardinal.linking.paths import folder_of, join, upward

_MAX_BYTES = 1_500_000


class Manifests:
    """It reads the disk and not the index, as a runner will: wrappers and tools are often ignored.

    It remembers what it has read, so make a new one for each question.
    """

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.text = cache(self.read)
        self.json = cache(self._json)
        self.named = cache(self._named)
        self.search = cache(self._search)
        self.is_installed = cache(lambda program: shutil.which(program) is not None)
        self._listing = cache(self._list)

    def exists(self, path: str) -> bool:
        return path.rpartition("/")[2] in self._listing(folder_of(path))

    def above(self, path: str, *patterns: str) -> Iterator[str]:
        """The files with such names beside `path` and in each folder above it, nearest first."""
        for folder in upward(folder_of(path)):
            yield from self.named(folder, *patterns)

    def nearest(self, path: str, *patterns: str) -> str | None:
        return next(self.above(path, *patterns), None)

    def read(self, path: str) -> str:
        """The text of a regular file inside the root, or else ""."""
        try:
            file = (self.root / path).resolve()
            if not file.is_relative_to(self.root) or not file.is_file():
                return ""
            with file.open("rb") as content:
                return content.read(_MAX_BYTES).decode("utf-8-sig", "replace")
        except (OSError, RuntimeError):
            return ""

    def _named(self, folder: str, *patterns: str) -> tuple[str, ...]:
        names = self._listing(folder)
        return tuple(
            join(folder, name)
            for pattern in patterns
            for name in (sorted(names) if "*" in pattern else names & {pattern})
            if fnmatchcase(name, pattern)
        )

    def _search(self, path: str, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.search(self.text(path))

    def _json(self, path: str) -> dict[str, Any]:
        try:
            value = json.loads(self.text(path))
        except (ValueError, RecursionError):
            return {}
        return value if isinstance(value, dict) else {}

    def _list(self, folder: str) -> frozenset[str]:
        try:
            return frozenset(os.listdir(self.root / folder))
        except OSError:
            return frozenset()
