"""Delete indexes that nobody is writing."""

from __future__ import annotations

import contextlib
import shutil
import time
from pathlib import Path

from cardinal.store.location import Location, locations_in, recorded_root, workspace_folders

# A root on a disk that is not mounted looks deleted too, so it gets this long to come back.
_ABSENT_SECONDS = 30 * 86_400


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
            (location.folder / "current").unlink(missing_ok=True)
            # Windows cannot delete a held lock file, hence the second pass below.
            shutil.rmtree(location.folder, ignore_errors=True)
    except filelock.Timeout:
        return False
    if [file.name for file in location.folder.glob("*")] == [location.lock_file.name]:
        shutil.rmtree(location.folder, ignore_errors=True)
    if not locations_in(location.folder.parent):
        shutil.rmtree(location.folder.parent, ignore_errors=True)
    return True


def delete_orphans(home: Path) -> None:
    """Delete the indexes of folders that no longer exist."""
    for workspace in workspace_folders(home):
        with contextlib.suppress(OSError):
            root = recorded_root(workspace)
            if root is None or root.exists():
                continue
            for location in locations_in(workspace):
                unused = time.time() - location.folder.stat().st_mtime
                if root.parent.exists() or unused > _ABSENT_SECONDS:
                    delete_index(location)
