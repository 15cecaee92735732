"""Turn ranked candidates into hits, checked against the disk."""

from __future__ import annotations

import os
from collections.abc import Iterable

from cardinal.search.corpus import Candidate, Corpus, IndexedFile
from cardinal.search.fields import FieldMatch
from cardinal.search.results import Hit
from cardinal.store.records import FILE_KIND
from cardinal.syntax.cell_positions import CellPosition, cell_at, has_cells
from cardinal.workspace.identity import digest_of, stamp_of
from cardinal.workspace.screening import Skip, read_source

# A candidate with its score, its similarity and its signals' shares.
Ranked = tuple[Candidate | FieldMatch, float, float | None, tuple[tuple[str, float], ...]]


def hits_of(corpus: Corpus, ranked: Iterable[Ranked], limit: int) -> tuple[Hit, ...]:
    """The first `limit` whose files still exist."""
    hits: list[Hit] = []
    staleness: dict[str, bool | None] = {}
    for candidate, score, similarity, signals in ranked:
        file = candidate.file
        if file.path not in staleness:
            staleness[file.path] = _is_stale(corpus, file)
        if (is_stale := staleness[file.path]) is None:
            continue
        entry = candidate.entry()
        stats = corpus.graph.file_stats([file.path])[file.path]
        hits.append(
            Hit(
                path=file.path,
                kind=entry.kind,
                name=entry.name or file.path.rpartition("/")[2],
                qualified_name=entry.qualified_name or file.path.rpartition("/")[2],
                signature=entry.signature,
                purpose=entry.purpose,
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
            )
        )
        if len(hits) == limit:
            break
    return tuple(hits)


def _cell(corpus: Corpus, path: str, line: int, column: int) -> CellPosition | None:
    if not has_cells(path):
        return None
    try:
        buffer = corpus.buffers.get(path)
        return cell_at(
            path, buffer.text if buffer else read_source(corpus.root, path), line, column
        )
    except Skip:
        return None


def _is_stale(corpus: Corpus, file: IndexedFile) -> bool | None:
    """None when the file has gone."""
    if file.path in corpus.buffers:
        return False
    try:
        if file.stamp and stamp_of(os.lstat(f"{corpus.root}/{file.path}")) == file.stamp:
            return False
        return digest_of(read_source(corpus.root, file.path)) != file.digest
    except (OSError, Skip):
        return None
