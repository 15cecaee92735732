"""The questions of the card commands that only the index can answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardinal.cards.findings import Finding, Severity
from cardinal.cards.loader import load_deck
from cardinal.cards.model import Span
from cardinal.cards.navigation.audit import Audit, AuditFacts, audit
from cardinal.cards.navigation.stakes import count_fixes, count_writes
from cardinal.cards.sources import is_within, requested_paths
from cardinal.engine import gaps
from cardinal.results import Result
from cardinal.store import listings
from cardinal.syntax.links.keys import ROUTE
from cardinal.workspace.settings import load_settings

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot

_TYPE_KINDS = ("class", "interface", "struct", "enum", "trait", "type", "module")
_DOC_CODES: dict[str, tuple[str, Severity]] = {
    "missing-path": ("CRD102", "warning"),
    "missing-definition": ("CRD103", "warning"),
    "wrong-parameter": ("CRD104", "warning"),
    "undocumented": ("CRD105", "info"),
}


@dataclass(frozen=True, slots=True)
class FileImports(Result):
    # For every linked source file, the files that it names directly.
    by_path: Mapping[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class CardAudit(Result):
    repository_id: str
    audit: Audit


@dataclass(frozen=True, slots=True)
class DocFindings(Result):
    findings: tuple[Finding, ...]


def imports(snapshot: Snapshot) -> FileImports:
    # Imports are in before the uses are, so most of the linking leaves no gap.
    status = snapshot.status
    is_behind = status.stalled or status.pending_files or status.awaits_imports
    missing = gaps.of_index(status) if is_behind else ()
    return FileImports(snapshot.graph.imports(), gaps=missing)


def audit_cards(snapshot: Snapshot) -> CardAudit:
    deck, fixes = load_deck(snapshot.root), count_fixes(snapshot.root)
    graph, names = snapshot.graph, listings.definition_names(snapshot.db)
    routes = Counter((each.holder or each.key).path for each in graph.keys(ROUTE))
    facts = {}
    for path, stats in graph.file_stats(deck.files.keys() & listings.paths(snapshot.db)).items():
        defined, role = names.get(path, []), graph.role(path)
        text = snapshot.text(path) if role == "source" else None
        facts[path] = AuditFacts(
            dependents=stats.dependents or 0,
            is_core=stats.is_core,
            definitions=len(defined),
            public_definitions=sum(is_public for *_, is_public in defined),
            # A type is mostly named as its file is, and would count twice.
            names=tuple(name for name, kind, _ in defined if kind not in _TYPE_KINDS),
            routes=routes[path],
            writes=count_writes(text or ""),
            fixes=fixes[path],
            role=role,
        )
    return CardAudit(deck.config.repository_id, audit(deck, facts), gaps=gaps.of_graph(snapshot))


def check_docs(snapshot: Snapshot, paths: Sequence[str]) -> DocFindings:
    from cardinal.graph.doc_check import check_docs

    root = snapshot.root
    tops, disabled = requested_paths(root, paths) or (".",), load_settings(root).disabled_codes
    findings = []
    for path, line, column, length, fault, message in check_docs(snapshot.db, root):
        code, severity = _DOC_CODES[fault]
        if code not in disabled and any(is_within(path, top) for top in tops):
            span = Span(line, column, line, column + length)
            findings.append(Finding(path, code, message, span, severity))
    return DocFindings(tuple(findings), gaps=gaps.of_graph(snapshot))
