"""Delete indexes that nobody is writing."""

from __future__ import annotations

import contextlib
import shutil
import time
from pathlib import Path

from cardinal.store.location import (
    Location,
    delete_shared,
    locations_in,
    recorded_root,
    workspace_folders,
)
from cardinal.store.vector_cache import cache_folder

# A root on a disk that is not mounted looks deleted too, so it gets this long to come back.
_UNUSED_SECONDS = 30 * 86_400
_UNUSED_CACHE_SECONDS = 90 * 86_400


def size_of(folder: Path) -> int:
    size = 0
    for file in folder.rglob("*"):
        with contextlib.suppress(OSError):
            size += file.stat().st_size if file.is_file() else 0
    return size


def delete_index(location: Location, wait_seconds: float = 0) -> bool:
    """Returns False, having deleted nothing, while an indexer holds the index."""
    import filelock

    try:
        with filelock.FileLock(location.lock_file, timeout=wait_seconds):
            delete_shared(location.folder / "current")
            # Windows cannot delete a held lock file, hence the second pass below.
            shutil.rmtree(location.folder, ignore_errors=True)
            remains = location.folder.exists()
    except filelock.Timeout:
        return False
    if remains and all(file == location.lock_file for file in location.folder.glob("*")):
        shutil.rmtree(location.folder, ignore_errors=True)
    if not locations_in(location.folder.parent):
        shutil.rmtree(location.folder.parent, ignore_errors=True)
    return True


def reclaim(home: Path) -> None:
    """Delete the indexes of folders that are gone, and what an earlier model or version left."""
    for workspace in workspace_folders(home):
        with contextlib.suppress(OSError):
            root = recorded_root(workspace)
            # An indexer touches its folder when it starts and when it ends.
            unused = {each: _age(each.folder) for each in locations_in(workspace)}
            for location, age in unused.items():
                if root and not root.exists():
                    is_due = root.parent.exists() or age > _UNUSED_SECONDS
                else:
                    is_due = age > max(_UNUSED_SECONDS, min(unused.values()))
                if is_due:
                    delete_index(location)
    for cache in cache_folder(home).glob("*.sqlite"):
        with contextlib.suppress(OSError, ValueError):
            parts = list(cache.parent.glob(f"{cache.name}*"))
            if min(map(_age, parts)) > _UNUSED_CACHE_SECONDS:
                for part in parts:
                    part.unlink()


def _age(path: Path) -> float:
    return time.time() - path.stat().st_mtime
