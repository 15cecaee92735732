"""What is stored for one file. Workers make these, so they are plain data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from cardinal.cards.summary import CardSummary
    from cardinal.syntax.facts import Field, Outline
    from cardinal.workspace.roles import Role

FILE_KIND = "file"


class Entry(NamedTuple):
    """Something that a search can return: a file, or one of its definitions."""

    kind: str
    name: str
    qualified_name: str
    signature: str
    doc: str
    # What its card, if it has one, says that it is for.
    card_role: str
    lead_line: int
    start_line: int
    end_line: int
    name_line: int
    name_column: int
    start_column: int
    end_column: int
    # Equals `name_column` where the name is not spelled out, as for a file.
    name_end_column: int
    public: bool
    # Identifies the gist's vector. None for entries that are not worth one, or await their gist.
    vector_key: int | None


class EntryText(NamedTuple):
    """An entry's searchable form. Terms are stemmed and joined by spaces."""

    # The qualified name; for a file, its path.
    name: str
    # The entry's own lines, in order, so that phrases can match.
    body: str
    # Whole forms of the compound identifiers in the body.
    joined: str
    card: str


class Profile(NamedTuple):
    """What ranking needs to know of an entry's text."""

    # The terms of the name's last part; for a file, of its module's name.
    own_name: str
    card: str
    # A `words.bags.Bag`.
    hashes: bytes
    uses: bytes
    length: int


class Gist(NamedTuple):
    """What the model reads for an entry."""

    # The entry's, among those of its file.
    position: int
    key: int
    text: str


@dataclass(frozen=True, slots=True)
class Analysis:
    language: str
    role: Role
    role_is_chosen: bool
    # 1 for ASCII, 4 if a character takes that many bytes in UTF-8, and otherwise 3.
    char_bytes: int
    # The file's own entry comes first.
    entries: tuple[Entry, ...]
    texts: tuple[EntryText, ...]
    profiles: tuple[Profile, ...]
    gists: tuple[Gist, ...]
    # How many were left to be made later.
    awaited_gists: int
    # Each term, once for each entry that holds it.
    entry_terms: list[str]
    # How often each term occurs in the whole file and its path.
    term_counts: dict[str, int]
    # The unstemmed words, for completion and spelling.
    words: frozenset[str]
    # Each card, with the position of the entry that it describes.
    cards: tuple[tuple[int, CardSummary], ...]
    # The graph's facts, which only `store.links` looks into.
    links: Any
    fields: tuple[Field, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Buffer:
    """An editor's unsaved text, which hides the stored facts of its file."""

    path: str
    text: str
    outline: Outline
    analysis: Analysis

    @property
    def links(self) -> Any:
        return self.analysis.links
