"""What may be typed next in a card."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from cardinal.cards import vocabulary as words
from cardinal.cards.deck import Deck
from cardinal.cards.drafts import draft_card, draft_id
from cardinal.cards.editing.hover import risk_meaning
from cardinal.cards.editing.occurrences import card_at
from cardinal.cards.locate import locate
from cardinal.cards.model import Card, Span
from cardinal.cards.navigation.graph import CardGraph
from cardinal.workspace.roles import role_of

_SCOPE = re.compile(r"(?:/\*|<!--|//|#|--)\s*llmnav/1 +(\w*)\Z")
_BEGUN_CARD = re.compile(r"([ \t]*)(/\*|<!--|//|#|--)[*/]?[ \t]*(llm|llmn|llmna|llmnav/?1?)")
_REST_OF_WORD = re.compile(r"[\w./-]*")
_KEYS_WITH_CHOICES = ("id", "effect", "risk", "rel", "stability")


@dataclass(frozen=True, slots=True)
class Completion:
    label: str
    kind: Literal["key", "value", "id", "template"]
    detail: str
    # What takes the place of `span`.
    text: str
    span: Span
    # Whether there is more to choose once this is in.
    continues: bool = False
    # Where in `text` the cursor belongs, if not at its end.
    blank: int | None = None


def complete(deck: Deck, path: str, line: int, column: int) -> list[Completion]:
    """The choices at a position, in the order to show them. None are offered outside cards."""
    lines = deck.text_of(path).split("\n") if path in deck.files else []
    if line > len(lines):
        return []
    before, after = lines[line - 1][:column], lines[line - 1][column:]
    rest = found[0] if (found := _REST_OF_WORD.match(after)) else ""

    def replacing(typed: str) -> Span:
        return Span(line, len(before) - len(typed), line, len(before) + len(rest))

    if header := _SCOPE.search(before):
        return [
            Completion(s, "value", why, s, replacing(header[1])) for s, why in words.SCOPES.items()
        ]
    card = _card_being_typed(deck, path, line, column)
    prefix = card.opener if card and card.is_line_card else ""
    field = re.fullmatch(rf"\s*{prefix}\s*\*?\s?([a-z]*)(?:=(.*))?", before)
    if card is None or field is None:
        return []
    key, value = field.groups()
    if value is None:
        has_sign = after[len(rest) :].startswith("=")
        return list(_keys(card, line, replacing(key), "" if has_sign else "="))
    *earlier, typed = (item.lstrip() for item in value.split("|"))
    if key == "rel" and ">" in typed:
        kind, _, target = typed.partition(">")
        return list(_targets(deck, card, kind, replacing(target)))
    return [
        choice
        for choice in _values(deck, card, key, replacing(typed), after[len(rest) :])
        if choice.label not in map(str.strip, earlier)
    ]


def begins_card(before: str) -> bool:
    """Whether a line, up to the cursor, is a comment on its way to `llmnav`."""
    return _BEGUN_CARD.fullmatch(before) is not None


def templates(deck: Deck, path: str, text: str, line: int, column: int) -> list[Completion]:
    """A whole card of each scope, in place of a comment that has only begun one."""
    whole = "".join(text.split("\n")[line - 1 : line])
    begun = _BEGUN_CARD.fullmatch(whole[:column])
    is_alone = whole[column:].strip() in ("", "*/", "-->")
    if begun is None or not is_alone or card_at(deck, path, line):
        return []
    indent, opener = begun[1], begun[2]
    span = Span(line, len(indent), line, len(whole))
    taken = {*deck.by_id, *deck.registry.records}
    found = []
    for scope in ("symbol", "file", "module"):
        name = _name_below(path, text, line) if scope == "symbol" else ""
        card = draft_card(path, scope, draft_id(path, name, taken), indent, opener=opener).strip()
        blank = card.index("role=") + len("role=")
        detail = words.SCOPES[scope]
        found.append(Completion(f"llmnav/1 {scope}", "template", detail, card, span, blank=blank))
    return found


def _name_below(path: str, text: str, line: int) -> str:
    """By the lexer, since no grammar may run in the server, and an ID needs only a guess."""
    trial = draft_card(path, "symbol", "a.b", opener="//") + "\n".join(text.split("\n")[line:])
    placements = locate(path, trial, use_tree=False).placements
    return placements[0].declaration.name if placements and placements[0].declaration else ""


def _card_being_typed(deck: Deck, path: str, line: int, column: int) -> Card | None:
    for card in deck.cards_in(path):
        # An open card ends at its last whole field, and the next is typed on the line below.
        is_next = not card.is_closed and line == card.end_line + 1
        is_inside = card.span.holds(line, column) and card.header.end_line < line <= card.end_line
        if is_next or is_inside:
            return card
    return None


def _keys(card: Card, line: int, span: Span, sign: str) -> Iterator[Completion]:
    """The keys that the card can still take, from the one that fits this line."""
    used = {field.key for field in card.fields if field.line != line} - words.REPEATED_KEYS
    above = [words.KEY_RANKS.get(field.key, 0) for field in card.fields if field.line < line]
    for key in sorted(words.KEYS, key=lambda key: words.KEY_RANKS[key] < max(above, default=0)):
        if key not in used:
            continues = bool(sign) and key in _KEYS_WITH_CHOICES
            yield Completion(key, "key", words.KEYS[key], key + sign, span, continues)


def _values(deck: Deck, card: Card, key: str, span: Span, after: str) -> Iterator[Completion]:
    lint = deck.config.lint
    if key == "stability":
        for name, meaning in words.STABILITIES.items():
            yield Completion(name, "value", meaning, name, span)
    elif key == "risk":
        for risk in lint.risks:
            yield Completion(risk, "value", risk_meaning(deck, risk), risk, span)
    elif key == "effect":
        for effect in _effects(deck, after):
            detail = words.EFFECTS.get(effect.partition("(")[0], "")
            if effect in words.EFFECTS_WITH_ARGUMENT and not after.startswith("("):
                yield Completion(
                    effect, "value", detail, f"{effect}()", span, blank=len(effect) + 1
                )
            else:
                yield Completion(effect, "value", detail, effect, span)
    elif key == "rel":
        arrow = "" if after.startswith(">") else ">"
        for kind in lint.relations:
            detail = words.RELATIONS.get(kind, "")
            yield Completion(kind, "value", detail, kind + arrow, span, bool(arrow))
    elif key == "id":
        taken = {*deck.by_id, *deck.registry.records} - {card.id}
        id = draft_id(card.path, card.declaration.qualified_name if card.declaration else "", taken)
        yield Completion(id, "id", "A new ID, from the path and the name.", id, span)


def _effects(deck: Deck, after: str) -> Iterable[str]:
    """The kinds of effect, then those that other cards use with their arguments."""
    kinds = deck.config.lint.effects
    if after.startswith("("):
        return kinds
    used = {effect for card in deck.cards for effect in card.get("effect") if effect.endswith(")")}
    return [*kinds, *sorted(effect for effect in used if effect.partition("(")[0] in kinds)]


def _targets(deck: Deck, card: Card, kind: str, span: Span) -> Iterator[Completion]:
    if kind == words.CROSS_REPO:
        graph = CardGraph(deck)
        external = (key for key in graph.keys if graph.node(key).is_external)
        for key in filter(words.QUALIFIED_ID.fullmatch, external):
            yield Completion(key, "id", "", key, span)
        return
    for id in sorted(deck.by_id, key=lambda id: (_is_unlikely(deck.by_id[id], kind), id)):
        if id != card.id and words.ID.fullmatch(id):
            yield Completion(id, "id", deck.by_id[id].role, id, span)


def _is_unlikely(target: Card, kind: str) -> bool:
    """The cards of tests come first for `test>`, and last for any other relation."""
    return (role_of(target.path) == "test") != (kind == "test")
