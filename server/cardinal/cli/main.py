"""The `cardinal` command. Only the chosen command's module is imported, to start quickly."""

from __future__ import annotations

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NamedTuple

from cardinal import __version__
from cardinal.cli.output import warn
from cardinal.errors import CardinalError, UsageError


class Command(NamedTuple):
    # Below `cardinal.cli`. It offers `add_arguments(parser)` and `run(args) -> int`.
    module: str
    summary: str
    # Whether it takes `--json`.
    reports: bool = True


COMMANDS = {
    "search": Command("commands.search", "find code by describing it, or by name"),
    "similar": Command("commands.similar", "find code like the definition at PATH:LINE"),
    "sym": Command("commands.sym", "find definitions by their exact name"),
    "refs": Command("commands.refs", "list the uses of a definition"),
    "calls": Command("commands.calls", "list a definition's callers and callees"),
    "impact": Command("commands.impact", "show what a change reaches, and the tests to run"),
    "graph": Command("commands.graph", "print the imports between files"),
    "ctx": Command("commands.ctx", "pack what a task needs into a token budget"),
    "index": Command("commands.index", "bring the index up to date, vectors included"),
    "files": Command("commands.files", "list what is indexed, and why a file is not"),
    "status": Command("commands.status", "show the index's state and size"),
    "doctor": Command("commands.doctor", "check the installation, the settings and the index"),
    "stop": Command("commands.stop", "end the indexer"),
    "clean": Command("commands.clean", "delete indexes"),
    "check": Command("cards.check", "validate cards"),
    "format": Command("cards.format", "rewrite cards in their canonical form"),
    "init": Command("cards.init", "write the card configuration"),
    "query": Command("cards.query", "find cards"),
    "show": Command("cards.show", "print one card"),
    "context": Command("cards.context", "print a card and its neighbours"),
    "eval": Command("cards.eval", "measure recall on the repository's own queries"),
    "audit": Command("cards.audit", "rank the files that most deserve a card"),
    "generate": Command("cards.generate", "update the ID registry and write the catalogs"),
    "lsp": Command("commands.lsp", "serve the Language Server Protocol on stdio", reports=False),
    "mcp": Command("commands.mcp", "serve the Model Context Protocol on stdio", reports=False),
    "tools": Command("commands.tools", "print the agent tools as JSON Schema"),
    "bundle": Command("commands.bundle", "print the cacheable prompt prefix"),
    "completion": Command("commands.completion", "print a shell's completion script", False),
}


def build_parser(loaded: Sequence[str] = tuple(COMMANDS)) -> argparse.ArgumentParser:
    """Only the `loaded` commands get their arguments."""
    parser = argparse.ArgumentParser(
        prog="cardinal",
        description="Search a project by meaning, see what depends on what, and check its cards.",
        epilog="Exit status: 0 done, 1 findings or failure, 2 wrong usage.",
        allow_abbrev=False,
    )
    parser.add_argument("-v", "--version", action="version", version=f"cardinal {__version__}")
    parsers = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, command in COMMANDS.items():
        description = f"{command.summary[0].upper()}{command.summary[1:]}."
        own = parsers.add_parser(
            name, help=command.summary, description=description, allow_abbrev=False
        )
        if name in loaded:
            module = importlib.import_module(f"cardinal.cli.{command.module}")
            module.add_arguments(own)
            own.add_argument("--root", metavar="DIR", help="the workspace's folder")
            if command.reports:
                own.add_argument("--json", action="store_true", help="print JSON")
            own.set_defaults(run=module.run, usage_error=own.error)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted. Python would flush once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except CardinalError as error:
        warn(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        warn(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        return 1


def _run(arguments: list[str]) -> int:
    if arguments[:1] in (["help"], ["version"]):
        arguments = [*arguments[1:], f"--{arguments[0]}"]
    arguments = _command_first(arguments)
    parser = build_parser(arguments[:1])
    args, unknown = parser.parse_known_args(arguments)
    if args.command is None and not unknown:
        parser.print_help(sys.stderr)
        return 2
    # A command that takes free text says so, and gets the words that only look like flags.
    if unknown and getattr(args, "free_text", None) is None:
        getattr(args, "usage_error", parser.error)(f"unrecognized arguments: {' '.join(unknown)}")
    args.free_text = unknown
    return int(args.run(args))


def _command_first(arguments: list[str]) -> list[str]:
    """Accept `--root DIR` and `--json` before the command too."""
    at = 0
    while at < len(arguments) and arguments[at].startswith(("--root", "--json")):
        at += 2 if arguments[at] == "--root" else 1
    return [*arguments[at : at + 1], *arguments[:at], *arguments[at + 1 :]]
