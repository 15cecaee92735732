"""`cardinal tools`"""

from __future__ import annotations

import argparse

from cardinal.cli.output import print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "These are the definitions that `cardinal mcp` serves. They are always JSON."


def run(args: argparse.Namespace) -> int:
    from cardinal.mcp.tools import definitions

    print_json(definitions())
    return 0
