"""The findings of `cardinal check --docs`, the only part of `check` that needs the index."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from cardinal.cards.findings import Finding, Severity
from cardinal.cards.model import Span
from cardinal.cards.sources import is_within, requested_paths
from cardinal.cli.reading import read
from cardinal.engine import Engine
from cardinal.graph.doc_check import DocProblem, check_docs

_CODES: dict[str, tuple[str, Severity]] = {
    "missing-path": ("CRD102", "warning"),
    "missing-definition": ("CRD103", "warning"),
    "wrong-parameter": ("CRD104", "warning"),
    "undocumented": ("CRD105", "info"),
}


def doc_findings(root: Path, paths: Sequence[str]) -> list[Finding]:
    def problems(engine: Engine) -> list[DocProblem]:
        with engine.snapshot() as snapshot:
            return check_docs(snapshot.db, engine.root)

    tops = requested_paths(root, paths) or (".",)
    findings = []
    for path, line, column, length, fault, message in read(root, "links", problems):
        if any(is_within(path, top) for top in tops):
            code, severity = _CODES[fault]
            span = Span(line, column, line, column + length)
            findings.append(Finding(path, code, message, span, severity))
    return findings
