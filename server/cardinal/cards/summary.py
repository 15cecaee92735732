"""What the search index keeps of each card."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardinal.cards.locate import locate
from cardinal.cards.parser import parse_cards

if TYPE_CHECKING:
    from cardinal.syntax.facts import Outline
    from cardinal.syntax.tree import Parsed


@dataclass(frozen=True, slots=True)
class CardSummary:
    id: str
    scope: str
    role: str
    owns: tuple[str, ...]
    search: tuple[str, ...]
    invariants: tuple[str, ...]
    risks: tuple[str, ...]
    stability: str
    # Each as `type>target`.
    relations: tuple[str, ...]
    start_line: int
    end_line: int
    # The line on which the signature opens, below any decorators. None unless attached.
    declaration_line: int | None


def summaries(path: str, text: str, parsed: Parsed | None, outline: Outline) -> list[CardSummary]:
    """The cards that have an ID, valid or not. Without `parsed`, no grammar is run."""
    layout = locate(path, text, parsed, outline, use_tree=parsed is not None)
    return [
        CardSummary(
            id=card.id,
            scope=card.scope,
            role=card.role,
            owns=card.get("owns"),
            search=card.get("search"),
            invariants=tuple(filter(None, card.get("invariant"))),
            risks=card.get("risk"),
            stability=card.stability,
            relations=tuple(f"{kind.text}>{target.text}" for kind, target in card.relations()),
            start_line=card.start_line,
            end_line=card.end_line,
            declaration_line=card.declaration.line if card.declaration else None,
        )
        for card in parse_cards(path, text, layout)
        if card.id
    ]
