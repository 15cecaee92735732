"""The `cardinal` command. Only the chosen command's module is imported, to start quickly."""

from __future__ import annotations

import argparse
import atexit
import errno
import gc
import importlib
import io
import os
import stat
import sys
from collections.abc import Sequence

from cardinal import __version__
from cardinal.cli.catalog import COMMANDS, overview
from cardinal.cli.output import warn
from cardinal.errors import CardinalError, UsageError

_ROOT_HELP = "the workspace (default: the enclosing git work tree, else the working directory)"
_HELP = """\
usage: cardinal COMMAND [--root DIR] [--json] ...

Search a project by meaning, see what depends on what, and check its cards.

{overview}

`cardinal COMMAND --help` gives a command's options, and `cardinal --version` the version.
Exit status: 0 done, 1 findings or failure, 2 wrong usage.
"""


class _Parser(argparse.ArgumentParser):
    def format_help(self) -> str:
        # argparse cannot put commands in groups.
        return _HELP.format(overview=overview())


def build_parser(loaded: Sequence[str] = tuple(COMMANDS)) -> argparse.ArgumentParser:
    """Only the `loaded` commands get their arguments."""
    parser = _Parser(prog="cardinal", allow_abbrev=False)
    parser.add_argument("-v", "--version", action="version", version=f"cardinal {__version__}")
    parsers = parser.add_subparsers(
        dest="command", metavar="COMMAND", parser_class=argparse.ArgumentParser
    )
    # Making all the parsers takes milliseconds, and none can be reached once a command is chosen.
    for name in [name for name in loaded if name in COMMANDS] or COMMANDS:
        command = COMMANDS[name]
        description = f"{command.summary[0].upper()}{command.summary[1:]}."
        own = parsers.add_parser(
            name, help=command.summary, description=description, allow_abbrev=False
        )
        if name in loaded:
            module = importlib.import_module(f"cardinal.cli.{command.module}")
            module.add_arguments(own)
            own.add_argument("--root", metavar="DIR", help=_ROOT_HELP)
            if command.reports:
                own.add_argument("--json", action="store_true", help="print JSON")
            own.set_defaults(run=module.run, usage_error=own.error)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if arguments is None:
        # Most of a command's time goes into imports, whose objects stay to the end. Looking for
        # garbage among them, then and at the exit, would add a tenth.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    try:
        try:
            return _run(list(sys.argv[1:] if arguments is None else arguments))
        finally:
            sys.stdout.flush()  # Also after `--help`, which exits.
    except KeyboardInterrupt:
        return 130
    except CardinalError as error:
        warn(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        if _is_closed_pipe(error):
            # The reader, such as `head`, has what it wanted. Python would flush once more at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        warn(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        return 1


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument."""
    if error.errno == errno.EINVAL and error.filename is None:
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def _run(arguments: list[str]) -> int:
    if arguments[:1] in (["help"], ["version"]):
        arguments = [*arguments[1:], f"--{arguments[0]}"]
    arguments = _command_first(arguments)
    if arguments and arguments[0] not in COMMANDS and not arguments[0].startswith("-"):
        raise UsageError(_why_unknown(arguments[0]))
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


def _why_unknown(typed: str) -> str:
    import difflib

    near = difflib.get_close_matches(typed, COMMANDS, 1)
    remedy = f"Did you mean `{near[0]}`?" if near else "`cardinal --help` lists them."
    return f"{typed} is not a command. {remedy}"


def _command_first(arguments: list[str]) -> list[str]:
    """Accept `--root DIR` and `--json` before the command too."""
    at = 0
    while at < len(arguments) and arguments[at].startswith(("--root", "--json")):
        at += 2 if arguments[at] == "--root" else 1
    return [*arguments[at : at + 1], *arguments[:at], *arguments[at + 1 :]]
