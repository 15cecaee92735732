"""Which features the client wants. Each is on unless its `enabled` is false."""

from __future__ import annotations

from typing import Any, Literal

Feature = Literal[
    "hover",
    "codeLens",
    "cards",
    "removalWarnings",
    "references",
    "callHierarchy",
    "workspaceSymbols",
]


class Switches:
    def __init__(self) -> None:
        self._off: set[str] = set()

    def is_on(self, feature: Feature) -> bool:
        return feature not in self._off

    def update(self, settings: Any) -> None:
        """`settings` is `{feature: {enabled}}`, bare or under `cardinal`. The rest is kept."""
        if isinstance(settings, dict):
            settings = settings.get("cardinal", settings)
        for feature, values in settings.items() if isinstance(settings, dict) else ():
            if isinstance(values, dict) and "enabled" in values:
                (self._off.add if values["enabled"] is False else self._off.discard)(feature)
