"""Edits that no finding asks for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cardinal.cards.deck import Deck
from cardinal.cards.declarations import can_have_card
from cardinal.cards.drafts import draft_card, draft_id
from cardinal.cards.editing.occurrences import cards_on_lines, occurrences_in
from cardinal.cards.findings import Fix
from cardinal.cards.globs import matches_glob
from cardinal.cards.locate import locate
from cardinal.cards.model import Edit, Span
from cardinal.cards.rules.values import VOLATILE
from cardinal.cards.vocabulary import REGISTRY_PATH
from cardinal.languages import language_for
from cardinal.syntax.facts import Definition, Outline
from cardinal.workers.pool import Pool

# The lines that must stay first in a file.
_OPENING = re.compile(r"(?:(?:#.*)?\n)?#.*coding[:=].*\n?|(?:#!(?!\[).*\n?)?(?:<\?xml.*\n?|---\n)?")
# The tag, with the rest of its line if that leaves no comment, string or tag open or closed.
_PHP_TAG = re.compile(r"(?i)<\?php\b(?:(?:[\w \t\\()=;]*;)?[ \t]*\n)?")
# Says where the code is from, or what is left to do, or would end the comment.
_NO_ROLE = re.compile(
    r"(?i)\w://|\bwww\.|\w@\w|©|\*/|-->|^[@\\:<{\[]|^(?:see|todo|fixme|hack|xxx|deprecated)\b"
    r"|^(?:authors?|source|refs?|references?|credits?|notes?|from|via|licen[cs]e):"
    r"|^(?:copyright|thanks|courtesy|credits? to|originally)\b"
    r"|^(?:\w+ ){0,3}(?:adapted|copied|taken|borrowed|ported|derived|stolen|lifted|inspired"
    r"|written|created|contributed|based) (?:from|by|on|off)\b"
)


def redirects_to_follow(deck: Deck, path: str, first_line: int, last_line: int) -> Iterator[Fix]:
    """A relation through a redirect is valid, so this is an offer and not a finding."""
    for found in occurrences_in(deck, path) if path != REGISTRY_PATH else ():
        if first_line <= found.span.line <= last_line and not found.is_definition:
            end = deck.resolve(found.id)
            if end.via and end.state == "active":
                yield Fix(f"Follow the redirect to {end.id}", (Edit(found.span, end.id),))


def cards_for_coverage(deck: Deck, path: str, text: str) -> Iterator[Fix]:
    """Draft each file or module card that a coverage rule misses in this file."""
    present = {card.scope for card in deck.cards_in(path)}
    rules = (rule for rule in deck.config.coverage_rules if matches_glob(path, rule.globs))
    wanted = {rule.scope or "file" for rule in rules if rule.scope or not present}
    for scope in sorted(wanted - present - {"symbol"}):
        yield add_file_card(deck, path, text, scope)


def add_file_card(deck: Deck, path: str, text: str, scope: str) -> Fix:
    """Draft a `file` or `module` card at the top."""
    card = draft_card(path, scope, _free_id(deck, path), in_code=text.startswith("---"))
    opening = _OPENING.match(text)
    end = opening.end() if opening else 0
    language = language_for(path, text)
    if not language.is_markup and (tag := _PHP_TAG.match(text, end)):
        end = tag.end()
    elif language.code_tags:
        # Outside the tags a comment is output. The line end after the closing tag is not.
        opener, closer = language.code_tags
        card = f"{opener}\n{card.rstrip()}\n{closer}\n"
    *above, before = text[:end].split("\n")
    place = Span.of(len(above) + 1, len(before), "")
    return Fix(f"Add a {scope} card", (Edit(place, f"\n{card}" if before else card),))


class _Question(NamedTuple):
    path: str
    text: str
    line: int
    anywhere: bool
    # The last lines of the file's cards.
    card_ends: tuple[int, ...]


class _CardSlot(NamedTuple):
    """Where a definition can take a card."""

    definition: Definition
    line: int
    indent: str


def add_symbol_cards(
    deck: Deck, path: str, text: str, line: int, pool: Pool, anywhere: bool = False
) -> list[Fix]:
    """Draft a card for the definition whose signature is on `line`, if it has none.

    With `anywhere`, draft one for each definition around the line, from the innermost.
    """
    ends = tuple(card.end_line for card in deck.cards_in(path))
    _, slots = next(pool.map(_find_slots, [_Question(path, text, line, anywhere, ends)]))
    fixes = []
    for definition, top, indent in slots if isinstance(slots, list) else ():
        if not cards_on_lines(deck, path, definition.lead_line, definition.name_line):
            id = _free_id(deck, path, definition.qualified_name)
            role = draft_role(definition.doc, deck.config.lint.max_role_length)
            edit = Edit(Span(top, 0, top, 0), draft_card(path, "symbol", id, indent, role))
            fixes.append(Fix(f"Add a card to {definition.name}", (edit,)))
    return fixes


def draft_role(doc: str, limit: int) -> str:
    """The first sentence that says what the code does, or nothing."""
    lines = (line.strip() for line in doc.split("\n"))
    # What follows the first tag is about the parameters.
    prose = re.split(r"(?m)^[@\\:]\w", "\n".join(lines), maxsplit=1)[0]
    for paragraph in prose.split("\n\n")[:2]:
        kept = " ".join(line for line in paragraph.split("\n") if not _NO_ROLE.match(line))
        sentence, stop, _ = " ".join(kept.split()).partition(". ")
        role = sentence + stop.strip()
        is_cut_off = role[:1].islower() and not paragraph.startswith(role[:20])
        if " " in role and not is_cut_off and not _NO_ROLE.search(role):
            return role if len(role) <= limit and not VOLATILE.search(role) else ""
    return ""


def _free_id(deck: Deck, path: str, name: str = "") -> str:
    return draft_id(path, name, {*deck.by_id, *deck.registry.records})


def _find_slots(question: _Question) -> list[_CardSlot]:
    """It parses, so it runs in a worker."""
    path, text, line, anywhere, _ = question
    around = [
        each
        for each in reversed(_outline(path, text).definitions)
        if can_have_card(each)
        and (
            each.lead_line <= line <= each.end_line
            if anywhere
            else each.start_line <= line <= each.name_line
        )
    ]
    slots = (_slot(question, each) for each in (around if anywhere else around[:1]))
    return list(filter(None, slots))


def _slot(question: _Question, definition: Definition) -> _CardSlot | None:
    """Above the doc comment if a card would attach from there, else above the signature."""
    path, text = question.path, question.text
    above = [end + 1 for end in question.card_ends if end < definition.start_line]
    free_from = max([2 if text.startswith("#!") else 1, *above])
    lines = text.split("\n")
    signature = lines[definition.start_line - 1]
    indent = signature[: len(signature) - len(signature.lstrip())]
    trial = draft_card(path, "symbol", "a.b", indent)
    for top in (max(definition.lead_line, free_from), definition.start_line):
        before = "".join(f"{each}\n" for each in lines[: top - 1])
        for card in locate(path, before + trial + text[len(before) :]).placements:
            if card.start == len(before + indent) and card.declaration:
                attached = card.declaration.line - trial.count("\n")
                if definition.lead_line <= attached <= definition.name_line:
                    return _CardSlot(definition, top, indent)
    return None


@lru_cache(maxsize=1)
def _outline(path: str, text: str) -> Outline:
    """Remembered, since an editor asks for actions whenever the cursor moves."""
    from cardinal.syntax.outline import outline
    from cardinal.syntax.parse import parse

    return outline(path, text, parse(path, text))
