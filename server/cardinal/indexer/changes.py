"""Compare the disk with the index, without reading any file."""

from __future__ import annotations

import os
import sqlite3
import stat
from collections.abc import Iterable
from dataclasses import dataclass, field

from cardinal.store import links, listings
from cardinal.workspace.fileset import FileSet, Listing
from cardinal.workspace.identity import as_unverified, stamp_of
from cardinal.workspace.paths import SETTINGS_FILE, is_utf8, reported_path
from cardinal.workspace.roles import NO_CHOSEN_ROLES, ChosenRoles

_POLICY_FILES = (".gitignore", ".git", SETTINGS_FILE, "pyvenv.cfg", "CACHEDIR.TAG")
_GIT_POLICY_FILES = ("index", "exclude", "config", ".gitignore")


@dataclass(slots=True)
class Changes:
    # Files that may differ from the index, with their stamps.
    to_read: dict[str, str] = field(default_factory=dict)
    # Those of them that look unchanged, and are read only to make sure.
    to_verify: set[str] = field(default_factory=set)
    # Those of them that the index has never seen, as far as a walk has told.
    unknown: set[str] = field(default_factory=set)
    to_skip: dict[str, str] = field(default_factory=dict)
    to_delete: list[str] = field(default_factory=list)
    roles: ChosenRoles = NO_CHOSEN_ROLES
    # Files to analyse again although their text is the same, since the settings changed their role.
    recast: set[str] = field(default_factory=set)


def compare_all(
    db: sqlite3.Connection, listing: Listing, roles: ChosenRoles, retry_failures: bool = False
) -> Changes:
    stamps, reasons = listings.stamps(db), listings.skipped(db)
    if retry_failures:
        stamps.update(dict.fromkeys(listings.failures(db), ""))
    unknown, chosen = listing.files.keys() - stamps.keys(), links.chosen_roles(db)
    recast = {path for path in listing.files if roles.of(path) != chosen.get(path)} - reasons.keys()
    stamps.update(dict.fromkeys(recast, ""))
    changes = Changes(unknown=unknown, roles=roles, recast=recast)
    for path, status in listing.files.items():
        stamp, stored = stamp_of(status), stamps.get(path)
        if stored == as_unverified(stamp):
            changes.to_verify.add(path)
        elif stored == stamp:
            continue
        changes.to_read[path] = stamp
    changes.to_skip = {p: why for p, why in listing.skipped.items() if reasons.get(p) != why}
    changes.to_delete = [p for p in stamps if p not in listing.files and p not in listing.skipped]
    return changes


def compare_some(db: sqlite3.Connection, files: FileSet, touched: Iterable[str]) -> Changes | None:
    """The changes behind a watcher's events. None when only a new walk can tell."""
    changes = Changes(roles=files.settings.roles)
    for full in touched:
        path = reported_path(files.root, full)
        name = path.rpartition("/")[2]
        if path == ".":
            return None
        if path.startswith("../") or "/.git/" in f"/{path}":
            if name in _GIT_POLICY_FILES:
                return None
            continue
        try:
            status = os.lstat(full)
        except OSError:
            status = None
        if name in _POLICY_FILES or not is_utf8(path) or files.has_entered(path):
            return None
        exclusion = files.exclusion(path, status)
        if status is None or (exclusion and exclusion.ignored):
            changes.to_delete.append(path)
        elif stat.S_ISDIR(status.st_mode) or _differs_only_in_case(db, path):
            return None
        elif exclusion is None:
            stamp = changes.to_read[path] = stamp_of(status)
            # A sweep reports again what an event has reported already.
            if as_unverified(listings.stamp(db, path)) == as_unverified(stamp):
                changes.to_verify.add(path)
        elif files.has_entered(path.rpartition("/")[0]):
            changes.to_skip[path] = exclusion.reason
        # A skipped folder may have stood here.
        changes.to_delete.append(f"{path}/")
    changes.to_delete = [path for path in changes.to_delete if listings.is_known(db, path)]
    return changes


def _differs_only_in_case(db: sqlite3.Connection, path: str) -> bool:
    """On Windows and macOS both spellings lead to the file, and only a walk finds the true one."""
    return not listings.is_known(db, path) and listings.is_stored_in_any_case(db, path)
