"""What a card says in the editor when its code has changed."""

from __future__ import annotations

from collections.abc import Sequence

from cardinal.cards.editing.changes import CodeChange
from cardinal.cards.findings import Finding
from cardinal.cards.model import Span
from cardinal.cards.vocabulary import quote

_NAMED_DEPENDENTS = 5


def contract_notice(
    change: CodeChange, text: str, uses: Sequence[tuple[str, Span]], gaps: str | None
) -> Finding:
    """`uses` are its places in other files, and `gaps` says why some may be missing."""
    card = change.card
    assert card.declaration and change.signature
    paths = list(dict.fromkeys(path for path, _ in uses))
    named = ", ".join(paths[:_NAMED_DEPENDENTS])
    if len(paths) > _NAMED_DEPENDENTS:
        named += f" and {len(paths) - _NAMED_DEPENDENTS} more"
    reach = [f"Check its dependents: {named}."] if paths else []
    reach += [gaps] if gaps else [] if paths else ["No other file is known to use it."]
    was = f"{card.id} is a contract, and its signature was {quote(change.signature, 120)} at HEAD."
    span = _code_on(text, card.declaration.line)
    return Finding(card.path, "CRD005", " ".join([was, *reach]), span, "info", related=tuple(uses))


def invariant_notice(change: CodeChange, text: str) -> Finding | None:
    card = change.card
    lines = [f"Invariant: {each}" for each in card.get("invariant") if each]
    if risks := card.get("risk"):
        lines.append(f"Risks: {', '.join(risks)}")
    if not lines:
        return None
    message = "\n".join([f"The code under {card.id or 'this card'} differs from HEAD.", *lines])
    related = ((card.path, card.id_span),)
    return Finding(
        card.path, "CRD007", message, _code_on(text, change.line), "info", related=related
    )


def _code_on(text: str, line: int) -> Span:
    code = text.split("\n")[line - 1].rstrip()
    return Span(line, len(code) - len(code.lstrip()), line, len(code))
