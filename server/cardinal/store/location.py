"""Where indexes live.

HOME/indexes/<root's name>-<root's hash>/root          the workspace's path
                                        /v<format>-<model>/current   names the live generation
                                                          /<generation>/index.sqlite
                                                          /<generation>/chroma-<id>/
HOME/vectors/v<format>-<model's fingerprint>.sqlite    shared by every workspace
"""

from __future__ import annotations

import hashlib
import os
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from cardinal.workspace.user import UserSettings

Result = TypeVar("Result")

# Raise this when the schema, or what is extracted from a file, differs from the last release's. An
# index of another format is left to the version that wrote it, and a new one is built from the
# cached vectors.
INDEX_FORMAT = 2
DATABASE_NAME = "index.sqlite"
_GENERATION = re.compile(r"g-[0-9a-f]+")
_SHARING_PAUSES = (0.005, 0.02, 0.1, 0.3, 0.6) if os.name == "nt" else ()


@dataclass(frozen=True, slots=True)
class Location:
    """The folder of one workspace's index, for one format and one model."""

    root: Path
    folder: Path

    @classmethod
    def of(cls, root: Path, user: UserSettings) -> Location:
        model = _short_hash(repr(user.model)) if user.model else "text"
        return cls(root, workspace_folder(Path(user.home), root) / f"v{INDEX_FORMAT}-{model}")

    @property
    def log_file(self) -> Path:
        return self.folder / "indexer.log"

    @property
    def lock_file(self) -> Path:
        return self.folder / "indexer.lock"

    @property
    def pause_file(self) -> Path:
        """It exists while indexing is paused."""
        return self.folder / "paused"

    def create(self) -> None:
        # Indexes quote the source, so only their user may read them.
        self.folder.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.parent.mkdir(mode=0o700, exist_ok=True)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        if recorded_root(self.folder.parent) != self.root:
            write_atomically(self.folder.parent / "root", os.fsencode(self.root))

    def generation(self) -> Path | None:
        """The generation that readers should open, if there is one."""
        try:
            name = read_shared(self.folder / "current").decode("ascii")
        except (OSError, ValueError):
            return None
        return self.folder / name if _GENERATION.fullmatch(name) else None

    def sibling_generations(self) -> list[Path]:
        """The live generations of this workspace's other models. They hold the same text."""
        folders = sorted(self.folder.parent.glob(f"v{INDEX_FORMAT}-*"))
        siblings = (Location(self.root, folder) for folder in folders if folder != self.folder)
        return [found for sibling in siblings if (found := sibling.generation())]

    def earlier_generations(self) -> list[Path]:
        """The live generations of this workspace's indexes in earlier formats."""
        formats = range(1, INDEX_FORMAT)
        folders = (each for number in formats for each in self.folder.parent.glob(f"v{number}-*"))
        return [found for each in folders if (found := Location(self.root, each).generation())]

    def generations(self) -> list[Path]:
        return [path for path in self.folder.iterdir() if _GENERATION.fullmatch(path.name)]

    def new_generation(self) -> Path:
        generation = self.folder / f"g-{os.urandom(4).hex()}"
        generation.mkdir()
        return generation

    def switch_to(self, generation: Path) -> None:
        write_atomically(self.folder / "current", generation.name.encode())


def workspace_folder(home: Path, root: Path) -> Path:
    name = re.sub(r"[^A-Za-z0-9_-]", "", root.name)[:24] or "root"
    return home / "indexes" / f"{name}-{_short_hash(os.path.normcase(root))}"


def workspace_folders(home: Path) -> list[Path]:
    return sorted(path for path in home.glob("indexes/*") if path.is_dir())


def locations_in(workspace: Path) -> list[Location]:
    """A workspace's indexes, of every format and model."""
    root = recorded_root(workspace) or Path()
    return [Location(root, path) for path in sorted(workspace.glob("v*-*")) if path.is_dir()]


def recorded_root(workspace: Path) -> Path | None:
    try:
        return Path(os.fsdecode((workspace / "root").read_bytes()))
    except (OSError, ValueError):
        return None


def write_atomically(file: Path, data: bytes) -> None:
    draft = file.with_name(f"{file.name}.{os.urandom(4).hex()}.draft")
    try:
        draft.write_bytes(data)
        _when_free(lambda: draft.replace(file))
    finally:
        draft.unlink(missing_ok=True)


def read_shared(file: Path) -> bytes:
    """Read a file that another process may be replacing."""
    return _when_free(file.read_bytes)


def delete_shared(file: Path) -> None:
    _when_free(lambda: file.unlink(missing_ok=True))


def _when_free(action: Callable[[], Result]) -> Result:
    """Windows refuses a file for as long as another process, or a virus scanner, is at it."""
    for pause in _SHARING_PAUSES:
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


def _short_hash(text: str) -> str:
    return hashlib.blake2b(os.fsencode(text), digest_size=6).hexdigest()
