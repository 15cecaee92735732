"""The one walk over folders. Its callers choose which to enter, and which files to keep."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

_JUNCTION_TAG = 0xA0000003


class FolderContents(NamedTuple):
    # From the root, which is the empty path.
    path: str
    # All but its real folders, by their paths from the root. Links are among them.
    entries: dict[str, os.DirEntry[str]]
    # Why it could not be read, if so.
    error: OSError | None = None


def walk(root: Path, top: str, enters: Callable[[str], bool]) -> Iterator[FolderContents]:
    """`top` and the folders below it that `enters` accepts. No link is followed."""
    pending = [top]
    while pending:
        folder = pending.pop()
        prefix = f"{folder}/" if folder else ""
        entries = {}
        try:
            with os.scandir(os.path.join(root, folder)) as listing:
                found = list(listing)
        except OSError as error:
            yield FolderContents(folder, {}, error)
            continue
        for entry in found:
            if not _is_folder_entry(entry):
                entries[prefix + entry.name] = entry
            elif enters(prefix + entry.name):
                pending.append(prefix + entry.name)
        yield FolderContents(folder, entries)


def is_junction(status: os.stat_result) -> bool:
    """A Windows junction is a folder to `lstat`, and can lead anywhere."""
    return getattr(status, "st_reparse_tag", 0) == _JUNCTION_TAG


def _is_folder_entry(entry: os.DirEntry[str]) -> bool:
    try:
        is_folder = entry.is_dir(follow_symlinks=False)
        return is_folder and not (
            os.name == "nt" and is_junction(entry.stat(follow_symlinks=False))
        )
    except OSError:
        return False
