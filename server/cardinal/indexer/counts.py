"""The part of the status that is counted in the database."""

from __future__ import annotations

import sqlite3
from typing import Any

from cardinal.store import links, links_work, listings, vectors


def counts(db: sqlite3.Connection) -> dict[str, Any]:
    """The fields of `Status` that the database alone can tell."""
    files, definitions, failures = listings.totals(db)
    return {
        "files": files,
        "definitions": definitions,
        "failures": failures,
        "vectors": vectors.count(db),
        "pending_links": links.count_pending(db),
        "awaits_imports": bool(links_work.waiting(db, links.LINK_IMPORTS, 1)),
        "pending_vectors": vectors.count_queued(db),
    }
