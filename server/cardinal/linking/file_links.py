"""Work out what one file links to, in the form in which it is stored. This only reads the index."""

from __future__ import annotations

import sqlite3
from pathlib import Path
from typing import NamedTuple

from cardinal.linking.edges import EdgeFinder
from cardinal.linking.evaluator import Evaluator
from cardinal.linking.owners import Owners
from cardinal.linking.project import Project
from cardinal.store import links, links_keys, links_questions, links_work
from cardinal.store.database import connect_to_read
from cardinal.store.links import LINK_IMPORTS
from cardinal.store.links_edges import EncodedUses, UseRow, encode_uses
from cardinal.store.links_work import WaitingFile


class FileLinks(NamedTuple):
    # Flags by the ID of the target's file.
    edges: dict[int, int]
    uses: EncodedUses
    consulted: bytes
    failed: bool
    imports: int
    unresolved: int


class LinkFinder:
    """Finds links in one stage, for as long as no fact changes."""

    def __init__(self, db: sqlite3.Connection, root_name: str, stage: int) -> None:
        self.db = db
        self._stage = stage
        project = Project(db, root_name, with_shapes=stage != LINK_IMPORTS)
        self.edge_finder = EdgeFinder(Evaluator(project))

    def links_of(self, file: WaitingFile) -> FileLinks:
        db, finder, id_of = self.db, self.edge_finder, self.edge_finder.project.file_id
        source, rows = file.file_id, list[UseRow]()
        imports = links.load_imports(db, source)
        if self._stage == LINK_IMPORTS:
            edges = finder.link_imports(file.path, imports)
        else:
            owners = Owners(links_work.extents(db, source), file.named_role != "test")
            body = links.load_references(db, source)
            keys = links_keys.provided_by(db, file.path)
            edges = finder.link_uses(file.path, imports, body, keys, owners.test_lines)
            ids = {path: id_of(path) for path in {link[0][0] for link in edges.links}} | {"": 0}
            rows = [
                (target, name, source, kind, int(sure), int(test), owner, guards, bytearray(spans))
                for ((path, name), owner, kind, sure, test), spans, guards in edges.grouped(owners)
                if (target := ids[path]) is not None
            ]
        flags = {id_of(path): each for path, each in edges.files.items()}
        known = {target: each for target, each in flags.items() if target is not None}
        uses, consulted = encode_uses(rows), links_questions.pack(edges.consulted)
        return FileLinks(known, uses, consulted, edges.failed, edges.imports, edges.unresolved)


class Round(NamedTuple):
    """One pass of workers over an index whose facts stand still."""

    database: str
    root_name: str
    stage: int
    # Tells it from the last pass, whose answers a worker must not use again.
    token: bytes


# A worker's state: its finder for the present round.
_finders: dict[Round, LinkFinder] = {}


def links_in_worker(request: tuple[Round, WaitingFile]) -> FileLinks:
    current, file = request
    if current not in _finders:
        end_round(None)
        db = connect_to_read(Path(current.database))
        _finders[current] = LinkFinder(db, current.root_name, current.stage)
    return _finders[current].links_of(file)


def end_round(_: None) -> None:
    """In a worker: let go of the index, and of all that was remembered about it."""
    while _finders:
        _finders.popitem()[1].db.close()
