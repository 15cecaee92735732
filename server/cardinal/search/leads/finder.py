"""Try each kind of lead on a query."""

from __future__ import annotations

from collections.abc import Sequence

from cardinal.search.addresses import address_in
from cardinal.search.corpus import Corpus
from cardinal.search.leads.lead import SURE, Lead
from cardinal.search.leads.messages import message_leads
from cardinal.search.leads.settings import setting_leads
from cardinal.search.leads.urls import url_leads
from cardinal.search.long_text.frames import Frame, frames_in
from cardinal.search.planner import QueryPlan
from cardinal.search.syntax import ParsedQuery

_MAX_QUOTATIONS = 3


def leads_of(
    corpus: Corpus, query: ParsedQuery, plan: QueryPlan, quotations: Sequence[str]
) -> list[Lead]:
    text = query.text
    leads = frame_leads([frame for frame in frames_in(corpus, text) if frame.line])
    if not leads and (address := address_in(text)):
        leads = url_leads(corpus, address)
    if leads:
        return leads
    if plan.kind not in ("test", "documentation"):
        leads += setting_leads(corpus, text, plan)
    if plan.kind != "symbol":
        leads += message_leads(corpus, query.quoted_text)
        for quotation in [each for each in quotations if " " in each][:_MAX_QUOTATIONS]:
            leads += message_leads(corpus, quotation, is_quoted=True)
    return leads


def frame_leads(frames: Sequence[Frame]) -> list[Lead]:
    """Innermost first, and the project's code before its tests."""
    placed = [(frame, frame.entry) for frame in frames if frame.entry]
    placed.sort(key=lambda pair: pair[0].file.role != "source")
    return [
        Lead(
            frame.file.path,
            frame.line or entry.start_line,
            SURE + (1 - SURE) / (1 + depth / 10),
            "is in the stack trace" if len(placed) > 1 else "is at the place that was named",
        )
        for depth, (frame, entry) in enumerate(placed)
    ]
