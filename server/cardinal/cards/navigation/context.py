"""A card with its neighbours, as text that fits a token budget."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from cardinal.cards.navigation.graph import CardEdge, CardGraph
from cardinal.cards.navigation.records import edge_id, edge_text, estimate_tokens, node_text
from cardinal.errors import CardinalError


@dataclass(frozen=True, slots=True)
class CardContext:
    id: str
    # The limits that applied, after clamping.
    depth: int
    budget: int
    max_edges: int
    included: tuple[str, ...]
    edges: tuple[CardEdge, ...]
    text: str


def build_context(
    graph: CardGraph, id: str, depth: int = 1, budget: int = 2500, max_edges: int = 24
) -> CardContext:
    """Walk outwards from `id` in both directions. Cards come before edges in the budget."""
    depth, max_edges = max(0, min(depth, 8)), max(0, min(max_edges, 1000))
    budget = max(128, min(budget, 100_000))
    lookup = graph.find(id)
    if lookup.node is None:
        raise CardinalError(lookup.failure)
    root = lookup.node
    keys, edges = _walk(graph, root.key, depth, max_edges)

    text = _cut(f"llmnav-context/1 root={root.name} depth={depth}\n{node_text(root)}", budget)
    included = {root.key: root.name}
    for node in map(graph.node, keys[1:]):
        longer = f"{text}\n\n{node_text(node)}"
        if estimate_tokens(longer) > budget:
            break
        text, included[node.key] = longer, node.name
    shown: list[CardEdge] = []
    for edge in edges:
        if edge.source in included and edge.target in included:
            longer = text + ("\n" if shown else "\n\n") + edge_text(edge)
            if estimate_tokens(longer) > budget:
                break
            text = longer
            shown.append(edge)
    return CardContext(root.name, depth, budget, max_edges, (*included.values(),), (*shown,), text)


def context_json(context: CardContext) -> dict[str, Any]:
    return {
        "id": context.id,
        "depth": context.depth,
        "budget": context.budget,
        "maxEdges": context.max_edges,
        "included": context.included,
        "includedEdges": [edge_id(edge) for edge in context.edges],
        "text": context.text,
    }


def _walk(
    graph: CardGraph, root: str, depth: int, max_edges: int
) -> tuple[list[str], list[CardEdge]]:
    queue, depths = [root], {root: 0}
    edges: dict[CardEdge, None] = {}
    for key in queue:
        for edge in graph.edges_at(key) if depths[key] < depth else ():
            if len(edges) == max_edges:
                return queue, list(edges)
            edges[edge] = None
            other = edge.beyond(key)
            if other not in depths:
                depths[other] = depths[key] + 1
                queue.append(other)
    return queue, list(edges)


def _cut(text: str, budget: int) -> str:
    """The root card is always there, if need be without its end."""
    shown = text
    while estimate_tokens(shown) > budget:
        text = text[: len(text) * 9 // 10]
        shown = f"{text}…"
    return shown
