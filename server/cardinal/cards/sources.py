"""Which files are scanned for cards, and how they are read and written.

The choice follows `.llmnav/config.json` alone, not git's ignore rules, so that `check` sees the
same files as llmnav.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cardinal.cards.config import Config
from cardinal.cards.globs import matches_glob
from cardinal.cards.jsontext import to_json
from cardinal.errors import CardinalError, UsageError
from cardinal.workspace.paths import has_link, relative_path, typed_path
from cardinal.workspace.text import detect_encoding
from cardinal.workspace.walk import walk

MAX_FILE_BYTES = 16 * 2**20


def in_code_unit_order(paths: Iterable[str]) -> list[str]:
    """Sorted as JavaScript sorts, which decides the first of two cards with one ID."""
    return sorted(paths, key=lambda path: path.encode("utf-16-be", "surrogatepass"))


def is_within(path: str, top: str) -> bool:
    return top in (".", path) or path.startswith(f"{top}/")


def requested_paths(root: Path, paths: Sequence[str]) -> tuple[str, ...]:
    """Root-relative forms of the paths that a user named. Each must exist."""
    found = []
    for given in paths:
        # From the root, as llmnav reads it; failing that, from the working directory.
        path = relative_path(root.resolve(), given)
        if path is None or not os.path.lexists(root / path):
            path = typed_path(root.resolve(), given)
        if not os.path.lexists(root / path):
            raise UsageError(f"{given} does not exist. Paths are relative to {root}.")
        found.append(path)
    return tuple(found)


class Selection:
    """The files that a configuration scans below `tops`."""

    def __init__(self, root: Path, config: Config, tops: Sequence[str]) -> None:
        self._root = root
        self._config = config
        self._tops = tops
        # The folders that the last walk went through.
        self.folders: list[str] = []

    def walk(self) -> set[str]:
        found: set[str] = set()
        for top in self._tops:
            if has_link(self._root, top):
                raise CardinalError(
                    f"{top} goes through a symbolic link, and cards are not read through links."
                    " Name its target instead."
                )
            if (self._root / top).is_dir():
                found.update(self._below("" if top == "." else top))
            elif (self._root / top).is_file() and self._wants(top):
                found.add(top)
        return found

    def covers(self, path: str) -> bool:
        """Whether the file is scanned, or would be if it were saved."""
        return self._wants(path) and self.finds(path) and not has_link(self._root, path)

    def reaches(self, folder: str) -> bool:
        """Whether scanned files may lie below `folder`."""
        return self.finds(f"{folder}/") or any(is_within(top, folder) for top in self._tops)

    def finds(self, path: str) -> bool:
        """Whether the walk comes to `path`, whatever its name."""
        excluded = self._config.excluded_folders
        return any(
            is_within(path, top)
            and excluded.isdisjoint(path.removeprefix(f"{top}/").split("/")[:-1])
            for top in self._tops
        )

    def _wants(self, path: str) -> bool:
        config = self._config
        stem, dot, extension = path.rpartition("/")[2].rpartition(".")
        is_source = bool(stem) and dot + extension.lower() in config.extensions
        return is_source and not matches_glob(path, config.excluded_globs)

    def _enters(self, folder: str) -> bool:
        return folder.rpartition("/")[2] not in self._config.excluded_folders

    def _below(self, top: str) -> Iterator[str]:
        for folder, entries, _ in walk(self._root, top, self._enters):
            self.folders.append(folder)
            for path, entry in entries.items():
                if self._wants(path) and entry.is_file(follow_symlinks=False):
                    yield path


def stored_text(data: bytes) -> str | None:
    """The text with its own line ends and without a byte-order mark, or None for binary data."""
    encoding = detect_encoding(data)
    if encoding is None:
        # A NUL in a string literal does not make source binary.
        return data.decode("utf-8-sig", "replace") if b"llmnav/" in data.lower() else None
    return data[len(encoding.mark) :].decode(encoding.codec, "replace")


def read_control_file(root: Path, path: str) -> str | None:
    """The text of a hand-kept file with LF line ends, or None if there is no such file."""
    file = root / path
    if has_link(root, path) and not Path(os.path.realpath(file)).is_relative_to(root.resolve()):
        raise CardinalError(f"{path} links to a file outside the repository. Replace it by a copy.")
    try:
        if not stat.S_ISREG(file.stat().st_mode):
            raise CardinalError(f"{path} is not a regular file. Replace or remove it.")
        data = file.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise CardinalError(f"{path} cannot be read: {error.strerror}.") from error
    text = stored_text(data)
    if text is None:
        raise CardinalError(f"{path} is not text. Restore or remove it.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_file(root: Path, path: str, data: bytes) -> None:
    """Replace or create a file in one step, keeping its mode and owner."""
    file = (root / path).resolve()
    if not file.is_relative_to(root.resolve()):
        raise CardinalError(f"{path} is a link out of the repository, so it was not written.")
    draft = file.with_name(f".{os.urandom(6).hex()}.cardinal-draft")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "xb") as stream:
            if file.exists():
                _copy_permissions(file.stat(), draft)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, file)
    except OSError as error:
        raise CardinalError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def write_json(root: Path, path: str, value: object) -> None:
    write_file(root, path, to_json(value).encode("utf-8", "replace"))


def append_lines(root: Path, path: str, lines: Sequence[str]) -> None:
    """Add lines to a file in its own encoding and line ends, leaving what is there untouched."""
    data = (root / path).read_bytes() if (root / path).exists() else b""
    text, encoding = stored_text(data) or "", detect_encoding(data)
    newline = "\r\n" if "\r\n" in text else "\n"
    gap = newline if text and not text.endswith(("\n", "\r")) else ""
    addition = gap + "".join(line + newline for line in lines)
    write_file(root, path, data + addition.encode(encoding.codec if encoding else "utf-8"))


def _copy_permissions(original: os.stat_result, draft: Path) -> None:
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        os.chown(draft, original.st_uid, original.st_gid)
    draft.chmod(stat.S_IMODE(original.st_mode))
