"""All that a search learns before the weights come in: its candidates, their signals and leads."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from cardinal.errors import UsageError
from cardinal.search import channels, signals
from cardinal.search.candidates import Candidate
from cardinal.search.channels import NEIGHBOURS, Retrieved
from cardinal.search.corpus import Corpus, Where, among
from cardinal.search.forms import QueryForms
from cardinal.search.leads.finder import leads_of, long_text_leads, traces_in
from cardinal.search.leads.lead import SURE, Lead
from cardinal.search.limits import READ_CHARS
from cardinal.search.long_text import channels as long_channels
from cardinal.search.long_text import signals as long_signals
from cardinal.search.long_text.parts import parts_of
from cardinal.search.planner import QueryPlan, plan_long_text, plan_query
from cardinal.search.scope import distinct_filters, scope_of
from cardinal.search.semantics import Semantics
from cardinal.search.signals import Signals
from cardinal.search.syntax import ParsedQuery


@dataclass(frozen=True, slots=True)
class Measured:
    plan: QueryPlan
    retrieved: Retrieved
    # None without candidates.
    signals: Signals | None = None
    leads: dict[Candidate, Lead] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()
    # None for a long text.
    forms: QueryForms | None = None


def measure_query(
    corpus: Corpus,
    semantics: Semantics | None,
    query: ParsedQuery,
    breadth: int,
    stop_if_cancelled: Callable[[], None],
) -> Measured:
    remarks = list(query.remarks)
    quotations = [each.text for each in query.conditions if each.is_quotation]
    query = _without_absent_phrases(corpus, query, remarks)
    scope = scope_of(corpus, query)
    if not (query.text or query.prefixes or any(not each.negated for each in query.filters)):
        return Measured(plan_query(corpus, query), Retrieved())
    # The model works in the indexer while the text channels work here.
    count = breadth * NEIGHBOURS * (3 if scope.values else 1)
    pending = channels.start_look_up(corpus, semantics, query.text, count)
    plan = plan_query(corpus, query)
    forms = QueryForms(corpus, plan)
    stop_if_cancelled()
    # Code that shows a quoted text may hold only its key, or its format string.
    unquoted = replace(query, conditions=tuple(c for c in query.conditions if not c.is_quotation))
    is_phrase = quotations == [query.text]
    found = leads_of(corpus, query, plan, quotations)
    led_to = _entries(corpus, found, scope if is_phrase else scope_of(corpus, unquoted))
    if is_phrase and not _admits_any(corpus, scope):
        sure = (lead for lead in found if lead.strength >= SURE)
        if led_to := _entries(corpus, sure, scope_of(corpus, unquoted)):
            remarks.append(f'Nothing holds "{query.text}" word for word.')
    retrieved = channels.gather(
        corpus, query, plan, scope, semantics, pending, breadth, [entry for entry, _ in led_to]
    )
    if not retrieved.candidates:
        return Measured(plan, retrieved, remarks=tuple(remarks))
    stop_if_cancelled()
    leads = _by_candidate(led_to, retrieved)
    measured = signals.measure(corpus, forms, retrieved, leads)
    return Measured(plan, retrieved, measured, leads, tuple(remarks), forms)


def measure_long_text(
    corpus: Corpus,
    semantics: Semantics | None,
    query: ParsedQuery,
    stop_if_cancelled: Callable[[], None],
) -> Measured:
    remarks = list(query.remarks)
    scope, parts = _scope_of_long_text(corpus, query, remarks), parts_of(query.text)
    if len(query.text) > READ_CHARS:
        half = READ_CHARS // 2
        remarks.append(f"Only the first and last {half:,} characters were searched for words.")
    traces = traces_in(corpus, query.text, parts)
    wording = long_channels.wording_of(corpus, parts)
    definers = long_channels.definers_of(corpus, parts)
    plan = plan_long_text(parts.title, [*wording.title, *wording.whole])
    stop_if_cancelled()
    retrieved = long_channels.gather(
        corpus, parts, wording, definers, traces.paths, scope, semantics
    )
    if not retrieved.candidates:
        return Measured(plan, retrieved, remarks=tuple(remarks))
    stop_if_cancelled()
    lines = [(lead.path, lead.line) for lead in traces.printers]
    measured = long_signals.measure(
        corpus, parts, wording, definers, traces.frames, lines, retrieved
    )
    leads = _by_candidate(
        _entries(corpus, long_text_leads(corpus, traces, parts), scope), retrieved
    )
    return Measured(plan, retrieved, measured, leads, tuple(remarks))


def _scope_of_long_text(corpus: Corpus, query: ParsedQuery, remarks: list[str]) -> Where:
    """Pasted text may start or end with what only looks like a filter, as `kind:Pod` does."""
    kept = []
    for each in distinct_filters(query):
        try:
            scope = scope_of(corpus, replace(query, filters=(each,)))
        except UsageError:
            remarks.append(f"`{each}` is no filter, and was ignored.")
            continue
        kept.append(each)
        if not _admits_any(corpus, scope):
            remarks.append(f"`{each}` was read as a filter, and nothing passes it.")
    return scope_of(corpus, replace(query, filters=tuple(kept)))


def _admits_any(corpus: Corpus, scope: Where) -> bool:
    return any(index.ids(scope, "", 1) for index in corpus.indexes)


def _without_absent_phrases(corpus: Corpus, query: ParsedQuery, remarks: list[str]) -> ParsedQuery:
    """In a sentence, quotes that nothing satisfies are taken for punctuation."""
    quotations = [each for each in query.conditions if each.is_quotation]
    if len(query.text.split()) <= sum(len(each.text.split()) for each in quotations):
        return query
    kept = [each for each in query.conditions if not each.is_quotation]
    for quotation in quotations:
        if _admits_any(corpus, scope_of(corpus, replace(query, conditions=(*kept, quotation)))):
            kept.append(quotation)
        else:
            remarks.append(f'Nothing holds "{quotation.text}", so it was searched without quotes.')
    return replace(query, conditions=tuple(kept))


def _entries(corpus: Corpus, leads: Iterable[Lead], scope: Where) -> list[tuple[Candidate, Lead]]:
    """The entry at each lead, if it passes the filters."""
    return [
        (entry, lead)
        for lead in leads
        if (entry := corpus.entry_at(lead.path, lead.line))
        and (
            not scope.values
            or corpus.index_of(entry.file).ids(among("e.id", [entry.id]) & scope, "")
        )
    ]


def _by_candidate(
    led_to: Sequence[tuple[Candidate, Lead]], retrieved: Retrieved
) -> dict[Candidate, Lead]:
    """Each candidate's strongest lead, and of equal ones its first."""
    if not led_to:
        return {}
    strongest: dict[tuple[str, int], Lead] = {}
    for entry, lead in sorted(led_to, key=lambda pair: -pair[1].strength):
        strongest.setdefault((entry.file.path, entry.id), lead)
    found = ((each, strongest.get((each.file.path, each.id))) for each in retrieved.candidates)
    leads = {each: lead for each, lead in found if lead}
    retrieved.outside.difference_update(leads)
    return leads
