"""The files that say how a project's tests are run."""

from __future__ import annotations

import fnmatch
import json
import os
import re
import shutil
import stat
import tomllib
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardinal.linking.paths import folder_of, join
from cardinal.workspace.paths import has_link

if TYPE_CHECKING:
    from cardinal.syntax.facts import Definition

_MAX_BYTES = 1_500_000


class Manifests:
    """It reads the disk and not the index, as a runner will: wrappers and tools are often ignored.

    It remembers what it has read, so make a new one for each question.
    """

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.text = cache(self.read)
        self.json = cache(self._json)
        self.toml = cache(self._toml)
        self.definitions = cache(self._definitions)
        self.named = cache(self._named)
        self.search = cache(self._search)
        self.is_installed = cache(lambda program: shutil.which(program) is not None)
        self._above = cache(self._find_above)
        self._has_link = cache(partial(has_link, self.root))
        self._listing = cache(self._list)

    def exists(self, path: str) -> bool:
        return path.rpartition("/")[2] in self._listing(folder_of(path))

    def above(self, path: str, *patterns: str) -> tuple[str, ...]:
        """The files with such names beside `path` and in each folder above it, nearest first."""
        return self._above(folder_of(path), patterns)

    def nearest(self, path: str, *patterns: str) -> str | None:
        return next(iter(self.above(path, *patterns)), None)

    def read(self, path: str) -> str:
        """The text of a regular file inside the root, or else ""."""
        file = os.path.join(self.root, path)
        try:
            status = os.lstat(file)
            if not stat.S_ISREG(status.st_mode) or self._has_link(folder_of(path)):
                status = os.stat(file)
                if not Path(file).resolve().is_relative_to(self.root):
                    return ""
            if not stat.S_ISREG(status.st_mode):
                return ""
            with open(file, "rb") as content:
                return content.read(min(status.st_size, _MAX_BYTES)).decode("utf-8-sig", "replace")
        except (OSError, RuntimeError, ValueError):
            return ""

    def _find_above(self, folder: str, patterns: tuple[str, ...]) -> tuple[str, ...]:
        further = self._above(folder_of(folder), patterns) if folder else ()
        return (*self.named(folder, *patterns), *further)

    def _named(self, folder: str, *patterns: str) -> tuple[str, ...]:
        names = self._listing(folder)
        return tuple(
            join(folder, name)
            for pattern in patterns
            for name in sorted(
                fnmatch.filter(names, pattern) if "*" in pattern else names & {pattern}
            )
        )

    def _search(self, path: str, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.search(self.text(path))

    def _json(self, path: str) -> dict[str, Any]:
        try:
            value = json.loads(self.text(path))
        except (ValueError, RecursionError):
            return {}
        return value if isinstance(value, dict) else {}

    def _toml(self, path: str) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text(path))
        except (ValueError, RecursionError):
            return {}

    def _definitions(self, path: str) -> tuple[Definition, ...]:
        """Empty if the file has a syntax error, since some may then be missing or misplaced."""
        from cardinal.syntax.outline import outline
        from cardinal.syntax.parse import parse

        text = self.read(path)
        parsed = parse(path, text)
        if parsed is None or parsed.tree.root_node.has_error:
            return ()
        return outline(path, text, parsed).definitions

    def _list(self, folder: str) -> frozenset[str]:
        try:
            return frozenset(os.listdir(os.path.join(self.root, folder)))
        except OSError:
            return frozenset()
