"""The cards that a change bears on, beyond those on the changed code, and the tests they name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from cardinal.engine.queries.cards import placed
from cardinal.engine.queries.downstream import Downstream
from cardinal.graph.answers import AffectedTest
from cardinal.store.listings import PlacedCard

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot

# A test that only a related card names need not run the change, so it is not among the likely ones.
_RELATED_TEST_CONFIDENCE = 0.3


@dataclass(frozen=True, slots=True)
class RelatedCard:
    card: PlacedCard
    # A removed card has the place that it once had, and only the invariants and risks now gone.
    reason: Literal["removed", "relation", "dependent"]
    # The reason as a phrase, which every interface shows as it is.
    why: str


@dataclass(frozen=True, slots=True)
class AffectedCards:
    related: tuple[RelatedCard, ...] = ()
    # What the `test>` relations name: those of the changed code's cards, then the others'.
    tests: tuple[AffectedTest, ...] = ()

    def with_tests(self, found: Sequence[AffectedTest]) -> tuple[AffectedTest, ...]:
        """`found`, with the tests that only a card knows of, or is surer of."""
        by_path = {test.path: test for test in found}
        for test in self.tests:
            known = by_path.get(test.path)
            if known is None or (test.is_likely and not known.is_likely):
                by_path[test.path] = test
        return tuple(sorted(by_path.values(), key=lambda test: -test.confidence))


def affected_cards(
    snapshot: Snapshot,
    own: Sequence[PlacedCard],
    downstream: Downstream,
    former_texts: Mapping[str, str] | None = None,
) -> AffectedCards:
    """`own` are the cards on the changed code. `former_texts` has its files as they once were."""
    cards = placed.all_cards(snapshot)
    former = [c for item in (former_texts or {}).items() for c in _cards_of(snapshot, *item)]
    if not cards and not former:
        return AffectedCards()
    ids = _Ids(snapshot, cards)
    related = {each.card: each for each in _removed(former, ids)}
    for each in (*_by_relation(own, cards, ids), *_dependents(cards, downstream)):
        if each.card not in own:
            related.setdefault(each.card, each)
    tests = [*_tests(own, ids, 1.0), *_tests(related, ids, _RELATED_TEST_CONFIDENCE)]
    return AffectedCards(tuple(related.values()), tuple(tests))


class _Ids:
    """Finds a card by its ID, or by one that the registry redirects to it."""

    def __init__(self, snapshot: Snapshot, cards: Sequence[PlacedCard]) -> None:
        from cardinal.cards.registry import Registry
        from cardinal.cards.vocabulary import REGISTRY_PATH

        self._registry = Registry(snapshot.view.text(REGISTRY_PATH) or "")
        self._cards = {card.id: card for card in reversed(cards)}

    def card(self, id: str) -> PlacedCard | None:
        return self._cards.get(id) or self._cards.get(self._registry.resolve(id, self._cards).id)

    def relations(self, card: PlacedCard) -> Iterator[tuple[str, PlacedCard]]:
        for kind, _, id in (relation.partition(">") for relation in card.relations):
            if (target := self.card(id)) and target.id != card.id:
                yield kind, target


def _cards_of(snapshot: Snapshot, path: str, text: str) -> list[PlacedCard]:
    from cardinal.cards.mentions import mentions_cards
    from cardinal.cards.summary import summaries
    from cardinal.syntax.facts import Outline

    # The lexer is enough, since what they were attached to does not matter.
    found = summaries(path, text, None, Outline()) if mentions_cards(text) else []
    return placed.checked(
        snapshot,
        (
            PlacedCard(
                *(path, each.start_line, each.end_line, each.id, each.role, each.invariants),
                *(each.risks, "", range(0), each.relations, each.scope),
            )
            for each in found
        ),
    )


def _removed(former: Iterable[PlacedCard], ids: _Ids) -> Iterator[RelatedCard]:
    """A guard and its invariant are often deleted together, which a reviewer should hear of."""
    for card in former:
        present = ids.card(card.id)
        if present is None:
            yield RelatedCard(card, "removed", "the card was removed")
            continue
        invariants = tuple(each for each in card.invariants if each not in present.invariants)
        risks = tuple(each for each in card.risks if each and each not in present.risks)
        if invariants or risks:
            left = replace(present, invariants=invariants, risks=risks)
            yield RelatedCard(left, "removed", "removed from the card, or reworded")


def _by_relation(
    own: Sequence[PlacedCard], cards: Sequence[PlacedCard], ids: _Ids
) -> Iterator[RelatedCard]:
    for card in own:
        for kind, target in ids.relations(card):
            if kind != "test":
                yield RelatedCard(target, "relation", f"named by {card.id} as {kind}")
    changed = set(own)
    for card in cards:
        for kind, target in ids.relations(card):
            if target in changed:
                yield RelatedCard(card, "relation", f"names {target.id} as {kind}")


def _dependents(cards: Sequence[PlacedCard], downstream: Downstream) -> list[RelatedCard]:
    """The cards with an invariant or a risk whose code depends on the change, nearest first."""
    distances = {
        card: distance
        for card in cards
        if (card.invariants or card.risks)
        and (distance := downstream.distance(card.path, card.covers))
    }
    return [
        RelatedCard(card, "dependent", f"depends on {cause}" + f", {n} steps away" * (n > 1))
        for card, (n, cause) in sorted(distances.items(), key=lambda item: item[1].steps)
    ]


def _tests(cards: Iterable[PlacedCard], ids: _Ids, confidence: float) -> Iterator[AffectedTest]:
    for card in cards:
        for kind, test in ids.relations(card):
            if kind == "test":
                yield AffectedTest(test.path, confidence, "card", test.owner)
