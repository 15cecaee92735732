"""Try each kind of lead on a query."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from cardinal.search.addresses import addresses_in
from cardinal.search.corpus import Corpus
from cardinal.search.leads.lead import SURE, Lead
from cardinal.search.leads.messages import message_leads
from cardinal.search.leads.settings import setting_leads
from cardinal.search.leads.urls import route_leads, url_leads
from cardinal.search.long_text.frames import Frame, frames_in
from cardinal.search.long_text.parts import Parts
from cardinal.search.planner import QueryPlan
from cardinal.search.syntax import ParsedQuery

_MAX_QUOTATIONS = 3
_MAX_ADDRESSES = 200
_TRIED_ADDRESSES = 8


def leads_of(
    corpus: Corpus, query: ParsedQuery, plan: QueryPlan, quotations: Sequence[str]
) -> list[Lead]:
    text = query.text
    leads = _frame_leads([frame for frame in frames_in(corpus, text) if frame.has_line])
    if not leads and (address := next(addresses_in(text), None)):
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


class Traces(NamedTuple):
    """The places that a long text points at."""

    frames: list[Frame]
    # The lines that made its messages, and those that handle its requests.
    printers: list[Lead]
    handlers: list[Lead]

    @property
    def paths(self) -> list[str]:
        framed = (frame.file.path for frame in self.frames)
        return [*framed, *(lead.path for lead in self.printers + self.handlers)]


def traces_in(corpus: Corpus, text: str, parts: Parts) -> Traces:
    fitting = (lead for message in parts.messages for lead in message_leads(corpus, message))
    printers = [lead for lead in fitting if lead.strength >= SURE]
    return Traces(frames_in(corpus, text), printers, _request_leads(corpus, text))


def long_text_leads(corpus: Corpus, traces: Traces, parts: Parts) -> list[Lead]:
    frames, printers, handlers = traces
    found = [*_frame_leads(frames), *(replace(lead, strength=SURE) for lead in printers)]
    # In a report, the fault is often not where the trace ends. A bare trace has no more to go by.
    if parts.is_report:
        found = _halved(found)
    # A report on a library shows URLs as examples. After a trace, the handler says nothing new.
    is_sure = not any(frame.entry for frame in frames) and (
        corpus.is_application or not parts.is_report
    )
    return found + (handlers if is_sure else _halved(handlers))


def _halved(leads: list[Lead]) -> list[Lead]:
    return [replace(lead, strength=lead.strength / 2) for lead in leads]


def _request_leads(corpus: Corpus, text: str) -> list[Lead]:
    """The handlers of the requests that a long text names."""
    addresses = dict.fromkeys(islice(addresses_in(text), _MAX_ADDRESSES))
    tried = sorted(addresses, key=lambda each: not each.method)[:_TRIED_ADDRESSES]
    return [lead for address in tried for lead in route_leads(corpus, address)]


def _frame_leads(frames: Sequence[Frame]) -> list[Lead]:
    """Innermost first, and the project's code before its tests."""
    placed = [(frame, frame.entry) for frame in frames if frame.entry]
    placed.sort(key=lambda pair: pair[0].file.role != "source")
    return [
        Lead(
            frame.file.path,
            frame.line or entry.start_line,
            SURE + (1 - SURE) / (1 + depth / 10),
            _reason(frame) if len(placed) > 1 else "is at the place that was named",
        )
        for depth, (frame, entry) in enumerate(placed)
    ]


def _reason(frame: Frame) -> str:
    # Lines drift between versions, so a line alone does not prove what ran.
    return "is in the stack trace" if frame.is_named else "is at a line in the stack trace"
