"""Look up, rank and catalog the cards on disk. Answers have llmnav's JSON shapes."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardinal.cards.loader import load_deck
from cardinal.cards.model import Card
from cardinal.cards.navigation import records
from cardinal.cards.navigation.graph import CardGraph
from cardinal.cards.sources import read_control_file
from cardinal.errors import UsageError
from cardinal.workspace.credentials import mask_credentials
from cardinal.workspace.settings import load_settings

if TYPE_CHECKING:
    from cardinal.cards.catalog import CatalogUpdate
    from cardinal.cards.navigation.evaluation import EvalQuery, Evaluation

Imports = Mapping[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class ShownCard:
    # The ID that the one asked for leads to, qualified if its card is not here.
    name: str | None
    card: Card | None
    # Why there is no `name`.
    failure: str | None
    text: str
    json: dict[str, Any]

    @property
    def fields(self) -> dict[str, Any]:
        """The card's scope, and its fields but for the ID."""
        fields = records.fields_json(self.card) if self.card else {}
        return {key: value for key, value in fields.items() if key != "id"}


@dataclass(frozen=True, slots=True)
class RankedCard:
    card: Card
    score: float
    reasons: tuple[str, ...]
    place: str
    json: dict[str, Any]


@dataclass(frozen=True, slots=True)
class EvalPlan:
    path: str
    queries: tuple[EvalQuery, ...]
    # A message for each faulty line.
    errors: tuple[str, ...]
    # What is expected and is neither a card nor a path. It would pass for poor ranking.
    unknown: tuple[str, ...]
    # The queries that expect a path, which only a search can answer.
    searches: tuple[str, ...]


class SavedCards:
    """One reading of the disk. With `imports`, from `Engine.imports`, those join the cards too."""

    def __init__(self, root: Path) -> None:
        self._deck = deck = load_deck(root)
        self.root = root
        self.config = deck.config
        self.count = len(deck.cards)
        self.can_use_imports = len(deck.carded) > 1

    def show(self, id: str) -> ShownCard:
        graph = CardGraph(self._deck)
        lookup = graph.find(id)
        node, json = lookup.node, _masked(records.lookup_json(lookup, graph))
        if node is None:
            return ShownCard(None, None, lookup.failure, "", json)
        return ShownCard(
            node.name, _masked(node.card), None, _masked(records.node_text(node)), json
        )

    def query(self, text: str, top: int, imports: Imports) -> list[RankedCard]:
        from cardinal.cards.navigation.query import CardRanker, match_json

        graph = CardGraph(self._deck, imports)
        return [
            RankedCard(
                _masked(m.card),
                m.score,
                m.reasons,
                records.place_text(m.card),
                _masked(match_json(m, graph)),
            )
            for m in CardRanker(graph).rank(text, top)
        ]

    def context(
        self, id: str, depth: int, budget: int, max_edges: int, imports: Imports
    ) -> dict[str, Any]:
        from cardinal.cards.navigation.context import build_context, context_json

        graph = CardGraph(self._deck, imports)
        json: dict[str, Any] = _masked(
            context_json(build_context(graph, id, depth, budget, max_edges))
        )
        return json

    def plan_evaluation(self, file: str | None) -> EvalPlan:
        from cardinal.cards.navigation.evaluation import is_known, is_path, parse_queries

        deck, path = self._deck, file or self.config.query_file
        text = read_control_file(self.root, path)
        if text is None and file:
            raise UsageError(f"{path} does not exist. Paths are relative to {self.root}.")
        queries, errors = parse_queries(path, text or "")
        expected = dict.fromkeys(each for query in queries for each in query.expected)
        unknown = (each for each in expected if not is_known(deck, each))
        searches = (q.text for q in queries if any(is_path(deck, each) for each in q.expected))
        return EvalPlan(path, tuple(queries), tuple(errors), tuple(unknown), tuple(searches))

    def evaluate(
        self, plan: EvalPlan, found: Mapping[str, Sequence[str]], top: int, imports: Imports
    ) -> Evaluation:
        """`found` has the best files for each of the plan's searches."""
        from cardinal.cards.navigation.evaluation import Evaluation, evaluate

        if plan.errors:
            return Evaluation((), 0, 0, 0, ok=False)
        return evaluate(CardGraph(self._deck, imports), plan.queries, found, top)

    def generate(self, write: bool) -> CatalogUpdate:
        from cardinal.cards.catalog import generate

        return generate(self._deck, write=write, disabled=load_settings(self.root).disabled_codes)

    def bundle(self, package: Mapping[str, str], modules: Collection[str] | None) -> dict[str, Any]:
        """A prompt's prefix that opens with the texts in `package`. None means every module."""
        from cardinal.cards.catalog import module_names, prompt_prefix

        known = module_names(self._deck)
        if unknown := [name for name in modules or () if name not in known]:
            choices = f"Choose from {', '.join(known)}." if known else "The cards here form none."
            raise UsageError(f"There is no module {unknown[0]}. {choices}")
        return {**prompt_prefix(self._deck, package, modules), "availableModules": known}


def _masked(value: Any) -> Any:
    """Cards are read as they are stored, for their fixes and catalogs, so answers are masked."""
    match value:
        case str():
            return mask_credentials(value, "code")
        case dict():
            return {key: _masked(each) for key, each in value.items()}
        case list() | tuple():
            return type(value)(map(_masked, value))
        case Card(declaration=attached):
            attached = attached and attached._replace(signature=_masked(attached.signature))
            return replace(value, values=_masked(dict(value.values)), declaration=attached)
    return value
