"""A file that shipped code imports is source, although it is named like a test or an example."""

from __future__ import annotations

import re
import sqlite3

from cardinal.store import links_stats
from cardinal.store.files import note_text_change
from cardinal.store.links_stats import Importer

# These lie among the sources, and import tests only to run, configure or show them.
_RUNS_TESTS = re.compile(
    r"^(scripts?|tools?|ci)/|\.(config|conf|stories|story)\.\w+$"
    r"|(^|[/._-])((run_?|setup_?|all_?)?tests?(ing)?|e2e|bench(marks?)?)([._-][^/]*)$"
    r"|(^|/)(setup|karma|(gulp|grunt|rake|nox)file)(\.[^/]*)?$",
    re.I,
)


def update_roles(db: sqlite3.Connection) -> None:
    """Set each file's role from its name and its importers."""
    importers = links_stats.importers_of_unshipped(db)
    shipped: set[int] = set()
    while more := {
        target
        for target, sources in importers.items()
        if target not in shipped and any(e.file_id in shipped or _ships(e) for e in sources)
    }:
        shipped |= more
    roles = dict.fromkeys(shipped, "source") | dict.fromkeys(links_stats.test_modules(db), "test")
    if links_stats.set_roles(db, roles):
        note_text_change(db)


def _ships(file: Importer) -> bool:
    return file.named_role == "source" and not _RUNS_TESTS.search(file.path)
