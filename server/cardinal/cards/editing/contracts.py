"""Notice when the signature of a `stability=contract` definition differs from git's HEAD."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from cardinal.cards.findings import Finding
from cardinal.cards.locate import Source, locate_source, mentions_cards
from cardinal.cards.model import Card, Span
from cardinal.cards.parser import parse_cards
from cardinal.cards.sources import stored_text
from cardinal.cards.vocabulary import quote
from cardinal.workspace.git import GitError, git

_NAMED_DEPENDENTS = 5


def committed_source(root: Path, path: str) -> Source | None:
    """The file as HEAD has it. None without git, a commit, that file, or a card in it."""
    try:
        data = git(root, "cat-file", "blob", f"HEAD:./{path}")
    except GitError:
        return None
    text = stored_text(data) or ""
    return Source(path, len(data), text) if mentions_cards(text) else None


def contract_signatures(source: Source) -> dict[str, str]:
    """The signature of each attached contract, by ID. It parses, so run it in a worker."""
    cards = parse_cards(source.path, source.text, locate_source(source))
    return {
        card.id: card.declaration.signature
        for card in cards
        if card.declaration and card.stability == "contract"
    }


def changed_contracts(
    cards: Iterable[Card], committed: Mapping[str, str]
) -> Iterator[tuple[Card, str]]:
    """Each contract whose signature differs in more than layout, with the committed one."""
    for card in cards:
        before = committed.get(card.id)
        is_contract = card.stability == "contract" and before is not None
        if (
            is_contract
            and card.declaration
            and _tokens(card.declaration.signature) != _tokens(before)
        ):
            yield card, before


def contract_notice(
    card: Card, text: str, before: str, uses: Sequence[tuple[str, Span]] | None
) -> Finding:
    """`uses` are the places in other files that depend on the definition, or None if unknown."""
    assert card.declaration
    paths = list(dict.fromkeys(path for path, _ in uses or ()))
    named = ", ".join(paths[:_NAMED_DEPENDENTS])
    if len(paths) > _NAMED_DEPENDENTS:
        named += f" and {len(paths) - _NAMED_DEPENDENTS} more"
    if uses is None:
        reach = "Its dependents are not known yet."
    else:
        reach = f"Check its dependents: {named}." if paths else "No other file is known to use it."
    message = (
        f"{card.id} is a contract, and its signature was {quote(before, 120)} at HEAD. {reach}"
    )
    line = card.declaration.line
    signature = text.split("\n")[line - 1].rstrip()
    span = Span(line, len(signature) - len(signature.lstrip()), line, len(signature))
    return Finding(card.path, "CRD005", message, span, "info", related=tuple(uses or ()))


def _tokens(signature: str) -> list[str]:
    """Without what a formatter changes: spaces, trailing commas and the kind of quote."""
    return re.findall(r"\w+|\S", re.sub(r",\s*(?=[])}>])", "", signature).replace("'", '"'))
