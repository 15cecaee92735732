"""Make the gists that a first index put off, or that a change of model calls for again.

A search by text has no use for them, and they would delay the first one by a sixth.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from cardinal.indexer.reading import GistsToMake, make_gists
from cardinal.store import files, gist_queue, links, vectors
from cardinal.store.database import transaction
from cardinal.store.gist_queue import QueuedFile
from cardinal.workers.pool import Pool
from cardinal.workers.worker import WorkerError

_BATCH_FILES = 10
_PARSE_SECONDS = 15.0


def save_gists(
    db: sqlite3.Connection, root: Path, pool: Pool, queued: Sequence[QueuedFile]
) -> list[str]:
    """Queue the files' vectors. Returns the paths that must be read again instead."""
    if not queued:
        return []
    requests = (
        GistsToMake(str(root), file, links.get_part(db, links.OUTLINE, file.file_id))
        for file in queued
    )
    results = list(pool.map(make_gists, requests, _BATCH_FILES, _PARSE_SECONDS))
    outdated = []
    with transaction(db):
        for (_, file, _), gists in results:
            gist_queue.remove(db, file.file_id)
            if gists is None or isinstance(gists, WorkerError):
                files.doubt_file(db, file.path)
                outdated.append(file.path)
            else:
                gist_queue.save_keys(db, file.file_id, {at: key for at, key, _ in gists})
                vectors.enqueue(db, vectors.wanted(gists, file.role))
        files.note_text_change(db)
    return outdated
