"""What one git checkout says: which files are tracked, and its rules beyond .gitignore."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from cardinal.lazy import lazy
from cardinal.workspace.git import GitError, decode_name, git
from cardinal.workspace.ignore import Rules
from cardinal.workspace.text import decode

_SUBMODULE_MODE = b"160000"


class Checkout:
    """Without git on the PATH, or where git refuses the repository, nothing counts as tracked."""

    def __init__(self, top: Path) -> None:
        self.top = top
        self.git_folder = _follow(top / ".git", "gitdir:")
        # A linked work tree shares its objects and `info/exclude` with the main one.
        common = self.git_folder / "commondir"
        self.common_folder = _follow(common, "") if common.is_file() else self.git_folder

    def exists(self) -> bool:
        """git takes a folder whose `.git` leads to no repository for an ordinary one."""
        return os.path.exists(self.git_folder / "HEAD")

    def tracks(self, path: str) -> bool:
        """Whether git's index holds this file, or a file below this folder."""
        return path in self._index[0]

    def has_submodule(self, path: str) -> bool:
        return path in self._index[1]

    @lazy
    def ignore_case(self) -> bool:
        return self._config.get("core.ignorecase", "").lower() in ("true", "yes", "on", "1")

    @property
    def personal_rule_file(self) -> Path:
        config_home = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
        personal = self._config.get("core.excludesfile") or f"{config_home}/git/ignore"
        return self.top / os.path.expanduser(personal)

    def outer_rules(self) -> list[Rules]:
        """The user's and the repository's exclude files, weakest first."""
        files = (self.personal_rule_file, self.common_folder / "info" / "exclude")
        found = (read_rules(file, str(file), self.ignore_case) for file in files)
        return [rules for rules in found if rules]

    @lazy
    def _config(self) -> dict[str, str]:
        with contextlib.suppress(GitError):
            wanted = r"^core\.(ignorecase|excludesfile)$"
            items = decode_name(git(self.top, "config", "-z", "--get-regexp", wanted)).split("\0")
            return {name: value for name, _, value in (item.partition("\n") for item in items)}
        return {}

    @lazy
    def _index(self) -> tuple[set[str], set[str]]:
        tracked: set[str] = set()
        submodules: set[str] = set()
        with contextlib.suppress(GitError):
            for row in git(self.top, "ls-files", "-z", "--stage").split(b"\0")[:-1]:
                path = decode_name(row.partition(b"\t")[2])
                if row.startswith(_SUBMODULE_MODE):
                    submodules.add(path)
                while path and path not in tracked:
                    tracked.add(path)
                    path = path.rpartition("/")[0]
        return tracked, submodules


def read_rules(file: Path, source: str, ignore_case: bool) -> Rules | None:
    try:
        text = decode(file.read_bytes()) if file.is_file() else None
    except OSError:
        return None
    return Rules(text.split("\n"), source, ignore_case) if text else None


def _follow(pointer: Path, label: str) -> Path:
    """Where a pointer file leads; a folder leads to itself."""
    with contextlib.suppress(OSError, ValueError):
        if pointer.is_file():
            target = pointer.read_text("utf-8").strip().removeprefix(label).strip()
            return (pointer.parent / target).resolve()
    return pointer
