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


def analyse(source: FileText, with_gists: bool = True) -> Analysis:
    from cardinal.linking.facts import facts_to_store

    return _analyse(source, facts_to_store, with_gists)[1]


def analyse_buffer(source: FileText) -> Buffer:
    from cardinal.linking.facts import buffer_facts

    return Buffer(source.path, source.text, *_analyse(source, buffer_facts, with_gists=True))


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
    outline, cards = (known, []) if known and not _may_have_cards(source) else _read(source)[1:]
    parts = parts_of(path, text, TokenLines(text), outline, cards)
    return gists_of(path, chosen or role_of(path, text), parts)


def _analyse(
    source: FileText, link_facts: Callable[..., Any], with_gists: bool
) -> tuple[Outline, Analysis]:
    from cardinal.analysis.entries import analysis_of
    from cardinal.languages import language_of
    from cardinal.syntax.links.facts import SourceFile

    path, text, chosen = source
    parsed, outline, cards = _read(source)
    role = chosen or role_of(path, text)
    return outline, analysis_of(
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


def _read(source: FileText) -> tuple[Parsed | None, Outline, list[CardSummary]]:
    from cardinal.syntax.outline import outline
    from cardinal.syntax.parse import parse

    path, text, _ = source
    parsed = parse(path, text)
    found = outline(path, text, parsed)
    if not _may_have_cards(source):
        return parsed, found, []
    from cardinal.cards.summary import summaries

    return parsed, found, summaries(path, text, parsed, found)


def _may_have_cards(source: FileText) -> bool:
    from cardinal.cards.locate import mentions_cards
    from cardinal.languages import is_prose

    # A card that a document quotes describes nothing.
    return mentions_cards(source.text) and not is_prose(source.path)
