"""What is in the index, what is not, and why."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.indexer.changes import compare_all
from cardinal.results import Result
from cardinal.store import listings
from cardinal.workspace.fileset import FileSet
from cardinal.workspace.identity import digest_of
from cardinal.workspace.paths import is_under
from cardinal.workspace.screening import Skip, read_source
from cardinal.workspace.settings import load_settings

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot


@dataclass(frozen=True, slots=True)
class Inventory(Result):
    files: tuple[str, ...]
    # Path and reason. A skipped folder's path ends in `/`.
    skipped: tuple[tuple[str, str], ...]
    # Path and reason, for indexed files that are searchable as plain text only.
    quarantined: tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Preview:
    """What indexing would do."""

    files: int
    added: tuple[str, ...]
    changed: tuple[str, ...]
    removed: tuple[str, ...]
    skipped: tuple[tuple[str, str], ...]


def inventory(snapshot: Snapshot, under: str = ".") -> Inventory:
    db, root = snapshot.db, snapshot.root
    files = [path for path in listings.paths(db) if is_under(path, under)]
    skipped = [row for row in listings.skipped(db).items() if is_under(row[0], under)]
    if not files and not skipped and under != "." and (reason := why_left_out(root, under)):
        skipped = [(under, reason)]
    failures = tuple(row for row in listings.failures(db).items() if is_under(row[0], under))
    return Inventory(tuple(files), tuple(skipped), failures, gaps=gaps.of_index(snapshot.status))


def why_left_out(root: Path, path: str) -> str | None:
    """None if nothing keeps the file or folder out."""
    try:
        status = os.lstat(root / path)
    except OSError:
        return "it does not exist"
    if exclusion := FileSet(root, load_settings(root)).exclusion(path, status):
        return exclusion.reason
    try:
        if not (root / path).is_dir():
            read_source(root, path)
    except Skip as skip:
        return str(skip)
    return None


def preview(snapshot: Snapshot, home: Path, everything: bool = False) -> Preview:
    db, root = snapshot.db, snapshot.root
    settings = load_settings(root)
    listing = FileSet(root, settings, home).walk()
    digests = listings.digests(db)
    skipped = listings.skipped(db)
    skipped = {path: skipped[path] for path in listing.files if path in skipped} | listing.skipped
    added: list[str] = []
    changed: list[str] = []
    for path in sorted(
        listing.files if everything else compare_all(db, listing, settings.roles).to_read
    ):
        skipped.pop(path, None)
        try:
            digest = digest_of(read_source(root, path))
        except Skip as skip:
            skipped[path] = str(skip)
            continue
        if everything or digest != digests.get(path):
            (changed if path in digests else added).append(path)
    kept = listing.files.keys() - skipped.keys()
    removed = tuple(sorted(digests.keys() - kept))
    return Preview(len(kept), tuple(added), tuple(changed), removed, tuple(sorted(skipped.items())))
