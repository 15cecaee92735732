"""Entries and files as ranking sees them. They hold no connection, so searches can share them."""

from __future__ import annotations

import json
import re
import sqlite3
from array import array
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from operator import attrgetter

from cardinal.languages import CODE_LANGUAGES, LANGUAGES
from cardinal.store.records import FILE_KIND
from cardinal.words.bags import hashes_of
from cardinal.words.terms import joined_of, stem, terms_of
from cardinal.workspace.roles import module_name

# Candidates are sorted by this.
PLACE = attrgetter("file.path", "start_line", "id")

_NO_LETTER = re.compile(r"[\W\d_]")
_PRESENTS = re.compile(r"(?<![a-z])(form|helper|widget)s?(?![a-z])|(Form|Helper|Widget)s?(?![a-z])")
_HISTORY = re.compile(r"(^|/)(migrate|migrations?|alembic)/", re.I)
_LISTED = "IN (SELECT value FROM json_each(?))"
_FILE_COLUMNS = (
    "id, path, language, role, char_bytes, digest, definitions, term_total, entry_id, failure,"
    " awaits_gists"
)
_FILES = "(SELECT *, id IN (SELECT file_id FROM gist_queue) AS awaits_gists FROM files)"


@dataclass(slots=True, eq=False)
class IndexedFile:
    id: int
    path: str
    language: str
    role: str
    char_bytes: int
    digest: str
    definitions: int
    term_total: int
    entry_id: int
    failure: str | None
    # Until then its entries have no vectors' keys.
    awaits_gists: bool
    # It may be older than the stored one, but never vouches for another digest.
    stamp: str
    term_counts: str
    # False for a buffer.
    is_stored: bool
    # False for a template, a style sheet and other text, which display and do not decide.
    is_code: bool = field(init=False)
    # Whether it shows things, as a template or a form does, and leaves the deciding to others.
    displays: bool = field(init=False)
    is_history: bool = field(init=False)
    # The letters of its module's name, in lower case.
    letters: str = field(init=False)
    _bag: tuple[bytes, bytes] | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self.is_code = self.language in CODE_LANGUAGES and not LANGUAGES[self.language].is_template
        is_markup = self.role == "source" and not self.is_code
        self.displays = is_markup or _PRESENTS.search(self.path) is not None
        self.is_history = _HISTORY.search(self.path) is not None
        self.letters = _NO_LETTER.sub("", module_name(self.path).lower())

    def count(self, term: str) -> int:
        counts = self.term_counts
        at = counts.find(f" {term}:")
        if at < 0:
            return 0
        start = at + len(term) + 2
        return int(counts[start : counts.index(" ", start)])

    def bag(self) -> tuple[bytes, bytes]:
        """Its terms' hashes and their counts, in four bytes each."""
        if self._bag is None:
            parts = self.term_counts.replace(":", " ").split()
            self._bag = hashes_of(parts[::2]), array("I", map(int, parts[1::2])).tobytes()
        return self._bag


@dataclass(slots=True, eq=False)
class Candidate:
    """As much of an entry as ranking needs. A search loads hundreds, and shows a few."""

    file: IndexedFile
    id: int
    kind: str
    name: str
    qualified_name: str
    lead_line: int
    start_line: int
    end_line: int
    public: bool
    vector_key: int | None
    # As in `Profile`.
    own_name: str
    hashes: bytes
    uses: bytes
    length: int
    # None until it is first needed, since it may be stored long after the entry.
    vector: bytes | None = None
    is_file: bool = field(init=False)
    is_definition: bool = field(init=False)
    is_function: bool = field(init=False)
    # The one term that another entry holds if it spells this one's name.
    spelling: str = field(init=False)

    def __post_init__(self) -> None:
        self.is_file = self.kind == FILE_KIND
        self.is_definition = self.kind not in (FILE_KIND, "window")
        self.is_function = self.kind in ("function", "method", "test")
        name, terms = self.name, self.own_name
        if self.is_definition and name.isascii() and name.isidentifier():
            # The same as below, without splitting the name again.
            self.spelling = stem(name.replace("_", "").lower()) if " " in terms else terms
        else:
            self.spelling = "".join((joined_of(name) or terms_of(name))[-1:])


def read_candidates(
    db: sqlite3.Connection, ids: Collection[int], known: Mapping[int, IndexedFile], is_stored: bool
) -> list[Candidate]:
    """In the order of their IDs. Those that lie in a `known` file share that object."""
    rows = db.execute(
        "SELECT file_id, id, kind, name, qualified_name, lead_line, start_line, end_line, public,"
        " vector_key, own_name, hashes, uses, length"
        f" FROM entries JOIN profiles USING (id) WHERE id {_LISTED} ORDER BY id",
        (json.dumps(list(ids)),),
    ).fetchall()
    files = {row[0]: known.get(row[0]) for row in rows}
    found = db.execute(
        f"SELECT {_FILE_COLUMNS}, stamp, counts FROM {_FILES} JOIN file_terms USING (id)"
        f" WHERE id {_LISTED}",
        (json.dumps([each for each, file in files.items() if not file]),),
    )
    files |= {row[0]: IndexedFile(*row, is_stored) for row in found}  # type: ignore[call-arg]
    return [Candidate(files[row[0]], *row[1:]) for row in rows]  # type: ignore[arg-type]


def unchanged(db: sqlite3.Connection, files: Mapping[int, IndexedFile]) -> dict[int, IndexedFile]:
    """Those of the files whose stored entries are still the ones that were read."""
    columns = attrgetter(*_FILE_COLUMNS.split(", "))
    query = f"SELECT {_FILE_COLUMNS} FROM {_FILES} WHERE id {_LISTED}"
    rows = db.execute(query, (json.dumps(list(files)),))
    return {row[0]: files[row[0]] for row in rows if row == columns(files[row[0]])}
