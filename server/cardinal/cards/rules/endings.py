"""Fixes for a card that ends in the wrong place, or whose lines have come apart."""

from __future__ import annotations

import re
from collections.abc import Sequence

from cardinal.cards.findings import Fix
from cardinal.cards.model import Card, CardField, Edit, Span, Word
from cardinal.cards.vocabulary import ID, KEYS, REQUIRED_KEYS, STABILITIES, nearest

_FIELD = re.compile(rf"({'|'.join(KEYS)})=")
_SENTENCE_KEYS = ("role", "invariant")
_PHRASE_KEYS = ("owns", "excludes", "search")
_CODE = re.compile(r"^[@#/<}]|[{}]|\w\(|(?<![=<>!])=(?!=)|[;:]$|^(?:import|use|package) \S+$")
_MISTYPED_CLOSER = re.compile(r"[-*/\\!<> ]{1,4}")
# How many lines without the comment's prefix may lie between the two halves of a card.
_MAX_GAP = 4


def ending_fix(card: Card, lines: Sequence[str]) -> Fix:
    """For a card without its terminator. `lines` are those of its file."""
    if card.is_line_card and (edits := _rejoining(card, lines)):
        return Fix("Join the card's lines", edits)
    last = _last_known_line(card, card.end_line + 1)
    title = f"Close the card with {card.terminator}"
    following = lines[last] if last < len(lines) else ""
    if _is_mistyped_terminator(card, following):
        return Fix(title, (Edit(Span.of(last + 1, 0, following), card.indent + card.terminator),))
    closing = _closing_below(card, last, lines)
    if card.is_line_card and (late := _late_terminator(card, lines)):
        removal = Edit(Span(late - 1, len(lines[late - 2]), late, len(lines[late - 1])), "")
        return Fix(f"Move {card.terminator} up to the card", (closing, removal))
    return Fix(title, (closing,))


def stray_fixes(card: Card, stray: Word, lines: Sequence[str]) -> tuple[Fix, ...]:
    """For a line of a closed card that is not `key=value`."""
    if card.is_line_card and stray.text.lower().startswith("llmnav/1"):
        # The terminator is that of the next card, which this one has run into.
        closing = _closing_below(card, _last_known_line(card, stray.line), lines)
        return (Fix(f"Close the card with {card.terminator}", (closing,)),)
    fixes = list(_joining(card, stray))
    if card.header.end_line < stray.line < card.end_line:
        fixes.append(Fix("Remove the line", (Edit(Span(stray.line, 0, stray.line + 1, 0), ""),)))
    return tuple(fixes)


def wrapped_sentence_fixes(card: Card, stray: Word, key: str) -> tuple[Fix, ...]:
    """For a line that begins with `key`, if that is only the next word of the sentence above."""
    above = _field_above(card, stray)
    is_open = above and above.key in _SENTENCE_KEYS and not above.value.endswith((".", "!", "?"))
    is_needed = key in REQUIRED_KEYS and key not in card.values
    is_field = is_needed or re.search(r"^\w+\s*[=:]|\S[|>]\S", stray.text)
    return _joining(card, stray) if is_open and not is_field else ()


def _field_above(card: Card, stray: Word) -> CardField | None:
    return next((field for field in card.fields if field.line == stray.line - 1), None)


def _joining(card: Card, stray: Word) -> tuple[Fix, ...]:
    above = _field_above(card, stray)
    if above is None or (joint := _joint(above.key, above.value, stray.text)) is None:
        return ()
    _, _, line, column = above.span
    gap = Span(line, column, stray.line, stray.column)
    return (Fix("Join it to the line above", (Edit(gap, joint),)),)


def _joint(key: str, value: str, rest: str) -> str | None:
    """What goes between a value and its cut-off end, or None if `rest` cannot be that."""
    if key in _SENTENCE_KEYS:
        return " " if value else ""
    if key in _PHRASE_KEYS:
        return "" if not value or value.endswith("|") or rest.startswith("|") else " "
    if key == "id":
        return "" if ID.fullmatch(value + rest) else None
    if key == "stability":
        return "" if value + rest in STABILITIES else None
    return "" if key in KEYS and " " not in rest else None


def _last_known_line(card: Card, before: int) -> int:
    """Below it, a `key=value` is an ordinary comment that the card ran into."""
    known = (field.line for field in card.fields if field.key in KEYS and field.line < before)
    return max(known, default=card.header.end_line)


def _closing_below(card: Card, line: int, lines: Sequence[str]) -> Edit:
    end = Span.of(line, len(lines[line - 1]), "")
    return Edit(end, f"\n{card.indent}{card.terminator}")


def _is_mistyped_terminator(card: Card, line: str) -> bool:
    text = line.strip()
    if not card.is_line_card:
        return _MISTYPED_CLOSER.fullmatch(text) is not None
    word = text.removeprefix(card.opener).replace(" ", "")
    is_header = re.search(r"(?i)llmnav/\d+\s+\w", text)
    return not is_header and nearest(word, ["/llmnav"]) is not None


def _late_terminator(card: Card, lines: Sequence[str]) -> int | None:
    """The line of a terminator that stands below the code and ends no other card."""
    for number in range(card.end_line + 1, len(lines) + 1):
        text = lines[number - 1].strip()
        content = text.removeprefix(card.opener).strip()
        if text.startswith(card.opener) and content.lower() == "/llmnav":
            return number
        if "llmnav" in text.lower() or (text.startswith(card.opener) and _FIELD.match(content)):
            break
    return None


def _rejoining(card: Card, lines: Sequence[str]) -> tuple[Edit, ...]:
    """Bring in the lines that lack the prefix, if the rest of the card stands below them."""
    edits: list[Edit] = []
    gap = 0
    key, value = _key_and_value(lines[card.end_line - 1].strip().removeprefix(card.opener))
    # A sentence is never a card's last field, so text with no field below it is code.
    awaits_field = False
    for number in range(card.end_line + 1, len(lines) + 1):
        line = lines[number - 1]
        text = line.strip()
        if text.startswith(card.opener):
            content, gap = text.removeprefix(card.opener).strip(), 0
            if content.lower() == "/llmnav":
                return () if awaits_field else tuple(edits)
            if content.lower().startswith("llmnav/") or (content.startswith("id=") and card.id):
                break
            key, value = _key_and_value(content)
            awaits_field &= not key
        elif (gap := gap + 1) > _MAX_GAP:
            break
        elif _FIELD.match(text):
            edits.append(Edit(Span.of(number, 0, line[: line.index(text)]), card.margin))
            (key, value), awaits_field = _key_and_value(text), False
        else:
            # A blank line, or the end of a value that Enter has cut off.
            joint = _joint(key, value, text) if text else ""
            if joint is None or (text and _is_code(card, number, text, key, value)):
                break
            above = lines[number - 2]
            kept = len(above.rstrip()) if above.strip() else len(above)
            edits.append(Edit(Span(number - 1, kept, number, len(line)), joint + text))
            value += joint + text
            awaits_field |= bool(text) and key != "stability"
    return ()


def _key_and_value(content: str) -> tuple[str, str]:
    found = _FIELD.match(content := content.strip())
    return (found[1], content[found.end() :]) if found else ("", "")


def _is_code(card: Card, number: int, text: str, key: str, value: str) -> bool:
    """Whether the line `number`, which could go on from `value`, had better be left as it is."""
    if card.declaration and card.declaration.line <= number:
        return True
    if key not in (*_SENTENCE_KEYS, *_PHRASE_KEYS):
        return text.endswith((";", ":", "{", "}")) or "=" in text
    return bool(_CODE.search(text)) or (value.endswith(".") and not text[0].isupper())
