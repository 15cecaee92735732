"""A `Report` in each of llmnav's output formats."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import groupby
from typing import Any

from cardinal.cards.check import Report
from cardinal.cards.findings import CODES, Finding
from cardinal.cards.sources import in_code_unit_order

FORMATS = ("text", "json", "github", "sarif", "editor")
_LSP_SEVERITIES = {"error": 1, "warning": 2, "info": 3}
_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def finding_line(finding: Finding) -> str:
    line, column, _, _ = finding.reported_span
    return f"{finding.path}:{line}:{column + 1} {finding.severity} {finding.code} {_text(finding)}"


def finding_json(finding: Finding) -> dict[str, Any]:
    line, column, _, _ = finding.reported_span
    return {
        "severity": finding.severity,
        "code": finding.code,
        "message": _text(finding),
        "file": finding.path,
        "line": line,
        "column": column + 1,
    }


def text_lines(report: Report) -> list[str]:
    counts = report.counts
    total = (
        f"{counts['error']} error(s), {counts['warning']} warning(s), {report.card_count} card(s)"
    )
    return [*map(finding_line, report.findings), total]


def github_lines(report: Report) -> list[str]:
    lines = []
    for finding in report.findings:
        level = "notice" if finding.severity == "info" else finding.severity
        line, column, _, _ = finding.reported_span
        place = f"file={_escape(finding.path)},line={line},col={column + 1}"
        lines.append(f"::{level} {place},title={finding.code}::{_escape(_text(finding))}")
    return lines


def report_json(report: Report) -> dict[str, Any]:
    return {
        "ok": report.ok,
        "counts": report.counts,
        "cards": report.card_count,
        "diagnostics": [finding_json(finding) for finding in report.findings],
    }


def editor_json(report: Report, text_of: Callable[[str], str]) -> dict[str, Any]:
    """Ranges are 0-based and count UTF-16 units, so `text_of` must give each file's text."""
    documents = []
    for path, findings in _by_path(report).items():
        lines = text_of(path).split("\n")
        diagnostics = [
            {
                "range": {
                    "start": _position(lines, *finding.reported_span[:2]),
                    "end": _position(lines, *finding.reported_span[2:]),
                },
                "severity": _LSP_SEVERITIES[finding.severity],
                "level": finding.severity,
                "code": finding.code,
                "source": "llmnav",
                "message": _text(finding),
            }
            for finding in findings
        ]
        documents.append({"path": path, "diagnostics": diagnostics})
    head = {"schemaVersion": 1, "source": "llmnav", "coordinateBase": 0}
    return {**head, "counts": report.counts, "cards": report.card_count, "documents": documents}


def sarif_json(report: Report, version: str) -> dict[str, Any]:
    from urllib.parse import quote

    results, rules = [], {}
    for finding in (item for group in _by_path(report).values() for item in group):
        code = finding.code
        level = "note" if finding.severity == "info" else finding.severity
        line, column, end_line, end_column = finding.reported_span
        region = {"startLine": line, "startColumn": column + 1}
        if (end_line, end_column) > (line, column):
            region |= {"endLine": end_line, "endColumn": end_column + 1}
        uri = quote(finding.path, safe="/!'()*", errors="surrogateescape")
        place = {"artifactLocation": {"uri": uri}, "region": region}
        results.append(
            {
                "ruleId": code,
                "level": level,
                "message": {"text": _without_links(_text(finding))},
                "locations": [{"physicalLocation": place}],
            }
        )
        rules[code] = {
            "id": code,
            "name": code,
            "shortDescription": {"text": CODES.get(code, finding.message)},
            "defaultConfiguration": {"level": level},
        }
    listed = [rules[code] for code in sorted(rules)]
    driver = {"name": "Cardinal", "semanticVersion": version, "rules": listed}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _text(finding: Finding) -> str:
    """The message, with the offending line if the finding is reported on another."""
    is_elsewhere = finding.reported_span.line != finding.span.line
    return f"{finding.message} (line {finding.span.line})" if is_elsewhere else finding.message


def _by_path(report: Report) -> dict[str, list[Finding]]:
    groups = {path: list(group) for path, group in groupby(report.findings, lambda f: f.path)}
    return {path: groups[path] for path in in_code_unit_order(groups)}


def _position(lines: list[str], line: int, column: int) -> dict[str, int]:
    before = lines[line - 1][:column] if line <= len(lines) else ""
    return {"line": line - 1, "character": column + sum(ord(c) > 0xFFFF for c in before)}


def _without_links(text: str) -> str:
    """SARIF reads `[text](target)` as a link, even in a plain message."""
    return re.sub(r"[][\\]", r"\\\g<0>", text) if "](" in text else text


def _escape(text: str) -> str:
    return re.sub(r"[%\r\n:,]", lambda found: f"%{ord(found[0]):02X}", text)
