"""Turn a file's outline into the entries that search ranks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cardinal.analysis.gist import first_sentence, gist, shorten, vector_key
from cardinal.store.records import FILE_KIND, Analysis, Entry, EntryText, Profile
from cardinal.syntax.facts import Definition, Outline
from cardinal.words.bags import bag_of
from cardinal.words.terms import joined_of, split_lines, terms_of, words_of
from cardinal.workspace.roles import Role, module_name, role_of

if TYPE_CHECKING:
    from cardinal.cards.summary import CardSummary

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_DOC_CHARS = 400
_CALLABLE = ("function", "method")
# Data files and generated code can be huge, and say little after their start.
_EMBEDDED_LIMIT: dict[Role, int] = {"generated": 1, "vendored": 1, "config": 8}
_EMBEDDED_WINDOWS = 12


def analysis_of(
    path: str,
    text: str,
    language: str,
    outline: Outline,
    cards: Sequence[CardSummary] = (),
    links: Any = None,
    chosen_role: Role | None = None,
) -> Analysis:
    role = chosen_role or role_of(path, text)
    word_lines, term_lines, joined_lines = split_lines(text)
    last_line = max(1, len(term_lines) - text.endswith("\n"))
    file = Definition(
        path.rpartition("/")[2], path, "window", "", outline.doc, 1, 1, last_line, 1, 0
    )
    parts = (file, *outline.definitions)
    members: list[list[Definition]] = [[] for _ in parts]
    for definition in outline.definitions:
        members[0 if definition.parent is None else definition.parent + 1].append(definition)
    placed = tuple((_position_of(card, parts), card) for card in cards)

    lines = text.split("\n")
    entries, texts, profiles, windows = [], [], [], 0
    for position, part in enumerate(parts):
        spans = _own_spans(part, members[position])
        own_cards = [card for at, card in placed if at == position]
        card_words = " ".join(_card_words(card) for card in own_cards)
        windows += position > 0 and part.kind == "window"
        summary = ""
        if position < _EMBEDDED_LIMIT.get(role, len(parts)) and (
            part.kind != "window" or windows <= _EMBEDDED_WINDOWS
        ):
            # A file or a type is best described by what it defines.
            names = "" if part.kind in _CALLABLE else " ".join(m.name for m in members[position])
            words = words_of(names) + _gather(word_lines, spans)
            name = "" if part.kind == "window" else part.qualified_name
            name = part.name.replace(".", " ") if part.kind == "section" or part.is_titled else name
            summary = gist(path, name, card_words, part.doc, words)
        entries.append(_entry(part, position == 0, lines, own_cards, summary))
        name = "" if position and part.kind == "window" else part.qualified_name
        terms = (
            terms_of(name) + joined_of(name),
            _gather(term_lines, spans),
            _gather(joined_lines, spans),
        )
        card_ids = " ".join(card.id for card in own_cards)
        card_terms = " ".join(terms_of(f"{card_ids} {card_words}")) if own_cards else ""
        own_name = " ".join(terms_of(part.name if position else module_name(path)))
        texts.append(EntryText._make([*map(" ".join, terms), card_terms]))
        profiles.append(Profile(own_name, card_terms, summary, *bag_of(*terms)))
    counts = Counter(" ".join([texts[0].name, *term_lines, *joined_lines]).split())
    vocabulary = {*" ".join(word_lines).split(), *words_of(path)}
    return Analysis(
        language=language,
        role=role,
        role_is_chosen=chosen_role is not None,
        char_bytes=1 if text.isascii() else 4 if _ASTRAL.search(text) else 3,
        entries=tuple(entries),
        texts=tuple(texts),
        profiles=tuple(profiles),
        term_counts=f" {' '.join([f'{term}:{count}' for term, count in counts.items()])} ",
        term_total=counts.total(),
        words=frozenset(word for word in vocabulary if not word.isdigit()),
        cards=placed,
        links=links,
        fields=outline.fields,
    )


def _entry(
    part: Definition,
    is_file: bool,
    lines: Sequence[str],
    cards: Sequence[CardSummary],
    summary: str,
) -> Entry:
    role = next((card.role for card in cards if card.role), "")
    first, last, named = (
        lines[min(number, len(lines)) - 1]
        for number in (part.start_line, part.end_line, part.name_line)
    )
    is_spelled = not is_file and named.startswith(part.name, part.name_column)
    return Entry(
        kind=FILE_KIND if is_file else part.kind,
        name=part.name,
        qualified_name=part.qualified_name,
        signature=part.signature,
        doc=part.doc[:_DOC_CHARS],
        purpose=shorten(role) or first_sentence(part.doc) or shorten(part.signature),
        lead_line=part.lead_line,
        start_line=part.start_line,
        end_line=part.end_line,
        name_line=part.name_line,
        name_column=part.name_column,
        start_column=0 if is_file else len(first) - len(first.lstrip()),
        end_column=len(last),
        name_end_column=part.name_column + len(part.name) * is_spelled,
        public=part.public,
        vector_key=vector_key(summary) if summary else None,
    )


def _own_spans(part: Definition, members: Sequence[Definition]) -> list[slice]:
    """The lines that speak for `part`. A function keeps its inner functions; a type does not."""
    start = part.lead_line - 1
    spans = []
    if part.kind not in _CALLABLE:
        for member in members:
            spans.append(slice(start, member.lead_line - 1))
            start = max(start, member.end_line)
    return [*spans, slice(start, part.end_line)]


def _gather(lines: list[str], spans: Sequence[slice]) -> list[str]:
    return " ".join([" ".join(lines[span]) for span in spans]).split()


def _position_of(card: CardSummary, parts: Sequence[Definition]) -> int:
    """The innermost definition around a symbol card's declaration; else the file."""
    line = card.declaration_line
    around = (i for i, part in enumerate(parts) if line and part.lead_line <= line <= part.end_line)
    opening = (i for i, part in enumerate(parts) if i and line == part.start_line)
    return next(opening, None) or max(around, default=0)


def _card_words(card: CardSummary) -> str:
    return " ".join([card.role, *card.search, *card.owns])
