"""Analyse one file's text. The functions that parse run in a worker."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from cardinal.store.records import Analysis, Buffer, Gist
from cardinal.syntax.facts import Outline
from cardinal.workspace.roles import Role, role_of

if TYPE_CHECKING:
    from cardinal.cards.summary import CardSummary
    from cardinal.syntax.tree import Parsed


class FileText(NamedTuple):
    path: str
    text: str
    # The role that the workspace's settings give it, if they do.
    role: Role | None = None


class _Read(NamedTuple):
    parsed: Parsed | None
    outline: Outline
    cards: list[CardSummary]


def analyse(source: FileText, with_gists: bool = True) -> Analysis:
    from cardinal.linking.facts import facts_to_store

    return _analyse(source, _read(source, with_bodies=False), facts_to_store, with_gists)


def analyse_buffer(source: FileText) -> Buffer:
    from cardinal.linking.facts import buffer_facts

    read = _read(source, with_bodies=True)
    analysis = _analyse(source, read, buffer_facts, with_gists=True)
    return Buffer(source.path, source.text, read.outline, analysis)


def analyse_as_text(source: FileText) -> Buffer:
    """For a file that defeats its grammar. Parses nothing, so it is safe in any process."""
    from cardinal.analysis.entries import analysis_of
    from cardinal.languages import language_of
    from cardinal.syntax.windows import plain_outline

    path, text, chosen = source
    windows, role = plain_outline(text.split("\n")), chosen or role_of(path, text)
    language = language_of(path, text)
    analysis = analysis_of(path, text, language, windows, role, role_is_chosen=bool(chosen))
    return Buffer(path, text, windows, analysis)


def gists_in(source: FileText, known: Outline | None) -> tuple[Gist, ...]:
    """Those that `analyse` gives. The text's outline, if it is `known`, mostly saves parsing."""
    from cardinal.analysis.gist import gists_of
    from cardinal.analysis.parts import parts_of
    from cardinal.words.terms import TokenLines

    path, text, chosen = source
    read = _Read(None, known, []) if known and not _may_have_cards(source) else _read(source, False)
    parts = parts_of(path, text, TokenLines(text), read.outline, read.cards)
    return gists_of(path, chosen or role_of(path, text), parts)


def _analyse(
    source: FileText, read: _Read, link_facts: Callable[..., Any], with_gists: bool
) -> Analysis:
    from cardinal.analysis.entries import analysis_of
    from cardinal.languages import language_of
    from cardinal.syntax.links.facts import SourceFile

    path, text, chosen = source
    parsed, outline, cards = read
    role = chosen or role_of(path, text)
    return analysis_of(
        path,
        text,
        language_of(path, text),
        outline,
        role,
        role_is_chosen=bool(chosen),
        cards=cards,
        links=link_facts(SourceFile(path, text, parsed, outline), role),
        with_gists=with_gists,
    )


def _read(source: FileText, with_bodies: bool) -> _Read:
    from cardinal.syntax.hollow import parse_hollow
    from cardinal.syntax.outline import outline
    from cardinal.syntax.parse import parse

    path, text, _ = source
    has_cards = _may_have_cards(source)
    hollow = None if with_bodies or has_cards else parse_hollow(path, text)
    parsed = hollow or parse(path, text)
    found = outline(path, text, parsed)
    if not has_cards:
        return _Read(parsed, found, [])
    from cardinal.cards.summary import summaries

    return _Read(parsed, found, summaries(path, text, parsed, found))


def _may_have_cards(source: FileText) -> bool:
    from cardinal.cards.mentions import mentions_cards
    from cardinal.languages import is_prose

    # A card that a document quotes describes nothing.
    return mentions_cards(source.text) and not is_prose(source.path)
