"""`cardinal init`."""

from __future__ import annotations

import argparse

from cardinal.cli.cards.common import print_lines
from cardinal.cli.output import print_json
from cardinal.engine import AGENT_FILES, find_card_root, initialize


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--agents",
        type=_agents,
        default=(),
        metavar="LIST",
        help=f"add instructions for {', '.join(AGENT_FILES)}, all or none (default: none)",
    )
    parser.add_argument("--vscode", action="store_true", help="add a task to .vscode/tasks.json")
    parser.add_argument(
        "--package-scripts", action="store_true", help="add scripts to package.json"
    )
    parser.add_argument(
        "--force", action="store_true", help="refresh the schema, and add missing starting keys"
    )


def run(args: argparse.Namespace) -> int:
    root = find_card_root(args.root)
    changed = initialize(
        root, args.agents, task=args.vscode, package_scripts=args.package_scripts, force=args.force
    )
    if args.json:
        print_json({"ok": True, "root": str(root), "changed": changed})
    else:
        print_lines([f"wrote {path}" for path in changed] or [f"{root} is set up already."])
    return 0


def _agents(text: str) -> list[str]:
    names = [name.strip().lower() for name in text.split(",") if name.strip()]
    for name in names:
        if name not in (*AGENT_FILES, "all", "none"):
            choices = ", ".join(AGENT_FILES)
            raise argparse.ArgumentTypeError(f"{name!r} is not one of {choices}, all or none")
    return [agent for agent in AGENT_FILES if agent in names or "all" in names]
