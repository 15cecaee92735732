"""Turn a file's outline into the entries that search ranks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse
from typing import TYPE_CHECKING, Any

from cardinal.analysis.gist import embedded_positions, gists_of
from cardinal.analysis.parts import FilePart, parts_of, position_of
from cardinal.store.records import FILE_KIND, Analysis, Entry, EntryText, Profile
from cardinal.syntax.facts import Outline
from cardinal.words.bags import bag_of
from cardinal.words.terms import (
    Token,
    TokenLines,
    WordCache,
    joined_in,
    terms_in,
    terms_of,
    tokens_of,
    words_in,
)
from cardinal.workspace.roles import Role, module_name

if TYPE_CHECKING:
    from cardinal.cards.summary import CardSummary

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_DOC_CHARS = 400


def analysis_of(
    path: str,
    text: str,
    language: str,
    outline: Outline,
    role: Role,
    *,
    role_is_chosen: bool,
    cards: Sequence[CardSummary] = (),
    links: Any = None,
    with_gists: bool = True,
) -> Analysis:
    token_lines = TokenLines(text)
    parts = parts_of(path, text, token_lines, outline, cards)
    gists = gists_of(path, role, parts) if with_gists else ()
    keys = {gist.position: gist.key for gist in gists}
    lines = text.split("\n")
    entries, texts, profiles = [], [], []
    entry_terms: list[str] = []
    for position, part in enumerate(parts):
        definition = part.definition
        entries.append(_entry(part, position == 0, lines, keys.get(position)))
        is_named = not position or definition.kind != "window"
        named = tokens_of(definition.qualified_name) if is_named else ()
        name = terms_in(named) + joined_in(named)
        body, joined = terms_in(part.tokens), joined_in(part.tokens)
        card = _card_terms(part) if part.cards else []
        counts = Counter(body + joined)
        entry_terms += counts
        entry_terms += [term for term in {*name, *card} if term not in counts]
        own_name = _own_names[definition.name if position else module_name(path)]
        card_text = " ".join(card)
        texts.append(EntryText(" ".join(name), " ".join(body), " ".join(joined), card_text))
        profiles.append(Profile(own_name, card_text, *bag_of(name, counts, len(body))))
    tokens = Counter(tokens_of(path) + token_lines.tokens)
    return Analysis(
        language=language,
        role=role,
        role_is_chosen=role_is_chosen,
        char_bytes=1 if text.isascii() else 4 if _ASTRAL.search(text) else 3,
        entries=tuple(entries),
        texts=tuple(texts),
        profiles=tuple(profiles),
        gists=gists,
        awaited_gists=0 if with_gists else len(embedded_positions(parts, role)),
        entry_terms=entry_terms,
        term_counts=_term_counts(tokens),
        words=frozenset(filterfalse(str.isdigit, words_in(tokens))),
        cards=tuple((position_of(card, parts), card) for card in cards),
        links=links,
        fields=outline.fields,
    )


def _entry(part: FilePart, is_file: bool, lines: Sequence[str], vector_key: int | None) -> Entry:
    each, count = part.definition, len(lines)
    first = lines[each.start_line - 1 if each.start_line < count else -1]
    named = lines[each.name_line - 1 if each.name_line < count else -1]
    last = lines[each.end_line - 1 if each.end_line < count else -1]
    is_spelled = not is_file and named.startswith(each.name, each.name_column)
    return Entry(
        FILE_KIND if is_file else each.kind,
        each.name,
        each.qualified_name,
        each.signature,
        each.doc[:_DOC_CHARS],
        next((card.role for card in part.cards if card.role), "") if part.cards else "",
        each.lead_line,
        each.start_line,
        each.end_line,
        each.name_line,
        each.name_column,
        0 if is_file else len(first) - len(first.lstrip()),
        len(last),
        each.name_column + len(each.name) * is_spelled,
        each.public,
        vector_key,
    )


def _card_terms(part: FilePart) -> list[str]:
    return terms_of(" ".join([*(card.id for card in part.cards), part.card_words()]))


def _term_counts(tokens: Counter[Token]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for token, count in tokens.items():
        for term in token.terms + token.joined:
            counts[term] = counts[term] + count if term in counts else count
    return counts


_own_names = WordCache(lambda name: " ".join(terms_of(name)))
