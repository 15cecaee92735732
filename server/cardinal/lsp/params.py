"""Read the params of a custom request, which arrive as unchecked JSON."""

from __future__ import annotations

from typing import Any

from lsprotocol import types

from cardinal.errors import UsageError


class Params:
    """An optional value may be absent or null."""

    def __init__(self, values: Any, prefix: str = "") -> None:
        if values is not None and not isinstance(values, dict):
            raise UsageError(f"`{prefix.rstrip('.') or 'params'}` must be an object.")
        self._values: dict[str, Any] = values or {}
        self._prefix = prefix

    def has(self, name: str) -> bool:
        return self._values.get(name) is not None

    def text(self, name: str) -> str:
        value = self._values.get(name)
        if not isinstance(value, str):
            raise self._wrong(name, "a string")
        return value

    def flag(self, name: str, default: bool = False) -> bool:
        value = self._values[name] if self.has(name) else default
        if not isinstance(value, bool):
            raise self._wrong(name, "true or false")
        return value

    def whole(self, name: str, least: int, most: int, default: int | None = None) -> int:
        value = self._values[name] if self.has(name) else default
        if type(value) is not int or not least <= value <= most:
            raise self._wrong(name, f"a whole number from {least} to {most}")
        return value

    def fraction(self, name: str) -> float | None:
        if not self.has(name):
            return None
        value = self._values[name]
        if type(value) not in (int, float) or not 0 <= value <= 1:
            raise self._wrong(name, "a number from 0 to 1")
        return float(value)

    def uri(self) -> str:
        return Params(self._values.get("textDocument"), "textDocument.").text("uri")

    def position(self) -> types.Position | None:
        if not self.has("position"):
            return None
        inner = Params(self._values["position"], "position.")
        return types.Position(*(inner.whole(name, 0, 2**31 - 1) for name in ("line", "character")))

    def _wrong(self, name: str, wanted: str) -> UsageError:
        found = f"not {self._values[name]!r:.60}" if self.has(name) else "and is missing"
        return UsageError(f"`{self._prefix}{name}` must be {wanted}, {found}.")
