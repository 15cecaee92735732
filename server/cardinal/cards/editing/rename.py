"""Give a card a new ID without losing the old one."""

from __future__ import annotations

from cardinal.cards.deck import Deck
from cardinal.cards.editing.occurrences import occurrences_of
from cardinal.cards.model import Edit, Span
from cardinal.cards.registry import record_line
from cardinal.cards.vocabulary import ID, ID_ADVICE, REGISTRY_PATH, quote
from cardinal.errors import UsageError


def rename(deck: Deck, old: str, new: str) -> dict[str, list[Edit]]:
    """Edits by path. The registry's may be to a file that does not exist yet."""
    if new == old:
        return {}
    _refuse_unless_free(deck, old, new)
    occurrences = occurrences_of(deck, old)
    if sum(occurrence.is_definition for occurrence in occurrences) > 1:
        raise UsageError(f"Several cards have the ID {old}. Edit all but one by hand first.")
    edits: dict[str, list[Edit]] = {}
    for occurrence in occurrences:
        if occurrence.path != REGISTRY_PATH:
            edits.setdefault(occurrence.path, []).append(Edit(occurrence.span, new))
    # An ID that was never valid cannot be in anyone's notes, nor in the registry.
    if ID.fullmatch(old):
        edits[REGISTRY_PATH] = _registry_edits(deck, old, new)
    return edits


def _refuse_unless_free(deck: Deck, old: str, new: str) -> None:
    if old not in deck.by_id:
        raise UsageError(f"No card here has the ID {quote(old)}, so there is none to rename.")
    if not ID.fullmatch(new):
        raise UsageError(f"{quote(new)} is not a valid ID. {ID_ADVICE}")
    if card := deck.by_id.get(new):
        raise UsageError(f"{new} is taken by the card at {card.path}:{card.start_line}.")
    record = deck.registry.records.get(new)
    if record and record.state != "active" and deck.resolve(new).id != old:
        raise UsageError(f"{new} was used before, as {REGISTRY_PATH} records. Choose another ID.")


def _registry_edits(deck: Deck, old: str, new: str) -> list[Edit]:
    edits, added = [], ""
    for id, line in ((old, record_line(old, "redirect", to=new)), (new, record_line(new))):
        if record := deck.registry.records.get(id):
            edits.append(Edit(record.document.span(), line))
        else:
            added += f"{line}\n"
    if added:
        text = deck.registry.text
        last_line = text.rpartition("\n")[2]
        end = Span.of(text.count("\n") + 1, len(last_line), "")
        edits.append(Edit(end, f"\n{added}" if last_line else added))
    return edits
