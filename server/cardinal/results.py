"""What every answer has in common: a list of the reasons why it may be incomplete."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

GapKind = Literal[
    "indexing",
    "stalled",
    "vectors_pending",
    "unsupported",
    "link_failed",
    "unfollowed",
    "cut_short",
]
# Whether an empty list means "none", or only "none found yet" or "cannot tell".
Coverage = Literal["complete", "indexing", "unsupported"]

# These close by themselves once the indexer gets on with its work.
_PASSING = ("indexing", "stalled", "vectors_pending")


@dataclass(frozen=True, slots=True)
class Gap:
    kind: GapKind
    # Whole sentences that every interface shows as they are.
    message: str

    @property
    def is_passing(self) -> bool:
        return self.kind in _PASSING

    def to_json(self) -> dict[str, str]:
        return {"kind": self.kind, "message": self.message}


@dataclass(frozen=True, slots=True)
class Result:
    """An empty list in a result means "none" only if the result has no gaps."""

    gaps: tuple[Gap, ...] = field(default=(), kw_only=True)

    @property
    def known(self) -> bool:
        return not self.gaps

    @property
    def coverage(self) -> Coverage:
        if not self.gaps:
            return "complete"
        return "indexing" if all(gap.is_passing for gap in self.gaps) else "unsupported"

    @property
    def notes(self) -> list[str]:
        return [gap.message for gap in self.gaps]

    @property
    def reason(self) -> str | None:
        return " ".join(self.notes) or None

    def gaps_json(self) -> list[dict[str, str]]:
        return [gap.to_json() for gap in self.gaps]
