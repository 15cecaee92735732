# llmnav/1 module
# id=cards.check
# role=Report every card fault on the lines and under the codes that llmnav uses.
# excludes=the search index|the embedding model
# search=lint cards|validate comments
# invariant=Named paths are judged against the whole repository.
# rel=workflow>cards.load
# rel=mirror>lsp.cards.session
# stability=contract
# /llmnav
"""Check a repository's cards. This needs no index, model or indexer."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardinal.cards.config import ConfigError
from cardinal.cards.deck import Deck
from cardinal.cards.findings import Finding
from cardinal.cards.loader import load_deck
from cardinal.cards.rules.repository import findings_of
from cardinal.cards.sources import is_within, requested_paths
from cardinal.errors import CardinalError


@dataclass(frozen=True, slots=True)
class Report:
    """Findings in the order of their paths and reported places."""

    findings: tuple[Finding, ...]
    card_count: int

    @classmethod
    def of(cls, findings: Iterable[Finding], card_count: int) -> Report:
        return cls(tuple(sorted(findings, key=_order)), card_count)

    @property
    def ok(self) -> bool:
        return not any(finding.severity == "error" for finding in self.findings)

    @property
    def counts(self) -> dict[str, int]:
        severities = [finding.severity for finding in self.findings]
        return {severity: severities.count(severity) for severity in ("error", "warning", "info")}


def check(root: Path, paths: Sequence[str] = (), disabled: Collection[str] = ()) -> Report:
    """Check the cards on disk, or those below `paths` against all the others.

    A refused configuration is reported as findings. `disabled` holds `CRD` codes.
    """
    wanted = requested_paths(root, paths)
    try:
        return check_deck(load_deck(root, wanted), wanted, disabled)
    except ConfigError as error:
        return Report.of(error.findings, 0)


def check_deck(deck: Deck, paths: Sequence[str] = (), disabled: Collection[str] = ()) -> Report:
    """As `check`, for a deck that is already loaded. `paths` are root-relative."""
    chosen = {path for path in deck.files if not paths or any(is_within(path, p) for p in paths)}
    if refusals := [refusal for path in sorted(chosen) if (refusal := deck.files[path].refusal)]:
        raise CardinalError("\n".join(refusals))
    findings = (
        finding
        for finding in findings_of(deck, disabled=disabled)
        if finding.path in chosen or finding.path not in deck.files
    )
    return Report.of(findings, sum(len(deck.files[path].cards) for path in chosen))


def _order(finding: Finding) -> tuple[object, ...]:
    # English collation, as far as paths need it: punctuation, digits, then letters of either case.
    path = finding.path.lower().translate(_COLLATION), finding.path.swapcase()
    return *path, finding.reported_span[:2], finding.code, finding.message


_COLLATION = {ord(mark): rank for rank, mark in enumerate(" _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$")}
