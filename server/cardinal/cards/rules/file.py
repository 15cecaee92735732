"""Everything that can be judged from one file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from cardinal.cards.config import Config
from cardinal.cards.findings import Finding, replacement
from cardinal.cards.model import FILE_START, Card, Span
from cardinal.cards.parser import span_between
from cardinal.cards.rules.form import add_key, form_findings
from cardinal.cards.rules.values import value_findings
from cardinal.cards.sources import matches_glob
from cardinal.cards.vocabulary import SCALAR_KEYS, SCOPES, did_you_mean, nearest, quote


def file_findings(path: str, cards: Sequence[Card], config: Config) -> list[Finding]:
    found = list(_coverage(path, cards, config))
    for card in cards:
        found += form_findings(card, config.lint)
        found += value_findings(card, config.lint)
    return found


def near_miss(path: str, text: str, offset: int) -> Finding:
    """Explain why the comment with `llmnav/` at `offset` is not a card."""
    line = text.count("\n", 0, offset) + 1
    header = re.compile(r"(\w+/\d+)[^\S\n]*(\w*)").match(text, offset)
    assert header
    before = text[text.rfind("\n", 0, offset) + 1 : offset]
    opener = re.search(r"(/\*|//|#|--)[*/!#-]+(?=\s*\Z)", before)
    span, mended = span_between(text, line, *header.span()), None
    if not header[1].endswith("/1"):
        reason = "Only llmnav/1 is understood."
        span, mended = span_between(text, line, *header.span(1)), "llmnav/1"
    elif header[2].lower() not in SCOPES:
        mended = nearest(header[2], SCOPES)
        reason = f"The scope must be file, module or symbol.{did_you_mean(mended)}"
        span = span_between(text, line, *header.span(2)) if header[2] else span
    elif opener:
        reason = f"A card opens with {opener[1]}, not {quote(opener[0])}."
        span, mended = Span.of(line, opener.start(), opener[0]), opener[1]
    elif not header[0].isascii():
        reason = "Its header has a space that is not a plain one."
        mended = " ".join(header.groups())
    else:
        reason = "The header must open its comment, and have its line to itself."
    message = f"This comment is not read as a card. {reason}"
    return Finding(path, "CRD001", message, span, "warning", fixes=replacement(span, mended))


def _coverage(path: str, cards: Sequence[Card], config: Config) -> Iterator[Finding]:
    for rule in config.coverage_rules:
        if not matches_glob(path, rule.globs):
            continue
        subject = f"The coverage rule {quote(rule.name)}"
        covering = [card for card in cards if rule.scope in (None, card.scope)]
        if not covering:
            kind = f"a {rule.scope} card" if rule.scope else "a card"
            yield Finding(path, "LNV001", f"{subject} needs {kind} in this file.", FILE_START)
            continue
        first = covering[0]
        for key in rule.required_keys:
            if not any(_has_value(card, key) for card in covering):
                message = f"{subject} needs a card here with {key}."
                fixes = () if key in first.values else (add_key(first, key),)
                yield Finding(path, "LNV001", message, first.header, fixes=fixes)


def _has_value(card: Card, key: str) -> bool:
    return any(card.get(key)) if key in SCALAR_KEYS else bool(card.get(key))
