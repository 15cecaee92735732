"""Cards, nodes and edges in llmnav's JSON shapes and in its compact text."""

from __future__ import annotations

import hashlib
import json
import math
from typing import Any

from cardinal.cards.model import Card
from cardinal.cards.navigation.graph import CardEdge, CardGraph, CardLookup, CardNode
from cardinal.cards.vocabulary import KEYS, SCALAR_KEYS
from cardinal.languages import LANGUAGES, language_of

# Characters to a token, as llmnav counts them.
_ASCII_PER_TOKEN, _OTHERS_PER_TOKEN = 4, 1.8


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def estimate_tokens(text: str) -> int:
    plain = len(text.encode("ascii", "ignore"))
    return math.ceil(plain / _ASCII_PER_TOKEN + (len(text) - plain) / _OTHERS_PER_TOKEN)


def location_json(card: Card) -> dict[str, Any]:
    attached, language = card.declaration, language_of(card.path)
    language = LANGUAGES[language].family if LANGUAGES[language].is_embedded else language
    hidden = LANGUAGES[language].notation.hidden
    return {
        "path": card.path,
        "startLine": card.start_line,
        "endLine": card.end_line,
        "symbol": attached and attached.name,
        "kind": attached and attached.kind,
        "declarationLine": attached and attached.line,
        "signature": attached and attached.signature,
        "language": attached and language,
        "exported": attached and attached.exported,
        "visibility": attached and ("public" if attached.exported else hidden),
        "receiver": attached and attached.receiver,
    }


def fields_json(card: Card) -> dict[str, Any]:
    """The card's scope, and its fields that are not empty."""
    fields = {
        key: values[0] if key in SCALAR_KEYS else list(values)
        for key in KEYS
        if any(values := card.get(key))
    }
    return {**fields, "scope": card.scope}


def card_json(card: Card, graph: CardGraph) -> dict[str, Any]:
    fields, location, attached = fields_json(card), location_json(card), card.declaration
    body = graph.deck.text_of(card.path)
    if attached:
        body = "\n".join(body.split("\n")[attached.line - 1 : attached.end_line])
    hashes = {
        "semantic": digest(json.dumps(fields)),
        "structure": digest(json.dumps([card.path, attached and attached[:3]])),
        "body": digest(body),
    }
    imports = list(graph.imports.get(card.path, ()))
    return {**fields, "imports": imports, "boundaries": [], "hashes": hashes, "location": location}


def node_json(node: CardNode) -> dict[str, Any]:
    repository, _, id = node.key.partition("/")
    definitions = [
        {
            "symbol": each.symbol,
            "path": each.path,
            "line": each.line,
            "kind": each.kind,
            "provenance": {
                "type": "generated-index",
                "source": given.path,
                "generator": given.generator,
            },
        }
        for each, given in node.definitions
    ]
    return {
        "key": node.key,
        "repositoryId": repository,
        "semanticId": id,
        "role": node.card and node.card.role,
        "location": node.card and location_json(node.card),
        "definitions": definitions,
        "external": node.is_external,
        "unresolved": not (node.card or definitions),
    }


def edge_id(edge: CardEdge) -> str:
    return digest(json.dumps(edge))


def edge_json(edge: CardEdge) -> dict[str, Any]:
    return {
        "id": edge_id(edge),
        "from": edge.source,
        "to": edge.target,
        "kind": edge.kind,
        "confidence": edge.confidence,
        "provenance": {"type": edge.origin, "source": edge.path},
    }


def lookup_json(lookup: CardLookup, graph: CardGraph) -> dict[str, Any]:
    node, end = lookup.node, lookup.resolution
    resolved: dict[str, Any] | None = None
    if end:
        resolved = {"id": end.id, "state": end.state, "chain": [*end.via, end.id]}
        if end.candidates:
            resolved["candidates"] = list(end.candidates)
    elif lookup.candidates or not node:
        resolved = {
            "state": "resolved" if node else "ambiguous" if lookup.candidates else "missing",
            "id": node.key if node else lookup.id,
            "candidates": list(lookup.candidates),
            "node": node and node_json(node),
        }
    return {
        "card": card_json(node.card, graph) if node and node.card else None,
        "node": node_json(node) if node and not node.card else None,
        "resolvedFrom": resolved,
    }


def place_text(card: Card) -> str:
    attached = card.declaration
    if attached:
        return f"{card.path}#{attached.name}:{attached.line}"
    return f"{card.path}:{card.start_line}"


def meaning_text(card: Card) -> str:
    """What the card says, without anything that changes when code moves."""
    lines = [f"@{card.id}"]
    for key in ("role", "owns", "excludes", "invariant", "effect", "risk", "rel"):
        values = card.get(key) if key == "invariant" else [", ".join(card.get(key))]
        lines += [f"{key} {value}" for value in values if value]
    return "\n".join(lines)


def node_text(node: CardNode) -> str:
    if card := node.card:
        signature = [f"sig {card.declaration.signature}"] if card.declaration else []
        return "\n".join([meaning_text(card), f"loc {place_text(card)}", *signature])
    lines = [f"@{node.key}", *(["external true"] if node.is_external else [])]
    for each, _ in node.definitions:
        line, kind = f":{each.line}" if each.line else "", f" kind={each.kind}" if each.kind else ""
        lines.append(f"def {each.symbol} {each.path}{line}{kind}")
    return "\n".join(lines if node.definitions else [*lines, "unresolved true"])


def edge_text(edge: CardEdge) -> str:
    label = f"{edge.kind} confidence={edge.confidence:.2f} provenance={edge.origin}"
    return f"graph {edge.source} -[{label}]-> {edge.target}"
