"""Projects to index, and the means to compare an index with a fresh build."""

import contextlib
import os
import random
import sqlite3
import tempfile
from pathlib import Path

import psutil

from cardinal.indexer.changes import compare_all
from cardinal.indexer.generation import Generation
from cardinal.indexer.wire import read_endpoint
from cardinal.store import chroma, vectors
from cardinal.store.database import connect_to_read, get_meta
from cardinal.store.location import DATABASE_NAME
from cardinal.workers.worker import Worker
from cardinal.workspace.fileset import FileSet
from cardinal.workspace.settings import load_settings
from tests.graph.support import InlinePool
from tests.support import until

# Root ignores permissions, unless it gives up that power.
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
AS_ORDINARY_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * IS_ROOT

_VERBS = ["load", "save", "parse", "merge", "send", "count", "sort", "check", "draw", "price"]
_NOUNS = ["order", "invoice", "photo", "route", "token", "parcel", "song", "ticket", "recipe"]
# Row numbers depend on the order of past edits, so these name files by path.
_CONTENTS = {
    "files": "SELECT path, language, role, digest, term_total, definitions, failure FROM files",
    "skipped": "SELECT path, reason FROM skipped",
    "definitions": "SELECT path, kind, qualified_name, start_line, end_line, card_role, vector_key,"
    " hashes, uses FROM entries JOIN profiles USING (id) LEFT JOIN files f ON f.id = file_id",
    "terms": "SELECT * FROM terms",
    "postings": "SELECT * FROM entry_postings UNION ALL SELECT * FROM file_postings",
    "terms by postings": "SELECT term, sum(entries), sum(files) FROM (SELECT term, doc AS entries,"
    " 0 AS files FROM entry_postings UNION ALL SELECT term, 0, doc FROM file_postings) GROUP BY 1",
    "cards": "SELECT path, summary FROM cards LEFT JOIN files f ON f.id = file_id",
    "edges": "SELECT s.path, t.path, flags FROM link_edges"
    " LEFT JOIN files s ON s.id = source_id LEFT JOIN files t ON t.id = target_id",
    "uses": "SELECT s.path, t.path, name, owner, kind, spans FROM link_uses"
    " LEFT JOIN files s ON s.id = source_id LEFT JOIN files t ON t.id = target_id",
    "file_stats": "SELECT path, imports, unresolved, dependents, depth, is_core FROM link_files",
}


def project(files, functions=6, seed=0):
    """Python modules that each import an earlier one. No two definitions read alike."""
    chance, texts = random.Random(seed), {}
    for number in range(files):
        lines = [f"from shop import part{chance.randrange(number or 1)} as other\n"]
        for each in range(functions):
            name = f"{chance.choice(_VERBS)}_{chance.choice(_NOUNS)}_{seed}_{each}"
            lines.append(f"def {name}():\n    return other.start()\n")
        texts[f"shop/part{number}.py"] = "\n".join([*lines, "def start(): ...\n"])
    return texts


def contents(db):
    for table in ("entry", "file"):
        db.execute(
            f"CREATE VIRTUAL TABLE IF NOT EXISTS temp.{table}_postings"
            f" USING fts5vocab (main, {table}_search, row)"
        )
    return {name: sorted(db.execute(query), key=repr) for name, query in _CONTENTS.items()}


def fresh_contents(root):
    with tempfile.TemporaryDirectory() as folder:
        fresh = Generation(Path(folder), root, InlinePool(), is_new=True)
        settings = load_settings(root)
        fresh.begin(compare_all(fresh.db, FileSet(root, settings).walk(), settings.roles))
        while fresh.step_text() or fresh.step_links():
            pass
        with contextlib.closing(fresh.db):
            return contents(fresh.db)


def stored_contents(engine):
    with engine.snapshot() as snapshot:
        return contents(snapshot.db)


def assert_fresh(engine):
    """The index equals a new build, and holds exactly the vectors that its entries name."""
    stored = stored_contents(engine)
    assert stored == fresh_contents(engine.root)
    assert sorted(stored["terms"]) == sorted(stored["terms by postings"])
    if engine.user.model:
        assert stored_vectors(engine.location).keys() == {
            row[6] for row in stored_contents(engine)["definitions"]
        } - {None}


def await_fresh(engine):
    """Wait for the watcher alone to bring the index to the state of the disk."""
    expected = fresh_contents(engine.root)
    for _ in range(60):
        if stored_contents(engine) == expected:
            return
        engine.await_status()
    assert stored_contents(engine) == expected


def stored_vectors(location):
    with contextlib.suppress(sqlite3.Error, TypeError), _database(location) as db:
        return dict(db.execute("SELECT key, vector FROM vectors"))
    return {}


def chroma_folder(location):
    with _database(location) as db:
        return location.generation() / get_meta(db, vectors.CHROMA_FOLDER)


def assert_chroma_is_whole(location):
    """Chroma itself holds every stored vector and no other. The indexer must have ended."""
    stored = stored_vectors(location)
    with Worker() as worker:
        assert worker.call(chroma.open_folder, chroma_folder(location)) == len(stored) > 0
        assert worker.call(chroma.read, list(stored)) == stored


def indexer_of(location):
    return psutil.Process(until(lambda: read_endpoint(location)).pid)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def _database(location):
    return contextlib.closing(connect_to_read(location.generation() / DATABASE_NAME))
