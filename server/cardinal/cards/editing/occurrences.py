"""Where IDs are written: on cards, in relations, and in the hand-kept files."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from cardinal.cards.deck import Deck
from cardinal.cards.jsontext import json_lines
from cardinal.cards.model import Card, Span
from cardinal.cards.vocabulary import LEXICON_PATH, REGISTRY_PATH
from cardinal.languages import language_for


class IdOccurrence(NamedTuple):
    id: str
    path: str
    # Of the ID alone, without quotes or this repository's name.
    span: Span
    is_definition: bool = False


def occurrence_at(deck: Deck, path: str, line: int, column: int) -> IdOccurrence | None:
    return next((m for m in occurrences_in(deck, path) if m.span.holds(line, column)), None)


def occurrences_of(deck: Deck, id: str) -> list[IdOccurrence]:
    names = {id, f"{deck.config.repository_id}/{id}"}
    paths = [
        path
        for path, file in deck.files.items()
        if any(
            card.id == id or any(rel.partition(">")[2] in names for rel in card.get("rel"))
            for card in file.cards
        )
    ]
    paths += [path for path, text in deck.texts.items() if id in text]
    return [
        occurrence
        for path in paths
        for occurrence in occurrences_in(deck, path)
        if occurrence.id == id
    ]


def occurrences_in(deck: Deck, path: str) -> Iterator[IdOccurrence]:
    for card in deck.cards_in(path):
        yield from _on_card(card, f"{deck.config.repository_id}/")
    for id, span in _in_json(deck, path):
        yield IdOccurrence(
            id, path, Span(span.line, span.column + 1, span.line, span.end_column - 1)
        )


def card_at(deck: Deck, path: str, line: int) -> Card | None:
    return next((c for c in deck.cards_in(path) if c.start_line <= line <= c.end_line), None)


def cards_of_definition(deck: Deck, path: str, name: str) -> list[Card]:
    """The symbol cards on a qualified name, whichever of its overloads they stand above."""
    return [
        card
        for card in deck.cards_in(path)
        if card.declaration and card.declaration.qualified_name == name
    ]


def cards_on_lines(deck: Deck, path: str, lead_line: int, name_line: int) -> list[Card]:
    """The symbol cards on a definition, given the lines of its first comment and its name."""
    return [
        card
        for card in deck.cards_in(path)
        if card.declaration and lead_line <= card.declaration.line <= name_line
    ]


def cards_of_counterpart(deck: Deck, path: str, name: str) -> list[Card]:
    """The cards on a function's prototype in a header, given its definition, or the reverse."""
    return [
        card
        for file in deck.carded
        if _are_counterparts(path, file.path)
        for card in file.cards
        if card.declaration and card.declaration.name.rpartition("::")[2] == name
    ]


def _are_counterparts(*paths: str) -> bool:
    """Whether these are a header and a source of one name."""
    if len({PurePosixPath(path).name.partition(".")[0] for path in paths}) > 1:
        return False
    languages = list(map(language_for, paths))
    is_header = {path.endswith(e.header_endings) for path, e in zip(paths, languages, strict=True)}
    return len(is_header) == 2 and languages[0].family == languages[1].family


def _on_card(card: Card, own_prefix: str) -> Iterator[IdOccurrence]:
    if card.id:
        yield IdOccurrence(card.id, card.path, card.id_span, is_definition=True)
    for _, target in card.relations():
        if id := target.text.removeprefix(own_prefix):
            column = target.column + len(target.text) - len(id)
            yield IdOccurrence(id, card.path, Span.of(target.line, column, id))


def _in_json(deck: Deck, path: str) -> Iterator[tuple[str, Span]]:
    if path == REGISTRY_PATH:
        for record in deck.registry.records.values():
            yield record.id, record.id_span
            yield from ((id, record.document.span(trail)) for id, trail in record.targets)
    elif path == LEXICON_PATH:
        yield from deck.lexicon.places()
    elif path == deck.config.query_file:
        for document in json_lines(deck.text_of(path)):
            expected = document.value.get("expected") if isinstance(document.value, dict) else None
            for index, id in enumerate(expected if isinstance(expected, list) else ()):
                if isinstance(id, str):
                    yield id, document.span(("expected", index))
