"""Arithmetic on root-relative paths. The root folder is ""."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def join(folder: str, relative: str) -> str:
    """The path with its dots resolved. It begins with ".." if it leaves the root."""
    joined = posixpath.normpath(f"{folder}/{relative}" if folder else relative.lstrip("/"))
    return "" if joined == "." else joined


def upward(folder: str) -> Iterator[str]:
    """A folder and each one above it, ending with the root."""
    while folder:
        yield folder
        folder = folder_of(folder)
    yield ""


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is that folder, or lies below it."""
    return not folder or f"{path}/".startswith(f"{folder}/")


def shared_depth(path: str, other: str) -> int:
    """How many leading folders two paths have in common."""
    return len(posixpath.commonprefix([path.split("/"), other.split("/")]))


def nearest(path: str, candidates: Sequence[str]) -> list[str]:
    """The candidates that share the most folders with `path`, as its own subproject's files do."""
    if len(candidates) < 2:
        return list(candidates)
    depths = [shared_depth(folder_of(path), folder_of(each)) for each in candidates]
    deepest = max(depths)
    return [each for each, depth in zip(candidates, depths, strict=True) if depth == deepest]
