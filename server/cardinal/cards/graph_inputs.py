"""Graphs that other tools made, as `graph.indexFiles` names them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from cardinal.cards.findings import Finding
from cardinal.cards.jsontext import JsonText
from cardinal.cards.model import FILE_START
from cardinal.cards.shapes import (
    PATH_OR_ROOT,
    REPOSITORY_ID,
    SHARE,
    Fault,
    Items,
    JsonKey,
    JsonShape,
    Number,
    Object,
    String,
    to_finding,
)
from cardinal.cards.vocabulary import ID_PATTERN

_DEFAULT_CONFIDENCE = 0.8


def _required(shape: JsonShape) -> JsonKey:
    return JsonKey(shape, is_required=True)


_ANY_ID = _required(String("an ID, or repository/ID", rf"\s*(?:[a-z][a-z0-9-]*/)?{ID_PATTERN}\s*"))
_DEFINITION = Object(
    {
        "id": _ANY_ID,
        "symbol": _required(String()),
        "path": _required(PATH_OR_ROOT),
        "line": JsonKey(Number(1)),
        "kind": JsonKey(String()),
    }
)
_REFERENCE = Object(
    {
        "from": _ANY_ID,
        "to": _ANY_ID,
        "kind": _required(String("lower-case letters, digits and hyphens", "[a-z][a-z0-9-]*")),
        "path": JsonKey(PATH_OR_ROOT),
        "line": JsonKey(Number(1)),
        "confidence": JsonKey(SHARE, takes_null=True),
    }
)
_SHAPE = Object(
    {
        "schemaVersion": _required(Number(1, 1)),
        "repositoryId": _required(REPOSITORY_ID),
        "generator": JsonKey(String()),
        "definitions": _required(Items(_DEFINITION)),
        "references": _required(Items(_REFERENCE)),
    }
)


@dataclass(frozen=True, slots=True)
class InputDefinition:
    # IDs in this module are qualified, as `repository/id`.
    key: str
    symbol: str
    path: str
    line: int | None
    kind: str | None


@dataclass(frozen=True, slots=True)
class InputReference:
    source: str
    target: str
    kind: str
    confidence: float
    path: str | None
    line: int | None


@dataclass(frozen=True, slots=True)
class GraphInput:
    """One file's contents, or nothing but its first fault."""

    path: str
    generator: str | None = None
    definitions: tuple[InputDefinition, ...] = ()
    references: tuple[InputReference, ...] = ()
    fault: Finding | None = None


def qualify(id: str, repository: str) -> str:
    return id.strip() if "/" in id else f"{repository}/{id.strip()}"


def unusable_input(path: str, message: str) -> GraphInput:
    return GraphInput(path, fault=Finding(path, "LNV014", message, FILE_START))


def parse_graph_input(path: str, text: str) -> GraphInput:
    document = JsonText(text)
    if document.fault:
        return GraphInput(path, fault=Finding(path, "LNV014", *document.fault, anchor=FILE_START))
    top = document.value
    if fault := next(_SHAPE.faults(top, ()), None) or next(_repeats(top), None):
        finding = to_finding(fault, document, path, "LNV014")
        return GraphInput(path, fault=replace(finding, anchor=FILE_START))
    repository = top["repositoryId"]
    definitions = (
        InputDefinition(
            qualify(item["id"], repository),
            item["symbol"],
            item["path"],
            item.get("line"),
            item.get("kind"),
        )
        for item in top["definitions"]
    )
    references = (
        InputReference(
            qualify(item["from"], repository),
            qualify(item["to"], repository),
            item["kind"],
            _DEFAULT_CONFIDENCE if item.get("confidence") is None else item["confidence"],
            item.get("path"),
            item.get("line"),
        )
        for item in top["references"]
    )
    return GraphInput(path, top.get("generator"), tuple(definitions), tuple(references))


def _repeats(top: dict[str, Any]) -> Iterator[Fault]:
    seen = set()
    for index, definition in enumerate(top["definitions"]):
        key = qualify(definition["id"], top["repositoryId"])
        if key in seen:
            yield Fault(("definitions", index, "id"), f"defines {key} a second time.")
        seen.add(key)
