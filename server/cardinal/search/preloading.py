"""Read ahead what searches would read bit by bit, for a process that stays to serve many."""

from __future__ import annotations

from cardinal.search.candidates import Candidate
from cardinal.search.corpus import Corpus
from cardinal.search.passages import hashes_in, is_long
from cardinal.search.texts import MAX_KEPT_BYTES


def preload(corpus: Corpus) -> None:
    """It does nothing in a project that is too large to keep."""
    if not corpus.keeps_entries:
        return
    candidates = corpus.stored.load(row[0] for row in corpus.db.execute("SELECT id FROM entries"))
    corpus.load_vectors(candidates)
    corpus.recall(" ".join([f"{each.spelling} {each.own_name}" for each in candidates]).split())
    _read_long_functions(corpus, candidates)


def _read_long_functions(corpus: Corpus, candidates: list[Candidate]) -> None:
    """A hit opens at its best passage. That takes its file's lines, and their terms."""
    sizes: dict[str, int] = {}
    for each in candidates:
        if each.is_function and each.file.role == "source" and is_long(each):
            if each.file.path not in sizes:
                if sum(sizes.values()) > MAX_KEPT_BYTES:
                    break
                sizes[each.file.path] = sum(map(len, corpus.lines(each.file.path)))
            hashes_in(corpus, each)
    corpus.forget_lines()
