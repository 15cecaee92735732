"""The indexer process. Clients start it with the root and the user's settings as JSON."""

from __future__ import annotations

import contextlib
import gc
import json
import logging
import os
import sys
import time
from pathlib import Path

import filelock

from cardinal.indexer.wire import ALREADY_RUNNING, read_endpoint
from cardinal.store.location import Location
from cardinal.workspace.user import UserSettings

_LOCK_SECONDS = 5.0
_POLL_SECONDS = 0.01


def main(root: str, settings: str) -> int:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    user = UserSettings.from_json(json.loads(settings))
    location = Location.of(Path(root), user)
    lock = filelock.FileLock(location.lock_file, blocking=False)
    if not _acquire(lock, location):
        return ALREADY_RUNNING
    from cardinal.engine.hosted_search import HostedSearch
    from cardinal.indexer.service import Service

    # Queries are answered on other threads than the writer's, which rarely yields by itself.
    sys.setswitchinterval(0.002)
    # Linking makes millions of small tuples and few cycles, and collecting them often is slow.
    gc.set_threshold(50_000)
    Service(location, user, HostedSearch(location, user)).run()
    # A download or an embedding may still be running, and everything worth keeping is committed.
    os._exit(0)


def _acquire(lock: filelock.BaseFileLock, location: Location) -> bool:
    """A holder that takes no clients is starting or ending, and worth a short wait."""
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        with contextlib.suppress(filelock.Timeout):
            lock.acquire()
            return True
        if read_endpoint(location) or time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)


if __name__ == "__main__":
    raise SystemExit(main(*sys.argv[1:]))
