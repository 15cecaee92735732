"""Which definition holds each line of a file."""

from __future__ import annotations

from collections.abc import Iterable


class Owners:
    def __init__(self, spans: Iterable[tuple[str, int, int, str]], is_shipped: bool = True) -> None:
        """Take each definition's qualified name, lead line, end line and kind, parents first."""
        self._by_line: list[str] = []
        # The lines of tests that stand among shipped code.
        self.test_lines: set[int] = set()
        for name, lead_line, end_line, kind in spans:
            self._by_line += [""] * (end_line + 1 - len(self._by_line))
            self._by_line[lead_line : end_line + 1] = [name] * (end_line + 1 - lead_line)
            if kind == "test" and is_shipped:
                self.test_lines.update(range(lead_line, end_line + 1))

    def at(self, line: int) -> str:
        """The innermost definition around `line`, or "" at the top level."""
        return self._by_line[line] if line < len(self._by_line) else ""
