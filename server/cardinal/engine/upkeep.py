"""Stop indexers and delete indexes, of any format and model, and publish an index's vectors."""

from __future__ import annotations

import contextlib
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cardinal.errors import CardinalError, UsageError
from cardinal.indexer.client import stop_indexer
from cardinal.indexer.server_collection import collection_name
from cardinal.indexer.shared_vectors import SharedVectors
from cardinal.store import chroma, vectors
from cardinal.store.cleanup import delete_index, reclaim, size_of
from cardinal.store.database import get_meta
from cardinal.store.location import Location, locations_in, workspace_folder, workspace_folders
from cardinal.store.vector_cache import cache_folder
from cardinal.workers.worker import Worker
from cardinal.workspace.chroma_server import URL_VARIABLE, ChromaServer
from cardinal.workspace.user import UserSettings, config_file, home_folder, load_user_settings

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot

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
    # Windows cannot delete a file that is open.
    doomed = [generation for location in locations for generation in location.generations()]
    for location in locations:
        for _ in range(_ATTEMPTS):
            stop_indexer(location)
            if delete_index(location, wait_seconds=1):
                break
        else:
            raise CardinalError(f"{location.root} is in use. Close its editors and try again.")
    _delete_on_server(locations)
    reclaim(home_folder())
    if root is None:
        freed += size_of(cache_folder(home_folder()))
        vector_files = list(cache_folder(home_folder()).glob("*"))
        shutil.rmtree(cache_folder(home_folder()), ignore_errors=True)
        doomed += vector_files
    if left := next((path for path in doomed if path.exists()), None):
        raise CardinalError(
            f"{left} could not be deleted. Close the editors and agents that use it, and try again."
        )
    return Cleaned(len(locations), freed)


def server_to_publish_to(user: UserSettings) -> ChromaServer:
    if user.chroma is None:
        raise UsageError(
            f"There is no server to publish to. Set {URL_VARIABLE}, "
            f"or `url` under [chroma] in {config_file()}."
        )
    if user.model is None:
        raise UsageError("There are no vectors to publish, since the model is set to none.")
    return user.chroma


def publish(snapshot: Snapshot, user: UserSettings) -> int:
    db = snapshot.db
    server, fingerprint = server_to_publish_to(user), get_meta(db, vectors.MODEL)
    if fingerprint is None:
        return 0
    with contextlib.closing(SharedVectors(server, fingerprint)) as shared:
        return shared.publish(db)


def _delete_on_server(locations: list[Location]) -> None:
    # Neither a wrong setting nor a server that is down may keep a user from cleaning up.
    with contextlib.suppress(CardinalError), Worker() as worker:
        server = load_user_settings().chroma
        if server and server.search == "server":
            for name in (collection_name(location.folder) for location in locations):
                worker.call(chroma.delete_on_server, server, name, timeout=server.timeout_seconds)


def _locations(root: Path | None) -> list[Location]:
    home = home_folder()
    workspaces = [workspace_folder(home, root)] if root else workspace_folders(home)
    return [location for workspace in workspaces for location in locations_in(workspace)]
