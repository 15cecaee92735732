"""`cardinal completion`"""

from __future__ import annotations

import argparse
import sys

import shtab

from cardinal.cli.main import build_parser

# What to offer for a value, by its name in the help.
_OFFERS = {
    "DIR": shtab.DIRECTORY,
    **dict.fromkeys(("FILE", "PATH", "PATH:LINE", "PATH[:LINE]", "TARGET"), shtab.FILE),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"), help="the shell")
    parser.epilog = 'For example, add eval "$(cardinal completion bash)" to ~/.bashrc.'


def run(args: argparse.Namespace) -> int:
    parser = build_parser()
    _offer_paths(parser)
    # As bytes: Windows would end the lines with CRLF, which bash, zsh and fish cannot read.
    sys.stdout.buffer.write(f"{shtab.complete(parser, args.shell)}\n".encode())
    return 0


def _offer_paths(parser: argparse.ArgumentParser) -> None:
    # argparse has no public way to list a parser's arguments.
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                _offer_paths(command)
        elif action.metavar in _OFFERS:
            vars(action)["complete"] = _OFFERS[str(action.metavar)]
