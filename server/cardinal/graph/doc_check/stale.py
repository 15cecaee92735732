"""Mentions of paths and definitions that are not there.

Documents also name other libraries' code and their readers' own files. So a mention counts only if
something ties it to this project, and nothing in the project could still account for it.
"""

from __future__ import annotations

import builtins
import os
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cardinal.graph.doc_check.history import former_names
from cardinal.graph.doc_check.problems import DocProblem
from cardinal.languages import CODE_LANGUAGES, language_for, language_of
from cardinal.languages.docs.citations import Mention, mentions
from cardinal.languages.docs.resolver import COMPOUND, HISTORY, DocsResolver
from cardinal.lazy import lazy
from cardinal.linking import values as v
from cardinal.linking.evaluator import Evaluator
from cardinal.linking.paths import folder_of, join, upward
from cardinal.linking.project import Project
from cardinal.linking.values import Values
from cardinal.workers.pool import Pool
from cardinal.workspace.roles import role_of
from cardinal.workspace.screening import Skip, read_source

# A line that says by itself that the thing is gone, or is for the reader to make.
_EXCUSED = re.compile(
    r"\b(?:remov|renam|deprecat|formerly|previously|no longer|used to|e\.g\.|for example|such as"
    r"|your|creat|generat)",
    re.I,
)
_PLACEHOLDER = re.compile(
    r"(?<![a-z])(?:foo|bar|baz|my|some|your|example|x|xxx|path/to)(?![a-z])", re.I
)
_WORD = re.compile(r"\w+")
_ASSIGNED = re.compile(r"\b(\w++) ?=(?!=)")
_QUOTED = re.compile(r"""["'](\w++\.[\w.]++)["']""")
_CODE_SPAN = re.compile(r"`+[^`]*`+")
_CLASS_KINDS = ("class", "struct", "enum", "interface")
_EXTENSION = re.compile(r"\.\w{1,5}$")


class _Document(NamedTuple):
    path: str
    text: str
    mentions: list[Mention]


def stale_mentions(db: sqlite3.Connection, root: Path) -> Iterator[DocProblem]:
    return _Checker(db, root).problems()


def read_document(source: tuple[str, str]) -> _Document | None:
    """In a worker: the mentions in a file, given its path and text, if it is a document."""
    path, text = source
    language = language_for(path, text)
    if not language.sections:
        return None
    return _Document(path, text, list(mentions(language.name, text.split("\n"))))


class _Checker:
    def __init__(self, db: sqlite3.Connection, root: Path) -> None:
        self._root = root
        self._paths: list[str] = [path for (path,) in db.execute("SELECT path FROM files")]
        self._project = Project(db, root.name)
        self._evaluator = Evaluator(self._project)
        self._resolver = DocsResolver(self._evaluator)
        # Names that are nowhere in the code, and that only the history can tie to the project.
        self._doubtful: list[tuple[str, DocProblem]] = []

    def problems(self) -> Iterator[DocProblem]:
        documents = self._documents()
        # A missing entry is reported where it is described, and not at each reference to it.
        entries = {
            mention.text.rpartition(".")[2]
            for document in documents
            for mention in document.mentions
            if mention.form == "entry"
        }
        for document in documents:
            yield from self._check(document, entries)
        former = former_names(self._root, {name for name, _ in self._doubtful})
        yield from (problem for name, problem in self._doubtful if name in former)

    def _documents(self) -> list[_Document]:
        paths = [p for p in self._paths if role_of(p) == "docs" and not HISTORY.search(p)]
        with Pool() as pool:
            results = pool.map(read_document, [(path, self._text(path)) for path in paths])
            found = [each for _, each in results if isinstance(each, _Document)]
        return sorted(found, key=lambda document: document.path)

    def _check(self, document: _Document, entries: set[str]) -> Iterator[DocProblem]:
        path, lines = document.path, document.text.split("\n")
        self._evaluator.memo.begin_file()
        for mention in document.mentions:
            prose = _CODE_SPAN.sub("", lines[mention.span[0] - 1])
            if mention.form == "link":
                if self._is_broken_link(path, mention.text):
                    message = f"The link's target {mention.text} does not exist"
                    yield DocProblem(path, *mention.span, "missing-path", message)
            elif _PLACEHOLDER.search(mention.text) or _EXCUSED.search(prose):
                continue
            elif mention.form == "path":
                if self._is_lost_path(path, mention.text):
                    message = f"{mention.text} does not exist"
                    yield DocProblem(path, *mention.span, "missing-path", message)
            elif not self._resolver.special(path, *mention[:3]):
                yield from self._lost_definition(document, mention, entries)

    def _is_broken_link(self, document: str, written: str) -> bool:
        # A site's generator gives other links a meaning of its own.
        if written.startswith("/") or not _EXTENSION.search(written) or written.endswith(".html"):
            return False
        targets = [join(folder, written) for folder in upward(folder_of(document))]
        return not targets[0].startswith("..") and not any(map(self._is_on_disk, targets))

    def _is_lost_path(self, document: str, written: str) -> bool:
        """Whether a path starts in a folder of the project, and leads to no file."""
        if "/" not in written or language_of(written) in ("text", "html"):
            return False
        targets = [join(folder, written) for folder in upward(folder_of(document))]
        if any(map(self._is_on_disk, targets)):
            return False
        named = self._project.files_named(written.rpartition("/")[2])
        if any(each.endswith(f"/{written}") for each in named):
            return False
        first = join("", written).partition("/")[0]
        return self._project.has_folder(first) or self._project.has_folder(f"src/{first}")

    def _lost_definition(
        self, document: _Document, mention: Mention, entries: set[str]
    ) -> Iterator[DocProblem]:
        trail = self._resolver.trail(*mention[:3])
        name = (trail.rest[0] if trail.rest else mention.text).rstrip("?!")
        if name in entries and (mention.form != "entry" or len(trail.rest) > 1):
            return
        if trail.rest:
            # A file, a logger or a plug-in's key may be named like a module's member.
            is_other = language_of(mention.text) != "text" or (
                mention.form == "name" and mention.text in self._quoted
            )
            if not is_other and self._lacks(trail.found, name):
                message = f"{mention.text.rsplit('.', len(trail.rest))[0]} has no {name}"
                yield DocProblem(document.path, *mention.span, "missing-definition", message)
            return
        if "." in name or hasattr(builtins, name) or name in self._words:
            return
        package = mention.context.partition(".")[0]
        if (
            mention.form == "entry"
            and package
            and not self._resolver.trail("api", package, "").found
        ):
            return
        message = f"No code in the project has the name {name}"
        problem = DocProblem(document.path, *mention.span, "missing-definition", message)
        # A name that the document also uses outside its mentions belongs to one of its examples.
        mentioned = sum(name in each.text for each in document.mentions)
        is_example = len(re.findall(rf"\b{name}\b", document.text)) > mentioned
        if mention.form != "name" and COMPOUND.search(name) and not is_example:
            yield problem
        elif mention.form != "name" or COMPOUND.search(name) or name.istitle():
            self._doubtful.append((name, problem))

    def _lacks(self, owners: Values, name: str) -> bool:
        """Whether the owner's files never even spell the member, so that it is no field either."""
        files: set[str] = set()
        for owner in owners:
            if owner.form == v.MODULE:
                # In `app.run`, `app` may be the module's object of the same name.
                stem = owner.path.rpartition("/")[2].partition(".")[0]
                if self._project.kind(owner.path, stem) or self._is_on_disk(
                    join(folder_of(owner.path), name)
                ):
                    return False
                files.add(owner.path)
            elif self._project.kind(owner.path, owner.name) in _CLASS_KINDS:
                if hasattr(type, name) or name in ("new", "prototype") or name in self._assigned:
                    return False
                lineage = self._evaluator.lineage(v.Value(v.INSTANCE, owner.path, owner.name, ()))
                files |= {each.path for each in lineage if each.path}
            else:
                return False
        spelled = re.compile(rf"\b{name}\b|def __getattr__|method_missing")
        return not any(spelled.search(self._text(path)) for path in files)

    @lazy
    def _words(self) -> set[str]:
        return self._in_code(_WORD)

    @lazy
    def _assigned(self) -> set[str]:
        """Names that some code gives a value, and so may attach to any object."""
        return self._in_code(_ASSIGNED)

    @lazy
    def _quoted(self) -> set[str]:
        return self._in_code(_QUOTED)

    def _in_code(self, pattern: re.Pattern[str]) -> set[str]:
        found: set[str] = set()
        for path in self._paths:
            if language_of(path) in CODE_LANGUAGES:
                found.update(pattern.findall(self._text(path)))
        return found

    def _is_on_disk(self, path: str) -> bool:
        return path.startswith("..") or os.path.lexists(self._root / path)

    def _text(self, path: str) -> str:
        try:
            return read_source(self._root, path)
        except Skip:
            return ""
