"""Vectors shared by all of a user's workspaces, so that a new branch or work tree reuses them."""

from __future__ import annotations

import contextlib
import json
import logging
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from cardinal.store.database import connect, is_disk_fault, transaction

CACHE_FORMAT = 1
# About 200 MB of 384-dimensional vectors.
MAX_VECTORS = 400_000
_SECONDS_PER_DAY = 86_400
_log = logging.getLogger(__name__)


def cache_folder(home: Path) -> Path:
    return home / "vectors"


class VectorCache:
    """Best effort: whatever goes wrong here is a miss."""

    def __init__(self, home: Path, fingerprint: str) -> None:
        self._file = cache_folder(home) / f"v{CACHE_FORMAT}-{fingerprint}.sqlite"
        self._db: sqlite3.Connection | None = None

    def get(self, keys: Sequence[int]) -> dict[int, bytes]:
        found: dict[int, bytes] = {}
        with self._forgiving():
            db, among = self._open(), "key IN (SELECT value FROM json_each(:keys))"
            values = {"keys": json.dumps(keys), "today": _today()}
            rows = db.execute(f"SELECT key, checksum, vector FROM vectors WHERE {among}", values)
            found = {key: blob for key, checksum, blob in rows if checksum == _checksum(key, blob)}
            if found:
                db.execute(
                    f"UPDATE vectors SET used = :today WHERE {among} AND used < :today", values
                )
        return found

    def put(self, vectors: Mapping[int, bytes]) -> None:
        with self._forgiving(), transaction(db := self._open()):
            rows = [(key, _today(), _checksum(key, blob), blob) for key, blob in vectors.items()]
            db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)

    def trim(self, keep: int = MAX_VECTORS) -> None:
        """Drop the vectors that have gone unused longest. Their pages serve later ones."""
        with self._forgiving():
            db = self._open()
            excess = db.execute("SELECT count(*) FROM vectors").fetchone()[0] - keep
            if excess > 0:
                oldest = "SELECT key FROM vectors ORDER BY used LIMIT ?"
                db.execute(f"DELETE FROM vectors WHERE key IN ({oldest})", (excess,))

    def close(self) -> None:
        if self._db is not None:
            self._db.close()
            self._db = None

    def _open(self) -> sqlite3.Connection:
        if self._db is None:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._db = connect(self._file)
            self._db.execute("PRAGMA cache_size = -4000")
            self._db.execute(
                "CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY,"
                " used INTEGER NOT NULL, checksum INTEGER NOT NULL, vector BLOB NOT NULL)"
            )
        return self._db

    @contextlib.contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            _log.warning("The vector cache is unavailable: %s", error)
            self.close()
            if not is_disk_fault(error):
                for file in self._file.parent.glob(f"{self._file.name}*"):
                    with contextlib.suppress(OSError):
                        file.unlink()


def _checksum(key: int, vector: object) -> int | None:
    return zlib.crc32(vector, key & 0xFFFFFFFF) if isinstance(vector, bytes) else None


def _today() -> int:
    return int(time.time() // _SECONDS_PER_DAY)
