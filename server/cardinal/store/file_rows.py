"""A file's analysis in the form in which it is written.

Workers make it, so that the one writer does little but run SQL. It holds only built-in types, which
cross a pipe several times as fast as named tuples.
"""

from __future__ import annotations

import dataclasses
import json
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from cardinal.store import links, vectors
from cardinal.store.records import Analysis, EntryText

# BM25 has all but saturated by this many repeats.
MAX_REPEATS = 12

Rows = list[tuple[Any, ...]]


class FileRows(NamedTuple):
    language: str
    role: str
    role_is_chosen: bool
    char_bytes: int
    term_total: int
    definitions: int
    entries: Rows
    profiles: Rows
    texts: Rows
    packed_texts: bytes
    # As ` term:count term:count `.
    term_counts: str
    # The file's row in `file_search`.
    repeated_terms: str
    # For the vocabulary, separated by spaces. A term stands once for each entry that holds it.
    entry_terms: str
    file_terms: str
    words: str
    # The position of the entry that each describes, its ID and its summary.
    cards: Rows
    fields: Rows
    wanted_vectors: list[vectors.WantedVector]
    awaited_gists: int
    links: links.EncodedSurface | None


def rows_of(analysis: Analysis) -> FileRows:
    counts = analysis.term_counts
    return FileRows(
        language=analysis.language,
        role=analysis.role,
        role_is_chosen=analysis.role_is_chosen,
        char_bytes=analysis.char_bytes,
        term_total=sum(counts.values()),
        definitions=sum(entry.kind != "window" for entry in analysis.entries[1:]),
        entries=list(map(tuple, analysis.entries)),
        profiles=list(map(tuple, analysis.profiles)),
        texts=list(map(tuple, analysis.texts)),
        packed_texts=zlib.compress("\n".join(map("\t".join, analysis.texts)).encode(), 1),
        term_counts=f" {' '.join([f'{term}:{count}' for term, count in counts.items()])} ",
        repeated_terms=repeated(counts),
        entry_terms=" ".join(analysis.entry_terms),
        file_terms=" ".join(counts),
        words=" ".join(analysis.words),
        cards=[(at, card.id, json.dumps(dataclasses.asdict(card))) for at, card in analysis.cards],
        fields=list(map(tuple, analysis.fields)),
        wanted_vectors=vectors.wanted(analysis.gists, analysis.role),
        awaited_gists=analysis.awaited_gists,
        links=analysis.links and links.encode_surface(analysis.links),
    )


def unpack_texts(packed: bytes) -> list[EntryText]:
    return [
        EntryText._make(each.split("\t")) for each in zlib.decompress(packed).decode().split("\n")
    ]


def parse_counts(term_counts: str) -> dict[str, int]:
    parts = term_counts.replace(":", " ").split()
    return dict(zip(parts[::2], map(int, parts[1::2]), strict=True))


def repeated(counts: Mapping[str, int]) -> str:
    most = MAX_REPEATS
    return "".join([f"{term} " * (n if n < most else most) for term, n in counts.items()])
