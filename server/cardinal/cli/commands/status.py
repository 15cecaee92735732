"""`cardinal status`"""

from __future__ import annotations

import argparse
from typing import Any

from cardinal.cli.output import plain, print_json
from cardinal.cli.reading import read
from cardinal.engine import Engine
from cardinal.store.cleanup import size_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has only the common ones."""


def run(args: argparse.Namespace) -> int:
    with Engine(args.root) as engine:
        running = engine.running_status()
        # Someone who asks during a long scan wants to see its progress, not to wait for its end.
        if running and running.pending_files:
            engine.status = running
            report = _report(engine)
        else:
            report = read(engine.root, "text", _report)
    if args.json:
        print_json(report)
        return 0
    for label, value in _rows(report):
        print(f"{label:13}{plain(value)}")
    return 0


def _report(engine: Engine) -> dict[str, Any]:
    status = engine.status
    with engine.snapshot() as snapshot:
        imports = snapshot.graph.import_counts()
        core_modules = snapshot.graph.core_modules()
    inventory = engine.files()
    # With nothing pending, a new indexer is only loading the model. The index itself is whole.
    is_whole = status.state == "embedding" and status.vectors and not status.pending_vectors
    return {
        "root": str(engine.root),
        "state": "ready" if is_whole else status.state,
        "reason": status.reason,
        "message": status.message,
        "paused": status.paused,
        "model": engine.user.model.name if engine.user.model else None,
        "files": status.files,
        "skipped": len(inventory.skipped),
        "failures": status.failures,
        "definitions": status.definitions,
        "vectors": status.vectors,
        "pending_files": status.pending_files,
        "pending_links": status.pending_links,
        "pending_vectors": status.pending_vectors,
        "imports": imports.total,
        "unresolved_imports": imports.unresolved,
        "unresolved_share": round(imports.unresolved / max(1, imports.total), 4),
        "core_modules": core_modules,
        "index_folder": str(engine.location.folder),
        "index_bytes": size_of(engine.location.folder),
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
