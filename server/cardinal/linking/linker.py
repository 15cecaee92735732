"""Turn stored facts into edges. It runs in the indexer, the one process that writes."""

from __future__ import annotations

import logging
import sqlite3
import time
from pathlib import Path

from cardinal.linking.edges import Edges, link_file
from cardinal.linking.evaluator import Evaluator
from cardinal.linking.facts import body_facts
from cardinal.linking.file_stats import update_file_stats
from cardinal.linking.owners import Owners
from cardinal.linking.project import Project
from cardinal.store import links, links_edges
from cardinal.store import links_keys as keys
from cardinal.store.database import transaction
from cardinal.store.links import BODY_IN_DOUBT, LINK_IMPORTS, LINK_USES, READ_BODY
from cardinal.store.links_edges import BY_IMPORTS, BY_USES
from cardinal.syntax.links.facts import Body, SourceFile, checksum_of
from cardinal.workers.pool import Pool
from cardinal.workers.worker import WorkerError
from cardinal.workspace.screening import Skip, read_source

STEP_SECONDS = 0.1
_FILES_PER_CALL = 4
_MAX_FILES_PER_STEP = 256
_log = logging.getLogger(__name__)


class Linker:
    """Links in two stages: imports at once, then the uses of definitions in small steps."""

    def __init__(self, db: sqlite3.Connection, root: Path, pool: Pool) -> None:
        self._db = db
        self._root = root
        self._pool = pool
        # Kept between the second stage's steps, for as long as no fact changes.
        self._evaluator: Evaluator | None = None
        self._files_per_read = 4 * _FILES_PER_CALL

    def choose_core_threshold(self, dependents: int | None) -> bool:
        """None scales it with the project. Returns whether the choice is new."""
        if (
            self._db.execute("SELECT chosen_threshold FROM link_summary").fetchone()[0]
            == dependents
        ):
            return False
        with transaction(self._db):
            self._db.execute(
                "UPDATE link_summary SET chosen_threshold = ?, stale = 1", (dependents,)
            )
            self._update_file_stats()
        return True

    def link_imports(self) -> None:
        """Bring the edges between files, and their statistics, up to date with every import."""
        with transaction(self._db):
            self._db.execute(
                f"UPDATE link_files SET todo = todo & ~{BODY_IN_DOUBT} | {READ_BODY | LINK_USES}"
                f" WHERE todo != 0 AND todo & {BODY_IN_DOUBT}"
            )
            self._link_imports()

    def link_uses(self) -> bool:
        """Do about a tenth of a second of the second stage. Returns whether more is left."""
        if unread := self._waiting(READ_BODY, self._files_per_read):
            self._read_bodies(unread)
            return True
        with transaction(self._db):
            if links.pending(self._db)[0]:
                self._link_imports()
            deadline = time.monotonic() + STEP_SECONDS
            for file_id, path, _ in self._waiting(LINK_USES, _MAX_FILES_PER_STEP):
                self._link_uses_of(file_id, path)
                if time.monotonic() > deadline:
                    break
            if self._waiting(LINK_USES, 1):
                return True
            self._evaluator = None
            self._update_file_stats()
        return False

    def _link_imports(self) -> None:
        db = self._db
        self._apply_changes()
        evaluator = Evaluator(Project(db, self._root.name, with_shapes=False))
        for file_id, path, _ in self._waiting(LINK_IMPORTS):
            edges = link_file(evaluator, path, links.load_imports(db, file_id))
            self._store_edges(evaluator.project, file_id, BY_IMPORTS, edges)
            links.put_part(db, links.IMPORT_WATCHES, file_id, keys.pack(edges.consulted))
            db.execute(
                f"UPDATE link_files SET todo = todo & ~{LINK_IMPORTS}, imports = ?, unresolved = ?"
                " WHERE file_id = ?",
                (edges.imports, edges.unresolved, file_id),
            )
        self._update_file_stats()

    def _apply_changes(self) -> None:
        """Queue the files that consulted anything that has changed since."""
        db = self._db
        changes: set[int] = set()
        for (data,) in db.execute("SELECT keys FROM link_changes"):
            changes.update(keys.unpack(data))
        if not changes:
            return
        self._evaluator = None
        for part, todo in ((links.IMPORT_WATCHES, LINK_IMPORTS), (links.USE_WATCHES, LINK_USES)):
            db.executemany(
                f"UPDATE link_files SET todo = todo | {todo} WHERE file_id = ?",
                [(file_id,) for file_id in links.watchers(db, part, changes)],
            )
        db.execute("DELETE FROM link_changes")

    def _read_bodies(self, files: list[tuple[int, str, str]]) -> None:
        started = time.monotonic()
        requests = [(str(self._root), path, family) for _, path, family in files]
        results = list(self._pool.map(read_body, requests, _FILES_PER_CALL))
        with transaction(self._db):
            for (file_id, path, _), (_, result) in zip(files, results, strict=True):
                if isinstance(result, WorkerError):
                    _log.warning("could not read the references in %s: %s", path, result)
                    result = (None, *links.encode_body(Body()))
                checksum, shapes, references = result
                links.save_body(self._db, file_id, path, shapes, references)
                # The file may have changed since it was indexed, and may change back unnoticed.
                self._db.execute(
                    f"UPDATE link_files SET todo = todo & ~{READ_BODY}"
                    f" | coalesce(checksum != ?, 0) * {BODY_IN_DOUBT} WHERE file_id = ?",
                    (checksum, file_id),
                )
        fitting = int(len(files) * STEP_SECONDS / max(time.monotonic() - started, 0.001))
        self._files_per_read = min(max(fitting, 4 * _FILES_PER_CALL), _MAX_FILES_PER_STEP)

    def _link_uses_of(self, file_id: int, path: str) -> None:
        db = self._db
        self._evaluator = self._evaluator or Evaluator(Project(db, self._root.name))
        project = self._evaluator.project
        imports, references = links.load_imports(db, file_id), links.load_references(db, file_id)
        edges = link_file(self._evaluator, path, imports, references)
        owners = Owners(
            db.execute(
                "SELECT qualified_name, lead_line, end_line FROM entries WHERE file_id = ?"
                " AND kind NOT IN ('file', 'window') ORDER BY lead_line, end_line DESC, id",
                (file_id,),
            )
        )
        uses = {}
        for ((target, name), owner, kind), places in edges.grouped(owners).items():
            target_id = project.file_id(target) if target else 0
            if target_id is not None:
                uses[target_id, name, owner, kind] = places
        links_edges.replace_uses(db, file_id, uses)
        self._store_edges(project, file_id, BY_USES, edges)
        links.put_part(db, links.USE_WATCHES, file_id, keys.pack(edges.consulted))
        db.execute(
            f"UPDATE link_files SET todo = todo & ~{LINK_USES} WHERE file_id = ?", (file_id,)
        )

    def _store_edges(self, project: Project, file_id: int, stage: int, edges: Edges) -> None:
        flags = {project.file_id(path): each for path, each in edges.files.items()}
        known = {target: each for target, each in flags.items() if target is not None}
        if links_edges.replace_edges(self._db, file_id, stage, known):
            self._db.execute("UPDATE link_summary SET stale = 1 WHERE NOT stale")

    def _update_file_stats(self) -> None:
        if self._db.execute("SELECT stale FROM link_summary").fetchone()[0]:
            update_file_stats(self._db, uses_linked=not self._waiting(LINK_USES, 1))

    def _waiting(self, todo: int, limit: int = -1) -> list[tuple[int, str, str]]:
        return self._db.execute(
            "SELECT file_id, path, family FROM link_files INDEXED BY link_files_todo"
            " WHERE todo != 0 AND todo & ? LIMIT ?",
            (todo, limit),
        ).fetchall()


def read_body(request: tuple[str, str, str]) -> tuple[int | None, bytes, bytes]:
    """In a worker: the checksum of a file's present text, and its encoded body."""
    from cardinal.syntax.outline import outline
    from cardinal.syntax.parse import parse

    root, path, family = request
    try:
        text = read_source(Path(root), path)
    except Skip:
        return -1, *links.encode_body(Body())
    parsed = parse(path, text)
    body = body_facts(family, SourceFile(path, text, parsed, outline(path, text, parsed)))
    return checksum_of(text), *links.encode_body(body)
