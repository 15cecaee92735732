# llmnav/1 module
# id=context.pack
# role=Choose the source, cards and links for a task that fit a token budget.
# search=prompt for an agent|token limit
# invariant=The written text never exceeds the budget.
# invariant=The best hit is always there.
# stability=contract
# /llmnav
"""Spend a budget on a task's hits: many in brief first, since any of them may be the one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from cardinal.context.formats import Format
from cardinal.context.results import Context, Links, Omitted, Part, Place, Relation
from cardinal.context.sources import Excerpter, encloses
from cardinal.context.surroundings import cards_in, hit_at
from cardinal.context.tokens import count_tokens
from cardinal.errors import UsageError
from cardinal.results import Gap
from cardinal.search.corpus import Corpus
from cardinal.search.results import Answer, Hit
from cardinal.store.listings import PlacedCard

# How many hits to consider. It does not follow the budget, so that the ranking cannot either.
CANDIDATES = 100

# Source for one hit in brief: its signature and about six lines.
_BRIEF_TOKENS = 80
# The best hit is given whole from the start, if that takes no more than this share of the budget.
_TOP_SHARE = 0.5
# These come next, however small the budget.
_FIRST_HITS = 5
# How full the budget may be after the hits in brief, and after the lists of links.
_BRIEFS_SHARE = 0.72
_LINKS_SHARE = 0.82
# What is kept back to name the best of the hits that did not fit.
_NEXT_HITS_SHARE = 0.03
_NEXT_HITS = 5
# The hits whose links are followed, and which grow before anything else is added.
_LEADERS = 3
_LISTED_LINKS = 3
# Stands in for the closing line's counts, while the real ones are not known.
_MOST_OMITTED = Omitted(hits=CANDIDATES, lines=999_999, links=99_999, cautions=999)
_VERBS = {"callers": "calls", "callees": "is called by", "tests": "tests", "docs": "mentions"}


@dataclass(slots=True)
class _File:
    source: Excerpter
    # What no part has given yet.
    cards: list[PlacedCard]
    warnings: tuple[str, ...]

    def cards_on(self, hit: Hit, lines: Sequence[int]) -> list[PlacedCard]:
        """Those on the hit, on what encloses it, and on anything within `lines`."""
        touched = {hit.start_line, *lines}
        return [card for card in self.cards if not touched.isdisjoint(card.owner_lines)]


@dataclass(slots=True, eq=False)
class _Slot:
    hit: Hit
    part: Part
    lines: Sequence[int] = ()
    tokens: int = 0
    links: dict[Relation, list[Place]] = field(default_factory=dict)

    @classmethod
    def of(cls, hit: Hit, reason: str) -> _Slot:
        name, span = _place_of(hit).name, (hit.start_line, hit.end_line)
        return cls(hit, Part(hit.path, name, hit.kind, hit.language, *span, reason))


class Packer:
    """Packs one answer. `text_of` gives an indexed file's present text."""

    def __init__(
        self,
        corpus: Corpus,
        text_of: Callable[[str], str | None],
        links_of: Callable[[Hit], dict[Relation, list[Place]]],
        answer: Answer,
        format: Format,
    ) -> None:
        self._corpus = corpus
        self._text_of = text_of
        self._links_of = links_of
        self._hits = answer.hits
        self._format = format
        caution = answer.caution if answer.hits else "Nothing matches the task."
        self._remark = " ".join(filter(None, [*answer.remarks, caution])) or None
        self._weights = {term: corpus.entry_rarity(term) for term in answer.plan.terms}
        self._files: dict[str, _File] = {}
        self._slots: list[_Slot] = []
        self._waiting = list(enumerate(answer.hits, 1))
        self._spent = 0

    def pack(self, budget: int, gaps: Sequence[Gap] = ()) -> Context:
        head = self._format.head(gaps, self._remark)
        frame = count_tokens(head) + self._foot_tokens(_MOST_OMITTED, budget)
        room = budget - frame - int(_NEXT_HITS_SHARE * budget)
        if self._hits:
            self._add_top_hit(room)
            self._grow(self._slots[0], int(_TOP_SHARE * room))
            self._list_links(self._slots[:1], room)
            self._add_briefs(room, _FIRST_HITS)
            self._add_briefs(int(_BRIEFS_SHARE * room))
            leaders = self._slots[:_LEADERS]
            self._list_links(leaders[1:], int(_LINKS_SHARE * room))
            for slot in leaders:
                self._grow(slot, room, may_stay_partial=True)
            self._add_linked(leaders, room)
            self._add_briefs(room)
            for slot in self._slots:
                self._grow(slot, room)
        return replace(self._finish(head, budget), gaps=tuple(gaps))

    def _add_top_hit(self, limit: int) -> None:
        """Where even a brief is too much, give up its cautions, then its lines, but never it."""
        rank, hit = self._waiting.pop(0)
        slot, source = _Slot.of(hit, _reason(rank, hit)), self._file(hit.path).source
        for is_bare, least in ((False, _BRIEF_TOKENS // 2), (True, 0)):
            for tokens in range(2 * _BRIEF_TOKENS, least - 1, -_BRIEF_TOKENS // 8):
                if self._put(slot, source.choose(hit, tokens), limit, is_bare=is_bare):
                    return
        self._put(slot, (), None, is_bare=True)

    def _add_briefs(self, limit: int, up_to: int = CANDIDATES) -> None:
        """In order of rank, up to the first that does not fit."""
        while self._waiting and self._waiting[0][0] <= up_to:
            rank, hit = self._waiting[0]
            if not self._add_brief(hit, _reason(rank, hit), limit):
                return
            self._waiting.pop(0)

    def _add_brief(self, hit: Hit, reason: str, limit: int, focus: int = 0) -> bool:
        source = self._file(hit.path).source
        is_there = any(_place_of(slot.hit) == _place_of(hit) for slot in self._slots)
        if is_there or not source.missing(hit, source.shown):
            return True
        # Where a class's part has begun to show this method, a second part would cut it in two.
        extent = set(source.extent(hit))
        for slot in self._slots:
            if encloses(slot.hit, hit) and not extent.isdisjoint(slot.lines):
                lines = source.choose(hit, _BRIEF_TOKENS, slot.lines, focus)
                return self._put(slot, sorted({*slot.lines, *lines}), limit)
        lines = source.choose(hit, _BRIEF_TOKENS, focus=focus)
        return not lines or self._put(_Slot.of(hit, reason), lines, limit)

    def _list_links(self, leaders: Sequence[_Slot], limit: int) -> None:
        for slot in leaders:
            slot.links = self._links_of(slot.hit)
            for count in range(_LISTED_LINKS, 0, -1):
                links = (Links(r, tuple(p[:count]), len(p)) for r, p in slot.links.items())
                if self._put(slot, slot.lines, limit, tuple(links)):
                    break

    def _add_linked(self, leaders: Sequence[_Slot], limit: int) -> None:
        """The source of each leader's first caller, callee, test and doc."""
        for slot in leaders:
            for relation, places in slot.links.items():
                if hit := hit_at(self._corpus, places[0]):
                    reason = f"{_VERBS[relation]} {slot.hit.qualified_name}"
                    self._add_brief(hit, reason, limit, places[0].line)

    def _grow(self, slot: _Slot, limit: int, may_stay_partial: bool = False) -> None:
        """Show all of a hit if that fits. A long leader takes half of what is left instead."""
        source, left = self._file(slot.hit.path).source, limit - self._spent
        if slot.part.is_whole or left <= 0:
            return
        whole = source.rest(slot.hit, slot.lines)
        # A line costs a token at the least, and a long file need not be written out to learn that.
        fits = len(whole) - len(slot.lines) <= left and self._put(slot, whole, limit)
        if not fits and may_stay_partial:
            lines = source.choose(slot.hit, left // 2, slot.lines)
            self._put(slot, sorted({*slot.lines, *lines}), limit)

    def _put(
        self,
        slot: _Slot,
        lines: Sequence[int],
        limit: int | None,
        links: tuple[Links, ...] = (),
        is_bare: bool = False,
    ) -> bool:
        """Add or change a slot, unless the total would then be over `limit`."""
        file = self._file(slot.hit.path)
        excerpts = file.source.excerpts(lines)
        part = replace(
            slot.part,
            start_line=min([slot.hit.start_line, *(each.start_line for each in excerpts)]),
            excerpts=excerpts,
            is_whole=bool(lines) and not file.source.missing(slot.hit, set(lines)),
            cards=() if is_bare else (*slot.part.cards, *file.cards_on(slot.hit, lines)),
            warnings=() if is_bare else (*slot.part.warnings, *file.warnings),
            links=links or slot.part.links,
        )
        is_first = not self._slots or slot is self._slots[0]
        tokens = count_tokens(self._format.part(part, is_first))
        if limit is not None and self._spent - slot.tokens + tokens > limit:
            return False
        if slot not in self._slots:
            self._slots.append(slot)
            file.source.hits.append(slot.hit)
        file.source.shown = file.source.shown.difference(slot.lines).union(lines)
        file.cards = [each for each in file.cards if each not in part.cards]
        file.warnings = file.warnings if is_bare else ()
        self._spent += tokens - slot.tokens
        slot.part, slot.lines, slot.tokens = part, lines, tokens
        return True

    def _file(self, path: str) -> _File:
        if path not in self._files:
            cards = cards_in(self._corpus, path)
            hidden = (line for card in cards for line in range(card.line, card.end_line + 1))
            source = Excerpter(self._text_of(path) or "", self._weights, hidden)
            stats = self._corpus.graph.file_stats([path])[path]
            warnings = [f"core module with {stats.dependents} dependents"] * stats.is_core
            if any(hit.is_stale for hit in self._hits if hit.path == path):
                warnings.append("changed since it was indexed, so the lines may be off")
            self._files[path] = _File(source, cards, tuple(warnings))
        return self._files[path]

    def _finish(self, head: str, budget: int) -> Context:
        omitted = self._omitted()
        used = count_tokens(head) + self._spent
        while omitted.next_hits and used + self._foot_tokens(omitted, budget) > budget:
            omitted = replace(omitted, next_hits=omitted.next_hits[:-1])
        # JSON states its own size, whose digits count too.
        tokens = 0
        while tokens != (total := used + self._foot_tokens(omitted, tokens)):
            tokens = total
        if tokens > budget:
            raise UsageError(
                f"A budget of {budget} tokens cannot hold even this answer's outline. "
                f"Allow at least {tokens}."
            )
        parts = tuple(slot.part for slot in self._slots)
        blocks = (self._format.part(part, at == 0) for at, part in enumerate(parts))
        text = "".join([head, *blocks, self._format.foot(omitted, tokens)])
        return Context(text, tokens, parts, omitted)

    def _omitted(self) -> Omitted:
        def missing(hit: Hit) -> list[int]:
            source = self._files[hit.path].source
            return source.missing(hit, source.shown)

        present = {_place_of(slot.hit) for slot in self._slots}
        hits = [
            _place_of(hit)
            for _, hit in self._waiting
            if _place_of(hit) not in present and (hit.path not in self._files or missing(hit))
        ]
        lines = {(slot.hit.path, line) for slot in self._slots for line in missing(slot.hit)}
        found = sum(len(places) for slot in self._slots for places in slot.links.values())
        listed = sum(len(links.places) for slot in self._slots for links in slot.part.links)
        # Only the top hit can be there without its cautions.
        cautions = 0
        for slot in self._slots[:1]:
            file = self._files[slot.hit.path]
            cautions = len(file.cards_on(slot.hit, slot.lines)) + len(file.warnings)
        return Omitted(len(hits), len(lines), found - listed, cautions, tuple(hits[:_NEXT_HITS]))

    def _foot_tokens(self, omitted: Omitted, tokens: int) -> int:
        return count_tokens(self._format.foot(omitted, tokens))


def _place_of(hit: Hit) -> Place:
    name = "" if hit.kind in ("file", "window") else hit.qualified_name
    return Place(hit.path, hit.start_line, name)


def _reason(rank: int, hit: Hit) -> str:
    signals = ", ".join(signal for signal, share in hit.signals[:3] if share > 0)
    return f"hit {rank}, score {hit.score:.2f}" + (f", by {signals}" if signals else "")
