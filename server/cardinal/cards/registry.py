"""`.llmnav/ids.jsonl`: every ID that the repository has had, and what became of it."""

from __future__ import annotations

import json
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeGuard

from cardinal.cards.findings import Finding, replacement
from cardinal.cards.jsontext import JsonText, Trail, json_lines
from cardinal.cards.model import FILE_START, Span
from cardinal.cards.vocabulary import ID, ID_ADVICE, REGISTRY_PATH, did_you_mean, nearest, quote
from cardinal.lazy import lazy

STATES = ("active", "redirect", "replaced", "retired")
_KEYS = ("id", "state", "to", "by")


class Registration(NamedTuple):
    id: str
    # As written, so possibly none of `STATES`.
    state: str
    # Each `to` or `by` value, with its trail in `document`.
    targets: tuple[tuple[str, Trail], ...]
    document: JsonText

    @property
    def id_span(self) -> Span:
        return self.document.span(("id",))


@dataclass(frozen=True, slots=True)
class Resolution:
    """Where an ID leads. `id` is the end of its trail of redirects."""

    state: Literal["active", "ambiguous", "retired", "cycle", "missing"]
    id: str
    # The successors of an ambiguous ID.
    candidates: tuple[str, ...] = ()
    # The IDs that were passed on the way to `id`.
    via: tuple[str, ...] = ()


class Registry:
    def __init__(self, text: str = "") -> None:
        self.text = text
        self.records: dict[str, Registration] = {}
        # Faults that the file has by itself, whatever the cards say.
        self.faults: list[Finding] = []
        for document in json_lines(text):
            self._read(document)

    def resolve(self, id: str, card_ids: Container[str]) -> Resolution:
        seen: dict[str, None] = {}
        while (record := self.records.get(id)) and record.state != "active":
            successors = tuple(target for target, _ in record.targets)
            if id in seen:
                return Resolution("cycle", id, (), tuple(seen))
            if len(successors) != 1:
                return Resolution(
                    "ambiguous" if successors else "retired", id, successors, tuple(seen)
                )
            seen[id] = None
            id = successors[0]
        return Resolution("active" if record or id in card_ids else "missing", id, (), tuple(seen))

    @lazy
    def cyclic(self) -> list[Registration]:
        """The records from which some trail of successors never ends."""
        waiting = {
            id: {target for target, _ in record.targets if target in self.records}
            for id, record in self.records.items()
            if record.targets
        }
        sources: dict[str, list[str]] = {}
        for id, targets in waiting.items():
            for target in targets:
                sources.setdefault(target, []).append(id)
        ended = [id for id in self.records if not waiting.get(id)]
        for id in ended:
            for source in sources.get(id, ()):
                waiting[source].discard(id)
                if not waiting[source]:
                    ended.append(source)
        return [self.records[id] for id, targets in waiting.items() if targets]

    def _read(self, document: JsonText) -> None:
        value = document.value
        if document.fault:
            self.faults.append(registry_fault(*document.fault))
            return
        if not isinstance(value, dict):
            message = 'Each line must be an object, such as {"id":"a.b","state":"active"}.'
            self.faults.append(registry_fault(message, document.span()))
            return
        for key in value:
            if key not in _KEYS:
                near = nearest(key, _KEYS)
                hint = did_you_mean(near, "The keys are id, state, to and by.")
                message = f"{quote(key)} is not a registry key.{hint}"
                self.faults.append(registry_fault(message, document.span((key,), True), near))
        id = value.get("id")
        if not _is_id(id):
            message = f'This record needs a valid "id". {ID_ADVICE}'
            self.faults.append(registry_fault(message, document.span(("id",))))
            return
        if id in self.records:
            first = self.records[id].id_span.line
            message = f"{id} is already registered on line {first}. Keep one record."
            self.faults.append(registry_fault(message, document.span(("id",))))
        self.faults.extend(_state_faults(value, document))
        self.records[id] = Registration(id, str(value.get("state")), _targets(value), document)


def registry_fault(message: str, span: Span, suggestion: str | None = None) -> Finding:
    fixes = replacement(span, suggestion and f'"{suggestion}"')
    return Finding(REGISTRY_PATH, "LNV002", message, span, anchor=FILE_START, fixes=fixes)


def record_line(id: str, state: str = "active", **more: str) -> str:
    return json.dumps({"id": id, "state": state, **more}, separators=(",", ":"))


def _is_id(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and ID.fullmatch(value) is not None


def _targets(value: dict[str, Any]) -> tuple[tuple[str, Trail], ...]:
    state, to, by = value.get("state"), value.get("to"), value.get("by")
    if state == "redirect" and to:
        return ((str(to), ("to",)),)
    if state == "replaced" and isinstance(by, list):
        return tuple((str(target), ("by", index)) for index, target in enumerate(by) if target)
    return ()


def _state_faults(value: dict[str, Any], document: JsonText) -> Iterator[Finding]:
    id, state = value["id"], value.get("state")
    if state not in STATES:
        near = nearest(state, STATES) if isinstance(state, str) else None
        message = f'The "state" of {id} must be one of {", ".join(STATES)}.{did_you_mean(near)}'
        yield registry_fault(message, document.span(("state",)), near)
        return
    needed = {"redirect": "to", "replaced": "by"}.get(state)
    if extra := next((key for key in ("to", "by") if key in value and key != needed), None):
        message = f'{id} is in state "{state}", which takes no "{extra}". Remove it.'
        yield registry_fault(message, document.span((extra,), True))
    if needed == "to" and not _is_id(value.get("to")):
        yield registry_fault(f'The redirect {id} needs an ID in "to".', document.span(("to",)))
    if needed == "by":
        successors = value.get("by")
        if not isinstance(successors, list) or not successors:
            message = f'{id} is replaced, so "by" must be an array of at least one ID.'
            yield registry_fault(message, document.span(("by",)))
            return
        for index, successor in enumerate(successors):
            span = document.span(("by", index))
            if not _is_id(successor):
                yield registry_fault(f"A successor of {id} is not an ID. {ID_ADVICE}", span)
            elif successor in successors[:index]:
                yield registry_fault(f"{id} lists {successor} twice. Remove one.", span)
