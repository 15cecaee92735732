"""The indexer process. Clients start it with the root and the user's settings as JSON."""

from __future__ import annotations

import json
import logging
import os
import sys
from pathlib import Path

import filelock

from cardinal.indexer.wire import ALREADY_RUNNING
from cardinal.store.location import Location
from cardinal.workspace.user import UserSettings


def main(root: str, settings: str) -> int:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    user = UserSettings.from_json(json.loads(settings))
    location = Location.of(Path(root), user)
    lock = filelock.FileLock(location.lock_file, blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        return ALREADY_RUNNING
    from cardinal.indexer.service import Service

    # Queries are answered on other threads than the writer's, which rarely yields by itself.
    sys.setswitchinterval(0.002)
    Service(location, user).run()
    # A download or an embedding may still be running, and everything worth keeping is committed.
    os._exit(0)


if __name__ == "__main__":
    raise SystemExit(main(*sys.argv[1:]))
