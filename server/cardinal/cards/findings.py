"""What the rules report, and the codes that they report it under."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from cardinal.cards.model import Edit, Span

Severity = Literal["error", "warning", "info"]

# llmnav gives a refused configuration no code, and a `CRD` code could be switched off.
CONFIG = "CONFIG"
CODES = {
    CONFIG: "The configuration is refused",
    "LNV001": "A required key or card is missing",
    "LNV002": "An ID is malformed, taken or wrongly registered",
    "LNV003": "A card records something that goes stale",
    "LNV004": "A relation restates the code's structure",
    "LNV005": "A key or value is not allowed",
    "LNV006": "A role is too long or vague",
    "LNV007": "Search phrases do not single the card out",
    "LNV008": "A relation leads nowhere",
    "LNV010": "A card is not in canonical form",
    "LNV011": "A card is malformed or unattached",
    "LNV012": "A registered ID has no card",
    "LNV013": "Cards are too large",
    "LNV014": "A graph input cannot be used",
    "CRD001": "A comment is almost a card",
    "CRD002": "The lexicon is malformed",
    "CRD003": "An alias leads nowhere",
    "CRD004": "A file could not be checked",
    "CRD005": "A contract's signature changed",
    "CRD006": "A card is in a file that is not checked",
    "CRD007": "The code under a card has changed",
    "CRD102": "A document names a path that is gone",
    "CRD103": "A document names a definition that is gone",
    "CRD104": "A doc comment names the wrong parameter",
    "CRD105": "A public definition has no doc comment",
}
# A new field without its value, or the role of a new card.
_BLANK = re.compile(r"\A\n\W*[a-z]+=(?:[a-z-]+>)?\Z|\n\W*role=")


@dataclass(frozen=True, slots=True)
class Fix:
    """Edits to the finding's own file, or else to `path`, which may not exist yet."""

    title: str
    edits: tuple[Edit, ...]
    # The ID that it gives a card. One file cannot tell whether that is free.
    new_id: str = ""
    path: str | None = None

    @property
    def blank_line(self) -> int | None:
        """Once it is applied, the line that ends in a value for the user to fill in or confirm."""
        span, text = self.edits[0]
        found = _BLANK.search(text) if span[:2] == span[2:] else None
        return found and span.line + text.count("\n", 0, found.end())


@dataclass(frozen=True, slots=True)
class Finding:
    path: str
    code: str
    message: str
    # The offending text.
    span: Span
    severity: Severity = "error"
    # Where `check` reports it, if llmnav names another line than the offending one.
    anchor: Span | None = None
    # llmnav reports one mistake under several rules. `check` keeps those echoes and the editor
    # drops them; the editor also marks both ends of a clash, where `check` marks one.
    only_in: Literal["check", "editor"] | None = None
    fixes: tuple[Fix, ...] = ()
    # The other end of a clash, as a path and a span.
    related: tuple[tuple[str, Span], ...] = ()

    @property
    def reported_span(self) -> Span:
        anchor = self.anchor
        return anchor if anchor and anchor.line != self.span.line else self.span

    @property
    def reported_message(self) -> str:
        """With the offending line, if the finding is reported on another."""
        is_elsewhere = self.reported_span.line != self.span.line
        return f"{self.message} (line {self.span.line})" if is_elsewhere else self.message

    def to_json(self) -> dict[str, Any]:
        """In llmnav's shape."""
        line, column, _, _ = self.reported_span
        return {
            "severity": self.severity,
            "code": self.code,
            "message": self.reported_message,
            "file": self.path,
            "line": line,
            "column": column + 1,
        }


def echo(finding: Finding) -> Finding:
    """Mark a finding as following from another, which the editor shows alone."""
    return replace(finding, only_in="check")


def replacement(span: Span, text: str | None) -> tuple[Fix, ...]:
    """A fix that takes a suggested word, if there is one."""
    return (Fix(f"Change to {text}", (Edit(span, text),)),) if text else ()
