"""`cardinal index`"""

from __future__ import annotations

import argparse
import time

from cardinal.cli.output import counted, plain, print_json, warn
from cardinal.cli.progress import ProgressBar
from cardinal.engine import Engine, Preview, server_to_publish_to


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="parse every file again; stored vectors are reused"
    )
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "--dry-run", action="store_true", help="list what would be indexed, and change nothing"
    )
    either.add_argument(
        "--publish", action="store_true", help="then send the vectors to your Chroma server"
    )


def run(args: argparse.Namespace) -> int:
    started = time.monotonic()
    with Engine(args.root) as engine:
        engine.check_settings()
        if args.dry_run:
            _print_preview(engine.preview(args.force), args.json)
            return 0
        server = server_to_publish_to(engine.user) if args.publish else None
        with ProgressBar() as bar:
            status = engine.index(args.force, bar.report)
        inventory = engine.files()
        published = engine.publish() if server else 0
    seconds = time.monotonic() - started
    reused = max(0, status.vectors - status.embedded - status.fetched)

    if args.json:
        print_json(
            {
                "state": status.state,
                "reason": status.reason,
                "files": status.files,
                "skipped": len(inventory.skipped),
                "definitions": status.definitions,
                "vectors": status.vectors,
                "embedded": status.embedded,
                "fetched": status.fetched,
                "reused": reused,
                "published": published,
                "failures": status.failures,
                "seconds": round(seconds, 2),
            }
        )
    else:
        parts = f"{counted(status.files, 'file')} and {counted(status.definitions, 'definition')}"
        print(f"Indexed {parts} in {seconds:.1f} s.")
        if status.vectors:
            fetched = f", fetched {status.fetched:,}" if engine.user.chroma else ""
            print(f"Embedded {counted(status.embedded, 'vector')}{fetched} and reused {reused:,}.")
        if server:
            print(f"Published {counted(published, 'new vector')} to {plain(server.url)}.")
        if inventory.skipped:
            print(f"Skipped {counted(len(inventory.skipped), 'path')}; `cardinal files` says why.")
    for path, reason in inventory.quarantined:
        warn(f"{path} is searchable as plain text only: {reason}.")
    if note := status.reason or status.message:
        warn(note)
    return int(status.state == "degraded")


def _print_preview(preview: Preview, as_json: bool) -> None:
    actions = {"add": preview.added, "update": preview.changed, "remove": preview.removed}
    if as_json:
        skipped = [{"path": path, "reason": reason} for path, reason in preview.skipped]
        print_json({"dry_run": True, "files": preview.files, **actions, "skip": skipped})
        return
    for action, paths in actions.items():
        for path in paths:
            print(f"{action:7}{plain(path)}")
    for path, reason in preview.skipped:
        print(f"{'skip':7}{plain(path)}  ({plain(reason)})")
    totals = ", ".join(f"{action} {len(paths):,}" for action, paths in actions.items())
    print(f"Would {totals}, leaving {counted(preview.files, 'file')} in the index.")
