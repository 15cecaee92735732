"""Analyse one file's text. The functions that parse run in a worker."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from cardinal.store.records import Analysis, Buffer
from cardinal.syntax.facts import Outline


class FileText(NamedTuple):
    path: str
    text: str


def analyse(source: FileText) -> Analysis:
    from cardinal.linking.facts import module_facts

    return _analyse(source, module_facts)[1]


def analyse_buffer(source: FileText) -> Buffer:
    from cardinal.linking.facts import buffer_facts

    return Buffer(*source, *_analyse(source, buffer_facts))


def analyse_as_text(source: FileText) -> Buffer:
    """For a file that defeats its grammar. Parses nothing, so it is safe in any process."""
    from cardinal.analysis.entries import analysis_of
    from cardinal.languages import language_of
    from cardinal.syntax.windows import plain_outline

    windows = plain_outline(source.text.split("\n"))
    return Buffer(*source, windows, analysis_of(*source, language_of(*source), windows))


def _analyse(source: FileText, link_facts: Callable[..., Any]) -> tuple[Outline, Analysis]:
    from cardinal.analysis.entries import analysis_of
    from cardinal.cards.locate import mentions_cards
    from cardinal.languages import language_of
    from cardinal.syntax.outline import outline
    from cardinal.syntax.parse import parse

    language = language_of(*source)
    parsed = parse(*source)
    found = outline(*source, parsed)
    cards = []
    # A card that a document quotes describes nothing.
    is_prose = source.path.endswith((".md", ".rst", ".txt")) and parsed is None
    if not is_prose and mentions_cards(source.text):
        from cardinal.cards.summary import summaries

        cards = summaries(*source, parsed, found)
    links = link_facts(*source, parsed, found)
    return found, analysis_of(*source, language, found, cards, links)
