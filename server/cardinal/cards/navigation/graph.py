"""The graph of cards: their relations, the imports between their files, and graph inputs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cardinal.cards.deck import Deck
from cardinal.cards.graph_inputs import GraphInput, InputDefinition, qualify
from cardinal.cards.model import Card
from cardinal.cards.registry import Resolution
from cardinal.cards.rules.repository import explain
from cardinal.cards.vocabulary import did_you_mean, nearest, quote
from cardinal.lazy import lazy

_IMPORT_CONFIDENCE = 0.85


class CardEdge(NamedTuple):
    # Node keys, as `repository/id`.
    source: str
    target: str
    kind: str
    confidence: float
    origin: Literal["source-card", "local-import", "generated-index"]
    # The file that states it.
    path: str

    def beyond(self, key: str) -> str:
        """The end that is not `key`."""
        return self.target if self.source == key else self.source


@dataclass(frozen=True, slots=True)
class CardNode:
    """A card, or something that only a relation or a graph input names."""

    key: str
    card: Card | None
    definitions: tuple[tuple[InputDefinition, GraphInput], ...]
    is_external: bool

    @property
    def name(self) -> str:
        return self.card.id if self.card else self.key


@dataclass(frozen=True, slots=True)
class CardLookup:
    """What an ID names. Without a `node`, `failure` says why."""

    id: str
    node: CardNode | None = None
    # Set when the registry led to the answer.
    resolution: Resolution | None = None
    # The node keys that the ID could mean.
    candidates: tuple[str, ...] = ()
    failure: str | None = None


class CardGraph:
    """`imports` maps a path to the paths that it imports. Without it, no edge is an import."""

    def __init__(self, deck: Deck, imports: Mapping[str, Sequence[str]] | None = None) -> None:
        self.deck = deck
        self.imports = imports or {}
        self._repository = deck.config.repository_id

    def key_of(self, id: str) -> str:
        """The node that `id` leads to, through any redirects."""
        local = id.removeprefix(f"{self._repository}/")
        end = self.deck.resolve(local)
        return qualify(end.id if end.state == "active" else local, self._repository)

    def node(self, key: str) -> CardNode:
        repository, _, id = key.partition("/")
        is_external = repository != self._repository
        card = None if is_external else self.deck.by_id.get(id)
        return CardNode(key, card, tuple(self._definitions.get(key, ())), is_external)

    @lazy
    def keys(self) -> list[str]:
        cards = (f"{self._repository}/{id}" for id in self.deck.by_id)
        return sorted({*cards, *self._definitions, *self._incident})

    def find(self, id: str) -> CardLookup:
        """A card's own ID wins, then a redirect, this repository's node, and any other's."""
        deck = self.deck
        if id in deck.by_id:
            return CardLookup(id, self.node(f"{self._repository}/{id}"))
        local = id.removeprefix(f"{self._repository}/")
        end = deck.resolve(local)
        if end.state == "ambiguous":
            return CardLookup(id, resolution=end, failure=explain(id, end))
        if end.via and end.id in deck.by_id and end.state == "active":
            return CardLookup(id, self.node(self.key_of(local)), end)
        found = tuple(key for key in self.keys if id in (key, key.partition("/")[2]))
        if (own := f"{self._repository}/{local}") in self._definitions:
            found = (own,)
        if len(found) > 1:
            failure = f"{quote(id)} is in several repositories. Name {' or '.join(found)}."
            return CardLookup(id, candidates=found, failure=failure)
        node = self.node(found[0]) if found else None
        # A dead relation makes a node, but does not make its ID exist.
        if node and (node.card or node.definitions or node.is_external):
            return CardLookup(id, node, candidates=found)
        near = nearest(local, deck.by_id) if end.state == "missing" else None
        advice = "Find one with `cardinal query`." if end.state == "missing" else ""
        advice += " For a task's context, use `cardinal ctx`." if " " in id.strip() else ""
        return CardLookup(id, failure=explain(local, end) + did_you_mean(near, advice))

    def edges_at(self, key: str) -> list[CardEdge]:
        """The edges into and out of a node, the surest first."""
        edges = {*self._incident.get(key, ()), *self._import_edges(key)}
        return sorted(edges, key=lambda edge: (-edge.confidence, edge.kind, edge.beyond(key), edge))

    @lazy
    def stated_edges(self) -> list[CardEdge]:
        """Every edge but the imports, which are many and made on demand."""
        edges = set()
        for id, card in self.deck.by_id.items():
            source = f"{self._repository}/{id}"
            for kind, _, target in (relation.partition(">") for relation in card.get("rel")):
                if kind and target:
                    edges.add(
                        CardEdge(source, self.key_of(target), kind, 1, "source-card", card.path)
                    )
        for given in self.deck.graph_inputs:
            for each in given.references:
                ends = self.key_of(each.source), self.key_of(each.target)
                edges.add(
                    CardEdge(*ends, each.kind, each.confidence, "generated-index", given.path)
                )
        return sorted(edges)

    def _import_edges(self, key: str) -> Iterator[CardEdge]:
        card = self.node(key).card
        if card is None:
            return
        for path in self.imports.get(card.path, ()):
            for other in self._keys_in(path) if path != card.path else ():
                yield CardEdge(key, other, "imports", _IMPORT_CONFIDENCE, "local-import", card.path)
        for path in self._importers.get(card.path, ()):
            for other in self._keys_in(path) if path != card.path else ():
                yield CardEdge(other, key, "imports", _IMPORT_CONFIDENCE, "local-import", path)

    def _keys_in(self, path: str) -> list[str]:
        return [f"{self._repository}/{card.id}" for card in self.deck.cards_in(path) if card.id]

    @lazy
    def _importers(self) -> dict[str, list[str]]:
        importers: dict[str, list[str]] = {}
        for path, imported in self.imports.items():
            for each in imported:
                importers.setdefault(each, []).append(path)
        return importers

    @lazy
    def _incident(self) -> dict[str, list[CardEdge]]:
        incident: dict[str, list[CardEdge]] = {}
        for edge in self.stated_edges:
            for key in (edge.source, edge.target):
                incident.setdefault(key, []).append(edge)
        return incident

    @lazy
    def _definitions(self) -> dict[str, list[tuple[InputDefinition, GraphInput]]]:
        definitions: dict[str, list[tuple[InputDefinition, GraphInput]]] = {}
        for given in self.deck.graph_inputs:
            for definition in given.definitions:
                definitions.setdefault(definition.key, []).append((definition, given))
        return definitions
