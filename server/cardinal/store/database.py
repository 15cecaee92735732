"""SQLite connections. One process writes, and any number read beside it."""

from __future__ import annotations

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

_BUSY_SECONDS = 30
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_DISK_CODES = (
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM),
    *(sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL),
)
# What SQLite says of a file that was emptied, or whose header or text was overwritten.
_DAMAGE_WORDS = ("no such table", "malformed", "unsupported file format", "Could not decode")


def connect(file: Path | str) -> sqlite3.Connection:
    """Open for writing, in autocommit mode."""
    db = sqlite3.connect(file, timeout=_BUSY_SECONDS, isolation_level=None)
    try:
        db.execute("PRAGMA page_size = 8192")  # Wastes less on long rows than the default.
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA cache_size = -32000")
        # Each checkpoint waits for the disk, and bulk writes change the same pages many times.
        db.execute("PRAGMA wal_autocheckpoint = 4000")
        db.execute("PRAGMA journal_size_limit = 8000000")
    except sqlite3.Error:
        db.close()
        raise
    return db


def connect_to_read(file: Path, frozen: bool = False) -> sqlite3.Connection:
    """Open for reading. The connection may move between threads, but serves one at a time.

    Even a reader creates files beside the database. A `frozen` one does not, so it works on a full
    or read-only disk, but it is right only for as long as nobody writes.
    """
    db = sqlite3.connect(
        f"{_uri_of(file)}?mode=ro&immutable={int(frozen)}",
        uri=True,
        timeout=_BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    with contextlib.suppress(sqlite3.Error):  # A faulty file is for the first query to report.
        db.execute("PRAGMA cache_size = -12000")
    return db


@contextlib.contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Commit the block's writes together or not at all. An inner block joins the outer one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.execute("COMMIT")
    except BaseException:
        db.rollback()
        raise


def is_damage(error: BaseException) -> bool:
    """Whether the file is broken, as opposed to busy, full or read-only."""
    if not isinstance(error, sqlite3.DatabaseError):
        return False
    return _code(error) in _DAMAGE_CODES or any(words in str(error) for words in _DAMAGE_WORDS)


def begin_reading(db: sqlite3.Connection) -> None:
    """Fix the state that reads will see. `BEGIN` alone would leave that to the first of them."""
    db.execute("BEGIN")
    db.execute("SELECT 1 FROM meta").fetchall()


def data_version(db: sqlite3.Connection) -> int:
    """Changes whenever another connection commits."""
    return int(db.execute("PRAGMA data_version").fetchone()[0])


def is_disk_fault(error: BaseException) -> bool:
    """Whether the disk is full, read-only, failing or in use, which no rebuild would cure."""
    return isinstance(error, OSError) or _code(error) in _DISK_CODES


def is_intact(file: Path) -> bool:
    """Read every page of a database and check its structure."""
    if not file.is_file():
        return False
    try:
        with contextlib.closing(connect_to_read(file)) as db:
            db.execute("SELECT count(*) FROM meta").fetchone()
            return bool(db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except sqlite3.DatabaseError as error:
        return not is_damage(error)


def check_text_index(db: sqlite3.Connection) -> None:
    """Raise if the full-text tables are damaged. This takes a connection that may write."""
    for table in ("entry_search", "file_search"):
        db.execute(f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")


def empty_log(db: sqlite3.Connection) -> bool:
    """Move the write-ahead log into the database, unless a reader still needs it."""
    db.execute("PRAGMA busy_timeout = 100")
    return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def get_meta(db: sqlite3.Connection, name: str) -> str | None:
    row = db.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
    return str(row[0]) if row else None


def set_meta(db: sqlite3.Connection, name: str, value: str | int) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, str(value)))


def _uri_of(file: Path) -> str:
    """SQLite refuses a host in a URI, so that of a Windows share goes into the path."""
    place = file.absolute().as_uri().removeprefix("file://")
    return f"file://{place}" if place.startswith("/") else f"file:////{place}"


def _code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
