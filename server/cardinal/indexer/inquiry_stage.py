"""Take the files that an inquiry needs out of their turn: parse, link and embed them first."""

from __future__ import annotations

import time
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from cardinal.indexer.generation import Generation
from cardinal.indexer.inquiries import Inquiries, Inquiry
from cardinal.indexer.sampling import estimate_from_sample
from cardinal.indexer.skim import Skim
from cardinal.indexer.text_stage import TextJob
from cardinal.languages import manifest_family
from cardinal.linking.paths import shared_depth
from cardinal.store import links, listings, vectors
from cardinal.store.database import transaction
from cardinal.store.estimates import Estimate, save_estimate
from cardinal.words.stop_words import ENGLISH
from cardinal.words.terms import joined_of, stem, terms_of, words_of
from cardinal.workers.pool import Pool
from cardinal.workspace.roles import FOLDER_FILES, role_of

# About half a second of parsing on two cores.
_MAX_BYTES = 700_000
_MAX_FILES = 60
_EMBEDDED_FILES = 20
_MAX_SPELLERS = 2_000
_MAX_TERMS = 12
# Nobody waits for a hover's files, and a moving pointer must not take the indexer's whole time.
_HOVER_REST_FACTOR = 4


class InquiryStage:
    def __init__(self, root: Path, inquiries: Inquiries, pool: Pool) -> None:
        self._pool = pool
        self._root = root
        self._inquiries = inquiries
        self._skimmed: tuple[TextJob, Skim] | None = None
        self._estimate: Future[Estimate] | None = None
        self._count = 0
        self._hovers_rest_until = 0.0

    def step(self, live: Generation) -> bool:
        """Serve one inquiry. Returns whether there was anything to do."""
        if self._skimmed and self._skimmed[0] is not live.job:
            self._skimmed = self._estimate = None
        started = time.monotonic()
        inquiry = self._inquiries.next(hovers=started >= self._hovers_rest_until)
        if inquiry is None:
            return self._skim_on()
        try:
            if inquiry.is_hover:
                self._serve_hover(live, inquiry)
                ended = time.monotonic()
                self._hovers_rest_until = ended + _HOVER_REST_FACTOR * (ended - started)
            else:
                self._serve_search(live, inquiry)
        finally:
            # An inquiry that fails would fail again, and hold up everything else.
            self._inquiries.note_served(inquiry)
        return True

    def _serve_search(self, live: Generation, inquiry: Inquiry) -> None:
        if live.job and live.job.pending:
            paths = self._read_likeliest(live, live.job, inquiry)
        elif vectors.any_queued(live.db):
            terms = [stem(word) for word in words_of(inquiry.text) if word not in ENGLISH]
            paths = listings.paths_holding(live.db, terms[:_MAX_TERMS], _EMBEDDED_FILES)
        else:
            return
        self._count += 1
        live.make_gists_ahead(paths[:_EMBEDDED_FILES])
        with transaction(live.db):
            vectors.hurry(live.db, paths[:_EMBEDDED_FILES], ahead_by=self._count)

    def _read_likeliest(self, live: Generation, job: TextJob, inquiry: Inquiry) -> list[str]:
        is_mostly_unread = job.pending > listings.totals(live.db)[0]
        with ThreadPoolExecutor(1) as aside:
            # The workers would be idle while this thread skims.
            if is_mostly_unread and self._estimate is None:
                self._estimate = aside.submit(
                    estimate_from_sample, self._root, job.sizes, self._pool
                )
            skim = self._skim(job)
            paths = _affordable(skim, skim.ranked(inquiry))
            live.read_ahead(paths)
        if self._estimate and job.pending:
            save_estimate(live.db, self._estimate.result())
        return paths

    def _serve_hover(self, live: Generation, inquiry: Inquiry) -> None:
        def nearest_first(paths: Iterable[str]) -> list[str]:
            def distance(path: str) -> tuple[bool, bool, int, str]:
                is_other = role_of(path) != "source"
                return path != inquiry.path, is_other, -shared_depth(path, inquiry.path), path

            return sorted({inquiry.path, *paths}, key=distance)

        if live.job and live.job.pending:
            skim = self._skim(live.job)
            spelling = skim.spelling(inquiry.text, inquiry.path.rpartition("/")[0])
            paths = _affordable(skim, nearest_first(spelling))
            live.read_ahead([*paths, *_roots_of(paths, live.job.unread)])
        elif any(links.pending(live.db)):
            term = (joined_of(inquiry.text) or terms_of(inquiry.text))[-1:]
            paths = nearest_first(listings.paths_holding(live.db, term, _MAX_SPELLERS))
        else:
            return
        live.link_ahead(paths[:_MAX_FILES])

    def _skim_on(self) -> bool:
        """Read what the first inquiry had no time for. Asking again may then find more."""
        if self._skimmed is None or (skim := self._skimmed[1]).is_whole:
            return False
        skim.read()
        if skim.is_whole:
            self._inquiries.forget_served()
        return True

    def _skim(self, job: TextJob) -> Skim:
        if self._skimmed is None:
            self._skimmed = job, Skim(self._root, job.paths)
        return self._skimmed[1]


def _affordable(skim: Skim, paths: Iterable[str]) -> list[str]:
    """The first paths, passing over those that are too large for what is left of the budget."""
    chosen: list[str] = []
    room = _MAX_BYTES
    for path in paths:
        if (size := skim.size(path)) <= room and len(chosen) < _MAX_FILES:
            chosen.append(path)
            room -= size
    return chosen


def _roots_of(paths: Iterable[str], unread: Iterable[str]) -> list[str]:
    """The manifests and package files above the paths, without which imports do not resolve."""
    parts = [path.split("/")[:-1] for path in paths]
    above = {"/".join(each[:depth]) for each in parts for depth in range(len(each) + 1)}
    return [
        path
        for path in sorted(path for path in unread if path.rpartition("/")[0] in above)
        if path.rpartition("/")[2].partition(".")[0] in FOLDER_FILES or manifest_family(path)
    ][:_MAX_FILES]
