"""Everything that can be judged from one file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cardinal.cards.config import Config
from cardinal.cards.findings import Finding
from cardinal.cards.globs import matches_glob
from cardinal.cards.model import FILE_START, Card
from cardinal.cards.rules.form import add_key, form_findings
from cardinal.cards.rules.values import value_findings
from cardinal.cards.vocabulary import SCALAR_KEYS, quote


def file_findings(path: str, text: str, cards: Sequence[Card], config: Config) -> list[Finding]:
    found = list(_coverage(path, cards, config))
    for card in cards:
        found += form_findings(card, config.lint, text)
        found += value_findings(card, config.lint)
    return found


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
