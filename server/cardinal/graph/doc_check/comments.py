"""Public definitions whose doc comment is missing, or describes a parameter that is not there."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from cardinal.graph.doc_check.problems import DocProblem, Fault
from cardinal.graph.members import constructed_class
from cardinal.languages import LANGUAGES
from cardinal.languages.record import Documenting
from cardinal.store.links_edges import owners_with
from cardinal.syntax.links.edge_kinds import KIND_CODES
from cardinal.workers.pool import Pool
from cardinal.workers.worker import WorkerError
from cardinal.workspace.screening import read_source

_TAGGED = re.compile(
    # Sphinx, then Javadoc and its kin with a type before the name, then Swift.
    r"^\s*:(?:param|arg) (?:[^:\n]*\s)?[\\*]*(?P<sphinx>\w+):"
    r"|^\s*[@\\]param(?:\[[\w, ]+\])?\s+"
    r"(?:\{.*?\}+\S*\s+|\[\S+\]\s+(?=\w+\s)|[^$\n]*?(?=[&.]*\$\w))?"
    r"[\[&.$]*(?P<tagged>[\w$]+)(?![\w.]*\.\w)"
    r"|^\s*- [Pp]arameter (?P<swift>\w+):",
    re.M,
)
_SECTION = re.compile(
    r"^(?:(?:Args|Arguments|Parameters):|Parameters\n-+)\n(?P<margin> *)(?=\S)", re.M
)
_ITEM = re.compile(r"\**(\w+)(?: \([^)]*\))? ?:")
_INHERITS_DOC = re.compile(r"\b(?:override|actual) ")
_PRIVATE_PATH = re.compile(r"(?:^|/)(?:_[^_/]|internal/)")
# Lengths from which a signature or a doc comment in the index may have lost its end.
_MAX_SIGNATURE = 300
_MAYBE_CUT = 400


class _Entry(NamedTuple):
    path: str
    language: str
    kind: str
    name: str
    qualified_name: str
    signature: str
    doc: str
    line: int
    column: int
    file_id: int

    @property
    def documenting(self) -> Documenting:
        return LANGUAGES[self.language].documenting

    def problem(self, fault: Fault, message: str) -> DocProblem:
        return DocProblem(self.path, self.line, self.column, len(self.name), fault, message)


def comment_problems(db: sqlite3.Connection, root: Path) -> Iterator[DocProblem]:
    rows = db.execute(
        "SELECT path, language, kind, name, qualified_name, signature, doc, name_line, name_column,"
        " file_id FROM entries JOIN files ON files.id = file_id WHERE public AND role = 'source'"
        " AND kind IN ('function', 'method', 'class', 'interface', 'struct', 'enum', 'trait')"
        " ORDER BY path, name_line"
    )
    overrides_in = cache(partial(owners_with, db, kind=KIND_CODES["override"]))
    # Overloads, and a prototype with its implementation, share their documentation.
    groups: dict[tuple[str, str], list[_Entry]] = {}
    for entry in _with_whole_docs(root, list(map(_Entry._make, rows))):
        home = "" if entry.documenting.has_prototypes else entry.path
        groups.setdefault((home, entry.qualified_name), []).append(entry)
    constructors = {
        (home, owner): group
        for (home, name), group in groups.items()
        if (owner := constructed_class(group[0].path, name))
    }
    for key, group in groups.items():
        first = group[0]
        is_lacking = not any(each.doc for each in group) and _needs_doc(first)
        if is_lacking and first.qualified_name not in overrides_in(first.file_id):
            yield first.problem(
                "undocumented", f"The public {first.kind} {first.qualified_name} has no doc comment"
            )
        for entry in group:
            is_callable = entry.kind in ("function", "method")
            signed = [entry] if is_callable else constructors.get(key, [])
            signed = group if is_callable and entry.documenting.covers_overloads else signed
            for name in _unknown_parameters(entry, signed):
                fault = f"describes {name}, which is not a parameter"
                message = f"The doc comment of {entry.qualified_name} {fault}"
                yield entry.problem("wrong-parameter", message)


def _with_whole_docs(root: Path, entries: list[_Entry]) -> list[_Entry]:
    """The index keeps only the start of a long comment, so read those again."""
    paths = sorted({entry.path for entry in entries if len(entry.doc) >= _MAYBE_CUT})
    with Pool() as pool:
        results = pool.map(read_docs, [(str(root), path) for path in paths])
        docs = {path: found for (_, path), found in results if not isinstance(found, WorkerError)}
    return [
        entry._replace(doc=docs.get(entry.path, {}).get((entry.line, entry.column), entry.doc))
        for entry in entries
    ]


def read_docs(request: tuple[str, str]) -> dict[tuple[int, int], str]:
    """In a worker: a file's doc comments, by the position of each definition's name."""
    from cardinal.syntax.outline import outline
    from cardinal.syntax.parse import parse

    root, path = request
    text = read_source(Path(root), path)
    definitions = outline(path, text, parse(path, text)).definitions
    return {(each.name_line, each.name_column): each.doc for each in definitions}


def _needs_doc(entry: _Entry) -> bool:
    return not (
        entry.name.startswith(("_", "~", "operator"))
        or entry.name in ("main", "default")
        or constructed_class(entry.path, entry.qualified_name)
        or _INHERITS_DOC.search(entry.signature)
        or _PRIVATE_PATH.search(entry.path)
        or not re.search(entry.documenting.exported, entry.signature)
    )


def _unknown_parameters(entry: _Entry, signed: list[_Entry]) -> list[str]:
    if not entry.doc or not signed or not all(map(_names_all_parameters, signed)):
        return []
    own = entry.signature.partition(entry.name)[2]
    parameters = " ".join([own, *(each.signature.partition(each.name)[2] for each in signed)])
    known = {word.lstrip("_$") for word in re.findall(r"[\w$]+", parameters)} | {"this"}
    return [name for name in _documented(entry.doc) if name.lstrip("_$") not in known]


def _names_all_parameters(entry: _Entry) -> bool:
    signature, open_ended = entry.signature, entry.documenting.open_ended
    return len(signature) < _MAX_SIGNATURE and not (open_ended and re.search(open_ended, signature))


def _documented(doc: str) -> list[str]:
    """The parameters that a doc comment describes, in any of the usual styles."""
    names = [match[match.lastgroup or 0] for match in _TAGGED.finditer(doc)]
    for section in _SECTION.finditer(doc):
        margin = section["margin"]
        for line in doc[section.start("margin") :].split("\n"):
            if line.strip() and (not line.startswith(margin) or line.startswith("---")):
                break
            if item := _ITEM.match(line, len(margin)):
                names.append(item[1])
    return list(dict.fromkeys(names))
