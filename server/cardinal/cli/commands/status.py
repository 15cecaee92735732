"""`cardinal status`"""

from __future__ import annotations

import argparse
import math
from typing import Any

from cardinal.cli.output import plain, print_json, warn
from cardinal.cli.reading import read
from cardinal.engine import Engine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has only the common ones."""


def run(args: argparse.Namespace) -> int:
    with Engine(args.root) as engine:
        running = engine.running_status()
    # Someone who asks during a long scan wants to see its progress, not to wait for its end.
    patience = 0 if running and running.pending_files else math.inf
    report = read(engine.root, "text", _report, patience=patience)
    if args.json:
        print_json(report)
        return 0
    for label, value in _rows(report):
        print(f"{label:13}{plain(value)}")
    for gap in report["gaps"]:
        # The rows above show the others.
        if gap["kind"] == "link_failed":
            warn(gap["message"])
    return 0


def _report(engine: Engine) -> dict[str, Any]:
    found = engine.overview()
    status, imports = found.status, found.imports
    return {
        "root": str(engine.root),
        "state": status.state,
        "reason": status.reason,
        "message": status.message,
        "paused": status.paused,
        "model": engine.user.model.name if engine.user.model else None,
        "files": status.files,
        "skipped": found.skipped,
        "failures": status.failures,
        "definitions": status.definitions,
        "vectors": status.vectors,
        "pending_files": status.pending_files,
        "pending_links": status.pending_links,
        "pending_vectors": status.pending_vectors,
        "imports": imports.total,
        "unresolved_imports": imports.unresolved,
        "unresolved_share": round(imports.unresolved_share, 4),
        "core_modules": found.core_modules,
        "index_folder": str(found.folder),
        "index_bytes": found.size_bytes,
        "gaps": found.gaps_json(),
    }


def _rows(report: dict[str, Any]) -> list[tuple[str, str]]:
    def amount(done: str, **others: str) -> str:
        extra = [f"{report[key]:,} {words}" for key, words in others.items() if report[key]]
        return ", ".join([f"{report[done]:,}", *extra])

    notes = ["paused" if report["paused"] else None, report["reason"], report["message"]]
    files = amount(
        "files",
        pending_files="to read",
        pending_links="to link",
        skipped="skipped",
        failures="as plain text",
    )
    return [
        ("Root", report["root"]),
        ("State", ". ".join([report["state"], *filter(None, notes)])),
        ("Files", files),
        ("Definitions", amount("definitions")),
        ("Vectors", amount("vectors", pending_vectors="to embed")),
        ("Model", report["model"] or "none"),
        ("Imports", f"{report['imports']:,}, {report['unresolved_share']:.1%} unresolved"),
        ("Core modules", f"{len(report['core_modules']):,}"),
        ("Index", f"{report['index_bytes'] / 1e6:,.1f} MB in {report['index_folder']}"),
    ]
