"""Rank cards by their own words, with llmnav's weights and with stemming."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from cardinal.cards.model import Card
from cardinal.cards.navigation.graph import CardGraph
from cardinal.cards.navigation.records import card_json, location_json
from cardinal.cards.vocabulary import normalize
from cardinal.errors import UsageError
from cardinal.words.stop_words import ENGLISH
from cardinal.words.terms import stem, terms_of, words_of

_KEY_WEIGHTS = {
    "id": 12,
    "search": 10,
    "role": 8,
    "owns": 7,
    "invariant": 6,
    "effect": 5,
    "risk": 4,
    "excludes": 2,
}
_NAME_WEIGHT, _PATH_WEIGHT, _SIGNATURE_WEIGHT = 5, 3, 3
_WHOLE_ID, _ALIAS, _PART_OF_ID, _PHRASE = 1000, 500, 100, 40
# What another form of a word is worth. Queries written for llmnav rely on the exact one.
_OTHER_FORM = 0.25
# One or two letters are part of too many IDs to say anything.
_SHORTEST_PART = 3
_PHRASE_KEYS = ("search", "role", "owns", "invariant")
# The best hits pass this share of their score to each neighbour, and less against an edge.
_SEEDS, _PASSED_ON, _AGAINST_EDGE = 3, 0.08, 0.6
_MAX_RESULTS, _MAX_REASONS = 100, 6


@dataclass(frozen=True, slots=True)
class CardMatch:
    card: Card
    score: float
    reasons: tuple[str, ...]


class _Scores:
    def __init__(self) -> None:
        self.points: dict[str, float] = defaultdict(float)
        self.reasons: dict[str, dict[str, None]] = defaultdict(dict)

    def add(self, id: str, points: float, reason: str) -> None:
        self.points[id] += points
        self.reasons[id][reason] = None

    def best(self, count: int) -> list[str]:
        return sorted(self.points, key=lambda id: (-self.points[id], id))[:count]


class CardRanker:
    """Reads every card once, and then answers any number of queries."""

    def __init__(self, graph: CardGraph) -> None:
        self._graph = graph
        self._deck = graph.deck
        # For each word, its weighted count on each card that has it.
        self._postings: dict[str, dict[str, int]] = defaultdict(dict)
        for id, card in self._deck.by_id.items():
            for text, weight in _weighted_texts(card):
                for word in words_of(text):
                    counts = self._postings[word]
                    counts[id] = counts.get(id, 0) + weight
        self._forms: dict[str, list[str]] = defaultdict(list)
        for word in self._postings:
            self._forms[stem(word)].append(word)

    def rank(self, query: str, top: int = 5) -> list[CardMatch]:
        """The best cards. `top` is clamped to 1..100."""
        if not query.strip():
            raise UsageError("The query is empty. Say what the code does, or give a card's ID.")
        scores = _Scores()
        self._score_names(query, scores)
        self._score_words(query, scores)
        self._score_neighbours(scores)
        return [
            CardMatch(
                self._deck.by_id[id],
                round(scores.points[id], 3),
                tuple(scores.reasons[id])[:_MAX_REASONS],
            )
            for id in scores.best(max(1, min(top, _MAX_RESULTS)))
        ]

    def _score_names(self, query: str, scores: _Scores) -> None:
        deck, text = self._deck, normalize(query)
        exact = text if text in deck.by_id else deck.resolve(text).id
        for id in deck.by_id:
            if id == exact:
                scores.add(id, _WHOLE_ID, "exact semantic ID")
            elif text in id and len(text) >= _SHORTEST_PART:
                scores.add(id, _PART_OF_ID, "semantic ID phrase")
        lifted = set()
        for phrase, target in deck.lexicon.matches(query):
            id = target if target in deck.by_id else deck.resolve(target).id
            if id in deck.by_id:
                scores.add(id, 0 if id in lifted else _ALIAS, f'alias="{phrase}"')
                lifted.add(id)

    def _score_words(self, query: str, scores: _Scores) -> None:
        words = words_of(query)
        telling = [word for word in words if word not in ENGLISH] or words
        for word in dict.fromkeys(telling):
            forms = self._forms.get(stem(word), [])
            holders = {id for form in forms for id in self._postings[form]}
            for form in forms:
                counts = self._postings[form]
                share, among = (1, len(counts)) if form == word else (_OTHER_FORM, len(holders))
                rarity = math.log(1 + (len(self._deck.by_id) + 1) / (among + 1))
                for id, count in counts.items():
                    scores.add(id, share * count * rarity, f"token={word}")
        phrase = f" {' '.join(terms_of(query))} "
        for id in list(scores.points):
            card = self._deck.by_id[id]
            texts = (text for key in _PHRASE_KEYS for text in card.get(key))
            if any(phrase in f" {' '.join(terms_of(text))} " for text in texts):
                scores.add(id, _PHRASE, "exact phrase")

    def _score_neighbours(self, scores: _Scores) -> None:
        """One hop, and one share for each neighbour however many edges join the two."""
        graph = self._graph
        for seed, points in [(id, scores.points[id]) for id in scores.best(_SEEDS)]:
            key = graph.key_of(seed)
            shares: dict[str, tuple[float, str]] = {}
            for edge in graph.edges_at(key):
                is_out = edge.source == key
                other = graph.node(edge.beyond(key)).card
                share = _PASSED_ON * edge.confidence * (1 if is_out else _AGAINST_EDGE)
                if other and other.id != seed and share > shares.get(other.id, (0,))[0]:
                    direction = "out" if is_out else "in"
                    shares[other.id] = share, f"graph-{direction}:{edge.kind}@{edge.confidence:.2f}"
            for id, (share, reason) in shares.items():
                scores.add(id, points * share, reason)


def match_json(match: CardMatch, graph: CardGraph) -> dict[str, Any]:
    card = match.card
    head = {"id": card.id, "score": match.score, "reasons": match.reasons, "role": card.role}
    return {**head, "location": location_json(card), "card": card_json(card, graph)}


def _weighted_texts(card: Card) -> list[tuple[str, int]]:
    texts = [(" ".join(card.get(key)), weight) for key, weight in _KEY_WEIGHTS.items()]
    texts.append((card.path, _PATH_WEIGHT))
    if attached := card.declaration:
        texts += [(attached.name, _NAME_WEIGHT), (attached.signature, _SIGNATURE_WEIGHT)]
    return texts
