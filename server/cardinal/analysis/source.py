"""Analyse one file's text. The functions that parse run in a worker."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from cardinal.store.records import Analysis, Buffer
from cardinal.syntax.facts import Outline
from cardinal.workspace.roles import Role, role_of


class FileText(NamedTuple):
    path: str
    text: str
    # The role that the workspace's settings give it, if they do.
    role: Role | None = None


def analyse(source: FileText) -> Analysis:
    from cardinal.linking.facts import facts_to_store

    return _analyse(source, facts_to_store)[1]


def analyse_buffer(source: FileText) -> Buffer:
    from cardinal.linking.facts import buffer_facts

    return Buffer(source.path, source.text, *_analyse(source, buffer_facts))


def analyse_as_text(source: FileText) -> Buffer:
    """For a file that defeats its grammar. Parses nothing, so it is safe in any process."""
    from cardinal.analysis.entries import analysis_of
    from cardinal.languages import language_of
    from cardinal.syntax.windows import plain_outline

    windows = plain_outline(source.text.split("\n"))
    path, text, role = source
    analysis = analysis_of(path, text, language_of(path, text), windows, chosen_role=role)
    return Buffer(path, text, windows, analysis)


def _analyse(source: FileText, link_facts: Callable[..., Any]) -> tuple[Outline, Analysis]:
    from cardinal.analysis.entries import analysis_of
    from cardinal.cards.locate import mentions_cards
    from cardinal.languages import is_prose, language_of
    from cardinal.syntax.links.facts import SourceFile
    from cardinal.syntax.outline import outline
    from cardinal.syntax.parse import parse

    path, text, role = source
    language = language_of(path, text)
    parsed = parse(path, text)
    found = outline(path, text, parsed)
    cards = []
    # A card that a document quotes describes nothing.
    if not is_prose(path) and mentions_cards(text):
        from cardinal.cards.summary import summaries

        cards = summaries(path, text, parsed, found)
    links = link_facts(SourceFile(path, text, parsed, found), role or role_of(path, text))
    return found, analysis_of(path, text, language, found, cards, links, role)
