"""The workspace's root, and paths relative to it."""

from __future__ import annotations

import os
import stat
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cardinal.errors import UsageError
from cardinal.workspace.git import work_tree
from cardinal.workspace.walk import is_junction

SETTINGS_FILE = "cardinal.toml"
INSIST = "CARDINAL_ALLOW_BROAD_ROOT"
_MAX_NAME_CHARS = 255


def find_root(named: str | os.PathLike[str] | None = None) -> Path:
    """The named folder, else the enclosing git work tree, else the working directory."""
    if named is None:
        here = real_path(Path.cwd())
        top = work_tree(here)
        # A home folder under git holds dotfiles; it is not the project that the user is in.
        return here if top is None or _is_broad(top) else top
    if named == "":
        raise UsageError("The root is empty. Name the project's folder, or leave --root out.")
    root = real_path(Path(named).expanduser())
    if not os.path.isdir(root):
        problem = "is a file" if os.path.exists(root) else "does not exist"
        raise UsageError(f"The root {named} {problem}. Name the project's folder.")
    return root


def real_path(path: Path) -> Path:
    """Without links, and spelled as the disk spells it."""
    real = Path(os.path.realpath(path))
    top = Path(real.anchor)
    return top / true_spelling(top, real.relative_to(top).as_posix())


def true_spelling(root: Path, path: str) -> str:
    """Where the file system ignores case, many spellings lead to a file, and the index has one."""
    names, folder = [], str(root)
    for name in path.split("/"):
        names.append(_true_name(folder, name))
        folder = os.path.join(folder, names[-1])
    return "/".join(names)


def is_utf8(path: str) -> bool:
    """Any other name cannot be stored, or sent as JSON."""
    return path.isascii() or printable(path) == path


def is_storable(path: str) -> bool:
    """Whether a file of this name could exist and be indexed. An editor can open any name."""
    return is_utf8(path) and all(len(name) <= _MAX_NAME_CHARS for name in path.split("/"))


def printable(path: str) -> str:
    return path.encode("utf-8", "replace").decode()


def has_link(root: Path, path: str) -> bool:
    """Whether any part of the path below the root is a link or a junction."""
    full = str(root).rstrip(os.sep)
    for name in path.split("/"):
        full += os.sep + name
        try:
            status = os.lstat(full)
        except (OSError, ValueError):
            return False
        if stat.S_ISLNK(status.st_mode) or is_junction(status):
            return True
    return False


def refuse_broad_root(root: Path) -> None:
    if _is_broad(root) and os.environ.get(INSIST, "0") in ("", "0"):
        raise UsageError(
            f"{root} is your home folder or a whole disk, so it is not indexed. "
            f"Open a project's folder, or set {INSIST}=1 to index it anyway."
        )


def relative_path(root: Path, file: str | os.PathLike[str]) -> str | None:
    """The root-relative form of a file that is given from the root or in full; None outside."""
    full = Path(os.path.normpath(root / file))
    # The root is a real path, while the caller may have reached it through a link.
    for candidate in _spellings(full):
        if candidate.is_relative_to(root):
            return true_spelling(root, candidate.relative_to(root).as_posix())
    return None


def reported_path(root: Path, full: str) -> str:
    """A watched file's path from the root, as it is spelled. One outside starts with `../`."""
    try:
        return os.path.relpath(full, root).replace(os.sep, "/")
    except ValueError:  # On Windows, git's own files may be on another drive.
        return f"../{os.path.basename(full)}"


def is_empty(folder: Path) -> bool:
    try:
        with os.scandir(folder) as entries:
            return next(entries, None) is None
    except OSError:
        return False


def is_under(path: str, folder: str) -> bool:
    """Whether a root-relative path is `folder` or lies in it. The root is "."."""
    return folder in (".", path) or path.startswith(f"{folder}/")


def typed_path(root: Path, typed: str) -> str:
    """The root-relative form of a path that was typed in a shell, from there or from the root."""
    from_here = relative_path(root, Path(typed).expanduser().absolute())
    path = from_here if from_here and os.path.lexists(root / from_here) else None
    path = path or relative_path(root, typed)
    if path is None:
        raise UsageError(f"{typed} is outside the root {root}. Pass --root to choose another.")
    return path


def _spellings(full: Path) -> Iterator[Path]:
    yield full
    yield real_path(full.parent) / full.name
    yield real_path(full)


def _true_name(folder: str, name: str) -> str:
    # Listing a folder is slow, and pointless unless the name leads somewhere in either case.
    spellings = {name, name.swapcase()}
    may_differ = len(spellings) > 1 or not name.isascii()
    if may_differ and all(os.path.lexists(os.path.join(folder, each)) for each in spellings):
        with suppress(OSError):
            if name not in (listed := os.listdir(folder)):
                return next((each for each in listed if _folded(each) == _folded(name)), name)
    return name


def _folded(name: str) -> str:
    # macOS also takes the composed and the decomposed form of an accent for the same.
    return unicodedata.normalize("NFD", name).casefold()


def _is_broad(folder: Path) -> bool:
    return folder == folder.parent or folder == Path(os.path.expanduser("~")).resolve()
