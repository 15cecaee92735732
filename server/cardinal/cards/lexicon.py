"""`.llmnav/lexicon.json`: the team's own phrases for its cards."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from pathlib import Path

from cardinal.cards.findings import Finding, replacement
from cardinal.cards.jsontext import JsonText, Trail
from cardinal.cards.model import Span
from cardinal.cards.shapes import Fault, nearest_key, to_finding
from cardinal.cards.vocabulary import LEXICON_PATH, did_you_mean, nearest, normalize, quote
from cardinal.workspace.text import decode

# Scripts that are written without spaces, or join particles to words, have no word edges to keep.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W_{_UNSPACED}]"


class Lexicon:
    """The usable aliases of a lexicon, however faulty the rest of it is."""

    def __init__(self, text: str = "") -> None:
        self._document = JsonText(text if text.strip() else "{}")
        top = self._document.value
        aliases = top.get("aliases") if isinstance(top, dict) else None
        self._entries: list[tuple[str, str, Trail]] = []
        for phrase, value in aliases.items() if isinstance(aliases, dict) else ():
            is_list = isinstance(value, list)
            for index, target in enumerate(value if is_list else [value]):
                trail = ("aliases", phrase, index) if is_list else ("aliases", phrase)
                if isinstance(target, str) and phrase.strip():
                    self._entries.append((normalize(phrase), target, trail))

    def matches(self, query: str) -> list[tuple[str, str]]:
        """Each alias whose phrase stands in `query` as whole words, with a target."""
        query = normalize(query)
        return [
            (phrase, target)
            for phrase, target, _ in self._entries
            if phrase in query and re.search(_whole_words(phrase), query)
        ]

    def places(self) -> list[tuple[str, Span]]:
        """Each target, with the span of its JSON string."""
        return [(target, self._document.span(trail)) for _, target, trail in self._entries]

    def findings(
        self, ids: Collection[str], leads_to_card: Callable[[str], bool]
    ) -> Iterator[Finding]:
        document = self._document
        if document.fault:
            yield Finding(LEXICON_PATH, "CRD002", *document.fault, severity="warning")
            return
        for fault in self._faults():
            yield to_finding(fault, document, LEXICON_PATH, "CRD002", "warning")
        for phrase, target, trail in self._entries:
            if not leads_to_card(target):
                message = f"The alias {quote(phrase)} names {quote(target)}, which no card has."
                near, span = nearest(target, ids), document.span(trail)
                message, fixes = (
                    message + did_you_mean(near),
                    replacement(span, near and f'"{near}"'),
                )
                yield Finding(LEXICON_PATH, "CRD003", message, span, "warning", fixes=fixes)

    def _faults(self) -> Iterator[Fault]:
        top = self._document.value
        if not isinstance(top, dict):
            yield Fault((), 'must be an object with "version" and "aliases".')
            return
        for key in sorted(top.keys() - {"version", "aliases", "$schema"}):
            yield Fault(
                (key,), "is not a known key.", True, nearest_key(key, ("version", "aliases"))
            )
        if top.get("version", 1) != 1:
            yield Fault(("version",), "must be 1.")
        aliases = top.get("aliases", {})
        if not isinstance(aliases, dict):
            yield Fault(("aliases",), "must be an object that maps phrases to IDs.")
            return
        for phrase, value in aliases.items():
            targets = value if isinstance(value, list) else [value]
            if not phrase.strip():
                yield Fault(("aliases", phrase), "is a blank phrase. Remove it.", True)
            elif not targets or not all(isinstance(target, str) for target in targets):
                yield Fault(("aliases", phrase), "must be an ID or an array of IDs.")


def alias_targets(root: Path, query: str) -> list[str]:
    """The card IDs that the lexicon gives for `query`. A missing or broken lexicon gives none."""
    file = root / LEXICON_PATH
    try:
        status = file.stat()
        if not file.is_file():
            return []
        lexicon = _load(file, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
    except OSError:
        return []
    return list(dict.fromkeys(target for _, target in lexicon.matches(query)))


@lru_cache(maxsize=16)
def _load(file: Path, *_version: int) -> Lexicon:
    return Lexicon(decode(file.read_bytes()) or "")


def _whole_words(phrase: str) -> str:
    before = rf"(?<!{_LETTER})" if re.match(_LETTER, phrase[0]) else ""
    # A plural is still the same phrase.
    after = rf"(?:e?s)?(?!{_LETTER})" if re.match(_LETTER, phrase[-1]) else ""
    return before + re.escape(phrase) + after
