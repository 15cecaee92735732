"""Describe a JSON file once, to both validate it and publish its JSON Schema."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple, Protocol

from cardinal.cards.findings import Finding, Severity, replacement
from cardinal.cards.jsontext import JsonText, Trail
from cardinal.cards.vocabulary import did_you_mean, nearest, quote


class Fault(NamedTuple):
    trail: Trail
    # The rest of a sentence whose subject is the value.
    complaint: str
    is_key: bool = False
    suggestion: str | None = None


class JsonShape(Protocol):
    def faults(self, value: Any, trail: Trail) -> Iterator[Fault]: ...

    def schema(self) -> dict[str, Any]: ...


class Boolean:
    def faults(self, value: Any, trail: Trail) -> Iterator[Fault]:
        if not isinstance(value, bool):
            yield Fault(trail, "must be true or false.")

    def schema(self) -> dict[str, Any]:
        return {"type": "boolean"}


class Number(NamedTuple):
    minimum: int
    maximum: int | None = None
    is_whole: bool = True

    def faults(self, value: Any, trail: Trail) -> Iterator[Fault]:
        low, high = self.minimum, self.maximum
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        in_range = is_number and low <= value and (high is None or value <= high)
        if in_range and (not self.is_whole or isinstance(value, int) or value.is_integer()):
            return
        noun = "a whole number" if self.is_whole else "a number"
        wanted = f"{noun} of at least {low}" if high is None else f"{noun} from {low} to {high}"
        yield Fault(trail, f"must be {low if low == high else wanted}.")

    def schema(self) -> dict[str, Any]:
        limit = {} if self.maximum is None else {"maximum": self.maximum}
        return {"type": "integer" if self.is_whole else "number", "minimum": self.minimum, **limit}


class String(NamedTuple):
    """A string that is not blank. `pattern` must suit both Python and JSON Schema."""

    wanted: str = "a string that is not blank"
    pattern: str | None = None
    # A rule that no pattern states well.
    accepts: Callable[[str], bool] | None = None

    def faults(self, value: Any, trail: Trail) -> Iterator[Fault]:
        if not (
            isinstance(value, str)
            and value.strip()
            and (self.pattern is None or re.fullmatch(self.pattern, value))
            and (self.accepts is None or self.accepts(value))
        ):
            yield Fault(trail, f"must be {self.wanted}.")

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "pattern": f"^(?:{self.pattern})$" if self.pattern else r"\S"}


class Choice(NamedTuple):
    choices: Collection[str]

    def faults(self, value: Any, trail: Trail) -> Iterator[Fault]:
        if not isinstance(value, str) or value not in self.choices:
            near = nearest(value, self.choices) if isinstance(value, str) else None
            yield Fault(trail, f"must be one of {', '.join(self.choices)}.", suggestion=near)

    def schema(self) -> dict[str, Any]:
        return {"enum": list(self.choices)}


class Items(NamedTuple):
    """An array. Its strings must differ in more than letter case."""

    item: JsonShape
    may_be_empty: bool = True

    def faults(self, value: Any, trail: Trail) -> Iterator[Fault]:
        if not isinstance(value, list):
            yield Fault(trail, "must be an array.")
            return
        if not value and not self.may_be_empty:
            yield Fault(trail, "must have at least one entry.")
        seen = set()
        for index, item in enumerate(value):
            yield from self.item.faults(item, (*trail, index))
            if isinstance(item, str):
                folded = fold(item)
                if folded in seen:
                    yield Fault((*trail, index), f"repeats {quote(item)}. Remove it.")
                seen.add(folded)

    def schema(self) -> dict[str, Any]:
        least = {} if self.may_be_empty else {"minItems": 1}
        unique = {} if isinstance(self.item, Object) else {"uniqueItems": True}
        return {"type": "array", "items": self.item.schema(), **unique, **least}


class JsonKey(NamedTuple):
    shape: JsonShape
    description: str = ""
    default: Any = None
    is_required: bool = False
    # Whether `null` means the same as leaving the key out.
    takes_null: bool = False


class Object(NamedTuple):
    """An object with no keys but these."""

    keys: Mapping[str, JsonKey]

    def faults(self, value: Any, trail: Trail) -> Iterator[Fault]:
        if not isinstance(value, dict):
            yield Fault(trail, "must be an object.")
            return
        for name, item in value.items():
            if key := self.keys.get(name):
                if item is not None or not key.takes_null:
                    yield from key.shape.faults(item, (*trail, name))
                continue
            near = nearest_key(name, self.keys)
            allowed = "" if near else f" The keys here are {', '.join(self.keys)}."
            yield Fault((*trail, name), f"is not a known key.{allowed}", True, near)
        for name, key in self.keys.items():
            if key.is_required and name not in value:
                yield Fault(trail, f'needs the key "{name}".')

    def with_defaults(self, value: Mapping[str, Any]) -> dict[str, Any]:
        """A valid `value` completed key by key. Arrays are not merged."""
        return {
            name: key.shape.with_defaults(value.get(name, {}))
            if isinstance(key.shape, Object)
            else value.get(name, key.default)
            for name, key in self.keys.items()
        }

    def schema(self) -> dict[str, Any]:
        properties = {}
        for name, key in self.keys.items():
            default = {} if key.default is None else {"default": key.default}
            properties[name] = {"description": key.description, **key.shape.schema(), **default}
        required = [name for name, key in self.keys.items() if key.is_required]
        schema = {"type": "object", "additionalProperties": False, "properties": properties}
        return {**schema, "required": required} if required else schema


def fold(text: str) -> str:
    """The form in which two entries of a list count as one."""
    return unicodedata.normalize("NFKC", text).lower()


def is_safe_path(path: str) -> bool:
    """Whether `path` names something below the root, on every platform."""
    escapes = re.search(r"[\x00-\x1f\x7f-\x9f\\]|^(?:/|~/|[A-Za-z]:)|(?:^|/)\.\.(?:/|$)", path)
    return not escapes and path not in (".", "./")


SAFE_PATH = String('a path inside the repository, with "/" and without ".."', accepts=is_safe_path)
PATH_OR_ROOT = SAFE_PATH._replace(accepts=lambda path: path in (".", "./") or is_safe_path(path))
REPOSITORY_ID = String("up to 64 lower-case letters, digits and hyphens", "[a-z][a-z0-9-]{0,63}")
SHARE = Number(0, 1, is_whole=False)


def nearest_key(name: str, keys: Collection[str]) -> str | None:
    by_folded = {key.lower(): key for key in keys}
    return by_folded.get(nearest(name, by_folded) or "")


def to_finding(
    fault: Fault, document: JsonText, path: str, code: str, severity: Severity = "error"
) -> Finding:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault.trail)
    name = "".join(steps).removeprefix(".")
    subject = quote(name, 100) if name else "The top level"
    near = fault.suggestion and f'"{fault.suggestion}"'
    span = document.span(fault.trail, fault.is_key)
    message = f"{subject} {fault.complaint}{did_you_mean(near)}"
    return Finding(path, code, message, span, severity, fixes=replacement(span, near))
