"""Tell the author of a card that nothing reads its file, and how to change that."""

from __future__ import annotations

import posixpath

from cardinal.cards.deck import Deck
from cardinal.cards.findings import Finding, Fix
from cardinal.cards.globs import matches_glob
from cardinal.cards.locate import locate
from cardinal.cards.mentions import mentions_cards
from cardinal.cards.model import Edit, Span
from cardinal.cards.parser import parse_cards
from cardinal.cards.scaffold import with_listed
from cardinal.cards.sources import Selection
from cardinal.cards.vocabulary import CONFIG_PATH
from cardinal.languages import DOCS, language_for
from cardinal.workspace.paths import has_link


def unchecked_card(deck: Deck, path: str, text: str) -> Finding | None:
    """One hint, on the first card of an open file that the configuration leaves out."""
    if path in deck.files or path in deck.texts or not mentions_cards(text):
        return None
    cards = parse_cards(path, text, locate(path, text, use_tree=False))
    # A document that quotes a card has it in a code block, or in another style.
    is_document = language_for(path).family == DOCS
    card = next((card for card in cards if not is_document or card.opener == "<!--"), None)
    additions, fixes = _additions(deck, path), []
    if card is None:
        return None
    if has_link(deck.root, path):
        remedy = "It lies behind a symbolic link. Open the link's target instead."
    elif matches_glob(path, deck.config.excluded_globs):
        remedy = f"A glob under excludeFiles in {CONFIG_PATH} matches it. Narrow or remove that."
    elif additions:
        named = " and ".join(f'"{value}" to {key}' for key, value in additions.items())
        remedy = f"Add {named} in {CONFIG_PATH}, keeping the defaults."
        fixes.append(_config_fix(deck, f"Add {named}", additions))
    elif not posixpath.splitext(path)[1]:
        remedy = "Only files with an extension are scanned."
    else:
        return None  # It is scanned, and the scan has yet to see it.
    message = f"The cards in this file are not checked, and no ID leads here. {remedy}"
    return Finding(path, "CRD006", message, card.header, "info", fixes=tuple(fixes))


def _additions(deck: Deck, path: str) -> dict[str, str]:
    """What each list of the configuration lacks for the file to be scanned."""
    config, extension = deck.config, posixpath.splitext(path)[1].lower()
    if not extension:
        return {}
    additions = {} if extension in config.extensions else {"includeExtensions": extension}
    if not Selection(deck.root, config, config.source_roots).finds(path):
        folders = path.split("/")[:-1]
        excluded = [at for at, name in enumerate(folders) if name in config.excluded_folders]
        additions["sourceRoots"] = "/".join(folders[: max(excluded, default=0) + 1]) or path
    return additions


def _config_fix(deck: Deck, title: str, additions: dict[str, str]) -> Fix:
    before = after = deck.texts.get(CONFIG_PATH, "")
    for key, value in additions.items():
        after = with_listed(after, key, value)
    whole = Span(1, 0, before.count("\n") + 1, len(before.rpartition("\n")[2]))
    return Fix(title, (Edit(whole, after),), path=CONFIG_PATH)
