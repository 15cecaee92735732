"""Turn stored facts into edges. It runs in the indexer, the one process that writes."""

from __future__ import annotations

import logging
import sqlite3
import time
from pathlib import Path

from cardinal.linking.edges import EdgeFinder, Edges
from cardinal.linking.evaluator import Evaluator
from cardinal.linking.facts import body_facts
from cardinal.linking.file_stats import update_file_stats
from cardinal.linking.owners import Owners
from cardinal.linking.project import Project
from cardinal.store import links, links_edges, links_keys
from cardinal.store import links_questions as questions
from cardinal.store.database import transaction
from cardinal.store.links import (
    BODY_TOO_NEW,
    LINK_IMPORTS,
    LINK_KEYS,
    LINK_USES,
    READ_BODY,
    EncodedBody,
)
from cardinal.store.links_edges import BY_IMPORTS, BY_USES
from cardinal.syntax.links.facts import Body, SourceFile, checksum_of
from cardinal.workers.pool import Pool
from cardinal.workers.worker import WorkerError
from cardinal.workspace.screening import Skip, read_source

STEP_SECONDS = 0.1
_FILES_PER_CALL = 4
_MAX_FILES_PER_STEP = 256
_WATCHES = {
    LINK_IMPORTS: links.IMPORT_WATCHES,
    LINK_KEYS: links.KEY_WATCHES,
    LINK_USES: links.USE_WATCHES,
}
_log = logging.getLogger(__name__)


class Linker:
    """Links in two stages: imports at once, then the uses of definitions in small steps."""

    def __init__(self, db: sqlite3.Connection, root: Path, pool: Pool) -> None:
        self._db = db
        self._root = root
        self._pool = pool
        # Kept between the second stage's steps, for as long as no fact changes.
        self._finder: EdgeFinder | None = None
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
                f"UPDATE link_files SET todo = todo & ~{BODY_TOO_NEW} | {READ_BODY | LINK_USES}"
                f" WHERE todo != 0 AND todo & {BODY_TOO_NEW}"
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
            # A key's consumers are linked once every key is known.
            todo = LINK_KEYS if self._waiting(LINK_KEYS, 1) else LINK_USES
            finder = self._finder = self._finder or self._new_finder()
            deadline, changes = time.monotonic() + STEP_SECONDS, []
            for file_id, path, _ in self._waiting(todo, _MAX_FILES_PER_STEP):
                if todo == LINK_KEYS:
                    changes += self._link_keys_of(finder, file_id, path)
                else:
                    self._link_uses_of(finder, file_id, path)
                if time.monotonic() > deadline:
                    break
            links.record(self._db, changes)
            if self._waiting(LINK_USES, 1):
                return True
            self._finder = None
            self._update_file_stats()
        return False

    def _link_imports(self) -> None:
        db = self._db
        self._apply_changes()
        finder = self._new_finder(with_shapes=False)
        for file_id, path, _ in self._waiting(LINK_IMPORTS):
            edges = finder.link_imports(path, links.load_imports(db, file_id))
            self._store_edges(finder.project, file_id, BY_IMPORTS, edges)
            self._finish(file_id, LINK_IMPORTS, edges)
            db.execute(
                "UPDATE link_files SET imports = ?, unresolved = ? WHERE file_id = ?",
                (edges.imports, edges.unresolved, file_id),
            )
        self._update_file_stats()

    def _apply_changes(self) -> None:
        """Queue the files that consulted anything that has changed since."""
        db = self._db
        changes: set[int] = set()
        for (data,) in db.execute("SELECT codes FROM link_changes"):
            changes.update(questions.unpack(data))
        if not changes:
            return
        self._finder = None
        for stage, part in _WATCHES.items():
            # A file's own keys are among its uses.
            todo = stage | LINK_USES if stage == LINK_KEYS else stage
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
                failed = isinstance(result, WorkerError)
                if isinstance(result, WorkerError):
                    _log.warning("could not read the references in %s: %s", path, result)
                    result = (None, links.encode_body(Body()))
                checksum, body = result
                links.save_body(self._db, file_id, path, body)
                self._mark_done(file_id, READ_BODY, failed)
                # The file may have changed since it was indexed, and may change back unnoticed.
                self._db.execute(
                    f"UPDATE link_files SET todo = todo | {BODY_TOO_NEW}"
                    " WHERE checksum != ? AND file_id = ?",
                    (checksum, file_id),
                )
        fitting = int(len(files) * STEP_SECONDS / max(time.monotonic() - started, 0.001))
        self._files_per_read = min(max(fitting, 4 * _FILES_PER_CALL), _MAX_FILES_PER_STEP)

    def _new_finder(self, with_shapes: bool = True) -> EdgeFinder:
        return EdgeFinder(Evaluator(Project(self._db, self._root.name, with_shapes=with_shapes)))

    def _link_keys_of(self, finder: EdgeFinder, file_id: int, path: str) -> list[int]:
        rows, edges = finder.link_keys(path, links.load_keys(self._db, file_id))
        self._finish(file_id, LINK_KEYS, edges)
        return links_keys.replace_keys(self._db, path, rows)

    def _link_uses_of(self, finder: EdgeFinder, file_id: int, path: str) -> None:
        db, project = self._db, finder.project
        (role,) = db.execute(
            "SELECT named_role FROM link_files WHERE file_id = ?", (file_id,)
        ).fetchone()
        owners = Owners(
            db.execute(
                "SELECT qualified_name, lead_line, end_line, kind FROM entries WHERE file_id = ?"
                " AND kind NOT IN ('file', 'window') ORDER BY lead_line, end_line DESC, id",
                (file_id,),
            ),
            is_shipped=role != "test",
        )
        imports, body = links.load_imports(db, file_id), links.load_references(db, file_id)
        keys = links_keys.provided_by(db, path)
        edges = finder.link_uses(path, imports, body, keys, owners.is_in_test)
        uses = {}
        for ((target, name), owner, kind, certain, in_test), places in edges.grouped(
            owners
        ).items():
            target_id = project.file_id(target) if target else 0
            if target_id is not None:
                uses[target_id, name, owner, kind, certain, in_test] = places
        links_edges.replace_uses(db, file_id, uses)
        self._store_edges(project, file_id, BY_USES, edges)
        self._finish(file_id, LINK_USES, edges)

    def _finish(self, file_id: int, stage: int, edges: Edges) -> None:
        links.put_part(self._db, _WATCHES[stage], file_id, questions.pack(edges.consulted))
        self._mark_done(file_id, stage, edges.failed)

    def _mark_done(self, file_id: int, stage: int, failed: bool) -> None:
        self._db.execute(
            "UPDATE link_files SET todo = todo & ~?1, failed = failed & ~?1 | ?2"
            " WHERE file_id = ?3",
            (stage, stage * failed, file_id),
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


def read_body(request: tuple[str, str, str]) -> tuple[int | None, EncodedBody]:
    """In a worker: the checksum of a file's present text, and its encoded body."""
    from cardinal.syntax.outline import outline
    from cardinal.syntax.parse import parse

    root, path, family = request
    try:
        text = read_source(Path(root), path)
    except Skip:
        return -1, links.encode_body(Body())
    parsed = parse(path, text)
    body = body_facts(family, SourceFile(path, text, parsed, outline(path, text, parsed)))
    return checksum_of(text), links.encode_body(body)
