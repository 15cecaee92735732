"""A repository's cards at one moment."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from cardinal.cards.config import Config
from cardinal.cards.findings import Finding
from cardinal.cards.graph_inputs import GraphInput
from cardinal.cards.lexicon import Lexicon
from cardinal.cards.locate import CardLayout, with_lf
from cardinal.cards.model import Card
from cardinal.cards.parser import parse_cards
from cardinal.cards.registry import Registry, Resolution
from cardinal.cards.rules.file import file_findings
from cardinal.cards.rules.near_misses import near_miss
from cardinal.cards.vocabulary import CONFIG_PATH, CROSS_REPO, normalize
from cardinal.lazy import lazy


@dataclass(frozen=True, slots=True)
class CardFile:
    """One scanned file, with what the repository's rules need from it worked out once."""

    path: str
    size: int
    # As stored, with its own line ends. Empty if the file never mentions a card.
    text: str = ""
    cards: tuple[Card, ...] = ()
    findings: tuple[Finding, ...] = ()
    # Why the file is beyond the limits of `check`, if it is.
    refusal: str | None = None
    # The IDs that are not empty, each with its card.
    ids: tuple[tuple[str, Card], ...] = ()
    # What its relations name in this repository.
    targets: frozenset[str] = frozenset()
    # Normalised search phrases, once for each card that has them.
    phrases: tuple[str, ...] = ()
    card_bytes: int = 0

    @classmethod
    def of(cls, path: str, size: int, text: str, layout: CardLayout, config: Config) -> CardFile:
        cards = parse_cards(path, text, layout)
        plain = with_lf(text)
        findings = file_findings(path, plain, cards, config)
        findings += [near_miss(path, plain, offset) for offset in layout.near_misses]
        ids = tuple((id, card) for card in cards if (id := card.id))
        relations = (relation.partition(">") for card in cards for relation in card.get("rel"))
        return cls(
            path,
            size,
            text,
            cards,
            tuple(findings),
            ids=ids,
            targets=frozenset(to for kind, arrow, to in relations if arrow and kind != CROSS_REPO),
            phrases=tuple(p for _, card in ids for p in set(map(normalize, card.get("search")))),
            card_bytes=sum(card.size for card in cards),
        )


@dataclass(frozen=True)
class Deck:
    """Get one from `loader.load_deck` or a `loader.Loader`. It never changes."""

    root: Path
    config: Config
    # Every scanned file, in the order that decides between two cards with one ID.
    files: Mapping[str, CardFile]
    # The hand-kept files that exist, by path, with LF line ends.
    texts: Mapping[str, str]
    registry: Registry
    lexicon: Lexicon
    graph_inputs: tuple[GraphInput, ...]

    @lazy
    def cards(self) -> tuple[Card, ...]:
        """Every card, valid or not."""
        return tuple(chain.from_iterable(file.cards for file in self.carded))

    @lazy
    def by_id(self) -> Mapping[str, Card]:
        """The first card with each ID."""
        pairs = list(chain.from_iterable(file.ids for file in self.carded))
        return dict(reversed(pairs))

    @lazy
    def taken_ids(self) -> frozenset[str]:
        """What a card cannot be given: the IDs of the others, and those that have ended."""
        ended = (id for id, record in self.registry.records.items() if record.state != "active")
        return frozenset({*self.by_id, *ended})

    @lazy
    def carded(self) -> tuple[CardFile, ...]:
        """The files that have cards, which may be few among very many."""
        return tuple(file for file in self.files.values() if file.cards)

    @property
    def is_in_use(self) -> bool:
        """Whether the repository has taken cards up. If not, an editor must not bring them up."""
        return bool(self.carded) or CONFIG_PATH in self.texts

    def cards_in(self, path: str) -> tuple[Card, ...]:
        return self.files[path].cards if path in self.files else ()

    def text_of(self, path: str) -> str:
        """The text, with LF line ends, of a file with cards or a hand-kept file."""
        return with_lf(self.files[path].text) if path in self.files else self.texts.get(path, "")

    def uses_crlf(self, path: str) -> bool:
        return path in self.files and "\r\n" in self.files[path].text

    def resolve(self, id: str) -> Resolution:
        """Follow the registry's redirects and replacements."""
        return self.registry.resolve(id, self.by_id)
