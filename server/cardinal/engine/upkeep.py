"""Stop indexers and delete indexes. These work on any format and model, whatever the settings."""

from __future__ import annotations

import shutil
from dataclasses import dataclass
from pathlib import Path

from cardinal.errors import CardinalError
from cardinal.indexer.client import stop_indexer
from cardinal.store.cleanup import delete_index, reclaim, size_of
from cardinal.store.location import Location, locations_in, workspace_folder, workspace_folders
from cardinal.store.vector_cache import cache_folder
from cardinal.workspace.user import home_folder

# An open editor restarts a stopped indexer, and can win the race for the lock.
_ATTEMPTS = 5


@dataclass(frozen=True, slots=True)
class Cleaned:
    indexes: int
    bytes_freed: int


def stop(root: Path | None) -> int:
    """End the indexers of one workspace, or with None of all. Returns how many were running."""
    return sum(stop_indexer(location) for location in _locations(root))


def clean(root: Path | None) -> Cleaned:
    """Delete one workspace's indexes. With None, delete all of them and the cached vectors."""
    locations = _locations(root)
    freed = sum(size_of(location.folder) for location in locations)
    for location in locations:
        for _ in range(_ATTEMPTS):
            stop_indexer(location)
            if delete_index(location, wait_seconds=1):
                break
        else:
            raise CardinalError(f"{location.root} is in use. Close its editors and try again.")
    reclaim(home_folder())
    if root is None:
        freed += size_of(cache_folder(home_folder()))
        shutil.rmtree(cache_folder(home_folder()), ignore_errors=True)
    return Cleaned(len(locations), freed)


def _locations(root: Path | None) -> list[Location]:
    home = home_folder()
    workspaces = [workspace_folder(home, root)] if root else workspace_folders(home)
    return [location for workspace in workspaces for location in locations_in(workspace)]
