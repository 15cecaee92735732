"""Rank the files that most deserve a file or module card, by what a mistake would endanger."""

from __future__ import annotations

import math
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from cardinal.cards.deck import Deck
from cardinal.cards.navigation.stakes import TOPICS, count_topics, topics_of
from cardinal.languages import language_for
from cardinal.workspace.roles import role_of

Priority = Literal["high", "medium", "low"]
PRIORITIES: tuple[Priority, ...] = ("high", "medium", "low")

_ENTRY_POINT = re.compile(r"(?:^|/)(?:(?:__main__|main|Main|Program)\.\w+|lib\.rs)$")
_LARGE_BYTES = 20_000
_MEDIUM_SCORE = 20
_HIGH_SCORE = 50


@dataclass(frozen=True, slots=True)
class AuditFacts:
    """What the index and git know about a file."""

    dependents: int = 0
    is_core: bool = False
    definitions: int = 0
    public_definitions: int = 0
    # Of its functions and values.
    names: tuple[str, ...] = ()
    routes: int = 0
    writes: int = 0
    fixes: int = 0
    # Without one, its path decides.
    role: str = ""


@dataclass(frozen=True, slots=True)
class AuditCandidate:
    path: str
    priority: Priority
    score: int
    reasons: tuple[str, ...]
    facts: AuditFacts
    is_entry_point: bool
    is_large: bool


@dataclass(frozen=True, slots=True)
class Disposition:
    """A configured reason why a file needs no card. It is stale if it suppresses nothing."""

    path: str
    reason: str
    stale_because: Literal["file-not-scanned", "already-carded", "not-a-candidate"] | None


@dataclass(frozen=True, slots=True)
class Audit:
    file_count: int
    carded_count: int
    candidates: tuple[AuditCandidate, ...]
    dispositions: tuple[Disposition, ...]

    def reaches(self, priority: str) -> bool:
        """Whether any candidate has that priority or a higher one."""
        levels = PRIORITIES[: PRIORITIES.index(priority) + 1] if priority in PRIORITIES else ()
        return any(candidate.priority in levels for candidate in self.candidates)


def audit(deck: Deck, facts: Mapping[str, AuditFacts]) -> Audit:
    """Judge the scanned files that `facts` covers. The others are ignored by git or the index."""
    carded = {card.path for card in deck.cards if card.scope != "symbol"}
    # In Go a folder is the module, so one module card covers it and one file stands for it.
    packages = {_unit(card.path) for card in deck.cards if card.scope == "module"}
    carded |= {path for path in deck.files if _unit(path) in packages}
    ranked = sorted(
        (
            candidate
            for path, file in deck.files.items()
            if path in facts and path not in carded
            if (candidate := _judge(path, file.size, facts[path]))
        ),
        key=lambda each: (-each.score, each.path),
    )
    by_unit = {_unit(candidate.path): candidate for candidate in reversed(ranked)}

    dispositions = []
    for path, reason in sorted(deck.config.dispositions.items()):
        if path not in deck.files:
            dispositions.append(Disposition(path, reason, "file-not-scanned"))
        elif path in carded:
            dispositions.append(Disposition(path, reason, "already-carded"))
        else:
            is_used = by_unit.pop(_unit(path), None) is not None
            dispositions.append(Disposition(path, reason, None if is_used else "not-a-candidate"))
    candidates = tuple(each for each in ranked if by_unit.get(_unit(each.path)) is each)
    return Audit(len(deck.files), len(carded), candidates, tuple(dispositions))


def _unit(path: str) -> str:
    return f"{posixpath.dirname(path)}/" if language_for(path).has_folder_modules else path


def _judge(path: str, size: int, facts: AuditFacts) -> AuditCandidate | None:
    is_header = path.endswith(language_for(path).header_endings)
    if (facts.role or role_of(path)) != "source" or (is_header and not facts.dependents):
        return None
    is_entry_point, is_large = bool(_ENTRY_POINT.search(path)), size >= _LARGE_BYTES
    # A file that only passes names on has nothing of its own to describe, however many use it.
    if not (facts.definitions or facts.routes or is_entry_point):
        return None
    named, in_path = count_topics(facts.names), topics_of(path)
    topics = {
        topic: 20 * (topic in in_path) + (min(10 + 10 * named[topic], 40) if named[topic] else 0)
        for topic in TOPICS
    }
    points = {
        **topics,
        "entrypoint": _MEDIUM_SCORE * is_entry_point,
        f"routes:{facts.routes}": min(10 + facts.routes, 20) if facts.routes else 0,
        f"data-writes:{facts.writes}": min(5 + 3 * facts.writes, 20) if facts.writes else 0,
        f"fixes:{facts.fixes}": min(3 * facts.fixes, 24) if facts.fixes > 1 else 0,
        "core-module": 10 * facts.is_core,
        # The hundredth user of a logger adds little to what a mistake in it would endanger.
        f"imported-by:{facts.dependents}": min(round(6 * math.log2(1 + facts.dependents)), 25),
        f"exported-declarations:{facts.public_definitions}": min(facts.public_definitions // 4, 5),
        "large-source": 5 * is_large,
    }
    score = sum(points.values())
    if not score:
        return None
    priority: Priority = (
        "high" if score >= _HIGH_SCORE else "medium" if score >= _MEDIUM_SCORE else "low"
    )
    reasons = ("missing-module-card", *(reason for reason, earned in points.items() if earned))
    return AuditCandidate(path, priority, score, reasons, facts, is_entry_point, is_large)
