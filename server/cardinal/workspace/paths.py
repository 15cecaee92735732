"""The workspace's root, and paths relative to it."""

from __future__ import annotations

import os
from pathlib import Path

from cardinal.errors import UsageError
from cardinal.workspace.git import work_tree

INSIST = "CARDINAL_ALLOW_BROAD_ROOT"


def find_root(named: str | os.PathLike[str] | None = None) -> Path:
    """The named folder, else the enclosing git work tree, else the working directory."""
    if named is None:
        here = Path.cwd().resolve()
        top = work_tree(here)
        # A home folder under git holds dotfiles; it is not the project that the user is in.
        return here if top is None or _is_broad(top) else top
    if named == "":
        raise UsageError("The root is empty. Name the project's folder, or leave --root out.")
    root = Path(named).expanduser().resolve()
    if not root.is_dir():
        problem = "is a file" if root.exists() else "does not exist"
        raise UsageError(f"The root {named} {problem}. Name the project's folder.")
    return root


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
    for candidate in (full, full.parent.resolve() / full.name, full.resolve()):
        if candidate.is_relative_to(root):
            return candidate.relative_to(root).as_posix()
    return None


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


def _is_broad(folder: Path) -> bool:
    return folder == folder.parent or folder == Path(os.path.expanduser("~")).resolve()
