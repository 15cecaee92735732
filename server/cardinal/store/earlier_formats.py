"""What is worth keeping of an index that an earlier release wrote."""

from __future__ import annotations

import contextlib
import logging
import sqlite3
from pathlib import Path

from cardinal.store.database import connect_to_read, get_meta
from cardinal.store.location import DATABASE_NAME, Location
from cardinal.store.seal import is_tampered
from cardinal.store.vector_cache import VectorCache
from cardinal.store.vectors import MODEL

_BATCH = 20_000
_log = logging.getLogger(__name__)


def cache_earlier_vectors(location: Location, home: Path) -> None:
    """Copy the vectors of the workspace's earlier indexes to the cache, which may have lost them.

    Call it before the first index of this format is made: from then on they can be reclaimed.
    """
    for generation in location.earlier_generations():
        try:
            if not is_tampered(generation / DATABASE_NAME):
                _copy_vectors(generation / DATABASE_NAME, home)
        except (sqlite3.Error, OSError) as error:
            _log.warning("Cannot reuse the vectors in %s: %s", generation, error)


def _copy_vectors(file: Path, home: Path) -> None:
    with contextlib.closing(connect_to_read(file)) as db:
        if fingerprint := get_meta(db, MODEL):
            rows = db.execute("SELECT key, vector FROM vectors")
            with contextlib.closing(VectorCache(home, fingerprint)) as cache:
                while batch := rows.fetchmany(_BATCH):
                    cache.put(dict(batch))
