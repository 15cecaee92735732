"""Arithmetic on root-relative paths. The root folder is ""."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator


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


def shared_depth(path: str, other: str) -> int:
    """How many leading folders two paths have in common."""
    return len(posixpath.commonprefix([path.split("/"), other.split("/")]))
