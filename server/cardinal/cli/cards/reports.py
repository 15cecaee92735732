"""A `Report` in each of llmnav's output formats."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import groupby
from typing import Any

from cardinal.engine import CODES, Finding, Report

FORMATS = ("text", "json", "github", "sarif", "editor")
_LSP_SEVERITIES = {"error": 1, "warning": 2, "info": 3}
_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def finding_line(finding: Finding) -> str:
    line, column, _, _ = finding.reported_span
    place = f"{finding.path}:{line}:{column + 1}"
    return f"{place} {finding.severity} {finding.code} {finding.reported_message}"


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
        message = _escape(finding.reported_message)
        lines.append(f"::{level} {place},title={finding.code}::{message}")
    return lines


def report_json(report: Report) -> dict[str, Any]:
    return {
        "ok": report.ok,
        "counts": report.counts,
        "cards": report.card_count,
        "diagnostics": [finding.to_json() for finding in report.findings],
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
                "message": finding.reported_message,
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
                "message": {"text": _without_links(finding.reported_message)},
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


def _by_path(report: Report) -> dict[str, list[Finding]]:
    groups = {path: list(group) for path, group in groupby(report.findings, lambda f: f.path)}
    # As JavaScript sorts, and so llmnav.
    return dict(
        sorted(groups.items(), key=lambda item: item[0].encode("utf-16-be", "surrogatepass"))
    )


def _position(lines: list[str], line: int, column: int) -> dict[str, int]:
    before = lines[line - 1][:column] if line <= len(lines) else ""
    return {"line": line - 1, "character": column + sum(ord(c) > 0xFFFF for c in before)}


def _without_links(text: str) -> str:
    """SARIF reads `[text](target)` as a link, even in a plain message."""
    return re.sub(r"[][\\]", r"\\\g<0>", text) if "](" in text else text


def _escape(text: str) -> str:
    return re.sub(r"[%\r\n:,]", lambda found: f"%{ord(found[0]):02X}", text)
