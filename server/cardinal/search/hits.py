"""Turn ranked candidates into hits, checked against the disk."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import NamedTuple

from cardinal.analysis.prose import purpose_of
from cardinal.search.candidates import Candidate, IndexedFile
from cardinal.search.corpus import Corpus
from cardinal.search.fields import FieldMatch
from cardinal.search.leads.lead import Lead
from cardinal.search.limits import PASSAGE_LINES
from cardinal.search.results import Hit
from cardinal.search.texts import read_text
from cardinal.store.records import FILE_KIND, Entry
from cardinal.syntax.cell_positions import CellPosition, cell_at, has_cells
from cardinal.workspace.identity import digest_of, stamp_of
from cardinal.workspace.screening import Skip


class Ranked(NamedTuple):
    candidate: Candidate | FieldMatch
    score: float
    similarity: float | None = None
    shares: tuple[tuple[str, float], ...] = ()
    lead: Lead | None = None
    is_apart: bool = False
    # The first line of the part to show, if not the whole entry.
    passage: int | None = None


def hits_of(corpus: Corpus, ranked: Iterable[Ranked], limit: int) -> tuple[Hit, ...]:
    """The first `limit` whose files still exist."""
    hits: list[Hit] = []
    staleness: dict[str, bool | None] = {}
    for candidate, score, similarity, signals, lead, is_apart, passage in ranked:
        file = candidate.file
        if file.path not in staleness:
            staleness[file.path] = _is_stale(corpus, file)
        if (is_stale := staleness[file.path]) is None:
            continue
        entry = candidate.entry() if isinstance(candidate, FieldMatch) else corpus.entry(candidate)
        entry = _passage(entry, passage) if passage else entry
        stats = corpus.graph.file_stats([file.path])[file.path]
        hits.append(
            Hit(
                path=file.path,
                kind=entry.kind,
                name=entry.name or file.path.rpartition("/")[2],
                qualified_name=entry.qualified_name or file.path.rpartition("/")[2],
                signature=entry.signature,
                purpose=purpose_of(entry),
                language=file.language,
                role=file.role,
                lead_line=entry.lead_line,
                start_line=entry.start_line,
                end_line=entry.end_line,
                name_line=entry.name_line,
                name_column=entry.name_column,
                start_column=entry.start_column,
                end_column=entry.end_column,
                name_end_column=entry.name_end_column,
                char_bytes=file.char_bytes,
                score=round(score, 4),
                similarity=None if similarity is None else round(min(max(similarity, 0), 1), 4),
                dependents=stats.dependents,
                depth=stats.depth,
                is_core=stats.is_core,
                is_stale=is_stale,
                cell=None
                if entry.kind == FILE_KIND
                else _cell(corpus, file.path, entry.name_line, entry.name_column),
                signals=signals,
                reason=lead.reason if lead else None,
                reason_line=lead.line if lead else None,
                is_apart=is_apart,
            )
        )
        if len(hits) == limit:
            break
    return tuple(hits)


def _cell(corpus: Corpus, path: str, line: int, column: int) -> CellPosition | None:
    text = corpus.text(path) if has_cells(path) else ""
    return cell_at(path, text, line, column) if text else None


def _passage(entry: Entry, line: int) -> Entry:
    """The part of a long entry that starts at the line."""
    return entry._replace(
        kind="window",
        lead_line=line,
        start_line=line,
        end_line=min(entry.end_line, line + PASSAGE_LINES),
        name_line=line,
        name_column=0,
        start_column=0,
        end_column=0,
        name_end_column=0,
    )


def _is_stale(corpus: Corpus, file: IndexedFile) -> bool | None:
    """None when the file has gone."""
    if file.path in corpus.buffers:
        return False
    try:
        if file.stamp and stamp_of(os.lstat(f"{corpus.root}/{file.path}")) == file.stamp:
            return False
        return digest_of(read_text(corpus.root, file.path, file.digest)) != file.digest
    except (OSError, Skip):
        return None
