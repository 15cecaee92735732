"""Rules on a card's lines and keys, whatever their values mean."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from cardinal.cards import canonical
from cardinal.cards.config import Lint
from cardinal.cards.drafts import draft_id
from cardinal.cards.findings import Finding, Fix, echo, replacement
from cardinal.cards.locate import REACH
from cardinal.cards.model import Card, CardField, Edit, Span, Word
from cardinal.cards.rules.endings import ending_fix, stray_fixes, wrapped_sentence_fixes
from cardinal.cards.vocabulary import (
    KEY_RANKS,
    KEYS,
    LIST_KEYS,
    REPEATED_KEYS,
    REQUIRED_KEYS,
    STABILITIES,
    VOLATILE_KEYS,
    did_you_mean,
    nearest,
    quote,
)


def form_findings(card: Card, lint: Lint, text: str) -> list[Finding]:
    """`text` is that of the card's file, with LF line ends."""
    found: list[Finding] = []
    # Canonical text has known keys only, in order and unrepeated, which spares most cards the rest.
    is_canonical = canonical.canonical_text(card, card.newline).strip() == card.text.strip()
    # llmnav's form of a line card without fields is no card, so none is ever in that form.
    is_canonical &= bool(card.fields) or not card.is_line_card
    if not is_canonical or "=\n" in card.text or "=\r" in card.text:
        found += [*_syntax(card, text), *_keys(card), *_empty_values(card)]
        found += _layout(card, lint, is_canonical, is_explained=bool(found))
    if card.overlaps:
        message = "This card opens inside another. Move it out, or reword that one."
        found.append(Finding(card.path, "LNV011", message, card.header))
    for key in REQUIRED_KEYS:
        if key not in card.values:
            found.append(_missing_key(card, key))
    if card.scope == "symbol" and card.declaration is None:
        found.append(_unattached(card))
    if card.size > (limit := lint.max_bytes[card.scope]):
        message = f"This card has {card.size} bytes, and a {card.scope} card may have {limit}."
        found.append(Finding(card.path, "LNV013", f"{message} Shorten it.", card.header))
    return found


def add_key(card: Card, key: str, value: str = "") -> Fix:
    edit = canonical.insertion(card, key, value)
    return Fix(f"Add {key}={value}", (edit,), value if key == "id" else "")


def change_id(card: Card, id: str | None = None) -> Fix:
    """To `id`, or else to one that is drafted from the card's place."""
    id = id or _drafted_id(card)
    return Fix(f"Change the ID to {id}", (Edit(card.id_span, id),), id)


def _drafted_id(card: Card) -> str:
    return draft_id(card.path, card.declaration.qualified_name if card.declaration else "")


def _format_fix(card: Card) -> tuple[Fix, ...]:
    edit = canonical.format_edit(card)
    return (Fix("Format the card", (edit,)),) if edit else ()


def _remove(card: Card, field: CardField) -> Fix:
    return Fix(f"Remove {field.key}", (canonical.removal(card, field),))


def _syntax(card: Card, text: str) -> Iterator[Finding]:
    lines = text.split("\n") if card.strays or not card.is_closed else []
    if not card.is_closed:
        fix = ending_fix(card, lines)
        message = f"This card is not closed. End it with {card.terminator}"
        message += f", and begin each line with {card.opener}." if card.is_line_card else "."
        yield Finding(card.path, "LNV011", message, card.header, fixes=(fix,))
    for stray in card.strays:
        message = f"{quote(stray.text)} is not key=value."
        if meant := _meant_field(stray):
            key, span = meant
            message += f" Write {key}= in lower case, with no space before the =."
            fixes = wrapped_sentence_fixes(card, stray, key) or replacement(span, f"{key}=")
        else:
            message += " A value cannot continue on a second line."
            fixes = stray_fixes(card, stray, lines) if card.is_closed else ()
        # Below an open card, such lines are ordinary comments that it ran into.
        finding = Finding(card.path, "LNV011", message, stray.span, fixes=fixes)
        yield finding if card.is_closed or meant else echo(finding)


def _meant_field(stray: Word) -> tuple[str, Span] | None:
    """The key of a line such as `Role = x` or `role: x`, and the text to replace with `role=`."""
    found = re.match(r"(\w+)(?:\s*[=:]\s*|\s+)", stray.text)
    if found is None or found[1].lower() not in KEYS:
        return None
    return found[1].lower(), Span.of(stray.line, stray.column, found[0])


def _keys(card: Card) -> Iterator[Finding]:
    seen: dict[str, int] = {}
    for field in card.fields:
        key, span = field.key, field.key_span
        seen[key] = seen.get(key, 0) + 1
        if key in VOLATILE_KEYS:
            message = f"{key} goes stale as the code changes, and tools can work it out. Remove it."
            yield Finding(card.path, "LNV003", message, span, fixes=(_remove(card, field),))
        elif key not in KEYS:
            near = nearest(key, KEYS)
            hint = did_you_mean(near, f"The keys are {', '.join(KEYS)}.")
            is_needed = near is not None and near not in card.values
            # In an open card, the line may be an ordinary comment that the card ran into.
            is_kept = is_needed or not card.is_closed
            fixes = replacement(span, near) + (() if is_kept else (_remove(card, field),))
            yield Finding(card.path, "LNV005", f"{key} is not a card key.{hint}", span, fixes=fixes)
        elif seen[key] == 2 and key not in REPEATED_KEYS:
            is_list = key in LIST_KEYS
            advice = "Join the items with |." if is_list else "Keep one."
            is_copy = field.value == card.lines_of(key)[0].value
            fixes = _format_fix(card) if is_list and not is_copy else (_remove(card, field),)
            message = f"{key} may appear only once. {advice}"
            yield Finding(card.path, "LNV005", message, span, anchor=card.header, fixes=fixes)


def _empty_values(card: Card) -> Iterator[Finding]:
    for field in card.fields:
        key = field.key
        if not field.value:
            is_required = key in REQUIRED_KEYS
            message = f"{key} is empty. Fill it in{'' if is_required else ', or remove the line'}."
            fixes = () if is_required else (_remove(card, field),)
            finding = Finding(card.path, "LNV005", message, field.span, fixes=fixes)
            yield finding if key in KEYS else echo(finding)
        if key in LIST_KEYS and not all(word.text for word in field.words()):
            yield Finding(
                card.path,
                "LNV005",
                f"{key} has an empty item. Remove the spare |.",
                field.value_span if field.value else field.span,
                only_in=None if field.value else "check",
                fixes=_format_fix(card),
            )


def _layout(card: Card, lint: Lint, is_canonical: bool, is_explained: bool) -> Iterator[Finding]:
    """Order and formatting. `is_explained` says that another finding names the cause."""
    fixes = _format_fix(card)
    advice = "Run `cardinal format`." if fixes else "Correct its other faults, then format it."
    known = [field for field in card.fields if field.key in KEYS]
    late = next((pair for pair in pairwise(known) if _is_swapped(*pair)), None)
    if late and lint.requires_order:
        before, field = late
        is_repeat = field.key not in REPEATED_KEYS and len(card.lines_of(field.key)) > 1
        yield Finding(
            card.path,
            "LNV010",
            f"{field.key} belongs above {before.key}. {advice}",
            field.key_span,
            anchor=card.header,
            only_in="check" if is_repeat else None,
            fixes=fixes,
        )
        is_explained = True
    if not is_canonical and lint.requires_formatting:
        yield Finding(
            card.path,
            "LNV010",
            f"This card is not in canonical form. {advice}",
            _first_difference(card),
            anchor=card.header,
            only_in="check" if is_explained or not card.fields else None,
            fixes=fixes,
        )


def _is_swapped(first: CardField, second: CardField) -> bool:
    return KEY_RANKS[first.key] > KEY_RANKS[second.key]


def _first_difference(card: Card) -> Span:
    for index, (line, wanted) in enumerate(
        zip_longest(card.lines, canonical.canonical_lines(card))
    ):
        if line != wanted and line and line.strip():
            shift = card.span.column if index == 0 else 0
            indent = len(line) - len(line.lstrip())
            return Span.of(card.start_line + index, shift + indent, line.lstrip())
        if line != wanted:
            break
    return card.header


def _missing_key(card: Card, key: str) -> Finding:
    meant = [meant[0] for stray in card.strays if (meant := _meant_field(stray))]
    meant += [nearest(f.key, KEYS) or "" for f in card.fields if f.key not in KEYS]
    values = {"id": [_drafted_id(card)], "stability": list(reversed(STABILITIES))}
    return Finding(
        card.path,
        "LNV001",
        f"This card has no {key}, which every card needs.",
        card.header,
        only_in="check" if key in meant or not card.is_closed else None,
        fixes=tuple(add_key(card, key, value) for value in values.get(key, [""])),
    )


def _unattached(card: Card) -> Finding:
    _, _, line, column = card.header
    scope = Span(line, column - len(card.scope), line, column)
    last = card.lines[-1].rstrip()
    return Finding(
        card.path,
        "LNV011",
        f"No declaration follows this symbol card within {REACH:,} characters."
        " Move it directly above one, or make it a file or module card.",
        scope,
        anchor=Span.of(card.end_line, len(last) - len(last.lstrip()), last.lstrip()),
        only_in=None if card.is_closed else "check",
        fixes=tuple(
            Fix(f"Make it a {other} card", (Edit(scope, other),)) for other in ("file", "module")
        ),
    )
