"""Documents and doc comments that no longer fit the code. This needs a linked index."""

from __future__ import annotations

import sqlite3
from pathlib import Path

from cardinal.graph.doc_check.comments import comment_problems
from cardinal.graph.doc_check.problems import DocProblem
from cardinal.graph.doc_check.stale import stale_mentions

__all__ = ["DocProblem", "check_docs"]


def check_docs(db: sqlite3.Connection, root: Path) -> list[DocProblem]:
    """All problems, in the order of their paths and places."""
    return sorted([*stale_mentions(db, root), *comment_problems(db, root)])
