"""`cardinal files`"""

from __future__ import annotations

import argparse

from cardinal.cli.output import paint, plain, print_json
from cardinal.cli.reading import read, warn_of_gaps
from cardinal.engine import Engine, Inventory, typed_path
from cardinal.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="a file or folder to ask about")


def run(args: argparse.Namespace) -> int:
    def take_inventory(engine: Engine) -> Inventory:
        under = typed_path(engine.root, args.path) if args.path else "."
        if not (engine.root / under).exists() and not (engine.root / under).is_symlink():
            raise UsageError(f"There is no {under} in {engine.root}. Check the path.")
        return engine.files(under)

    inventory = read(args.root, "text", take_inventory)
    if args.json:
        print_json(
            {
                "files": inventory.files,
                "skipped": [{"path": path, "reason": why} for path, why in inventory.skipped],
                "quarantined": [{"path": p, "reason": why} for p, why in inventory.quarantined],
                "gaps": inventory.gaps_json(),
            }
        )
        return 0
    notes = {path: f"  (as plain text; {why})" for path, why in inventory.quarantined}
    for path in inventory.files:
        print(plain(path) + (paint(notes[path], "yellow") if path in notes else ""))
    for path, reason in inventory.skipped:
        print(paint(f"{path}  (skipped; {reason})", "dim"))
    warn_of_gaps(inventory)
    return 0
